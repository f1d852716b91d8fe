import os
import sys
from argparse import ArgumentParser
from typing import Any

from detection.asking.brief import write_brief
from detection.asking.reply import MAX_BYTES, decode_reply
from detection.models import Ask
from ingest.config import Config
from ingest.errors import UserError
from ingest.models import Project
from ingest.projects import find_project
from skilldash.asking import printing, runs
from skilldash.asking.client import find_client
from skilldash.management.base import SkilldashCommand
from skilldash.terminal import progress_bar
from skilldash.updating import update
from skilldash.writer.person import is_agent, is_terminal


class Command(SkilldashCommand):
    help = "Have your own Claude Code read one project's history and write proposals, which are checked against it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", metavar="PATH", help="the project (default: that of the current folder)")
        ways = parser.add_mutually_exclusive_group()
        ways.add_argument("--brief", action="store_true", help="only print what would be sent, for any other model")
        ways.add_argument("--reply", metavar="FILE", help="only take a model's reply; - is standard input")
        parser.add_argument("--yes", action="store_true", help="send without asking first")
        parser.add_argument("--json", action="store_true", help="print what was kept and dropped as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        config, by_hand = runs.asking_config(), options["reply"] is not None
        if not (by_hand or options["brief"]) and is_agent():
            raise UserError(
                "Only a person can send a history to a model, and an agent is running this command: "
                "use the dashboard (skilldash serve), or your own terminal."
            )
        reply = decode_reply(_read(options["reply"])) if by_hand else None
        with progress_bar() as progress:
            warnings = update(progress).warnings
        self.write_warnings(warnings)
        project = _project(options["project"])
        if options["brief"]:
            self.stdout.write(write_brief(project, config).text)
            return
        ask = runs.take_by_hand(project, reply) if by_hand else self.send(project, config, options["yes"])
        if options["json"]:
            self.write_json(printing.as_json(ask))
        else:
            self.stdout.write("\n".join(printing.as_lines(ask)))

    def send(self, project: Project, config: Config, confirmed: bool) -> Ask:
        find_client()
        brief = write_brief(project, config)
        self.stderr.write(printing.terms(project, brief, config))
        if not confirmed and not is_terminal(sys.stdin):
            raise UserError("Nothing was sent. With no terminal to ask on, confirm with --yes.")
        if not confirmed:
            self.stderr.write("Send it? [y/N] ", ending="")
            self.stderr.flush()
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise UserError("Nothing was sent.")
        with progress_bar() as progress:
            progress("Claude is reading", 0, 1)
            ask = runs.run(runs.proposals_job(project, brief))
        if ask.state != Ask.State.DONE:
            cost = f" It cost ${ask.cost_usd:.2f}." if ask.cost_usd else ""
            raise UserError(f"{ask.problem or 'It was cancelled.'}{cost}")
        return ask


def _read(name: str) -> bytes:
    if name == "-":
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    with open(name, "rb") as file:
        return file.read(MAX_BYTES + 1)


def _project(named: str | None) -> Project:
    if named is not None:
        return find_project(named)
    try:
        return find_project(os.getcwd())
    except UserError:
        others = list(Project.objects.filter(excluded=False, merged_into=None)[:2])
        if len(others) == 1:
            return others[0]
        raise UserError("No sessions are stored for this folder; name a project with --project PATH.") from None
