"""The site's settings in a scratch folder, so that no test or type check can touch real data."""

import atexit
import os
import shutil
import tempfile

os.environ["SAMPLEWISE_DATA_DIR"] = scratch = tempfile.mkdtemp(prefix="samplewise-tests-")
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = os.environ.get("TEST_REDIS_URL", "")
os.environ["EMAIL_URL"] = os.environ["SAMPLEWISE_URL"] = os.environ["S3_URL"] = ""
atexit.register(shutil.rmtree, scratch, ignore_errors=True)

from samplewise.site.settings import *  # noqa: E402, F403
from samplewise.site.settings import DATABASES  # noqa: E402

DATABASES["default"]["TEST"] = {"MIGRATE": False}
if not os.environ["DATABASE_URL"]:
    DATABASES["default"]["TEST"]["NAME"] = f"{scratch}/test.sqlite3"  # A file, which threads can share.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Otherwise each test's client lists every static file.
