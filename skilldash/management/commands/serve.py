from argparse import ArgumentParser
from typing import Any

from skilldash.management.base import SkilldashCommand
from skilldash.serving.server import serve

DEFAULT_PORT = 8437


class Command(SkilldashCommand):
    help = "Open the dashboard, and keep reading new sessions while it runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--port", type=int, default=DEFAULT_PORT, metavar="N", help="default %(default)s; 0 takes any free port"
        )
        parser.add_argument("--no-browser", action="store_true", help="only print the address")

    def handle(self, *args: Any, **options: Any) -> None:
        serve(options["port"], open_browser=not options["no_browser"], say=self.say, warn=self.warn)

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()  # A pipe would otherwise hold the address back until the server stops.

    def warn(self, line: str) -> None:
        self.stderr.write(line, style_func=str)
