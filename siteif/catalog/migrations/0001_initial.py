import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import siteif.catalog.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Site",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        default=siteif.catalog.models.new_key, editable=False, max_length=32, unique=True
                    ),
                ),
                (
                    "secret",
                    models.CharField(default=siteif.catalog.models.new_secret, editable=False, max_length=64),
                ),
                ("name", models.CharField(max_length=200)),
                ("origin", models.CharField(max_length=300, unique=True)),
                ("other_origins", models.JSONField(blank=True, default=list)),
                ("start_url", models.TextField(blank=True, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("ask_consent", models.BooleanField(default=True)),
                ("hash_routes", models.BooleanField(default=False)),
                (
                    "retention_days",
                    models.PositiveIntegerField(
                        default=365,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                    ),
                ),
                (
                    "half_life_days",
                    models.FloatField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(0.1),
                            django.core.validators.MaxValueValidator(3650),
                        ],
                    ),
                ),
                ("method", models.CharField(default="blend", max_length=40)),
                (
                    "sense_method",
                    models.CharField(
                        choices=[("context", "By context"), ("resnik", "Resnik's most informative subsumer")],
                        default="context",
                        max_length=20,
                    ),
                ),
                (
                    "coherence_measure",
                    models.CharField(
                        choices=[
                            ("nearest", "Nearest pages"),
                            ("wu-palmer", "Wu-Palmer (DCBM)"),
                            ("off", "Set nothing aside"),
                        ],
                        default="nearest",
                        help_text="How pages that do not fit the rest of a history are found.",
                        max_length=20,
                    ),
                ),
                (
                    "coherence_alpha",
                    models.FloatField(
                        default=0.015,
                        help_text="Wu-Palmer only: how far below the history's mean a page may score.",
                        validators=[
                            django.core.validators.MinValueValidator(-1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "coherence_r",
                    models.FloatField(
                        default=0.9,
                        help_text="The share of a history, oldest first, from which pages may be set aside.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "live_test_percent",
                    models.PositiveSmallIntegerField(
                        default=0, validators=[django.core.validators.MaxValueValidator(50)]
                    ),
                ),
                ("live_test_started_at", models.DateTimeField(blank=True, editable=False, null=True)),
                ("include_patterns", models.TextField(blank=True)),
                ("exclude_patterns", models.TextField(blank=True)),
                ("crawl_due_at", models.DateTimeField(blank=True, editable=False, null=True)),
                ("wrong_origin", models.CharField(blank=True, editable=False, max_length=300)),
                ("removed", models.BooleanField(default=False, editable=False)),
                (
                    "staff",
                    models.ManyToManyField(blank=True, related_name="sites", to=settings.AUTH_USER_MODEL),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Crawl",
            fields=[
                (
                    "site",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="crawl",
                        serialize=False,
                        to="catalog.site",
                    ),
                ),
                ("running", models.BooleanField(default=False)),
                (
                    "complete",
                    models.BooleanField(
                        default=True, help_text="Every address is asked again, not only new ones."
                    ),
                ),
                ("polite", models.BooleanField(default=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "resume_at",
                    models.DateTimeField(
                        help_text="The next request, or the next look for new pages.", null=True
                    ),
                ),
                ("complete_crawls", models.PositiveIntegerField(default=0)),
                (
                    "problem",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unreachable", "Unreachable"),
                            ("private", "Private"),
                            ("robots", "Robots"),
                            ("redirected", "Redirected"),
                            ("refused", "Refused"),
                            ("no_text", "No Text"),
                            ("too_large", "Too Large"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "explanation",
                    models.TextField(blank=True, help_text="The problem and its fix, for the owner."),
                ),
                (
                    "robots",
                    models.JSONField(default=dict, help_text="Each origin's robots.txt, as of this crawl."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PageRevision",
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
                ("number", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Address",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BigIntegerField()),
                ("kind", models.SmallIntegerField(choices=[(0, "List"), (1, "Page")], default=1)),
                ("waiting", models.BooleanField(default=True)),
                (
                    "depth",
                    models.PositiveIntegerField(
                        default=0, help_text="Links away from the home page or a list."
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("page", "Page"),
                            ("list", "List"),
                            ("moved", "Moved"),
                            ("canonical", "Canonical"),
                            ("copy", "Copy"),
                            ("gone", "Gone"),
                            ("skipped", "Skipped"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "failed",
                    models.BooleanField(
                        default=False, help_text="The last fetch failed; the outcome is an older one."
                    ),
                ),
                ("fetched_at", models.DateTimeField(null=True)),
                ("distrusts_canonical", models.BooleanField(default=False)),
                (
                    "dullness",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "None"), (1, "Selection"), (2, "Repeat")], default=0
                    ),
                ),
                ("content_key", models.BigIntegerField(null=True)),
                ("wording_key", models.BigIntegerField(null=True)),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("etag", models.CharField(blank=True, max_length=300)),
                ("last_modified", models.CharField(blank=True, max_length=300)),
                ("url", models.TextField()),
                ("target", models.TextField(blank=True)),
                (
                    "site",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="addresses",
                        to="catalog.site",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("waiting", True)),
                        fields=["site", "attempts", "kind", "depth", "id"],
                        name="frontier",
                    ),
                    models.Index(fields=["site", "wording_key"], name="same_wording"),
                    models.Index(fields=["site", "content_key"], name="same_content"),
                ],
                "constraints": [models.UniqueConstraint(fields=("site", "key"), name="one_address_a_url")],
            },
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.BigIntegerField(editable=False)),
                ("revision", models.BigIntegerField(default=0, editable=False)),
                (
                    "source",
                    models.CharField(
                        choices=[("crawled", "Crawled"), ("given", "Given")], default="given", max_length=10
                    ),
                ),
                (
                    "retired",
                    models.CharField(blank=True, help_text="Why the page is gone, if it is.", max_length=200),
                ),
                (
                    "unfit",
                    models.CharField(
                        blank=True, help_text="Why the crawler takes it for no article.", max_length=100
                    ),
                ),
                ("excluded", models.BooleanField(default=False)),
                ("pinned", models.BooleanField(default=False)),
                ("unread", models.BooleanField(default=True, help_text="The text is waiting to be read.")),
                ("reader_version", models.CharField(blank=True, max_length=100)),
                ("read_error", models.CharField(blank=True, max_length=300)),
                ("url", models.TextField()),
                ("title", models.TextField()),
                (
                    "language",
                    models.CharField(blank=True, help_text="As the page declares it.", max_length=35),
                ),
                ("published", models.DateTimeField(blank=True, null=True)),
                ("image", models.TextField(blank=True)),
                ("aliases", models.JSONField(blank=True, default=list)),
                ("text_digest", models.CharField(editable=False, max_length=32)),
                ("links", models.JSONField(blank=True, default=list)),
                ("reading", models.JSONField(blank=True, editable=False, null=True)),
                ("headings", models.JSONField(blank=True, default=list)),
                ("text", models.TextField(blank=True)),
                (
                    "site",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="catalog.site",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["site", "revision"], name="changed_pages"),
                    models.Index(
                        condition=models.Q(("unread", True)), fields=["site", "id"], name="unread_pages"
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("site", "key"), name="one_page_a_url")],
            },
        ),
    ]
