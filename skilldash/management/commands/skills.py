import os
from typing import Any

from django.core.management.base import CommandParser

from ingest import clock
from ingest.clients import CLIENTS
from ingest.errors import UserError
from ingest.installed import Installed
from ingest.projects import find_project
from skilldash.diffs.text import unified
from skilldash.library import catalogue, editing, instructions, printing, sharing, versions
from skilldash.library.dependants import retiring_warning
from skilldash.library.detail import detail_of
from skilldash.library.editor import editing_copy
from skilldash.management.base import SkilldashCommand
from skilldash.review.audience import parse_clients
from skilldash.review.previews import written_lines
from skilldash.terminal import one_line, printable
from skilldash.writer import retiring
from skilldash.writer.person import require_person

ACTIONS = ("edit", "retire", "share", "restore", "compare", "roll_back")


class Command(SkilldashCommand):
    help = "List the installed skills, commands, agents, instruction files and hooks, or show or change one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="?", help="a name, id or path: show its findings, progress and versions")
        parser.add_argument("--project", metavar="PATH", help="only what applies in this project")
        parser.add_argument("--instructions", action="store_true", help="with --json: list the instruction files")
        parser.add_argument("--for", metavar="AGENTS", help=f"with --share: all, or of {','.join(CLIENTS)}")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--json", action="store_true", help="print JSON")
        action.add_argument("--edit", action="store_true", help="edit it in $EDITOR, as a version that can be undone")
        action.add_argument("--retire", action="store_true", help="move it to where no agent loads it")
        action.add_argument("--share", action="store_true", help="let your other agents load it too, through links")
        action.add_argument("--restore", action="store_true", help="bring back a retired one")
        action.add_argument("--compare", nargs=2, metavar=("A", "B"), help="show the diff between two versions")
        action.add_argument("--roll-back", metavar="VERSION", help="undo every change after this version")

    def handle(self, *args: Any, name: str | None, project: str | None, json: bool, **options: Any) -> None:
        action = _action(name, json, options)
        if action not in ("", "compare"):
            require_person()
        elif not action:
            catalogue.catch_up(clock.now())
        folder = project and (os.path.abspath(project) if os.path.isdir(project) else find_project(project).path)
        everything = catalogue.load_items([folder or os.getcwd()])
        items = [each for each in everything if not folder or each.applies_to(folder)]
        told = catalogue.load_instructions([folder or os.getcwd()])
        told = [each for each in told if not folder or each.applies_to(folder)]
        if name and not any(name in each.names for each in items):
            items += told
        if not name:
            self._list(told if options["instructions"] else items, told, folder or "", json)
        elif action == "restore":
            self._say(f"Restored {retiring.restore(editing.find_retired(name), clock.now()).path}.")
        elif action == "retire":
            self._retire(name, items, everything)
        elif action == "share":
            self._share(catalogue.find_item(items, name), options["for"])
        elif action:
            self._act(catalogue.find_item(items, name), action, options[action])
        elif json:
            self.write_json(printing.detail_json(detail_of(catalogue.find_item(items, name), items, clock.now())))
        else:
            detail = detail_of(catalogue.find_item(items, name), items, clock.now())
            self.stdout.write("\n".join(printing.detail_lines(detail)))

    def _list(self, items: list[Installed], told: list[Installed], folder: str, json: bool) -> None:
        entries = catalogue.load_entries(items)
        if json:
            self.write_json([printing.entry_json(entry) for entry in entries])
        else:
            lines = printing.list_lines(entries, catalogue.listings(items, folder), retiring.retired())
            self.stdout.write("\n".join([*lines, *printing.setup_lines(instructions.setups(told, folder))]))

    def _act(self, item: Installed, action: str, value: Any) -> None:
        if action == "compare":
            older, newer = (versions.pick(versions.versions_of(item), number).content for number in value)
            self.stdout.write(printable(unified(str(item.path), older, newer)))
        elif action == "roll_back":
            self._roll_back(item, value)
        else:
            with editing_copy(item) as text:
                change = editing.save_text(item, text, item.digest, clock.now())
            self._say(f"Saved {item.path}; `skilldash undo {change.id}` takes that back.")

    def _share(self, item: Installed, wanted: str | None) -> None:
        clients = (sharing.usual_sharers(item) or item.clients) if wanted is None else parse_clients(wanted)
        warnings, change = sharing.plan_sharing(item, clients).warnings, sharing.share(item, clients, clock.now())
        for line in (*written_lines(change), f"`skilldash undo {change.id}` takes it back."):
            self._say(line)
        self.write_warnings(warnings)

    def _roll_back(self, item: Installed, number: str) -> None:
        if versions.roll_back(item, number) and (change := editing.last_change(item)):
            self._say(f"{item.path} is at version {number}; `skilldash undo {change.id}` takes that back.")
        else:
            self._say(f"{item.path} already has the text of version {number}.")

    def _retire(self, name: str, items: list[Installed], everything: list[Installed]) -> None:
        installed = any(name == each.id or name in each.names for each in items)
        if not installed and (earlier := editing.retirement_named(name)):
            self._say(f"{earlier.subject} is already retired, at {earlier.aside}.")
            return
        item = catalogue.find_item(items, name)
        warning, change = retiring_warning(item, everything), editing.retire(item, clock.now())
        self._say(f"Moved {item.name} to {change.aside}.")
        if warning:
            self.stderr.write(one_line(f"Warning: {warning} `skilldash undo {change.id}` brings it back."))

    def _say(self, text: str) -> None:
        self.stdout.write(one_line(text))


def _action(name: str | None, json: bool, options: dict[str, Any]) -> str:
    action = next((each for each in ACTIONS if options[each]), "")
    if options["for"] is not None and action != "share":
        raise UserError("--for goes with --share.")
    if options["instructions"] and (name or not json):
        raise UserError("--instructions goes with --json, and no name.")
    if action and not name:
        raise UserError("Name the skill, command or agent; `skilldash skills` lists them.")
    return action
