"""One settings file, driven by the variables in docs/settings.md."""

import os
from datetime import timedelta
from pathlib import Path

from clubhouse.config import later_settings, servers, variables
from clubhouse.config.assets import ASSETS, PACKAGE
from clubhouse.data_folder import opening
from clubhouse.wording import languages

DATA_FOLDER = opening.data_folder()
BACKUP_FOLDER = later_settings.BACKUP_FOLDER
SECRET_KEY = variables.secret(opening.open_data_folder(DATA_FOLDER))
DEBUG = os.environ.get("CLUBHOUSE_DEBUG") == "1"
DATABASES = {"default": servers.database(DATA_FOLDER)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_url = servers.public_url()
PUBLIC_URL = f"{_url.scheme}://{_url.netloc.lower()}" if _url else ""
SERVED_AT = later_settings.SERVED_AT
ALLOWED_HOSTS = servers.LOOPBACK + ([servers.as_host(_url.hostname or "")] if _url else [])
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if _url else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https:")
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if SECURE_SSL_REDIRECT else None
SECURE_HSTS_SECONDS = int(timedelta(days=365).total_seconds()) if SECURE_SSL_REDIRECT else 0
# HSTS for subdomains and preloading would bind sites of the club's that are not this one.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Not even the site's own log needs to know which page a request came from, and some pages' addresses hold keys.
SECURE_REFERRER_POLICY = "strict-origin"
PROXIES = variables.networks("CLUBHOUSE_PROXIES")
# From one address that is not signed in. Each route is counted apart, so that a crowd on a board cannot hold up scores.
REQUESTS_A_MINUTE = {
    "any": 1800,
    "sign-in": 240,
    "chess-calculator": 240,
    "forgotten-password": 30,
    "join": 120,
    "competition-live": 12_000,
}
# Of those, to any one page of these routes.
REQUESTS_A_MINUTE_TO_A_PAGE = {"card-scores": 300}
CSRF_FAILURE_VIEW = "clubhouse.views.errors.stale_form"

INSTALLED_APPS = [
    "clubhouse.apps.ClubhouseConfig",
    "handicaps",
    "matches",
    "ratings",
    *later_settings.LATER_APPS,
    "clubhouse.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "crispy_forms",
    "crispy_bootstrap5",
    "django_htmx",
]

SPORT_OF_APP = {"handicaps": "golf", "matches": "golf", "ratings": "chess"}

MIDDLEWARE = [
    "clubhouse.middleware.headers.BehindTls",
    "clubhouse.middleware.headers.ContentPolicy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "clubhouse.middleware.club.CurrentClub",
    "django.middleware.gzip.GZipMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "clubhouse.middleware.restores.NotDuringRestore",
    "clubhouse.middleware.query_strings.NoNulCharacters",
    "clubhouse.middleware.limits.Limits",
    "clubhouse.health.visits.NoteOtherDevices",
    "clubhouse.middleware.member_lock.KeepMembers",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "clubhouse.middleware.sign_in.SignInRequired",
    "clubhouse.middleware.club.ClubConventions",
    "clubhouse.middleware.club.SportsPlayed",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "clubhouse.submissions.middleware.OnceOnly",
]

ROOT_URLCONF = "clubhouse.urls"
WSGI_APPLICATION = "clubhouse.wsgi.application"
ASGI_APPLICATION = "clubhouse.asgi.application"
# For each worker. Viewers past this poll instead.
MOST_STREAMS = variables.whole_number("CLUBHOUSE_MOST_STREAMS", 2500)

TASKS = later_settings.TASKS
STARTS_JOBS = later_settings.STARTS_JOBS

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "clubhouse.pages.navigation.site",
            ],
            "builtins": ["django.templatetags.static", "clubhouse.templatetags.clubhouse"],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
CRISPY_ALLOWED_TEMPLATE_PACKS = CRISPY_TEMPLATE_PACK = "bootstrap5"

STATIC_URL = "/static/"
STATIC_BUILT = bool(os.environ.get("CLUBHOUSE_STATIC"))
STATIC_ROOT = Path(os.environ.get("CLUBHOUSE_STATIC") or DATA_FOLDER / "static")
STATICFILES_DIRS = [ASSETS / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "clubhouse.serving.static_files.StaticFiles"},
}
# Where only the site can read it, and where `clubhouse.serving.leftovers` finds one that a killed server left.
FILE_UPLOAD_TEMP_DIR = DATA_FOLDER
# Anonymising has a tick box for each mention of a name, and Django's own limit is 1,000 fields.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
# So that `runserver` and plain WSGI have styles before anything is collected.
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "clubhouse.Member"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "clubhouse.signin.MemberBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = int(timedelta(days=7).total_seconds())
# Long enough that nobody is asked for a password out on the course.
SESSION_COOKIE_AGE = int(timedelta(days=365).total_seconds())

# Locking an address alone would lock everyone on the club's Wi-Fi.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_USERNAME_CALLABLE = "clubhouse.signin.throttled_name"
AXES_LOCKOUT_TEMPLATE = "clubhouse/accounts/locked.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

globals().update(servers.mail_server())
EMAIL_BACKEND = later_settings.EMAIL_BACKEND
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = variables.sender("CLUBHOUSE_MAIL_FROM", f"clubhouse@{_url.hostname if _url else 'localhost'}")

# Pages and "today" use the club's own language and time zone, which are in the database.
USE_I18N = True
LANGUAGE_CODE = languages.ENGLISH
LOCALE_PATHS = [PACKAGE / "locale"]
LANGUAGES = languages.languages_in(LOCALE_PATHS[0])
FORMAT_MODULE_PATH = "clubhouse.wording.formats"
TIME_ZONE = "UTC"

# With debug off, Django's default sends errors only to ADMINS, and a club has none.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "clubhouse.serving.logs.WithoutKeys",
            "format": "%(asctime)s [%(process)d] %(levelname)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "axes": {"level": "ERROR"},
        "clubhouse": {"level": "INFO" if os.environ.get("CLUBHOUSE_VERBOSE") == "1" else "WARNING"},
    },
}
