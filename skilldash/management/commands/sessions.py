from argparse import ArgumentParser
from typing import Any

from ingest import clock
from ingest.clients import CLIENTS
from ingest.models import Session
from skilldash.management.base import SkilldashCommand
from skilldash.sessions.lookups import describe_sessions, find_session
from skilldash.sessions.printing import NO_SESSIONS, session_details, session_table


class Command(SkilldashCommand):
    help = "List the sessions that have been read, newest first, or show one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", nargs="?", metavar="ID", help="a session's id, or the start of it")
        parser.add_argument("--client", choices=CLIENTS, metavar="AGENT", help=f"only those of: {', '.join(CLIENTS)}")
        parser.add_argument("--json", action="store_true", help="print a JSON list")

    def handle(self, *args: Any, **options: Any) -> None:
        chosen = find_session(options["id"]) if options["id"] else Session.objects.listed()
        if options["client"]:
            chosen = chosen.filter(client=options["client"])
        sessions = describe_sessions(chosen, clock.now())
        if options["json"]:
            self.write_json(sessions)
        elif not sessions:
            self.stdout.write(NO_SESSIONS)
        else:
            self.stdout.write("\n".join(session_details(sessions[0]) if options["id"] else session_table(sessions)))
