from argparse import ArgumentParser
from typing import Any

from skilldash.diffs.text import unified
from skilldash.management.base import SkilldashCommand
from skilldash.terminal import one_line, printable
from skilldash.writer.person import require_person
from skilldash.writer.undoing import EditedSince, describe_undone, find_change, undo


class Command(SkilldashCommand):
    help = "Revert the latest change to your files, or the named one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("change", nargs="?", metavar="CHANGE", help="its number, as the History page shows it")

    def handle(self, *args: Any, **options: Any) -> None:
        require_person()
        change = find_change(options["change"])
        try:
            undone = undo(change)
        except EditedSince as error:
            for edit in error.edits:
                self.stdout.write(printable(unified(edit.path, edit.before, edit.after)))
            raise
        self.stdout.write(one_line(describe_undone(change) if undone else f"Change {change.id} was undone already."))
