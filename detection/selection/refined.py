"""A failure that an instruction file causes is mended in that file, and needs no rule beside it."""

from collections.abc import Iterable, Iterator

from detection.models import Proposal
from detection.patterns import Kind, Pattern
from detection.refinement.hunks import Hunk, hunks_of, rejected_ids
from detection.refinement.lessons import LessonKind

_COVERED = 0.8  # Of the turns in which it failed. With fewer, the lesson is wider than the file's command.


def mark_refined(patterns: Iterable[Pattern]) -> None:
    hunks = list(_swaps())
    for pattern in patterns if hunks else ():
        if pattern.kind == Kind.RECOVERY and not pattern.left_out:
            name = next((name for name, hunk in hunks if _mends(hunk, pattern)), "")
            pattern.left_out = name and f"{name} names the command that fails, and a refinement of it mends that."


def _swaps() -> Iterator[tuple[str, Hunk]]:
    refinements = Proposal.objects.mined().filter(kind=Proposal.Kind.REFINEMENT, home=Proposal.Home.RULE)
    for proposal in refinements.exclude(state=Proposal.State.DISMISSED):
        rejected = rejected_ids(proposal.choices.get("fields", {}))
        hunks = (hunk for hunk in hunks_of(proposal) if hunk.kind == LessonKind.DRIFT and hunk.id not in rejected)
        yield from ((proposal.name, hunk) for hunk in hunks)


def _mends(hunk: Hunk, pattern: Pattern) -> bool:
    failed = {each.turn_uuid for each in pattern.occurrences if each.failed_calls} or set(pattern.turn_uuids)
    named = [each.before.removeprefix("./") for each in hunk.evidence]
    steps = [(each.failing or each.step).partition(" <")[0].removeprefix("./") for each in pattern.recoveries]
    same = all(any(f"{one} ".startswith(f"{step} ") or step.startswith(f"{one} ") for one in named) for step in steps)
    return same and len(failed.intersection(each.turn_uuid for each in hunk.evidence)) >= _COVERED * len(failed)
