"""Recoveries: a failure that recurs, what was then changed, and the success that followed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from detection.evidence.commands import usual_command
from detection.evidence.corpus import Corpus, Episode, Run, count_units
from detection.evidence.errors import command_change, error_lines
from detection.evidence.roles import role_of, step_specificity
from detection.patterns import Kind, Pattern, Recovery
from ingest.steps.programs import is_look
from ingest.vocabulary import Outcome, Tool

_WINDOW = 25  # Runs after a failure within which a success is put down to what was done.
_WORKS = 0.3  # The share of the sessions with an error in which its fix must have been seen to work.
_MARKER = re.compile(r"(?:(?://|#|--|/\*|@) ?)[\w-]+(?:[:=(\[ ] ?[\w/@.-]+[)\]]?){1,2}")

Fix = tuple[str, str]  # Its kind (instead, run or add), and what tells it from others of that kind.


@dataclass(eq=False)
class Failure:
    episode: Episode
    run: Run
    errors: dict[str, str]
    fixes: dict[Fix, str] = field(default_factory=dict)  # With the command or the text.


def mine(corpus: Corpus) -> Iterator[Pattern]:
    failures = [failure for episode in corpus.episodes for failure in _failures(episode)]
    by_error, by_fix = defaultdict(list), defaultdict(list)
    for failure in failures:
        for error in failure.errors:
            by_error[error].append(failure)
        for fix in failure.fixes:
            by_fix[fix].append(failure)
    seen_in = {error: _units(each) for error, each in by_error.items()}
    found = []
    for fix, mended in by_fix.items():
        if _units(mended) >= corpus.floor and (error := _mended_error(fix, mended, seen_in)):
            found.append(_pattern(fix, error, [each for each in mended if error in each.errors], by_error[error]))
    best: dict[str, Pattern] = {}
    for pattern in sorted(found, key=lambda each: (-each.recoveries[0].fixed, each.key)):
        best.setdefault(pattern.recoveries[0].error, pattern)
    yield from (pattern for pattern in best.values() if pattern.sessions >= corpus.floor)


def _units(failures: list[Failure]) -> int:
    return count_units(failure.episode for failure in failures)


def _failures(episode: Episode) -> Iterator[Failure]:
    runs = [run for run in episode.runs if run.call.tool != Tool.DELEGATE]
    calls = defaultdict(list)
    for index, run in enumerate(runs):
        if run.call.output and not run.call.writes:
            calls[run.call.key].append(index)
    for indexes in calls.values():
        run = _culprit([runs[index] for index in indexes])
        failure = Failure(episode, run, error_lines(run.call.output))
        if failure.errors:
            failure.fixes = _fixes(failure, runs[indexes[-1] + 1 : indexes[-1] + 1 + _WINDOW])
            yield failure


def _culprit(runs: list[Run]) -> Run:
    """Of the commands of one call: the one that the error names, or else the last that does any work."""
    working = [run for run in runs if not is_look(run.name)] or runs
    ending = runs[0].call.output[-200:]
    named = [run for run in working if re.search(rf"\b{re.escape(run.name.rpartition(' ')[2])}\b", ending)]
    return (named or working)[-1]


def _fixes(failure: Failure, later: list[Run]) -> dict[Fix, str]:
    """Neither the exit code nor the text is proof alone: the retry has to lose an error and exit well."""
    failed = failure.run
    between: list[Run] = []
    for run in later:
        recovered = run.call.outcome == Outcome.OK and not failure.errors.keys() <= error_lines(run.call.output).keys()
        if recovered and len(between) < 3 and all(map(_is_attempt, between)) and (fix := _other_form(failed, run)):
            return {("instead", fix): run.text}
        if recovered and run.name == failed.name:
            return _done_between(failure, between, run)
        if run.call.writes or not is_look(run.name):
            between.append(run)
    return {}


def _is_attempt(run: Run) -> bool:
    return not run.call.writes and not run.clean


def _other_form(failed: Run, run: Run) -> str:
    """What sets a retry apart from the command that failed, if it is the same job."""
    if not failed.text or not run.text or (failed.call.outcome == Outcome.OK and step_specificity(failed.name) == 1):
        return ""
    if run.call.name != failed.call.name and run.name == failed.name:
        return f"tool {run.call.name}"
    if run.name == failed.name and run.folder != failed.folder and run.text == failed.text:
        return f"folder {run.folder}"
    same_job = failed.name.rpartition(" ")[2] == run.name.rpartition(" ")[2] or _program_only(failed, run)
    return " ".join(command_change(failed.text, run.text) or ()) if same_job else ""


def _program_only(failed: Run, run: Run) -> bool:
    return failed.text.split()[1:] == run.text.split()[1:]


def _done_between(failure: Failure, between: list[Run], retry: Run) -> dict[Fix, str]:
    remaining = error_lines(retry.call.output)
    named = {word.lower() for line in failure.errors.keys() - remaining for word in re.findall(r"[\w-]{4,}", line)}
    fixes: dict[Fix, str] = {}
    for run in between:
        if run.call.writes:
            added = (marker for marker in _MARKER.findall(run.call.new) if marker not in run.call.old)
            fixes.update((("add", marker), marker) for marker in added if _names_the_error(marker, named))
        elif run.text and not run.call.failed and _can_mend(run, failure.run):
            fixes.setdefault(("run", run.name), run.text)
    return fixes


def _names_the_error(marker: str, named: set[str]) -> bool:
    """A directive such as `# noqa: E501` names the rule that it answers."""
    directive, *rules = re.findall(r"[\w-]+", marker.lower())
    return bool(named.intersection(rules)) and not re.fullmatch(r"\W* \w+( \S+)+", marker) and directive not in named


def _can_mend(run: Run, failed: Run) -> bool:
    """Another check, or a commit, changes nothing that would make a command pass."""
    role = role_of(run.name)
    rewrites = role.slug in ("format", "build") or re.search(r"fix|--write|update", run.text)
    inline = not step_specificity(run.name) and not re.match(r"rm|Remove-Item|kill|pkill|chmod|mkdir", run.name)
    return (
        run.name != failed.name
        and not inline
        and role.slug not in ("stage", "commit")
        and bool(rewrites or not role.check)
    )


def _mended_error(fix: Fix, mended: list[Failure], seen_in: dict[str, int]) -> str:
    """The line that best predicts a fix. Lines that passing runs also print predict little."""
    counts = Counter(error for _, error in {(each.episode.unit, error) for each in mended for error in each.errors})
    if fix[0] == "add":
        rule = re.findall(r"[\w-]+", fix[1])[-1].lower()
        counts = Counter({error: count for error, count in counts.items() if rule in error.lower()})
    scored = [
        (count**2 / seen_in[error], len(error), error)
        for error, count in counts.items()
        if count >= _WORKS * seen_in[error]
    ]
    return max(scored, default=(0, 0, ""))[2]


def _pattern(fix: Fix, error: str, mended: list[Failure], failures: list[Failure]) -> Pattern:
    step = Counter(failure.run.name for failure in mended).most_common(1)[0][0]
    usual = [failure for failure in mended if failure.run.name == step]
    failing = usual_command((each.episode.unit, each.run.text) for each in usual if each.run.text)
    recovery = Recovery(step, error, _units(failures), _units(mended), failing)
    if fix[0] == "add":
        recovery.added = fix[1]
    elif fix[0] == "run":
        recovery.commands = [usual_command((each.episode.unit, each.fixes[fix]) for each in mended)]
    else:
        recovery.instead = usual_command((each.episode.unit, each.fixes[fix]) for each in usual)
        recovery.change = fix[1]
    calls = Counter(failure.episode for failure in failures)
    fixed = {failure.episode for failure in mended}
    units = {episode.unit for episode in fixed}
    occurrences = [
        episode.occurrence(succeeded=episode in fixed, failed_calls=count)
        for episode, count in calls.items()
        if episode.unit in units
    ]
    specificity = {"instead": 0.95, "run": 0.8, "add": 0.6}[fix[0]] * (recovery.fixed / recovery.sessions) ** 0.3
    return Pattern(Kind.RECOVERY, f"{step}: {error}", occurrences, recoveries=[recovery], specificity=specificity)
