"""Narrowing and ordering the library."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from detection.agents_in_use import known_clients
from ingest.clients import client_name
from ingest.installed import Installed, Level, Listing, find_installed
from ingest.installed.item import INVOKED
from ingest.models import Project
from skilldash.library.catalogue import Entry, listings, load_entries, projects_of

_ORDERS: dict[str, Callable[[Entry], int]] = {
    "uses": lambda entry: -entry.uses,
    "unused": lambda entry: entry.last_used,
    "cost": lambda entry: -entry.cost,
    "findings": lambda entry: -len(entry.flaws),
}
_Menu = tuple[str, str, str, list[tuple[str, str]]]  # A label, a filter, its value and its options.


@dataclass(frozen=True)
class Filters:
    q: str = ""
    kind: str = ""
    level: str = ""
    project: str = ""  # Its folder.
    flawed: str = ""
    order: str = ""
    client: str = ""

    def admit(self, entry: Entry) -> bool:
        item = entry.item
        return (
            all(word in f"{item.name} {item.description}".lower() for word in self.q.lower().split())
            and self.kind in ("", item.kind)
            and self.level in ("", item.level)
            and (not self.project or item.applies_to(self.project))
            and self.client in ("", *item.clients)
            and (not self.flawed or bool(entry.flaws))
        )


@dataclass(frozen=True)
class Browsed:
    entries: list[Entry]
    total: int
    menus: list[_Menu]
    listings: list[tuple[str, Listing]]  # By the project's name.
    absent: list[str]  # Projects whose folders are not on this machine.


def browse(items: list[Installed], filters: Filters) -> Browsed:
    entries = sorted(filter(filters.admit, load_entries(items)), key=_ORDERS.get(filters.order, lambda entry: 0))
    budgets = [(Path(folder).name, listing) for folder, listing in listings(items, filters.project)]
    known = Project.objects.filter(excluded=False, merged_into=None).values_list("name", "path")
    absent = sorted({name for name, folder in known if not os.path.isdir(folder)})
    return Browsed(entries, len(items), _menus(items, filters), budgets, absent)


def _menus(items: list[Installed], filters: Filters) -> list[_Menu]:
    projects = [(folder, Path(folder).name) for folder in projects_of(items)]
    orders = [("uses", "Most used"), ("unused", "Longest unused"), ("cost", "Listing cost"), ("findings", "Findings")]
    clients = [(each, client_name(each)) for each in known_clients()]
    return [
        *[("Loaded by", "client", filters.client, [("", "Any or none"), *clients])] * (len(clients) > 1),
        ("Kind", "kind", filters.kind, [("", "All"), *((each, f"{each.title()}s") for each in INVOKED)]),
        ("Level", "level", filters.level, [("", "All"), *((each, each.title()) for each in Level)]),
        ("Project", "project", filters.project, [("", "All"), *projects]),
        ("Show", "flawed", filters.flawed, [("", "Everything"), ("1", "With findings")]),
        ("Order", "order", filters.order, [("", "Name"), *orders]),
    ]


def find_by_name(items: list[Installed], name: str, project: str) -> Installed | None:
    """`project` is an id or a folder. Without one, a name must be unambiguous."""
    if project.isdecimal() and len(project) < 19:
        project = Project.objects.filter(id=int(project)).values_list("path", flat=True).first() or ""
    name = name.removeprefix("/")
    found = find_installed(items, name, project) or find_installed(items, name, project, agent=True)
    anywhere = [item for item in items if name in item.names and not project]
    return found or (anywhere[0] if len(anywhere) == 1 else None)
