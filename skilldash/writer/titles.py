"""What History calls a change."""

from collections.abc import Iterable

from ingest.models import Project
from skilldash.models import Change
from skilldash.writer.places import project_of


def titled(changes: Iterable[Change]) -> list[tuple[Change, str]]:
    names = dict(Project.objects.values_list("path", "name"))
    return [(change, _title(change, names)) for change in changes]


def _title(change: Change, names: dict[str, str]) -> str:
    folder = project_of(change)
    project = names.get(str(folder), folder.name) if folder else ""
    where = f"in {project}" if project else "for all projects"
    if change.proposal and change.kind == Change.Kind.RULE:
        return f"Added the rule {change.proposal.name} to {change.subject} {where}"
    if change.proposal and change.kind == Change.Kind.GUARD:
        return f"Changed a guard {where}: added {change.proposal.name}"
    return f"{change.get_kind_display()} {change.subject} {where}"
