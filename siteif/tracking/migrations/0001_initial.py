import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Visitor",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=32, unique=True)),
                (
                    "name",
                    models.CharField(
                        blank=True, help_text="The outside name of an imported visitor.", max_length=200
                    ),
                ),
                ("simulated", models.BooleanField(default=False)),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="visitors",
                        to="catalog.site",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.BigIntegerField(help_text="The same for every delivery of one page view.")),
                ("page", models.BigIntegerField(help_text="The key of the URL.")),
                (
                    "previous",
                    models.BigIntegerField(default=0, help_text="The key of the page that led here, or 0."),
                ),
                ("time", models.FloatField(help_text="Unix seconds.")),
                (
                    "seconds",
                    models.FloatField(blank=True, help_text="Engaged reading time, if known.", null=True),
                ),
                ("shown", models.BooleanField(default=False, help_text="The sidebar was seen.")),
                ("from_sidebar", models.BooleanField(default=False)),
                ("first_read", models.BooleanField(default=True)),
                (
                    "counted",
                    models.BooleanField(
                        default=True, help_text="May move the tables that all visitors share."
                    ),
                ),
                (
                    "imported",
                    models.BooleanField(
                        default=False, help_text="Reaches those tables at their next rebuild."
                    ),
                ),
                (
                    "arm",
                    models.SmallIntegerField(
                        choices=[(0, "Not in a live test"), (1, "SiteIF's list"), (2, "Plain list")],
                        default=0,
                    ),
                ),
                (
                    "pending",
                    models.IntegerField(
                        default=0, help_text="Writes that the visitor's net has not absorbed."
                    ),
                ),
                ("url", models.TextField(blank=True)),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="visits", to="catalog.site"
                    ),
                ),
                (
                    "visitor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="visits",
                        to="tracking.visitor",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["site", "time"], name="visits_by_time"),
                    models.Index(
                        condition=models.Q(("pending__gt", 0)), fields=["visitor"], name="pending_visits"
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("token", "site"), name="one_visit_a_token")],
            },
        ),
    ]
