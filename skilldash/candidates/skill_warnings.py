"""Where a skill will work less well in another agent than in Claude Code."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from detection.safety.telling_names import vague_name
from ingest.clients import CLIENTS
from ingest.installed import installed_for, read_installed
from ingest.installed.frontmatter import parse
from ingest.installed.in_use import named
from ingest.models import Session
from ingest.vocabulary import CLAUDE_CODE

_CLAUDES_FIELDS = ("allowed-tools", "context", "disable-model-invocation", "hooks", "paths")
_CALLED = re.compile(r"`/?([\w:-]+)` skill\b")


def other_agents_warnings(name: str, text: str, clients: Collection[str], project: Path | None) -> Iterator[str]:
    document, others = parse(text), set(clients) - {CLAUDE_CODE}
    if vague := vague_name(name, document.string("description"), clients):
        yield vague
    if others and (fields := [each for each in _CLAUDES_FIELDS if each in document.fields]):
        yield f"Its frontmatter has Claude Code's {', '.join(fields)}. Do not count on that in {named(others)}."
    yield from _skills_lacking(document.body, others, str(project or ""))
    for client in (each for each in clients if project and not CLIENTS[each].setup.skills_above):
        sessions = Session.objects.listed().filter(client=client, project__path=str(project))
        if count := sessions.exclude(cwd__in=("", str(project))).count():
            yield (
                f"{named([client])} loads it only when started in the project's own folder, "
                f"and you started {count} of its {sessions.count()} sessions elsewhere."
            )


def _skills_lacking(body: str, clients: set[str], project: str) -> Iterator[str]:
    called = list(dict.fromkeys(_CALLED.findall(body)))
    items = installed_for(read_installed([project], clients), project) if called and clients else []
    lacking: dict[frozenset[str], list[str]] = {}
    for name in called:
        having = {client for item in items if name in item.names for client in item.clients}
        if without := frozenset(clients - having):
            lacking.setdefault(without, []).append(name)
    for without, names in lacking.items():
        yield f"It calls skills that are not installed for {named(without)}: {', '.join(names)}."
