import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ingest import clock
from skilldash.diffs.text import unified
from skilldash.hooks import apply_hooks, hook_state, plan_hooks
from skilldash.management.base import SkilldashCommand
from skilldash.terminal import one_line, printable
from skilldash.writer.person import require_person


class Command(SkilldashCommand):
    help = "Install, remove or check the hooks that have each session read as it ends."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "action", nargs="?", choices=("install", "uninstall", "status"), default="status", help="default status"
        )
        parser.add_argument("--project", type=Path, metavar="PATH", help="use that project's personal settings")
        parser.add_argument("--dry-run", action="store_true", help="show the change and write nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        project = options["project"] and Path(os.path.expanduser(options["project"]))
        if options["action"] != "status":
            self._change(project, install=options["action"] == "install", dry_run=options["dry_run"])
        if options["action"] == "status" or not options["dry_run"]:
            self.stdout.write(one_line(hook_state(project).sentence))

    def _change(self, project: Path | None, *, install: bool, dry_run: bool) -> None:
        if not dry_run:
            require_person()
        if not (plan := plan_hooks(install=install, project=project)):
            self.stdout.write("Nothing to change.")
            return
        write = plan.writes[0]
        self.stdout.write(printable(unified(write.path, write.before, write.after)))
        if dry_run:
            self.stdout.write("Nothing was written.")
        elif backup := apply_hooks(plan, clock.now()):
            self.stdout.write(f"The earlier file is kept as {backup}.")
