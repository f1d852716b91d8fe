"""A skill's numbered steps."""

from itertools import groupby
from typing import NamedTuple

from detection.drafting.phrases import doing, sentence, spans
from detection.evidence.roles import Sort, role_of, sort_of
from detection.patterns import Action, Kind, Pattern
from detection.safety import code_span

_ALWAYS = 0.9
_ENDINGS = {
    "edit": "Then report what you found, and stop: the user decides what to change.",
    "git commit": "Stop there: in these sessions, committing was left to the user.",
    "git push": "Stop there: in these sessions, pushing waited for the user's word.",
}


class NumberedStep(NamedTuple):
    text: str
    commands: list[str]


def numbered(pattern: Pattern) -> list[NumberedStep]:
    """Commands that follow each other and serve one purpose share a block."""
    usual = [action for action in pattern.actions if not action.optional]
    steps = []
    checking = pattern.kind == Kind.ROUTINE and {sort_of(action.name) for action in usual} == {Sort.CHECK, Sort.OTHER}
    for _, group in groupby(usual, key=lambda action: ("check", action.folder) if checking else _purpose(action)):
        actions = list(group)
        steps.append(_block(actions, pattern) if len(actions) > 1 else _step(actions[0], pattern))
    return steps


def _purpose(action: Action) -> tuple[str, str]:
    if not action.command:
        return action.name, ""
    return "check" if role_of(action.name).check else doing(action), action.folder


def _support(action: Action, pattern: Pattern) -> str:
    return f"{action.sessions} of {pattern.sessions} sessions"


def _note(action: Action, pattern: Pattern) -> str:
    """Only a step that was sometimes left out says how often it was taken."""
    return f" ({_support(action, pattern)})" if action.sessions < _ALWAYS * pattern.sessions else ""


def _where(action: Action) -> str:
    return f" in {code_span(action.folder + '/')}" if action.folder else ""


def _step(action: Action, pattern: Pattern) -> NumberedStep:
    checked = any(role_of(each.name).check for each in pattern.actions[: pattern.actions.index(action)])
    condition = "only once the checks have passed, " if checked and "--no-verify" in action.command else ""
    text = sentence(f"{condition}{doing(action) or 'run'}{_where(action)}{_note(action, pattern)} ").removesuffix(" .")
    return NumberedStep(f"{text}:", [action.command]) if action.command else NumberedStep(f"{text}.", [])


def _block(actions: list[Action], pattern: Pattern) -> NumberedStep:
    first = actions[0]
    text = "run the checks" if any(role_of(action.name).check for action in actions) else doing(first) or "run"
    if pattern.actions[-1].name == "repair":
        text = "reproduce the failure with the check concerned"
    lines = [
        f"{action.command}  # {_support(action, pattern)}" if _note(action, pattern) else action.command
        for action in actions
    ]
    return NumberedStep(sentence(f"{text}{_where(first)} ").removesuffix(" .") + ":", lines)


def ending(pattern: Pattern) -> list[str]:
    """Paragraphs after the steps: what is sometimes done as well, and where to stop."""
    optional = [_optional(action, pattern) for action in pattern.actions if action.optional]
    paragraphs = ["Also, where it is called for:\n\n" + "\n".join(optional)] if optional else []
    if pattern.kind == Kind.REQUEST and pattern.stops_before:
        paragraphs.append(_ENDINGS[pattern.stops_before])
    return paragraphs


def _optional(action: Action, pattern: Pattern) -> str:
    if not action.command:
        return f"- {sentence(f'{doing(action)} ({_support(action, pattern)})')}"
    after = f", after editing {spans(action.files, 'or')}" if action.files else ""
    return f"- {code_span(action.command)}{_where(action)}{after} ({_support(action, pattern)})"
