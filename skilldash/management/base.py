"""What every command shares: a ready database, plain errors and JSON output."""

import json
import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import partial
from typing import Any, NoReturn

from django.core.management.base import BaseCommand, CommandError, CommandParser

from skilldash.database import prepare_database
from skilldash.failures import EXPECTED, explain
from skilldash.models import Change
from skilldash.terminal import one_line


class Error(CommandError):
    """Django prints the name of the class before the message."""


def _refuse(parser: CommandParser, message: str) -> NoReturn:
    """One sentence, where argparse would print the whole usage."""
    if not parser.called_from_command_line:
        raise CommandError(f"Error: {message}")
    if unknown := re.match(r"unrecognized arguments: ([^\s=]+)", message):
        options = re.findall(r"--[\w-]+", parser.format_usage())
        guess = get_close_matches(unknown[1], options, n=1, cutoff=0.7)
        message = f"it does not take {unknown[1]!a}" + "".join(f", but takes {each}" for each in guess)
    parser.exit(2, f"{parser.prog}: {message.removeprefix('argument ')}; see `{parser.prog} --help`.\n")


def _recover() -> None:
    if Change.objects.unsettled().exists():
        from skilldash.writer.journal import recover  # It takes 25 ms, and is needed only after a kill.

        recover()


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

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.error = partial(_refuse, parser)  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                prepare_database()
                _recover()
            return super().execute(*args, **options)
        except BrokenPipeError:
            raise  # The reader has had enough, which `cli` takes quietly.
        except UnicodeEncodeError as error:
            if error.object not in options.values():
                raise
            raise Error(f"The argument {error.object!a} is not valid text.") from error
        except EXPECTED as error:
            raise Error(explain(error)) from error

    def write_warnings(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.stderr.write(one_line(warning))

    def write_json(self, value: object) -> None:
        """ASCII only, so that no control character reaches a terminal."""
        self.stdout.write(json.dumps(value, indent=2))
