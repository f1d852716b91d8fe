import sys
from argparse import ArgumentParser
from typing import Any

from ingest.errors import UserError
from skilldash.forgetting import Forgetting, forget, outcome_of, select, survey
from skilldash.management.base import SkilldashCommand
from skilldash.terminal import one_line, progress_bar
from skilldash.usage.wording import counted
from skilldash.writer.person import is_terminal


class Command(SkilldashCommand):
    help = "Delete observations for good. They are not read in again; your agents' transcripts are left alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--session", metavar="ID", default="", help="one session, by its id or the start of it")
        parser.add_argument("--project", metavar="PATH", default="", help="every session of a project so far")
        parser.add_argument("--before", metavar="DATE", help="everything from before that date")
        parser.add_argument("--all", action="store_true", help="every session so far")
        parser.add_argument("--yes", action="store_true", help="do not ask first on a terminal")

    def handle(self, *args: Any, **options: Any) -> None:
        selection = select(options)
        is_asked = is_terminal(sys.stdin) and is_terminal(sys.stdout)
        if is_asked and not (options["yes"] or selection.session or _confirmed(survey(selection))):
            raise UserError("Nothing was forgotten.")
        with progress_bar() as progress:
            found = forget(selection, progress)
        self.stdout.write(outcome_of(found))
        for path in found.kept_files:
            self.stderr.write(one_line(f"You accepted {path} from this evidence; it and its journal entry stay."))


def _confirmed(found: Forgetting) -> bool:
    try:
        print(f"That is {counted(found.stored + found.unstored + found.shortened, 'session')}.")
        return input("This cannot be undone. Forget? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False
