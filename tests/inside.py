"""The other half of `Installation.call`."""

import json
import os
import sys

import django
from django.utils.module_loading import import_string

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "clubhouse.settings")
django.setup()
import_string("clubhouse.backups.upgrading.prepare_database")()
print(json.dumps(import_string(sys.argv[1])(*json.loads(sys.argv[2]))))
