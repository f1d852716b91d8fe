"""Recoveries: a failure that recurs, what was then changed, and the success that followed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from detection.evidence.commands import usual_command
from detection.evidence.corpus import Corpus, count_units
from detection.evidence.errors import with_shared_folder
from detection.evidence.failures import Failure, Fix, failures_of, programs_of
from detection.patterns import Kind, Pattern, Recovery

_WORKS = 0.3  # The share of the sessions with an error in which its fix must have been seen to work.
_BROKEN = 0.4  # The share of the sessions using a command in which it must fail alike, to be avoided.
_SPECIFICITY = {"instead": 0.95, "run": 0.85, "avoid": 0.75, "add": 0.6}


class Lesson(NamedTuple):
    fix: Fix
    error: str
    mended: list[Failure]
    failures: list[Failure]  # All with this error, mended or not.


def mine(corpus: Corpus) -> Iterator[Pattern]:
    by_error, by_fix = defaultdict(list), defaultdict(list)
    for episode in corpus.episodes:
        for failure in failures_of(episode):
            for error in failure.errors:
                by_error[error].append(failure)
            for fix in failure.fixes:
                by_fix[fix].append(failure)
    seen_in = {error: _units(failures) for error, failures in by_error.items()}
    users = Counter(name for _, name in {(each.unit, run.name) for each in corpus.episodes for run in each.runs})
    found = []
    for fix, failures in by_fix.items():
        errors = _mended_errors(fix, failures, seen_in) if _units(failures) >= corpus.floor else []
        mended = [failure for failure in failures if not failure.errors.keys().isdisjoint(errors)]
        alike = list(dict.fromkeys(failure for error in errors for failure in by_error[error]))
        broken = fix[0] != "avoid" or (_units(mended) >= 2 and _units(alike) >= _BROKEN * users[fix[1]])
        if _units(mended) >= corpus.floor and broken:
            found.append(Lesson(fix, errors[0], mended, alike))
    yield from map(_pattern, _best_of_each(found))


def _best_of_each(lessons: list[Lesson]) -> Iterator[Lesson]:
    """One fix for each failure. A linter's run can hold several findings, each with a fix of its own."""
    errors: set[str] = set()
    explained: set[Failure] = set()
    for lesson in sorted(lessons, key=lambda each: (-_units(each.mended) * _SPECIFICITY[each.fix[0]], each.fix)):
        known = lesson.fix[0] != "add" and len(explained.intersection(lesson.mended)) >= len(lesson.mended) / 2
        if lesson.error not in errors and not known:
            errors.add(lesson.error)
            explained.update(lesson.mended)
            yield lesson


def _units(failures: list[Failure]) -> int:
    return count_units(failure.episode for failure in failures)


def _mended_errors(fix: Fix, mended: list[Failure], seen_in: dict[str, int]) -> list[str]:
    """The line that best predicts a fix: those that passing runs also print predict little.

    Lines that name what the fix names, a linter's rule or a folder, are all one failure.
    """
    lines = {error: line.lower() for failure in mended for error, line in failure.errors.items()}
    counts = Counter(error for _, error in {(each.episode.unit, error) for each in mended for error in each.errors})
    subject = "".join(re.findall(r"[\w/-]+", fix[1])[-1:]).lower()
    if fix[0] == "add" or (fix[0] == "run" and "/" in subject):
        naming = [error for error in counts if subject in lines[error]]
        if max((counts[error] for error in naming), default=0) < 2:
            naming = []
        if naming or fix[0] == "add":
            return sorted(
                naming, key=lambda error: (-counts[error], -seen_in[error], error.count("<"), -len(error), error)
            )
    scored = [
        (count**2 / seen_in[error], -error.count("<"), len(error), error)
        for error, count in counts.items()
        if count >= _WORKS * seen_in[error]
    ]
    return [max(scored)[3]] if scored else []


def _pattern(lesson: Lesson) -> Pattern:
    fix, _, mended, failures = lesson
    recovery = _recovery(lesson)
    calls = Counter(failure.episode for failure in failures)
    fixed = {failure.episode for failure in mended}
    occurrences = [each.occurrence(succeeded=each in fixed, failed_calls=count) for each, count in calls.items()]
    specificity = _SPECIFICITY[fix[0]] * (recovery.fixed / recovery.sessions) ** 0.3
    if fix[0] == "add" and recovery.fixed < 0.6 * recovery.sessions:
        specificity /= 2  # Silencing a finding is advice only where that is what it usually comes to.
    if recovery.fixed < recovery.sessions and recovery.fixed < 3 and fix[0] != "avoid":
        units = {episode.unit for episode in fixed}
        occurrences = [each for each in occurrences if each.family in units]  # The fix is what has to recur.
    return Pattern(
        Kind.RECOVERY, f"{recovery.step}: {lesson.error}", occurrences, recoveries=[recovery], specificity=specificity
    )


def _recovery(lesson: Lesson) -> Recovery:
    (kind, detail), error, mended, failures = lesson
    step = detail if kind == "avoid" else Counter(failure.run.name for failure in mended).most_common(1)[0][0]
    usual = [failure for failure in mended if step in programs_of(failure.run)] or mended
    steps = Counter(name for _, name in sorted({(each.episode.unit, each.run.name) for each in failures}))
    shown = with_shared_folder(error, [failure.errors[error] for failure in mended if error in failure.errors])
    recovery = Recovery(step, shown, _units(failures), _units(mended))
    if kind == "avoid":
        several_lines = all("\n" in failure.run.call.target for failure in mended)
        recovery.change = "avoid multi-line" if several_lines and step.endswith((" -c", " -e")) else "avoid"
        means, count = Counter(
            detail for _, detail in sorted({(each.episode.unit, each.fixes[lesson.fix]) for each in mended})
        ).most_common(1)[0]
        recovery.instead = means if count >= max(2, recovery.fixed / 2) and means != "edit" else ""
        return recovery
    recovery.also = [
        name for name, count in steps.most_common(3) if name != step and count >= max(2, recovery.sessions / 4)
    ]
    recovery.failing = usual_command((each.episode.unit, each.run.text) for each in usual if each.run.text)
    if kind == "add":
        recovery.added = detail
    elif kind == "run":
        recovery.commands = [usual_command((each.episode.unit, each.fixes[lesson.fix]) for each in mended)]
    else:
        recovery.instead = usual_command((each.episode.unit, each.fixes[lesson.fix]) for each in usual)
        recovery.change = detail
    return recovery
