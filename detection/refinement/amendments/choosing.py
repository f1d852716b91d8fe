"""Weighing the candidates against each other, by a conditional logit, and making the likeliest into an edit."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations, pairwise

from detection.refinement.amendments import adding, asking, moving, removing, rewording, rewriting, swapping
from detection.refinement.amendments.candidates import Candidate, Case, Kind
from detection.refinement.amendments.restraint import why_not
from detection.refinement.amendments.soundness import is_sound
from detection.refinement.document.commands import words_in
from detection.refinement.lessons import Lesson, safe_text
from detection.refinement.likeness import cohesion
from detection.refinement.outline import Edit, edit_between, outline_of, split_lines
from detection.refinement.phrasing import Phrasing
from detection.refinement.readings import Reading
from detection.refinement.statements import parts_of
from detection.refinement.weights import Cues, score, softmax
from ingest.installed import Installed
from ingest.text.notions import ASKING, LATER, wants_sooner

_MAKERS = (rewriting, swapping, adding, removing, moving, asking, rewording)


def amend(lesson: Lesson, readings: Sequence[Reading], phrasing: Phrasing, item: Installed, needed: int) -> None:
    """Gives the lesson its options, or the reason why it has none."""
    safe = partial(safe_text, lesson, item=item)
    case = Case(readings, phrasing._replace(text=safe(phrasing.text)), safe)
    if lesson.held:
        return
    if case.share(lambda each: each.is_for_now) > 0.5:
        lesson.held = "They are about the moment. If it should always hold, edit the file."
        return
    offered, cues = alternatives(case, needed), cues_of(case)
    shared = {kind: score(kind, cues) for kind in Kind}
    best, sureness = likeliest(offered, softmax([shared[each.kind] + score(each.kind, each.cues) for each in offered]))
    lesson.held = lesson.held or why_not(best, sureness, case, needed)
    if not lesson.held and _is_safe(best, lesson, item):
        lesson.title = best.title
        drafts = (each for each in best.drafts() if is_sound(item.text, each, best.kind))
        lesson.options = [_edits(item.text, each, best.kind) for each in drafts]
        if not lesson.options:
            lesson.held = f"Line {best.node.line if best.node else 1} cannot be changed safely. Edit it by hand."


def alternatives(case: Case, needed: int) -> list[Candidate]:
    together = cohesion(case.readings, needed)
    strays = case.share(lambda each: any(parts_of(" ".join(words_in(run)[1:])) & each.terms for run in each.strays))
    cues = {
        "cohesion": min(2, together),
        "lack of cohesion": max(0, -together),
        "about what it does not ask for": strays,
    }
    nothing = Candidate(Kind.NOTHING, cues)
    edits = [each for maker in _MAKERS for each in maker.candidates(case)]
    # A sentence that only bans the old choice says less than the skill's own with the new one.
    better = {each.node for each in edits if each.choice and each.choice.lower() not in case.sentence.lower()}
    edits = [each for each in edits if each.kind != Kind.REWORD or each.node not in better]
    return edits if edits and case.is_joined and case.sentence else [nothing, *edits]


def likeliest(offered: Sequence[Candidate], chances: Sequence[float]) -> tuple[Candidate, float]:
    """With the chance that it is right, or one that differs little from it. No edit is no rival to an outright one."""
    best, sureness = _likeliest(list(zip(offered, chances, strict=True)))
    edits = [pair for pair in zip(offered, chances, strict=True) if pair[0].kind != Kind.NOTHING]
    among_edits = _likeliest(edits) if edits else (best, sureness)
    return among_edits if among_edits[0].is_outright else (best, sureness)


def _likeliest(weighed: Sequence[tuple[Candidate, float]]) -> tuple[Candidate, float]:
    totals: dict[object, float] = defaultdict(float)
    for each, chance in weighed:
        totals[each.gist] += chance
    best, _ = max(weighed, key=lambda pair: (totals[pair[0].gist], pair[1]))
    return best, totals[best.gist] / (sum(totals.values()) or 1)


def cues_of(case: Case) -> Cues:
    """Those that speak for a kind of edit, wherever it is made."""
    cues: Cues = {
        "bias": 1,
        "nothing was run": case.share(lambda each: not each.then),
        "nothing new was run": case.share(lambda each: each.then and not each.fresh),
        "repaired": case.share(lambda each: each.repairs),
        "new steps": case.share(lambda each: each.new_steps),
        "a new step, twice": _twice(each.new_steps for each in case.readings),
        "a step varied, twice": _twice(each.varied for each in case.readings),
        "a new word, twice": _twice(each.new_words for each in case.readings),
        "named, and run every time": bool(case.proof),
        "named and run": case.share(lambda each: each.terms & each.done),
        "a flag is typed": case.share(lambda each: each.flags),
        "of what the skill lacks": min(2, len(case.usual_terms - case.skill.spread.keys())),
        "asking": case.share(lambda each: ASKING in each.notions),
        "sooner": case.share(lambda each: wants_sooner(each.text)),
        "later": case.share(lambda each: LATER.search(each.text)),
        "rejects": case.share(lambda each: each.said.rejected),
        "as well": case.wants_both,
        "has a sentence": case.phrasing.quality,
        "swap": case.share(lambda each: each.said.swap),
    }
    for reading in case.readings:
        for name in {*reading.words, *map(" ".join, pairwise(reading.words))}:
            cues[f'"{name}"'] = cues.get(f'"{name}"', 0) + 1 / len(case.readings)
    return cues


def _twice(groups: Iterable[set[str]]) -> bool:
    return any(one & other for one, other in combinations(groups, 2))


def _is_safe(candidate: Candidate, lesson: Lesson, item: Installed) -> bool:
    """A command goes into the file as it is, or not at all."""
    if any(safe_text(lesson, each, item) != each for each in candidate.mined if each):
        lesson.held = lesson.held or "Its command cannot be copied safely. Edit the file by hand."
    return not lesson.held


def _edits(before: str, after: str, kind: Kind) -> list[Edit]:
    """A changed command is accepted line by line. Half of a move would lose a step."""
    outline, lines = outline_of(before), split_lines(after)
    if len(lines) != len(outline.lines) or kind not in (Kind.REWRITE, Kind.SWAP, Kind.REWORD):
        return [edit_between(before, after)]
    return [outline.replace(at, line) for at, line in enumerate(lines) if line != outline.lines[at]]
