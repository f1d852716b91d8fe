"""Failed commands, each with what was done between it and the next success."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from detection.evidence.corpus import Episode
from detection.evidence.errors import command_change, error_lines, is_misuse
from detection.evidence.placeholders import tokens_of
from detection.evidence.roles import role_of, step_specificity
from detection.evidence.runs import Run
from ingest.steps.programs import command_name, is_look
from ingest.vocabulary import Outcome, Tool

_WINDOW = 25  # Runs after a failure within which a success is put down to what was done.
_MARKER = re.compile(r"(?://|#|--|/\*|@) ?[\w-]+(?:[:=(\[ ] ?[\"@]?\w[\w/.-]*\"?[)\]]?){1,2}")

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
        run = _culprit([runs[index] for index in indexes])
        failure = Failure(episode, run, error_lines(episode.reader.relative(run.call.output)))
        if failure.errors:
            later = runs[indexes[-1] + 1 : indexes[-1] + 1 + _WINDOW]
            failure.fixes = _fixes(failure, later) or _given_up([runs[index] for index in indexes], later)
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
        if recovered and len(between) < 3 and all(map(_is_attempt, between)) and (fix := _other_form(failure, run)):
            return {("instead", fix): run.text}
        if recovered and run.name == failed.name:
            return _done_between(failure, between, run)
        if run.call.writes or not is_look(run.name):
            between.append(run)
    return {}


def _given_up(failed: list[Run], later: list[Run]) -> dict[Fix, str]:
    """The agent got on by other means. Which command of the call was at fault shows only over many failures."""
    looking = all(is_look(run.name) for run in failed)
    working = next((run for run in later[:6] if run.clean and (looking or not is_look(run.name))), None)
    if working is None:
        return {}
    programs = {name for run in failed if run.text and not role_of(run.name).check for name in programs_of(run)}
    return {("avoid", name): working.name for name in sorted(programs - set(programs_of(working)))}


def programs_of(run: Run) -> list[str]:
    """The step, and the programs that its output is piped to."""
    return [run.name, *(command_name(stage.split()) for stage in run.text.partition("\n")[0].split(" | ")[1:])]


def _is_attempt(run: Run) -> bool:
    return not run.call.writes and not run.clean


def _other_form(failure: Failure, run: Run) -> str:
    """What sets a retry apart from the command that failed, if it is the same job."""
    failed = failure.run
    if not failed.text or not run.text:
        return ""
    if role_of(failed.name).check and not any(map(is_misuse, failure.errors)):
        return ""  # A failing test that is left out of the next run has not been mended.
    if run.name == failed.name:
        if run.call.name != failed.call.name:
            return f"tool {run.call.name}"
        if run.text != failed.text and _unquoted(run.text) == _unquoted(failed.text):
            return "quote"
        if run.folder != failed.folder and not command_change(failed.text, run.text):
            return f"folder {run.folder}" if run.folder and not run.folder.startswith(("/", "$", "~")) else ""
    same_job = failed.name.rpartition(" ")[2] == run.name.rpartition(" ")[2] or _program_only(failed, run)
    return " ".join(command_change(failed.text, run.text) or ()) if same_job else ""


def _unquoted(text: str) -> str:
    return re.sub(r"[\"'\\]", "", text)


def _program_only(failed: Run, run: Run) -> bool:
    return failed.text.split()[1:] == run.text.split()[1:] != []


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
        run.name != failed.name
        and not inline
        and role.slug not in ("stage", "commit")
        and bool(rewrites or not role.check)
    )
