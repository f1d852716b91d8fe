"""Where a skill will work less well in another agent than in Claude Code."""

from collections.abc import Collection, Iterator
from pathlib import Path

from detection.safety.telling_names import vague_name
from ingest.clients import CLIENTS
from ingest.installed.frontmatter import parse
from ingest.installed.in_use import named
from ingest.models import Session
from ingest.vocabulary import CLAUDE_CODE

_CLAUDES_FIELDS = ("allowed-tools", "context", "disable-model-invocation", "hooks", "paths")


def other_agents_warnings(name: str, text: str, clients: Collection[str], project: Path | None) -> Iterator[str]:
    document, others = parse(text), set(clients) - {CLAUDE_CODE}
    if vague := vague_name(name, document.string("description"), clients):
        yield vague
    if others and (fields := [each for each in _CLAUDES_FIELDS if each in document.fields]):
        yield f"Its frontmatter has Claude Code's {', '.join(fields)}. Do not count on that in {named(others)}."
    for client in (each for each in clients if project and not CLIENTS[each].setup.skills_above):
        sessions = Session.objects.listed().filter(client=client, project__path=str(project))
        if count := sessions.exclude(cwd__in=("", str(project))).count():
            yield (
                f"{named([client])} loads it only when started in the project's own folder, "
                f"and you started {count} of its {sessions.count()} sessions elsewhere."
            )
