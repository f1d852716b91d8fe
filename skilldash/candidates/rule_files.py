"""Which file a rule goes into, and what is written there."""

from pathlib import Path

from detection.candidates.rule_lines import add_rule, holds_rule
from ingest.installed import rules_file
from skilldash.models import Change
from skilldash.review.personal import exclusion, not_excluded
from skilldash.writer import files
from skilldash.writer.plans import FileWrite, Plan

_PERSONAL_RULES = "CLAUDE.local.md"


def rule_plan(text: str, project: Path | None, *, personal: bool = False, obstacle: str = "") -> Plan:
    """With no project, for the user's own file. `obstacle` is why the project's folder cannot be used."""
    path = project / _PERSONAL_RULES if project and personal else rules_file(str(project or ""))
    folder = project or files.real(path).parent  # The user's own file is often a link into their dotfiles.
    if not obstacle and not files.real(path).is_relative_to(files.real(folder)):
        obstacle = f"{path} is a link that leads out of the project. Choose another folder, or download the file."
    before = None if obstacle else files.read(path)
    writes, warnings = [FileWrite(path, before, add_rule(before, text))], tuple[str, ...]()
    if project and personal and not obstacle:
        writes += exclusion(folder, _PERSONAL_RULES)
        warnings += not_excluded(folder, _PERSONAL_RULES)
    repeated = f"{path} already holds these lines." if holds_rule(before, text) else ""
    return Plan(Change.Kind.RULE, folder, tuple(writes), warnings, repeated or obstacle)
