from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ingest import clock
from ingest.pipeline import ingest
from skilldash.backups import keep_backup
from skilldash.management.base import SkilldashCommand
from skilldash.terminal import progress_bar


class Command(SkilldashCommand):
    help = "Read what is new in your agents' histories, or in the named transcripts, folders and other tools' files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="a folder or file to read")
        # `cli` acts on it before Django is loaded.
        parser.add_argument("--hook", action="store_true", help="run as a hook, with a payload on standard input")

    def handle(self, *args: Any, **options: Any) -> None:
        with progress_bar() as progress:
            report = ingest(options["paths"], progress)
        keep_backup(clock.now())
        self.write_warnings(report.warnings)
        self.stdout.write(f"Files read: {report.files}. Sessions new or changed: {report.sessions}.")
