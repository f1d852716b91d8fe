from argparse import ArgumentParser
from typing import Any

from skilldash.demo.serving import serve_demo
from skilldash.management.base import SkilldashCommand
from skilldash.serving.server import serve

DEFAULT_PORT = 8437


class Command(SkilldashCommand):
    help = "Open the dashboard, and keep reading new sessions while it runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, metavar="N", help=f"default {DEFAULT_PORT}; 0 takes any free port")
        parser.add_argument("--no-browser", action="store_true", help="only print the address")
        parser.add_argument("--demo", action="store_true", help="show a made-up history, by default on any free port")

    def execute(self, *args: Any, **options: Any) -> Any:
        self.needs_database = not options["demo"]
        return super().execute(*args, **options)

    def handle(self, *args: Any, **options: Any) -> None:
        run, usual_port = (serve_demo, 0) if options["demo"] else (serve, DEFAULT_PORT)
        port = usual_port if options["port"] is None else options["port"]
        run(port, open_browser=not options["no_browser"], say=self.say, warn=self.warn)

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()  # A pipe would otherwise hold the address back until the server stops.

    def warn(self, line: str) -> None:
        self.stderr.write(line, style_func=str)
