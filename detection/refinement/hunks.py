"""The parts of a refinement that the user accepts, rejects or edits one by one. They are kept in its `details`."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import chain, count

import msgspec

from detection.models import Proposal
from detection.observations import checksum
from detection.refinement.assessment import Assessment
from detection.refinement.occasions import Occasion
from detection.refinement.outline import Edit, apply_edits, split_lines
from ingest.installed.frontmatter import line_ending


class Hunk(msgspec.Struct):
    id: str
    kind: str
    title: str
    noun: str
    edit: Edit
    evidence: list[Occasion]
    marks: list[str]


def hunks_from(assessment: Assessment, earlier: list[Hunk]) -> list[Hunk]:
    """One that replaces the same text for the same lesson keeps its id, and with it the user's choice."""
    hunks: dict[str, Hunk] = {}
    for lesson, edits in assessment.proposed:
        marks = lesson.marks
        for edit in _joined(edits):
            same = (each.id for each in earlier if each.edit.old == edit.old and set(each.marks).intersection(marks))
            fresh = (checksum(edit.old, edit.new, number)[:8] for number in count())
            id = next(id for id in chain(same, fresh) if id not in hunks)
            hunks[id] = Hunk(id, lesson.kind, lesson.title, lesson.noun, edit, lesson.evidence, marks)
    return sorted(hunks.values(), key=lambda hunk: (hunk.edit.start, hunk.edit.end))


def _joined(edits: list[Edit]) -> list[Edit]:
    joined: list[Edit] = []
    for edit in edits:
        if joined and joined[-1].end == edit.start:
            last = joined.pop()
            edit = Edit(last.start, edit.end, last.old + edit.old, last.new + edit.new)
        joined.append(edit)
    return joined


def hunks_of(proposal: Proposal) -> list[Hunk]:
    return msgspec.convert(proposal.details.get("hunks", []), list[Hunk])


def rejected_ids(fields: Mapping[str, list[str]]) -> set[str]:
    """From the fields of the review form."""
    return {name.removeprefix("hunk-") for name, values in fields.items() if values == ["reject"]}


def edited(hunk: Hunk, wording: str | None, text: str) -> Edit:
    """With the user's wording, in the file's line endings. A form drops blank lines at the ends, so those are kept."""
    if wording is None or wording.replace("\r", "").strip("\n") == hunk.edit.new.replace("\r", "").strip("\n"):
        return hunk.edit
    newline = line_ending(hunk.edit.new if "\n" in hunk.edit.new else text)
    gap = newline * hunk.edit.new.startswith(newline)
    lines = [line.rstrip("\r\n") + newline for line in split_lines(wording.strip("\r\n"))]
    return replace(hunk.edit, new=gap + "".join(lines) if lines else "")


def refined_text(text: str, hunks: Iterable[Hunk], rejected: Collection[str], wordings: Mapping[str, str]) -> str:
    return apply_edits(text, [edited(hunk, wordings.get(hunk.id), text) for hunk in hunks if hunk.id not in rejected])
