import sys
from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from detection.candidates.discovery import Query, discover
from detection.models import Proposal
from detection.patterns import Kind
from ingest import clock
from skilldash.candidates.listing import as_json, as_lines, held_lines, why_empty
from skilldash.management.base import SkilldashCommand
from skilldash.management.options import parse_as_of, parse_choice, parse_count, parse_project, parse_since
from skilldash.terminal import one_line, progress_bar
from skilldash.updating import update


class Command(SkilldashCommand):
    help = "Read what is new, refresh all proposals, and list the best pending candidates."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--threshold", metavar="N", help="sessions that a pattern needs (default: 3)")
        parser.add_argument("--since", metavar="14d", help="count only evidence from this span or date on")
        parser.add_argument("--as-of", metavar="DATE", help="ignore later evidence, and measure recency from then")
        parser.add_argument("--project", metavar="PATH", help="only candidates with evidence in this project")
        parser.add_argument("--scope", metavar="user|project", help="only candidates for this level")
        parser.add_argument("--kind", metavar="K", help=f"only one kind: {', '.join(Kind)}")
        parser.add_argument("--max", metavar="N", help="list at most this many (default: 10)")
        parser.add_argument("--all", action="store_true", help="also list what repeats but is held back")
        parser.add_argument("--incremental", action="store_true", help="accepted; reading is always incremental")
        parser.add_argument("--json", action="store_true", help="print JSON, with each draft")

    def handle(self, *args: Any, **options: Any) -> None:
        query = _query(options)
        with progress_bar() as progress:
            report = update(progress)
        self.write_warnings(report.warnings)
        if project := parse_project(options["project"]):
            query = replace(query, project_id=project.id)
        discovery = discover(query, clock.now())
        if options["json"]:
            self.write_json(as_json(discovery))
        elif discovery.candidates:
            self.stdout.write("\n".join(as_lines(discovery)))
        if not discovery.candidates:
            (self.stderr if options["json"] else self.stdout).write(one_line(why_empty(discovery)))
        if discovery.held and not options["json"]:
            self.stdout.write("\n".join(held_lines(discovery)))


def _query(options: dict[str, Any]) -> Query:
    until = parse_as_of(options["as_of"])
    return Query(
        threshold=parse_count(options["threshold"], "--threshold"),
        since=parse_since(options["since"], until or clock.now()),
        until=until,
        scope=parse_choice(options["scope"], "--scope", Proposal.Scope.values),
        kind=parse_choice(options["kind"], "--kind", list(Kind)),
        most=parse_count(options["max"], "--max") or (sys.maxsize if options["all"] else Query.most),
        held=options["all"],
    )
