"""The entry point of both `skilldash` and `manage.py`."""

import os
import sys


def main() -> None:
    arguments = sys.argv[1:] or ["serve"]
    # Set outright: the user's shell may name the settings of a Django project of their own.
    os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
    from django.core.management import execute_from_command_line

    execute_from_command_line(["skilldash", *arguments])
