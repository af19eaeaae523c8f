"""The product's settings, in a home of their own and with nothing cached."""

import atexit
import os
import shutil
import tempfile

# Tests never touch the developer's own installation. SITEIF_TEST_DATABASE_URL runs them on PostgreSQL.
for name in list(os.environ):
    if name.startswith(("SITEIF_", "DATABASE_URL", "REDIS_URL")) and name != "SITEIF_TEST_DATABASE_URL":
        del os.environ[name]
os.environ["SITEIF_HOME"] = tempfile.mkdtemp(prefix="siteif-test-")
atexit.register(shutil.rmtree, os.environ["SITEIF_HOME"], ignore_errors=True)
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(name, "1")
# Playwright runs an event loop in the main thread, which Django takes for an async context.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

import dj_database_url  # noqa: E402

from siteif.settings import *  # noqa: E402, F403
from siteif.settings import DATABASES, SITEIF_HOME  # noqa: E402

if url := os.environ.get("SITEIF_TEST_DATABASE_URL"):
    DATABASES["default"] = {**dj_database_url.parse(url), "TEST": {"NAME": f"siteif_test_{os.getpid()}"}}
else:
    DATABASES["default"]["TEST"] = {"NAME": str(SITEIF_HOME / "test.sqlite3")}

SITEIF_CACHE_SECONDS = 0
SITEIF_RATE_LIMIT = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
