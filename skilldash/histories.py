"""Whose histories are on this machine, and the switch for each."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.db.models import Count

from ingest.clients import CLIENTS, Client
from ingest.config import Config, load_config
from ingest.errors import UserError
from ingest.folders import data_folder, private_folder
from ingest.models import Session
from ingest.vocabulary import CLAUDE_CODE, Origin
from skilldash.preferences import change_settings
from skilldash.serving.watching import watcher

_ANNOUNCED = "agents.announced"


@dataclass(frozen=True)
class History:
    client: Client
    folder: Path
    sessions: int  # Those stored, which are hidden while it is switched off.
    is_read: bool

    @property
    def problem(self) -> str:
        return watcher.unread.get(self.client.name, "") if self.is_read else ""

    @property
    def is_found(self) -> bool:
        return bool(self.sessions) or self.folder.is_dir()


def histories(config: Config) -> list[History]:
    stored = dict(Session.objects.exclude(origin=Origin.SUBAGENT).values_list("client").annotate(Count("id")))
    return [
        History(each, each.folder(), stored.get(id, 0), id not in config.disabled_agents)
        for id, each in CLIENTS.items()
    ]


def unannounced(config: Config) -> list[History]:
    """All that were found, while the user has not been told that one beside Claude Code's is read, or cannot be."""
    told = {CLAUDE_CODE, *_announced()}
    if _problems() <= told and not Session.objects.filter(client__in=CLIENTS.keys() - told).exists():
        return []
    return [each for each in histories(config) if each.sessions or each.problem]


def acknowledge() -> None:
    told = _announced().union(_problems(), Session.objects.values_list("client", flat=True).distinct())
    (private_folder() / _ANNOUNCED).write_text("\n".join(sorted(told)), encoding="utf-8")


def switch(client: str, *, is_read: bool) -> None:
    if client not in CLIENTS:
        raise UserError(f"There is no agent {client}; there are {', '.join(CLIENTS)}.")
    others = [each for each in load_config().disabled_agents if each != client]
    change_settings({"disabled_agents": others if is_read else [*others, client]})


def _problems() -> set[str]:
    return {f"{id}:unread" for id, each in CLIENTS.items() if each.name in watcher.unread}


def _announced() -> set[str]:
    with suppress(OSError, ValueError):
        return set((data_folder() / _ANNOUNCED).read_text(encoding="utf-8").split())
    return set()
