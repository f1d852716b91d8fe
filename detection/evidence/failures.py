"""Failed commands, each with what was changed between it and the next success."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile

from detection.evidence.corpus import Episode
from detection.evidence.errors import error_lines, is_conflict, is_misuse
from detection.evidence.placeholders import tokens_of
from detection.evidence.roles import role_of, step_specificity
from detection.evidence.runs import Run
from ingest.steps.programs import command_name, is_look
from ingest.vocabulary import Outcome, Tool

_WINDOW = 25  # Runs after a failure within which a success is put down to what was done,
_ATTEMPTS = 4  # and of those that do any work, within which another form counts as its retry.
_AMBIENT = 4
_MARKER = re.compile(r"(?://|#|--|/\*|@) ?[\w-]+(?:[:=(\[ ] ?[\"@]?\w[\w/.-]*\"?[)\]]?){1,2}")
_MISSING = r"(?i)(?<![\w-]){0}\W{{0,3}} (?:command not found|not found|is not recogni[sz]ed)|not found: {0}(?![\w-])"

Fix = tuple[str, str]  # Its kind (instead, avoid, run or add), and what tells it from others of that kind.


@dataclass(eq=False)
class Failure:
    episode: Episode
    run: Run
    errors: dict[str, str]
    fixes: dict[Fix, str] = field(default_factory=dict)  # With the command or the text.


def failures_of(episode: Episode) -> Iterator[Failure]:
    runs = [run for run in episode.runs if run.call.tool != Tool.DELEGATE]
    calls = defaultdict(list)
    for index, run in enumerate(runs):
        if run.call.output and not run.call.writes:
            calls[run.call.key].append(index)
    for indexes in calls.values():
        failed = [runs[index] for index in indexes]
        failure = Failure(episode, _culprit(failed), error_lines(episode.reader.relative(failed[0].call.output)))
        if failure.errors and not is_conflict(failed[0].call.output):
            later = runs[indexes[-1] + 1 : indexes[-1] + 1 + _WINDOW]
            failure.fixes = _fixes(failure, later) or _given_up(failed, later)
            yield failure


def without_ambient_lines(failures: list[Failure]) -> list[Failure]:
    """A line that opens the errors of many programs is the shell's own, such as a broken profile's."""
    programs = defaultdict(set)
    for failure in failures:
        if len(set(failure.errors.values())) > 1:
            programs[next(iter(failure.errors))].add(failure.run.name.partition(" ")[0])
    for failure in failures:
        ambient = {line for error, line in failure.errors.items() if len(programs[error]) >= _AMBIENT}
        failure.errors = {error: line for error, line in failure.errors.items() if line not in ambient}
    return failures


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
        if recovered and run.name == failed.name and _only_prepares(run, failed, later):
            between.append(run)
            continue
        # After an edit the success may be the edit's, so the other form of the command is no near miss.
        near = len(between) < _ATTEMPTS and not any(each.call.writes for each in between)
        if recovered and near and (changes := _changes(failure, run)):
            return {("instead", change): run.text for change in changes}
        if recovered and run.name == failed.name:
            return _done_between(failure, between, run)
        if run.call.writes or not is_look(run.name):
            between.append(run)
    return {}


def _only_prepares(run: Run, failed: Run, later: list[Run]) -> bool:
    """The same program builds something else, and then the failed command passes as it was, with nothing edited."""
    rest = takewhile(lambda each: not each.call.writes, later)
    passes = any(each.text == failed.text and each.clean for each in islice(rest, later.index(run) + 1, None))
    return run.text != failed.text and role_of(run.name).slug == "build" and passes


def _given_up(failed: list[Run], later: list[Run]) -> dict[Fix, str]:
    """A program that is not there, and what the agent went on with. No other error is a reason to avoid one."""
    looking = all(is_look(run.name) for run in failed)
    working = next((run for run in later[:6] if run.clean and (looking or not is_look(run.name))), None)
    if working is None:
        return {}
    words = {word for run in failed for word in tokens_of(run.text)[1:]}
    means = (working.text or working.name) * (looking or not words.isdisjoint(tokens_of(working.text)))
    programs = {name.partition(" ")[0] for run in failed if run.text for name in programs_of(run)}
    missing = (name for name in sorted(programs) if re.search(_MISSING.format(re.escape(name)), failed[0].call.output))
    return {("avoid", name): means for name in missing}


def programs_of(run: Run) -> list[str]:
    """The step, and the programs that its output is piped to."""
    return [run.name, *(command_name(stage.split()) for stage in run.text.partition("\n")[0].split(" | ")[1:])]


def _changes(failure: Failure, run: Run) -> list[str]:
    """Each thing that sets a retry apart from the command that failed, if it is the same job."""
    failed = failure.run
    if not failed.text or not run.text or run.gives_up:
        return []
    if run.name == failed.name and (circumstance := _circumstance(failed, run)):
        return [circumstance]
    if role_of(failed.name).check and not any(map(is_misuse, failure.errors.values())):
        return []  # A failing test is a result, and has not been mended by leaving it out of the next run.
    before, after = set(tokens_of(failed.text)), set(tokens_of(run.text))
    if _is_same_job(failed, run) and len(before & after) >= min(len(before), len(after)) / 2:
        return [*(f"-{word}" for word in sorted(before - after)), *(f"+{word}" for word in sorted(after - before))]
    purposes = {role_of(each.name).slug.replace("check", "lint") for each in (failed, run)}
    alike = len(purposes) == 1 or (role_of(failed.name).check and run.name.split()[0] == failed.name.split()[0])
    return [f"step {run.name}"] if run.name != failed.name and alike and role_of(run.name).check else []


def _circumstance(failed: Run, run: Run) -> str:
    """How the same command was run otherwise."""
    if run.call.name != failed.call.name:
        return f"tool {run.call.name}"
    flags = [set(re.findall(r"(\w+)=true", each.call.parameters)) for each in (run, failed)]
    if added := sorted(flags[0] - flags[1]):
        return f"parameter {added[0]}"
    if run.text != failed.text:
        return "quote" if _unquoted(run.text) == _unquoted(failed.text) else ""
    moved = run.folder != failed.folder and run.folder and not run.folder.startswith(("/", "$", "~"))
    return f"folder {run.folder}" if moved else ""


def _is_same_job(failed: Run, run: Run) -> bool:
    same_task = failed.name.rpartition(" ")[2] == run.name.rpartition(" ")[2]
    return same_task or failed.text.split()[1:] == run.text.split()[1:] != []


def _unquoted(text: str) -> str:
    return re.sub(r"[\"'\\]", "", text)


def _done_between(failure: Failure, between: list[Run], retry: Run) -> dict[Fix, str]:
    remaining = error_lines(retry.call.output)
    named = {word.lower() for line in failure.errors.keys() - remaining for word in re.findall(r"[\w-]{4,}", line)}
    fixes: dict[Fix, str] = {}
    for run in between:
        if run.call.writes:
            added = (marker for marker in _MARKER.findall(run.call.new) if marker not in run.call.old)
            fixes.update((("add", marker), marker) for marker in added if _names_the_error(marker, named))
        elif run.text and not run.call.failed and (_can_mend(run, failure.run) or _restages(failure, between)):
            fixes.setdefault(("run", f"{run.name} {_place(run)}".strip()), run.text)
    return fixes


def _restages(failure: Failure, between: list[Run]) -> bool:
    """A hook that rewrites files fails the commit, and staging them again is all that it takes."""
    return failure.run.name.startswith("git commit") and [run.name for run in between] == ["git add"]


def _place(run: Run) -> str:
    """A chore is known by where it is done."""
    return (
        "" if step_specificity(run.name) else "/".join(tokens_of(run.text)[-1].strip("\"'").split("/")[:2]).rstrip("/")
    )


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
        (run.name != failed.name or (role.slug == "build" and run.text != failed.text))
        and not inline
        and role.slug not in ("stage", "commit")
        and bool(rewrites or not role.check)
    )
