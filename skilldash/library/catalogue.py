"""Every installed item, with its findings and how it has been used."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from django.db.models import Count, Max

from detection.agents_in_use import known_clients, uses_claude_code
from detection.findings import Finding, Severity, find_flaws
from detection.models import Proposal, StoredOccasion
from detection.observations import Observations
from detection.refinement.occasions import Shelf, Sign
from detection.refinement.scanning import scan
from detection.standing import OPEN
from ingest.clients import CLIENTS
from ingest.config import load_config
from ingest.errors import UserError
from ingest.folders import config_folder
from ingest.installed import Installed, ItemKind, Listing, installed_for, read_installed
from ingest.installed.instruction_items import instructions_of
from ingest.installed.listing import item_cost
from ingest.installed.surroundings import subfolders
from ingest.lock import ingest_lock
from ingest.models import Activation, AgentRun, Project, Session
from ingest.redaction import redact
from ingest.vocabulary import CLAUDE_CODE
from skilldash.library.budgets import listing_in
from skilldash.models import Change
from skilldash.writer.places import AGENT_FOLDERS, user_root_of


@dataclass
class Entry:
    item: Installed
    findings: list[Finding]
    generated: bool = False
    uses: int = 0
    last_used: int = 0
    used_as: set[tuple[int, str]] = field(default_factory=set)  # Each project's id, and the name that it went by.
    corrections: int = 0
    refinement: str = ""  # The id of the open one.

    @property
    def where(self) -> str:
        folder = "/".join(filter(None, (Path(self.item.project).name, self.item.subfolder)))
        return self.item.plugin or folder or "All projects"

    @property
    def description(self) -> str:
        return redact(self.item.description)

    @property
    def cost(self) -> int:
        return item_cost(self.item)

    @property
    def flaws(self) -> list[Finding]:
        """One of each kind, without the mere notes."""
        serious = (each for each in reversed(self.findings) if each.severity != Severity.NOTE)
        return list({each.kind: each for each in serious}.values())[::-1]


def project_folders() -> list[str]:
    """Those with sessions, and those that a proposal was accepted into."""
    folders, written = set(Project.objects.values_list("path", flat=True)), set[Path]()
    names = {name for client in CLIENTS.values() for name in client.setup.instruction_files}
    for path in map(Path, Change.objects.values_list("path", flat=True).distinct()):
        if not user_root_of(path):
            roots = [parent.parent for parent in path.parents if parent.name in AGENT_FOLDERS]
            written.update(roots or [path.parent] * (path.name in names))
    for folder in written - {config_folder()}:
        if not any(folder in subfolders(str(above)) for above in folder.parents if str(above) in folders):
            folders.add(str(folder))
    return sorted(folders - set(Project.objects.filter(excluded=True).values_list("path", flat=True)))


def catch_up(now: int) -> None:
    """Find the corrections in what has been ingested since the last refresh."""
    with ingest_lock():
        scan(Observations(load_config(), now))


def load_items(also: Iterable[str] = ()) -> list[Installed]:
    return read_installed([*project_folders(), *also], known_clients())


def load_instructions(also: Iterable[str] = ()) -> list[Installed]:
    return instructions_of(sorted({*project_folders(), *also}), known_clients())


def load_files(also: Sequence[str] = ()) -> list[Installed]:
    """Everything that has a page."""
    return load_items(also) + load_instructions(also)


def load_entries(items: list[Installed]) -> list[Entry]:
    findings = find_flaws(items)
    entries = {str(item.path): Entry(item, findings[item.path]) for item in items}
    added = Change.objects.filter(kind=Change.Kind.NEW, state=Change.State.WRITTEN).values_list("path", flat=True)
    corrected = StoredOccasion.objects.filter(sign=Sign.CORRECTION, session__project__excluded=False)
    corrections, generated = dict(corrected.values_list("path").annotate(Count("id"))), set(added)
    refinements = dict(Proposal.objects.filter(state__in=OPEN).exclude(target="").values_list("target", "id"))
    for path, entry in entries.items():
        entry.generated, entry.corrections = path in generated, corrections.get(path, 0)
        entry.refinement = refinements.get(path, "")
    _count_uses(entries, [item for item in items if item.kind != ItemKind.RULE])
    return sorted(entries.values(), key=lambda entry: (entry.item.name.lower(), str(entry.item.path)))


def _count_uses(entries: dict[str, Entry], items: list[Installed]) -> None:
    paths, shelves = dict(Project.objects.values_list("id", "path")), dict[tuple[int, str], Shelf]()
    for model, column in ((Activation, "skill"), (AgentRun, "agent_type")):
        uses = model._default_manager.filter(session__in=Session.objects.listed())
        rows = uses.values_list("session__project_id", "session__client", column).annotate(Count("id"), Max("at"))
        for project, client, name, count, last in rows:
            if (project, client) not in shelves:
                own = [each for each in items if (each.for_claude if client == CLAUDE_CODE else client in each.others)]
                shelves[project, client] = Shelf(installed_for(own, paths[project]), paths[project])
            for item in shelves[project, client].find([name], agent=model is AgentRun):
                entry = entries[str(item.path)]
                entry.uses, entry.last_used = entry.uses + count, max(entry.last_used, last)
                entry.used_as.add((project, name))


def listings(items: list[Installed], project: str = "") -> list[tuple[str, Listing]]:
    """For one project, or else for each that differs and for all the others; the fullest first.

    The budget is Claude Code's, so there is none where that is not used.
    """
    projects = [project] if project else ["", *projects_of(items)]
    found = ((each, listing_in(items, each)) for each in projects if uses_claude_code(each))
    return sorted(found, key=lambda row: -row[1].used / row[1].budget)


def projects_of(items: list[Installed]) -> list[str]:
    """Those that have files of their own, or settings that change what applies everywhere."""
    owners = {item.project for item in items if not item.kept}
    return sorted(owners.union(*({*item.also_in, *item.off_in, *item.overrides} for item in items)) - {""})


def find_item(items: list[Installed], wanted: str) -> Installed:
    """By its id, path or name."""
    path = os.path.abspath(os.path.expanduser(wanted))
    found = [item for item in items if wanted == item.id or path in (str(item.path), str(item.path.parent))]
    found = found or [item for item in items if wanted.removeprefix("/") in item.names]
    if not found:
        raise UserError(
            f"No skill, command, agent or instruction file is called {wanted}; `skilldash skills` lists them."
        )
    if len(found) > 1:
        choices = ", ".join(f"{item.id} ({item.path})" for item in found)
        raise UserError(f"Several are called {wanted}; use an id: {choices}.")
    return found[0]
