"""The bans behind a mined lesson whose text has none. They serve only where the user has asked for a guard."""

from collections import Counter
from collections.abc import Iterator

from detection.drafting.lessons import recovery_line
from detection.guards.bans import Ban, exceptions_for, read_bans
from detection.patterns import Pattern, Recovery
from ingest.guards.guard import is_plain
from ingest.guards.matching import Matcher
from ingest.models import Turn
from ingest.privacy.loss import among
from ingest.steps import main_step
from ingest.steps.bash import bash_steps
from ingest.text.tokens import split_words


def implied_bans(pattern: Pattern, text: str) -> list[Ban]:
    """From a failure with its fix, else from another wording of the user's, else from what they objected to."""
    wordings = (wording for rule in pattern.rules for wording in rule.variants)
    return (
        [ban for recovery in pattern.recoveries for ban in _recovery_bans(recovery)]
        or [ban for wording in wordings for ban in read_bans(wording) if ban.is_certain][:1]
        or _objections(pattern, text)
    )


def _objections(pattern: Pattern, text: str) -> list[Ban]:
    """A command that more than once gave way to a program which the lesson names."""
    named, swapped = set(split_words(text, code=True)), Counter[str]()
    for turn in Turn.objects.filter(uuid__in=among(pattern.turn_uuids)).values_list("before", "after"):
        before, after = (main_step(bash_steps(line)) for line in turn)
        program = after.partition(" ")[0]
        if program in named and is_plain(before) and before.split()[0] != program:
            swapped[before] += 1
    commands = tuple(command for command, count in swapped.items() if count > 1)
    return [Ban(0, 0, " ".join(text.removeprefix("- ").split()), commands)] if commands else []


def _recovery_bans(recovery: Recovery) -> Iterator[Ban]:
    """The shortest form of what failed that leaves its fix alone."""
    failing, instead = recovery.failing or recovery.step, recovery.instead
    if not instead or not recovery.change.startswith(("+", "-", "step", "avoid")):
        return
    if recovery.wrong and (right := recovery.change[1:]) in instead.split():
        start = instead.split()[: instead.split().index(right)]
        forms = (" ".join([*start, word]) for word in recovery.wrong)
        commands = tuple(each for each in forms if start and is_plain(each) and not Matcher([each]).find(instead))
        yield from [Ban(0, 0, recovery_line(recovery), commands)] if commands else []
        return
    dropped = [word for word in failing.split() if word not in instead.split() and word not in recovery.step.split()]
    for command in (" ".join([recovery.step, *dropped]), failing):
        allowed = exceptions_for(command, instead) if is_plain(command) and Matcher([command]).find(failing) else None
        if allowed is not None:
            yield Ban(0, 0, recovery_line(recovery), (command,), allowed)
            return
