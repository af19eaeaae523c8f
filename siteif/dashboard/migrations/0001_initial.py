import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="LoginAttempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.FloatField(db_index=True)),
                ("address", models.CharField(max_length=64)),
                ("account", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="PageTotal",
            fields=[
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="total",
                        serialize=False,
                        to="catalog.page",
                    ),
                ),
                ("visits", models.IntegerField()),
                ("from_sidebar", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Summary",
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
                ("made_at", models.DateTimeField(null=True)),
                (
                    "rest_until",
                    models.FloatField(
                        default=0, help_text="Unix seconds. A costly pass is repeated less often."
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        blank=True, help_text="Of the data that was summarised.", max_length=200
                    ),
                ),
                ("days", models.JSONField(default=list)),
                ("interests", models.JSONField(default=dict)),
                ("gaps", models.JSONField(default=dict)),
                ("live_test", models.JSONField(default=dict)),
                ("labels", models.JSONField(default=list, help_text="Of all interests, commonest first.")),
            ],
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.DateTimeField(auto_now_add=True)),
                ("account", models.CharField(max_length=150)),
                ("site_name", models.CharField(max_length=200)),
                ("action", models.TextField()),
                (
                    "site",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.site",
                    ),
                ),
            ],
        ),
    ]
