import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ingest import clock
from ingest.clients import CLIENTS
from ingest.config import load_config
from ingest.errors import UserError
from ingest.pipeline import ingest
from skilldash.management.base import SkilldashCommand
from skilldash.management.options import parse_as_of, parse_since
from skilldash.terminal import one_line, printable, progress_bar
from skilldash.usage.document import as_json
from skilldash.usage.markdown import as_markdown
from skilldash.usage.report import build_report
from skilldash.usage.scope import FOREVER, Scope, project_or_folder

_YEAR_3000 = 32_503_680_000_000


class Command(SkilldashCommand):
    help = "Read what is new, and report how skills, commands and agents were used."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print JSON, with every row, instead of Markdown")
        parser.add_argument("--out", type=Path, metavar="FILE", help="write the report to this file")
        parser.add_argument("--project", metavar="PATH", help="cover only this project")
        parser.add_argument("--client", metavar="AGENT", help=f"cover only this agent: {', '.join(CLIENTS)}")
        parser.add_argument("--since", metavar="SPAN", help="cover only the last 30d, 12h or 6w, or from a date")
        parser.add_argument("--as-of", metavar="DATE", help="ignore later evidence, and measure ages from this date")
        parser.add_argument("--install-command", action="store_true", help="add /observability to Claude Code instead")
        parser.add_argument("--dry-run", action="store_true", help="with --install-command, only show the change")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["install_command"]:
            self._install(dry_run=options["dry_run"])
        elif options["dry_run"]:
            raise UserError("--dry-run goes with --install-command.")
        else:
            self._report(options)

    def _install(self, *, dry_run: bool) -> None:
        from skilldash.diffs.text import unified
        from skilldash.usage import slash_command
        from skilldash.writer.person import require_person

        plan = slash_command.plan_command()
        write = plan.writes[0]
        if plan.obstacle:
            raise UserError(plan.obstacle)
        if write.before == write.after:
            self.stdout.write("/observability is already installed.")
            return
        self.stdout.write(printable(unified(write.path, write.before, write.after)))
        if not dry_run:
            require_person()
            change = slash_command.install(clock.now(), shown=slash_command.fingerprint(plan))
            self.stdout.write(f"Added /observability to Claude Code. `skilldash undo {change.id}` removes it.")

    def _report(self, options: dict[str, Any]) -> None:
        now, until = clock.now(), parse_as_of(options["as_of"])
        if until is not None and not 0 < until < _YEAR_3000:
            raise UserError(f"--as-of takes a date between 1970 and 2999, not {options['as_of']!r}.")
        if (client := options["client"] or "") and client not in CLIENTS:
            raise UserError(f"--client takes one of {', '.join(CLIENTS)}, not {client!r}.")
        since = parse_since(options["since"], now if until is None else until)
        with progress_bar() as progress:
            self.write_warnings(ingest(progress=progress).warnings)
        scope = Scope(project_or_folder(options["project"]), since or 0, FOREVER if until is None else until, client)
        report = build_report(scope, load_config(), now if until is None else until)
        if report.prices.problem:
            self.stderr.write(one_line(report.prices.problem))
        text = as_json(report, now) if options["json"] else as_markdown(report, now)
        if options["out"]:
            out = Path(os.path.expanduser(options["out"]))
            out.parent.mkdir(parents=True, exist_ok=True)
            out.write_text(text, encoding="utf-8")
            self.stderr.write(f"Wrote {one_line(str(out))}.")
        else:
            self.stdout.write(text)
