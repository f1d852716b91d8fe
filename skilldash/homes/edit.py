"""An edit of Claude's to one of the project's files."""

from pathlib import Path
from typing import Any

from detection.asking.editing import Editable, editable_files, edited_text, lost_literals
from detection.asking.grounds import grounds_of
from detection.asking.project_files import ProjectFiles
from detection.asking.tokens import count_tokens
from detection.models import Proposal
from detection.refinement.proposals import allowance_at
from ingest.config import load_config
from ingest.installed.frontmatter import parse
from skilldash.asking.page import doubts_in
from skilldash.candidates.warnings import new_warnings
from skilldash.models import Change
from skilldash.review.choices import Choices
from skilldash.writer.plans import FileWrite, Plan


def plan_edit(proposal: Proposal, choices: Choices, now: int) -> Plan:
    """It follows its lines wherever they now stand in the file."""
    path, file = Path(proposal.target), _file_of(proposal)
    after = edited_text(file.text, grounds_of(proposal).old, choices.text) if file else None
    if file is None or after is None or proposal.project is None:
        why = (
            "has changed where this edit applies" if file else "is no longer a file of the project's that can be edited"
        )
        return Plan(Change.Kind.REFINEMENT, path.parent, (FileWrite(path, b"", b""),), obstacle=f"{path} {why}.")
    warnings = new_warnings(file.text, after)
    if lost := lost_literals(file.text, after):
        warnings.append(f"The file would no longer mention {', '.join(lost)}.")
    write = FileWrite(path, file.text.encode(), after.encode(errors="replace"))
    warnings += doubts_in(proposal, choices.text)
    return Plan(
        Change.Kind.REFINEMENT, Path(proposal.project.path), (write,), tuple(warnings), _obstacle(file, after, now)
    )


def edit_context(proposal: Proposal, choices: Choices, plan: Plan) -> dict[str, Any]:
    before, after = (bytes(side or b"").decode() for side in (plan.writes[0].before, plan.writes[0].after))
    allowance = allowance_at(Path(proposal.target), before, load_config())
    return {
        "added_tokens": count_tokens(after) - count_tokens(before),
        "allowance": allowance,
        "measure": allowance.measure(after),
    }


def _file_of(proposal: Proposal) -> Editable | None:
    files = editable_files(ProjectFiles(proposal.project.path, [])) if proposal.project else []
    return next((file for file in files if str(file.path) == proposal.target), None)


def _obstacle(file: Editable, after: str, now: int) -> str:
    """What the writer would refuse, said before the user presses Accept."""
    allowance = allowance_at(file.path, file.text, load_config())
    if after == file.text:
        return "That would change nothing."
    if cooldown := allowance.cooldown(now):
        return f"This file was refined recently: its {cooldown}."
    if (problem := parse(after).problem) and not parse(file.text).problem:
        return problem
    return allowance.measure(after).problem
