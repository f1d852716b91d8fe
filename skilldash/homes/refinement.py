"""A refinement of an installed file, hunk by hunk."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from django import forms

from detection.models import Proposal
from detection.refinement.hunks import Hunk, edited, hunks_of, refined_text, rejected_ids
from detection.refinement.lessons import LessonKind
from detection.refinement.outline import apply_edits
from detection.refinement.proposals import allowance_of, assess_item, describe
from detection.standing import save_evidence
from ingest import clock
from ingest.config import load_config
from ingest.installed import Installed
from ingest.installed.frontmatter import parse
from skilldash.candidates.warnings import new_warnings
from skilldash.diffs import hunks as diffs
from skilldash.library.catalogue import load_files
from skilldash.models import Change
from skilldash.review.choices import Choices
from skilldash.review.forms import ChoicesForm, Text
from skilldash.writer.plans import FileWrite, Plan


class RefinementForm(ChoicesForm):
    """It has the fields of the hunks that were sent: once the file has changed, those are not the stored ones."""

    def __init__(self, proposal: Proposal, posted: Mapping[str, list[str]]) -> None:
        super().__init__(proposal, posted)
        del self.fields["text"]
        for name in posted:
            if name.startswith("hunk-"):
                self.fields[name] = forms.ChoiceField(choices=[("accept", "Accept"), ("reject", "Reject")])
            elif name.startswith("wording-"):
                self.fields[name] = Text()


@dataclass(frozen=True)
class ShownHunk:
    hunk: Hunk
    rejected: bool
    wording: str
    diffs: list[diffs.Hunk]
    repeats: bool  # Its evidence is that of an earlier hunk.

    @property
    def action(self) -> str:
        if self.hunk.kind == LessonKind.TRIGGER:
            return "Add your words to the description"
        if self.hunk.kind == LessonKind.PATH:
            return "Mend a path that is gone"
        if self.hunk.edit.old and self.hunk.edit.old.count("\n") >= self.hunk.edit.new.count("\n"):
            return (
                "Replace a command that fails" if self.hunk.kind == LessonKind.DRIFT else "Replace what it gets wrong"
            )
        return "Add a step" if self.hunk.kind == LessonKind.FOLLOW_UP or self.hunk.edit.old else "Add a line"


def renew(proposal: Proposal, now: int) -> bool:
    """Whether the file has changed since the diff was made. If so, the diff is made afresh and stored."""
    base = proposal.base_hash
    item = _current(proposal, now)
    if proposal.base_hash != base:
        save_evidence(proposal)
    return item is not None and item.digest != base


def revise_refinement(proposal: Proposal, choices: Choices) -> Choices:
    """A hunk that was left as it came is no choice, so fresh evidence can still reword it."""
    fields = dict(choices.fields)
    for hunk in hunks_of(proposal):
        if choices.get(f"hunk-{hunk.id}") == "accept":
            del fields[f"hunk-{hunk.id}"]
        if (name := f"wording-{hunk.id}") in fields and edited(hunk, choices.get(name), "") == hunk.edit:
            del fields[name]
    return replace(choices, fields=fields, made=bool(fields))


def plan_refinement(proposal: Proposal, choices: Choices, now: int) -> Plan:
    path, item = Path(proposal.target), _current(proposal, now)
    if item is None or item.digest != proposal.base_hash or item.read_only:
        gone = f"{path} is no longer there."
        obstacle = (item.read_only or f"{path} has changed, and no longer needs this refinement.") if item else gone
        return Plan(Change.Kind.REFINEMENT, path.parent, (FileWrite(path, b"", b""),), obstacle=obstacle)
    text = refined_text(item.text, hunks_of(proposal), rejected_ids(choices.fields), _wordings(proposal, choices))
    write = FileWrite(path, item.text.encode(), text.encode())
    return Plan(
        Change.Kind.REFINEMENT, item.boundary, (write,), _warnings(proposal, item, text), _obstacle(item, text, now)
    )


def refinement_context(proposal: Proposal, choices: Choices, plan: Plan) -> dict[str, Any]:
    item = _current(proposal, clock.now())
    if item is None or item.digest != proposal.base_hash:
        return {"item": item}
    rejected, wordings = rejected_ids(choices.fields), _wordings(proposal, choices)
    shown, titles = [], set()
    for hunk in hunks_of(proposal):
        edit = edited(hunk, wordings.get(hunk.id), item.text)
        alone = diffs.hunks(item.text, apply_edits(item.text, [edit]))
        shown.append(ShownHunk(hunk, hunk.id in rejected, edit.new.strip("\r\n"), alone, hunk.title in titles))
        titles.add(hunk.title)
    allowance = allowance_of(item, load_config())
    measure = allowance.measure(plan.writes[0].after.decode() or item.text)
    return {"item": item, "shown": shown, "allowance": allowance, "measure": measure}


def _current(proposal: Proposal, now: int) -> Installed | None:
    """The file as it is. The proposal follows it, in memory only."""
    item = next((each for each in load_files() if str(each.path) == proposal.target), None)
    if item and item.digest != proposal.base_hash and (assessment := assess_item(item, load_config(), now)).proposed:
        describe(proposal, item, assessment, now)
    return item


def _wordings(proposal: Proposal, choices: Choices) -> dict[str, str]:
    ids = (hunk.id for hunk in hunks_of(proposal))
    return {id: choices.get(f"wording-{id}") for id in ids if choices.all(f"wording-{id}")}


def _obstacle(item: Installed, text: str, now: int) -> str:
    """What the writer would refuse, said before the user presses Accept."""
    allowance, problem = allowance_of(item, load_config()), parse(text).problem
    if text == item.text:
        return "Every hunk is rejected, so there is nothing to write. Dismiss the refinement instead."
    if cooldown := allowance.cooldown(now):
        return f"This file was refined recently: its {cooldown}."
    if problem and not item.problem:
        return problem
    limit = allowance.measure(text).problem
    return limit and f"{limit} Reject or shorten a hunk, or edit the file yourself in the Library."


def _warnings(proposal: Proposal, item: Installed, text: str) -> tuple[str, ...]:
    warnings = new_warnings(item.text, text)
    if not item.project and len(projects := proposal.details.get("projects", [])) == 1:
        warnings.append(f"This file is used in every project, but all of the evidence is from {projects[0]}.")
    return tuple(warnings)
