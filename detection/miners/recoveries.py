"""Recoveries: a failure that recurs, what was then changed, and the success that followed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from detection.evidence.commands import fits, usual_command
from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.errors import is_misuse, usual_error
from detection.evidence.failures import Failure, Fix, failures_of, without_ambient_lines
from detection.evidence.placeholders import tokens_of
from detection.evidence.remarks import cause_in
from detection.evidence.roles import role_of, step_specificity
from detection.patterns import Kind, Pattern, Recovery
from detection.safety import effects
from ingest.steps.programs import is_look
from ingest.vocabulary import Outcome

_WORKS = 0.3  # The share of the sessions with an error in which its fix must have been seen to work.
# Words that get past an error by destroying something, switching a protection off, or going to the real thing.
_BOLD = re.compile(
    r"(?<![a-z])(?:force|reset|drop|wipe|purge|p?kill(?:all)?|prod(?:uction)?|insecure|unsafe|unauthorized|lock=false"
    r"|ignore|skip|deselect|retries|update-?snapshots?)(?![a-z])|(?<!\S)-[fku](?!\S)"
)
_RESTORES = re.compile(r"git (?:checkout(?: HEAD)? --|restore(?! --staged)) (.+)")


class Lesson(NamedTuple):
    fix: Fix
    error: str
    mended: list[Failure]
    failures: list[Failure]  # All with this error, mended or not.


def mine(corpus: Corpus) -> Iterator[Pattern]:
    by_error, by_fix = defaultdict(list), defaultdict(list)
    for failure in without_ambient_lines([each for episode in corpus.episodes for each in failures_of(episode)]):
        for error in failure.errors:
            by_error[error].append(failure)
        for fix in failure.fixes:
            by_fix[fix].append(failure)
    found = []
    for fix, failures in by_fix.items():
        errors = _mended_errors(fix, failures, by_error) if _units(failures) >= corpus.floor else {}
        for error, mended in errors.items():
            if _units(mended) >= corpus.floor:
                found.append(Lesson(fix, error, mended, by_error[error]))
    yield from (_pattern(lesson, corpus) for lesson in _best_of_each(found))
    yield from _side_effects(corpus)


def _units(failures: list[Failure]) -> int:
    return count_units(failure.episode for failure in failures)


def _mended_errors(fix: Fix, mended: list[Failure], by_error: dict[str, list[Failure]]) -> dict[str, list[Failure]]:
    """The lines that predict a fix, with the failures that had them. One that other runs print predicts little."""
    having = defaultdict(list)
    for failure in mended:
        for error in failure.errors:
            having[error].append(failure)
    if fix[0] == "add":  # A directive answers the finding that it names.
        rule = "".join(re.findall(r"[\w/-]+", fix[1])[-1:]).lower()
        return {error: each for error, each in having.items() if rule in each[0].errors[error].lower()}
    return {error: each for error, each in having.items() if _units(each) >= _WORKS * _units(by_error[error])}


def _best_of_each(lessons: list[Lesson]) -> Iterator[Lesson]:
    """One fix for each failure: the one that mended most of those with its error, and the most exact error."""

    def strength(each: Lesson) -> tuple[float, bool, int, int, Fix, str]:
        share = _units(each.mended) ** 2 / _units(each.failures)
        return share, is_misuse(each.error), -each.error.count("<"), len(each.error), each.fix, each.error

    errors: set[str] = set()
    explained: set[Failure] = set()
    for lesson in sorted(lessons, key=strength, reverse=True):
        if lesson.error not in errors and len(explained.intersection(lesson.mended)) < len(lesson.mended) / 2:
            errors.add(lesson.error)
            explained.update(lesson.mended)
            yield lesson


def _pattern(lesson: Lesson, corpus: Corpus) -> Pattern:
    (kind, detail), error, mended, failures = lesson
    recovery = _recovery(lesson)
    steps = {failure.run.name for failure in mended}
    failures = [failure for failure in failures if failure.run.name in steps]
    calls, fixed = Counter(failure.episode for failure in failures), {failure.episode for failure in mended}
    calls.update(dict.fromkeys(_taken_for_granted(recovery, corpus), 0))
    recovery.always = _failing_share(recovery, corpus) >= 0.6
    fix = " ".join(recovery.remedy)
    misuse = detail.startswith("parameter") or fmean(is_misuse(each.errors[error]) for each in mended) >= 0.5
    features = {
        "near-miss": kind == "instead",
        "prerequisite": kind == "run",
        "misuse": misuse,
        "mended": recovery.fixed / recovery.sessions,
        "always-fails": recovery.always,
        "chore": fmean(not step_specificity(each.run.name) for each in mended) if kind != "avoid" else 0,
        "result": kind == "add"
        or (not misuse and role_of(recovery.step).check and role_of(fix).slug in ("format", "lint")),
        "bolder": bool(_risks(fix) - _risks(recovery.failing)),
        "seen-once": recovery.fixed < 2,
    }
    occurrences = [
        each.occurrence(succeeded=each in fixed or not count, failed_calls=count) for each, count in calls.items()
    ]
    return Pattern(Kind.RECOVERY, f"{recovery.step}: {error}", occurrences, recoveries=[recovery], features=features)


def _risks(command: str) -> set[str]:
    return {*effects(command), *_BOLD.findall(command.lower())}


def _recovery(lesson: Lesson) -> Recovery:
    (kind, detail), error, mended, failures = lesson
    steps = Counter(name for _, name in sorted({(each.episode.unit, each.run.name) for each in mended}))
    step = detail if kind == "avoid" else steps.most_common(1)[0][0]
    usual = [failure for failure in mended if failure.run.name == step] or mended
    shown = usual_error(error, [failure.errors[error] for failure in mended])
    recovery = Recovery(step, shown, _units(failures), _units(mended))
    recovery.silent = (
        all(failure.run.call.outcome == Outcome.OK for failure in mended) and "|" not in usual[0].run.call.target
    )
    remedies = [(each.episode.unit, each.fixes[lesson.fix]) for each in usual]
    if kind == "avoid":
        recovery.change, recovery.instead = "avoid", _usual_means(remedies, recovery.fixed)
        return recovery
    recovery.also = [name for name, _ in steps.most_common(4) if name != step]
    recovery.failing = usual_command((each.episode.unit, each.run.text) for each in usual if each.run.text)
    if kind == "add":
        recovery.added = detail
    elif kind == "run":
        recovery.commands = [usual_command(remedies)]
    else:
        recovery.instead, recovery.change = usual_command(remedies, keep=detail[1:] * detail.startswith("+")), detail
        recovery.wrong = _wrong_words(lesson) if detail.startswith("+") else []
    recovery.cause = cause_in([each.run.call.remark for each in mended], f"{shown} {detail}")
    return recovery


def _usual_means(remedies: list[tuple[str, str]], sessions: int) -> str:
    """What the agent went on with in place of a missing program, if that was mostly the same."""
    program, count = Counter(
        program for _, program in sorted({(unit, text.partition(" ")[0]) for unit, text in remedies})
    ).most_common(1)[0]
    if count < max(2, sessions / 2) or program in ("", "edit"):
        return ""
    command = usual_command((unit, text) for unit, text in remedies if text.partition(" ")[0] == program)
    return program if is_look(program) else command * (command.count("<") < 2)


def _wrong_words(lesson: Lesson) -> list[str]:
    """What stood in the place of the word that works, if that was one word and not always the same."""
    dropped = ([detail[1:] for _, detail in each.fixes if detail.startswith("-")] for each in lesson.mended)
    wrong = Counter(words[0] for words in dropped if len(words) == 1 and not words[0].startswith("-"))
    return [word for word, _ in wrong.most_common(3)] if len(wrong) > 1 else []


def _taken_for_granted(recovery: Recovery, corpus: Corpus) -> Iterator[Episode]:
    """Where the agent set the parameter at once, it had learnt so earlier in the session or from its notes."""
    kind, _, flag = recovery.change.partition(" ")
    for episode in corpus.with_feature.get(recovery.step, ()) if kind == "parameter" else ():
        if any(run.name == recovery.step and flag in run.call.parameters for run in episode.runs):
            yield episode


def _failing_share(recovery: Recovery, corpus: Corpus) -> float:
    """Of all runs in the form that failed. A form that mostly works is wrong only when it gives the error."""
    kind, _, value = recovery.change.partition(" ")
    runs = [run for episode in corpus.episodes for run in episode.runs if run.name == recovery.step]
    same = [run for run in runs if not recovery.failing or fits(tokens_of(run.text), recovery.failing)]
    if kind in ("parameter", "folder", "tool"):
        same = [
            run for run in same if value not in (run.folder, run.call.name, *re.findall(r"\w+", run.call.parameters))
        ]
    return fmean(not run.clean for run in same) if same else 1


def _side_effects(corpus: Corpus) -> Iterator[Pattern]:
    """A file that the agent keeps restoring although it never edited it is being rewritten by some command."""
    restored = defaultdict(list)
    for episode in corpus.episodes:
        for found in filter(None, (_RESTORES.fullmatch(run.text) for run in episode.runs if run.clean)):
            for path in found[1].split():
                if re.fullmatch(r"[\w./-]+\.\w+", path) and episode.unit not in corpus.editors.get(path, ()):
                    restored[path].append(episode)
    for path, episodes in restored.items():
        if (sessions := count_units(episodes)) >= max(2, corpus.floor):
            command = f"git checkout HEAD -- {path}"
            recovery = Recovery(path, "", sessions, sessions, change="restore", commands=[command])
            occurrences = [episode.occurrence(succeeded=True) for episode in dict.fromkeys(episodes)]
            features = {"prerequisite": 1.0, "mended": 1.0, "always-fails": 1.0, "misuse": 1.0}
            yield Pattern(Kind.RECOVERY, f"restore {path}", occurrences, recoveries=[recovery], features=features)
