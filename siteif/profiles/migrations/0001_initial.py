import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
        ("tracking", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ReviewBasis",
            fields=[
                (
                    "site",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="catalog.site",
                    ),
                ),
                ("page_revision", models.BigIntegerField(default=0)),
                ("settings", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Profile",
            fields=[
                (
                    "visitor",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="tracking.visitor",
                    ),
                ),
                (
                    "version",
                    models.BigIntegerField(default=0, help_text="Raised by every write, to detect races."),
                ),
                ("last_seen", models.FloatField(default=0, help_text="Unix seconds.")),
                ("pages_read", models.IntegerField(default=0)),
                ("review_due", models.FloatField(blank=True, help_text="Unix seconds.", null=True)),
                ("choices", models.JSONField(blank=True, default=dict)),
                ("history", models.BinaryField(default=b"")),
                (
                    "site",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="profiles",
                        to="catalog.site",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Interest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(choices=[("area", "Area"), ("concept", "Concept")], max_length=10)),
                ("concept", models.TextField(help_text="For an area, the concept that names it.")),
                ("label", models.TextField(help_text="In English.")),
                ("weight", models.FloatField(help_text="For an area, its share of the net.")),
                (
                    "site",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="interests",
                        to="catalog.site",
                    ),
                ),
                (
                    "profile",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="interests",
                        to="profiles.profile",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="profile",
            index=models.Index(fields=["site", "last_seen"], name="profiles_by_last_seen"),
        ),
        migrations.AddIndex(
            model_name="profile",
            index=models.Index(fields=["review_due"], name="profiles_to_review"),
        ),
        migrations.AddIndex(
            model_name="interest",
            index=models.Index(fields=["site", "kind", "label"], name="interests_by_label"),
        ),
    ]
