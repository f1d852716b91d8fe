"""Django's settings. Importing them writes nothing; the user's own settings are in `ingest.config`."""

from pathlib import Path

from ingest.folders import database_path

# A wheel carries `templates` and `static` inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DEBUG = False
INSTALLED_APPS = ["ingest", "detection", "skilldash"]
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
            "init_command": "PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
        },
    }
}
