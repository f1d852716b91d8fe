"""Which file a rule goes into, and what is written there."""

from pathlib import Path

from detection.candidates.rule_lines import add_rule, holds_rule
from ingest.installed import read_instructions
from ingest.installed.placement import place_rule
from skilldash.candidates.reach import missed_places
from skilldash.models import Change
from skilldash.review.personal import exclusion, not_excluded
from skilldash.writer import files
from skilldash.writer.plans import FileWrite, Plan


def rule_plan(text: str, project: Path | None, *, personal: bool = False, obstacle: str = "") -> Plan:
    """With no project, for the user's own file. `obstacle` is why the project's folder cannot be used."""
    place = place_rule(str(project or ""), personal=personal)
    path, obstacle = place.path, obstacle or place.problem
    folder = project or files.real(path).parent  # The user's own file is often a link into their dotfiles.
    if not obstacle and not files.real(path).is_relative_to(files.real(folder)):
        obstacle = f"{path} is a link that leads out of the project. Choose another folder, or download the file."
    before = None if obstacle else files.read(path)
    writes = [FileWrite(path, before, add_rule(before, text))]
    if obstacle:
        return Plan(Change.Kind.RULE, folder, tuple(writes), obstacle=obstacle)
    warnings = [f"{place.passed_over} The rule goes into {path.name} instead."] if place.passed_over else []
    if project and personal:
        name = path.relative_to(project).as_posix()
        writes += exclusion(project, name)
        warnings += not_excluded(project, name)
    if project:
        warnings += missed_places(path, project, personal=personal)
    return Plan(Change.Kind.RULE, folder, tuple(writes), tuple(warnings), _repeated(text, project, personal))


def _repeated(text: str, project: Path | None, personal: bool) -> str:
    """A rule that only the user has, or only the agent's memory, may still be worth giving to the whole project."""
    for file in read_instructions(str(project or "")):
        is_shared = project and file.path.is_relative_to(project) and not file.path.name.endswith(".local.md")
        if (personal or is_shared or not project) and not file.waits_for and holds_rule(file.sent.encode(), text):
            return f"{file.path} already holds these lines."
    return ""
