"""Telling whether a proposal is an earlier one under a new name."""

from collections.abc import Iterator

from detection.asking.grounds import grounds_of
from detection.candidates.identity import Fingerprint, contained, fingerprint_of_text, jaccard
from detection.candidates.inbox import fingerprints_of
from detection.models import Proposal
from detection.safety.markdown import split_frontmatter

_SAME_WORDS = 0.5  # The terms that they share, out of all their terms.
_SAME_TURNS = 0.5  # With this share of their turns in common,
_SOME_WORDS, _MOST_OF_ONE = 0.25, 0.6  # a lower share will do, or this share of the shorter one's terms.
_NEAR = 0.3


def marks_of(proposal: Proposal) -> Fingerprint:
    """From what it says, without the frontmatter that all skills share or the lines that an edit leaves alone."""
    old = set(grounds_of(proposal).old.splitlines())
    lines = [line for line in split_frontmatter(proposal.text)[1].splitlines() if line not in old]
    is_mined_edit = proposal.kind == Proposal.Kind.REFINEMENT and not proposal.by_claude
    text = proposal.summary if is_mined_edit else "\n".join(lines)
    return fingerprint_of_text(text, proposal.name, proposal.session_ids, proposal.turn_uuids)


def is_repeat(new: Proposal, earlier: Proposal) -> bool:
    """One turn can teach two things, so shared evidence counts only together with shared words."""
    if new.name == earlier.name and Proposal.Kind.REFINEMENT not in (new.kind, earlier.kind):
        return True
    if new.target and earlier.kind != new.kind and earlier.state == Proposal.State.ACCEPTED:
        return False  # What was accepted is now a file's text, to be edited like any other.
    marks = marks_of(new)
    for other in _versions(earlier):
        words, turns = contained(marks.subject, other.subject), contained(marks.turns, other.turns)
        alike = jaccard(marks.subject, other.subject)
        if alike >= _SAME_WORDS or (turns >= _SAME_TURNS and (alike >= _SOME_WORDS or words >= _MOST_OF_ONE)):
            return True
    return False


def is_near(new: Proposal, earlier: Proposal) -> bool:
    """Near enough to take a model's word that the two are about one thing."""
    marks = marks_of(new)
    versions = _versions(earlier)
    return any(marks.turns & each.turns or contained(marks.subject, each.subject) >= _NEAR for each in versions)


def _versions(proposal: Proposal) -> Iterator[Fingerprint]:
    """Its checksums outlive its text."""
    if proposal.text:
        yield marks_of(proposal)
    if proposal.kind == Proposal.Kind.CANDIDATE or proposal.by_claude:
        yield from fingerprints_of(proposal)
