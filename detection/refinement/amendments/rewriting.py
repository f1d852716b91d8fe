"""A command of the skill's that was run in another form, or in whose place another was run."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial

from detection.refinement.amendments.candidates import Candidate, Case, Kind, is_harmless
from detection.refinement.amendments.replacing import may_replace
from detection.refinement.amendments.spreading import rewritten, sequel
from detection.refinement.amendments.variants import Variant, agreed, halves
from detection.refinement.document.commands import Command, has_blank, step_name, words_in
from detection.refinement.readings import Reading
from detection.refinement.statements import parts_of
from detection.refinement.weights import Cues
from detection.safety import code_span
from ingest.steps.alternatives import do_one_job, is_another_job, mends
from ingest.steps.programs import is_look

_AKIN = 0.3  # The share of its words that a command keeps in another form.

Seen = dict[Reading, list[Variant]]


def candidates(case: Case) -> Iterator[Candidate]:
    by_mark: dict[str, Seen] = defaultdict(lambda: defaultdict(list))
    for reading in case.readings:
        for variant in case.variants[reading]:
            for mark in sorted(variant.marks):
                by_mark[mark][reading].append(variant)
    offered: dict[tuple[Command, object], tuple[Variant, dict[Reading, Variant], Seen]] = {}
    for seen in sorted(by_mark.values(), key=len, reverse=True):
        for command in dict.fromkeys(each.command for variants in seen.values() for each in variants):
            nearest = {reading: found for reading in seen if (found := _nearest(command, seen[reading], seen))}
            own = [each for each in nearest.values() if each.command == command]
            typical = max(own, key=partial(_typicality, others=list(nearest.values())))
            variant = agreed(typical, list(nearest.values()), case.usual_terms)
            if (
                variant.marks
                and variant.items
                and _is_borne_out(variant, nearest)
                and _is_its_form(variant, nearest, case)
                and may_replace(variant, case)
            ):
                offered.setdefault((command, typical.answer), (variant, nearest, seen))
    sequels = {key: sequel(variant, case) for key, (variant, _, _) in offered.items()}
    following = {(command, run) for (command, _), runs in sequels.items() for run in runs}
    for key in (each for each in offered if each not in following):
        variant, nearest, seen = offered[key]
        node = case.skill.passage_of(variant.command)
        shown = [each for variants in seen.values() for each in variants]
        along = [
            each
            for each, shown_by, _ in offered.values()
            if len(shown_by) > 1 < len(nearest) and _go_together(variant, each, case)
        ]
        yield Candidate(
            Kind.REWRITE,
            {**case.about(node), **_cues(variant, nearest, case)},
            title_of(variant),
            partial(rewritten, variant, shown, case, along),
            node,
            gist=variant.new_terms if along else variant.gist,
            mined=sum((each.mined for each in (variant, *along)), tuple(map(code_span, sequels[key]))),
            is_outright=case.proves(variant.added),
        )


def _go_together(one: Variant, other: Variant, case: Case) -> bool:
    """Commands of two programs were both changed for the one thing that the user names."""
    apart = one.command.words[0] != other.command.words[0] and one.words[0] != other.words[0]
    same = one.new_terms == other.new_terms and case.naming(one.new_terms) > 0.5
    return apart and same and min(one.kept, other.kept) >= _AKIN


def _nearest(command: Command, variants: Sequence[Variant], seen: Seen) -> Variant | None:
    """The command's own, or else another's that was changed in the same way."""
    own = [each for each in variants if each.command == command]
    ways = {frozenset(each.removed) for some in seen.values() for each in some if each.command == command}
    alike = [each for each in variants if frozenset(each.removed) in ways and each.kept >= _AKIN]
    return max(own or alike, key=lambda each: each.kept, default=None)


def _is_borne_out(variant: Variant, nearest: dict[Reading, Variant]) -> bool:
    """Putting together the differences of several answers can make a command that never ran."""
    fixed = {half.lower() for half in halves(variant.words) if not has_blank(half)}
    return any(
        fixed <= set(map(str.lower, halves(each.words))) or each.command != variant.command for each in nearest.values()
    )


def _is_its_form(variant: Variant, nearest: dict[Reading, Variant], case: Case) -> bool:
    """Not if the answer is more like another command that had been run, or is itself another of the skill's."""
    reading = next(each for each in nearest if nearest[each].answer == variant.answer)
    own = reading.ran[reading.places[variant.command]] if variant.command in reading.places else variant.command.text
    dropped = [
        each for each in reading.ran if each not in reading.then and each.split()[0] == variant.answer.split()[0]
    ]
    likeness = {
        each: SequenceMatcher(None, words_in(each), words_in(variant.answer)).ratio() for each in (own, *dropped)
    }
    switched = 0 not in variant.items and case.naming(variant.command.words[:1])
    harmless = is_harmless(variant.answer) and not is_harmless(variant.command.text) and variant.removed
    theirs = case.skill.has(variant.answer) and variant.command not in case.skill.commands_for(variant.answer)
    unquoted = 0 not in variant.items and '"<text>"' in variant.words
    return (bool(switched) or likeness[own] >= max(likeness.values()) - 0.1) and not (harmless or theirs or unquoted)


def _typicality(variant: Variant, others: Sequence[Variant]) -> tuple[float, float]:
    words = {*halves(variant.added), *(f"no {each}" for each in variant.removed)}
    theirs = [{*halves(each.added), *(f"no {word}" for word in each.removed)} for each in others]
    return sum(len(words & each) / len(words | each) for each in theirs), variant.kept


def _cues(variant: Variant, nearest: dict[Reading, Variant], case: Case) -> Cues:
    command, step = variant.command, step_name(variant.answer)
    rivals = (other.kept for each in nearest for other in case.variants[each] if other.answer == variant.answer)
    new = [each for each in variant.added if not has_blank(each)]
    seen = len(nearest) / len(case.readings)
    return {
        "seen": seen,
        "seen twice": len(nearest) > 1,
        "kept": variant.kept,
        "seen on it": case.share(lambda each: each in nearest and nearest[each].command == command),
        "names its successor": case.share(lambda each: parts_of(step) & each.terms - parts_of(command.step)),
        "wanted sooner": case.share(lambda each: each.is_timed),
        "keeps nothing": not variant.kept,
        "nearest form": variant.kept >= max(rivals) > 0,
        "keeps its argument": any(has_blank(command.words[each]) for each in variant.items if isinstance(each, int)),
        "loses its argument": any(map(has_blank, variant.removed)),
        "same step": step == command.step,
        "same program": variant.words[0] == command.words[0],
        "same job": do_one_job(step, command.step),
        "another task": variant.words[0] == command.words[0] and step != command.step and bool(variant.removed),
        "another job": is_another_job(variant.answer),
        "only adds": not variant.removed,
        "only removes": not variant.added,
        "adds a flag": any(each.startswith("-") for each in variant.added),
        "by a repair": mends(variant.answer),
        "by a look": is_look(step),
        "is another of its own": any(each.step != command.step for each in case.skill.commands_for(variant.answer)),
        "run as before": case.share(lambda each: each.ran_again(command)),
        "run after it": case.share(lambda each: _runs_on(each, command, nearest.get(each))),
        "new named": case.naming(new),
        "new rejected": case.rejecting(new),
        "old named": case.naming(variant.removed),
        "old rejected": case.rejecting(variant.removed),
        "old typed": case.share(lambda each: set(variant.removed) & set(re.split(r"[\s,!?]+|\.(?!\w)", each.text))),
        "seen and named": seen * bool(case.naming(new)),
    }


def _runs_on(reading: Reading, command: Command, variant: Variant | None) -> bool:
    """The work went on from where the command stands."""
    rest = reading.then[reading.then.index(variant.answer) + 1 :] if variant else []
    return any(each.start > command.start for run in rest for each in reading.skill.commands_for(run))


def title_of(variant: Variant) -> str:
    old, new = (code_span(" ".join(side)) for side in (variant.removed, variant.added))
    if len(variant.removed) > 2 or (variant.removed and 0 not in variant.items):
        return f"Use {code_span(step_name(' '.join(variant.words)))} instead of {code_span(variant.command.step)}."
    if variant.removed and variant.added:
        return f"Use {new} instead of {old}."
    return f"Run {code_span(variant.command.step)} {f'with {new}' if variant.added else f'without {old}'}."
