from argparse import ArgumentParser
from typing import Any

from detection.candidates.homes import HOMES
from ingest import clock
from ingest.clients import CLIENTS
from ingest.errors import UserError
from ingest.guards.guard import MODES
from skilldash.backups import keep_backup
from skilldash.management.base import SkilldashCommand
from skilldash.management.options import parse_choice
from skilldash.review import suggesting
from skilldash.review.audience import parse_clients
from skilldash.review.deferrals import wake_deferred
from skilldash.review.inbox import find_proposal
from skilldash.terminal import printable

ACTIONS = {
    "show": "print its evidence and what it would write",
    "accept": "write it; this is itself the confirmation",
    "defer": "put it away for some days",
    "dismiss": "put it away until it is restored",
    "restore": "return a deferred or dismissed one to the inbox",
}


class Command(SkilldashCommand):
    help = "List the proposals of all kinds, or show or decide one. X is an id or a name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_mutually_exclusive_group()
        actions.add_argument("--all", action="store_true", help="list decided proposals too")
        for action, text in ACTIONS.items():
            actions.add_argument(f"--{action}", metavar="X", help=text)
        parser.add_argument("--to", metavar="DIR", help="with --accept or --show: the project folder to write into")
        parser.add_argument("--as", metavar="HOME", help="with --accept or --show: as a skill, a rule or a guard")
        parser.add_argument("--for", metavar="AGENTS", help=f"with --accept or --show: all, or of {','.join(CLIENTS)}")
        parser.add_argument("--name", metavar="NAME", help="with --accept or --show of a skill: another name for it")
        parser.add_argument("--mode", metavar="MODE", help="with --accept or --show of a guard: stop or remind")
        parser.add_argument("--reason", metavar="TEXT", help="with --dismiss: why")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        action = next((each for each in ACTIONS if options[each] is not None), None)
        for name in ("to", "as", "for", "name", "mode"):
            if options[name] is not None and action not in ("accept", "show"):
                raise UserError(f"--{name} goes with --accept or --show.")
        if options["reason"] is not None and action != "dismiss":
            raise UserError("--reason goes with --dismiss.")
        wake_deferred(now := clock.now())
        if action:
            self.act(action, options, now)
            keep_backup(now)
        elif options["json"]:
            self.write_json([suggesting.as_json(each, now) for each in suggesting.proposals(options["all"])])
        else:
            self.stdout.write(suggesting.listing(suggesting.proposals(options["all"])))

    def act(self, action: str, options: dict[str, Any], now: int) -> None:
        home, mode = parse_choice(options["as"], "--as", HOMES), parse_choice(options["mode"], "--mode", MODES)
        wishes = suggesting.Wishes(() if options["for"] is None else parse_clients(options["for"]), options["name"])
        proposal, folder = find_proposal(options[action]), options["to"]
        if action == "show":
            outcome = suggesting.show(proposal, folder, now, home, mode, wishes)
        elif action == "accept":
            outcome = suggesting.accept(proposal, folder, now, home, mode, wishes)
        else:
            outcome = suggesting.decide(proposal, action, options["reason"] or "", now)
        for warning in outcome.warnings:
            self.stderr.write(printable(warning))
        if options["json"]:
            self.write_json(suggesting.as_json(proposal, now, folder, home, mode, wishes))
        else:
            self.stdout.write(printable(outcome.text))
