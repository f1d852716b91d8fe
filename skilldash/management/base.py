"""What every command shares: a ready database, plain errors and JSON output."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from skilldash.database import prepare_database
from skilldash.failures import EXPECTED, explain
from skilldash.writer.journal import recover


class Error(CommandError):
    """Django prints the name of the class before the message."""


class SkilldashCommand(BaseCommand):
    requires_system_checks: list[str] = []  # They import every view, and concern developers only.
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }
    needs_database = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                prepare_database()
                recover()
            return super().execute(*args, **options)
        except BrokenPipeError:
            raise  # The reader has had enough, which `cli` takes quietly.
        except UnicodeEncodeError as error:
            if error.object not in options.values():
                raise
            raise Error(f"The argument {error.object!a} is not valid text.") from error
        except EXPECTED as error:
            raise Error(explain(error)) from error

    def write_json(self, value: object) -> None:
        """ASCII only, so that no control character reaches a terminal."""
        self.stdout.write(json.dumps(value, indent=2))
