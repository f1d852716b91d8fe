from argparse import ArgumentParser
from typing import Any

from ingest import clock
from ingest.errors import UserError
from skilldash.doctor import examine
from skilldash.doctor.findings import Level
from skilldash.doctor.repair import repair
from skilldash.management.base import SkilldashCommand
from skilldash.terminal import one_line
from skilldash.usage.wording import counted


class Command(SkilldashCommand):
    help = "Check the folders, hooks, guards, database and unread lines, and say how to mend what is wrong."
    needs_database = False  # One that does not open is a finding like any other.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print the findings as JSON")
        parser.add_argument(
            "--repair", action="store_true", help="first rebuild a damaged database from what is readable"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        findings = [*repair(clock.now())] if options["repair"] else []
        findings += examine(clock.now(), thorough=True)
        if options["json"]:
            self.write_json([{**finding._asdict(), "level": finding.label} for finding in findings])
        else:
            for finding in findings:
                self.stdout.write(f"{finding.label:<9}{finding.area + ':':<14}{one_line(finding.message)}")
                if finding.remedy:
                    self.stdout.write(f"{'':<23}{one_line(finding.remedy)}")
        if problems := sum(finding.level == Level.BAD for finding in findings):
            raise UserError(f"Found {counted(problems, 'problem')}.")
