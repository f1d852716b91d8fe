"""A skill's numbered steps."""

from typing import NamedTuple

from detection.drafting.phrases import doing, sentence
from detection.evidence.roles import role_of
from detection.patterns import Action, Kind, Pattern
from detection.safety import code_span, quotation

_INLINE = 100  # Characters. A longer command gets a block.
_ENDINGS = {
    "edit": "Then report what you found, and stop: the user decides what to change.",
    "git commit": "Leave committing to the user.",
    "git push": "Leave pushing to the user.",
}


class NumberedStep(NamedTuple):
    text: str
    commands: list[str]


def written_steps(pattern: Pattern) -> list[Action]:
    """Any task has edits, and the source files of past ones were their own."""
    telling = pattern.kind == Kind.APPROACH
    return [each for each in pattern.usual_actions if telling or each.command or _says_something(each)]


def _says_something(action: Action) -> bool:
    return action.name != "edit" and (bool(action.files) or not action.name.startswith(("edit ", "write ")))


def numbered(pattern: Pattern) -> list[NumberedStep]:
    return [_step(action, pattern) for action in written_steps(pattern)]


def _step(action: Action, pattern: Pattern) -> NumberedStep:
    """A command whose purpose is not known speaks for itself."""
    if not action.command:
        return NumberedStep(sentence(doing(action)), [])
    title = quotation(action.title) or doing(action)
    if "--no-verify" in action.command and any(role_of(each.name).check for each in pattern.actions):
        title = f"{title or 'run this'}, only once the checks have passed"
    where = f"in {code_span(action.folder + '/')}" if action.folder else ""
    lead = sentence(f"{title} {where}".strip() + " ").rstrip(" .")
    if len(action.command) > _INLINE or "\n" in action.command:
        return NumberedStep(f"{lead or 'Run this command'}:", [action.command])
    return NumberedStep(f"{lead}: {code_span(action.command)}" if lead else code_span(action.command), [])


def ending(pattern: Pattern) -> list[str]:
    """Paragraphs after the steps: where to stop."""
    stops = pattern.kind == Kind.REQUEST and pattern.stops_before and written_steps(pattern)
    return [_ENDINGS[pattern.stops_before]] if stops else []
