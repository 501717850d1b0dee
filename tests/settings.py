"""The real settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["CLUBHOUSE_DATA"] = tempfile.mkdtemp(prefix="clubhouse-tests-")
atexit.register(shutil.rmtree, os.environ["CLUBHOUSE_DATA"], ignore_errors=True)
for name in ("CLUBHOUSE_URL", "CLUBHOUSE_SMTP_URL", "CLUBHOUSE_DEBUG", "CLUBHOUSE_STATIC", "CLUBHOUSE_BACKUPS"):
    os.environ.pop(name, None)

from clubhouse.settings import *  # noqa: E402, F403
from clubhouse.settings import DATA_FOLDER, DATABASES  # noqa: E402

STARTS_JOBS = False
SERVED_AT = "http://testserver"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Look files up as they are asked for, rather than scanning them for every test's client.
WHITENOISE_AUTOREFRESH = True
DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads lock it as they do in a real club.
    DATABASES["default"]["TEST"] = {"NAME": DATA_FOLDER / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
