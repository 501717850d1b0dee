import os

from django.core.signals import request_started
from django.core.wsgi import get_wsgi_application
from django.utils.module_loading import import_string

from clubhouse.backups.claims import share_club

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "clubhouse.settings")
application = get_wsgi_application()
share_club()
# Under `clubhouse serve` each worker has done this before its first request.
request_started.connect(import_string("clubhouse.background.starter.start_jobs_from_this_process"))
