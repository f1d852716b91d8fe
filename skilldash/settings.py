"""Django's settings. Importing them writes nothing; the user's own settings are in `ingest.config`."""

from pathlib import Path

from django.utils.functional import lazy

from ingest.folders import database_path
from skilldash.web.keys import cookie_name, secret_key

# A wheel carries `templates` and `static` inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DEBUG = False
INSTALLED_APPS = ["ingest", "detection", "skilldash", "django_htmx"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_I18N = False
USE_TZ = True
TIME_ZONE = None  # Leave the process in the user's own time zone.

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": database_path(),
        "OPTIONS": {
            "timeout": 30,
            "transaction_mode": "IMMEDIATE",
            # With the default 2 MB of cache, a transaction of ingestion spills and writes its pages twice.
            "init_command": "PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON; PRAGMA cache_size=-12000",
        },
    }
}

# What the layers above `ingest` do when what is stored is redacted anew.
REDACTORS = ["detection.redacting.redact_evidence", "skilldash.redacting.drop_undone_secrets"]
# What the layers above `ingest` do when observations are forgotten, in this order.
FORGETTERS = ["skilldash.forgetting.forget_undone_changes", "detection.forgetting.forget_evidence"]
# And when some of a project's sessions move to another.
FOLLOWERS = ["detection.following.follow_evidence"]

SECRET_KEY = lazy(secret_key, str)()
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
ROOT_URLCONF = "skilldash.urls"
MIDDLEWARE = [
    "skilldash.web.guards.protective_headers",
    "skilldash.web.guards.own_origin_only",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "skilldash.web.guards.owner_only",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "skilldash.serving.freshness.refresh_after_changes",
    "skilldash.web.errors.ExplainFailures",
]
CSRF_COOKIE_NAME = cookie_name("csrf")
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "skilldash.web.errors.stale_form"
MESSAGE_STORAGE = "skilldash.web.toasts.Storage"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "skilldash.templatetags.diffs",
                "skilldash.templatetags.formats",
                "skilldash.templatetags.layout",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_ALLOW_ALL_ORIGINS = False

# Without DEBUG, Django would only mail a failing page's traceback to administrators.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "loggers": {"django.request": {"handlers": ["stderr"]}, "waitress": {"handlers": ["stderr"]}},
}
