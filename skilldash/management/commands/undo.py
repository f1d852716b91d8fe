import os
from argparse import ArgumentParser
from typing import Any

from ingest import clock
from ingest.errors import UserError
from skilldash.backups import keep_backup
from skilldash.diffs.text import unified
from skilldash.management.base import SkilldashCommand
from skilldash.terminal import one_line, printable
from skilldash.writer.person import require_person
from skilldash.writer.undoing import EditedSince, FolderGone, describe_undone, find_change, undo


class Command(SkilldashCommand):
    help = "Revert the latest change to your files, or the named one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("change", nargs="?", metavar="CHANGE", help="its number, as the History page shows it")
        parser.add_argument("--moved-to", metavar="DIR", help="where the project's folder is now, if it has moved")
        parser.add_argument("--anyway", action="store_true", help="leave what you have edited, and undo the rest")

    def handle(self, *args: Any, **options: Any) -> None:
        require_person()
        change = find_change(options["change"])
        moved_to = options["moved_to"] and os.path.abspath(os.path.expanduser(options["moved_to"]))
        try:
            undone = undo(change, anyway=options["anyway"], moved_to=moved_to or "")
        except EditedSince as error:
            for edit in error.edits:
                self.stdout.write(printable(unified(edit.path, edit.before, edit.after)))
            raise UserError(f"{error} With --anyway, your edit stays and the rest is undone.") from error
        except FolderGone as error:
            raise UserError(f"{error} Name it with --moved-to DIR, or count this as undone with --anyway.") from error
        keep_backup(clock.now())
        self.stdout.write(one_line(describe_undone(change) if undone else f"Change {change.id} was undone already."))
