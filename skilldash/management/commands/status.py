from argparse import ArgumentParser
from typing import Any

from skilldash.management.base import SkilldashCommand
from skilldash.status import LABELS, status


class Command(SkilldashCommand):
    help = "Show how much is stored, and whether the hooks are installed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        figures = status()
        if options["json"]:
            self.write_json(figures)
            return
        for key, value in figures.items():
            shown = ("yes" if value else "no") if isinstance(value, bool) else f"{value:,}"
            self.stdout.write(f"{LABELS[key]:<20}{shown}")
