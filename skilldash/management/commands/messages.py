from argparse import ArgumentParser
from typing import Any

from ingest.vocabulary import MessageKind
from skilldash.management.base import SkilldashCommand
from skilldash.sessions.lookups import describe_messages
from skilldash.sessions.printing import message_table


class Command(SkilldashCommand):
    help = "List the messages that you typed, oldest first, each with its kind."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--kind", choices=[kind.value for kind in MessageKind], help="only this kind")
        parser.add_argument("--json", action="store_true", help="print a JSON list")

    def handle(self, *args: Any, **options: Any) -> None:
        messages = describe_messages(options["kind"] or "")
        if options["json"]:
            self.write_json(messages)
        elif messages:
            self.stdout.write("\n".join(message_table(messages)))
        else:
            self.stdout.write("No such messages. `skilldash ingest` reads new sessions.")
