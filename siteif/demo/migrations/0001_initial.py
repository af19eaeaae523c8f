import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DemoSite",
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
                (
                    "source",
                    models.TextField(
                        blank=True, help_text="The path of the pages file. Empty for the magazine."
                    ),
                ),
                (
                    "origin",
                    models.CharField(help_text="That of its stored pages and visits.", max_length=300),
                ),
                (
                    "seeded",
                    models.BooleanField(default=False, help_text="The simulated readers have been added."),
                ),
            ],
        ),
    ]
