"""What History calls a change."""

from collections.abc import Iterable
from textwrap import shorten

from ingest.models import Project
from ingest.redaction import redact
from skilldash.models import Change
from skilldash.writer.alignment import Text
from skilldash.writer.places import project_of
from skilldash.writer.reverting import added_keys


def titled(changes: Iterable[Change]) -> list[tuple[Change, str]]:
    names = dict(Project.objects.values_list("path", "name"))
    return [(change, _title(change, names)) for change in changes]


def _title(change: Change, names: dict[str, str]) -> str:
    folder = project_of(change)
    project = names.get(str(folder), folder.name) if folder else ""
    where = f"in {project}" if project else "for all projects"
    if change.kind == Change.Kind.RULE and (name := change.proposal.name if change.proposal else _opening(change)):
        return f"Added the rule {name} to {change.subject} {where}"
    if change.proposal and change.kind == Change.Kind.GUARD:
        return f"Changed a guard {where}: added {change.proposal.name}"
    return f"{change.get_kind_display()} {change.subject} {where}"


def _opening(rule: Change) -> str:
    """For a rule whose proposal has gone."""
    added = added_keys(rule)
    line = next((key for key in Text(rule.contents[1]).keys if key in added and key[0] not in "#@<"), "")
    return line and f"“{shorten(redact(line.removeprefix('- ')), 60, placeholder='…')}”"
