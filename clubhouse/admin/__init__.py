"""The pages of Django admin, where admins manage members, courses and the club's settings."""

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django_tasks_db import admin as tasks_admin

from clubhouse.admin import club, courses, members  # noqa: F401

# Roles take the place of groups. Importing Django's auth admin above registers them first.
admin.site.unregister(auth_admin.Group)  # type: ignore[attr-defined]
# The health page speaks for the jobs. Their rows hold sign-in cookies, so no page shows them.
admin.site.unregister(tasks_admin.DBTaskResult)  # type: ignore[attr-defined]
