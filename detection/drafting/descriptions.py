"""What a skill does and when to use it. The description is all that the agent sees when it chooses."""

import re

from detection.drafting.lessons import rule_lines
from detection.drafting.phrases import doing, listed, quoted, sentence, spans
from detection.evidence.messages import as_order
from detection.evidence.roles import role_of
from detection.evidence.vocabulary import VERBS
from detection.patterns import Kind, Pattern
from detection.usefulness import counted

_AIM = 250
_INTENTS = {
    "debug": "fixing a fault",
    "implement": "building a feature",
    "refactor": "refactoring",
    "test": "working on tests",
    "explore": "exploring the code",
    "document": "writing documentation",
}
_APPROACHES = {
    "TDD": "test first",
    "Debug-Systematic": "by finding the cause before editing",
    "Refactor-Safe": "by reading, editing and then checking",
    "Explore-Then-Implement": "by exploring before writing",
}


def describe(pattern: Pattern) -> str:
    if pattern.home == "rule":
        return _plain(rule_lines(pattern)[0])
    what = _plain(_what(pattern))
    triggers = [as_order(quote.text) for quote in pattern.quotes] if pattern.kind == Kind.REQUEST else []
    for count in range(len(triggers), 0, -1):
        description = f"{what} {_when_asked(pattern, triggers[:count])}"
        if len(description) <= _AIM or count == 1:
            return _plain(description)
    return _plain(f"{what} {_when(pattern)}")


def _plain(text: str) -> str:
    """Angle brackets are not allowed in a description."""
    return (
        re.sub(r"[<‹](\w+)>", lambda found: found[1].upper(), text).replace("`", "").replace("<", "").replace(">", "")
    )


def _what(pattern: Pattern) -> str:
    usual = [action for action in pattern.actions if not action.optional]
    if pattern.kind == Kind.ROUTINE:
        recovering = ", and recover from their known failures" if pattern.recoveries else ""
        commands = [action.name.rstrip(" .") for action in usual]
        return sentence(f"run {listed(commands[:5])} in the usual order{recovering}")
    if pattern.kind == Kind.REQUEST and len(pattern.rules) > 2:
        return sentence(f"{pattern.title} by the user's standing instructions")
    checks = sum(role_of(action.name).check for action in usual)
    phrases = [
        "run the checks" if checks > 1 and role_of(action.name).check else doing(action) or f"run {action.name}"
        for action in usual
    ]
    return sentence(listed(list(dict.fromkeys(phrases))[:5]) or pattern.title)


def _when_asked(pattern: Pattern, triggers: list[str]) -> str:
    if pattern.pasted:
        return f"Use when the user pastes in a text, with words such as {quoted(triggers)}."
    orders = all(trigger.lower().partition(" ")[0] in VERBS for trigger in triggers)
    return f"Use when {'asked to' if orders else 'the user says'} {quoted(triggers)}."


def _when(pattern: Pattern) -> str:
    roles = [role_of(action.name) for action in pattern.actions if not action.optional]
    if pattern.kind == Kind.REQUEST and pattern.words:
        return f"Use when a request mentions {listed(pattern.words[:3])}."
    if pattern.kind == Kind.APPROACH or not roles:
        return f"Use when {_INTENTS.get(pattern.context.intent, 'changing code')}."
    if all(role.check for role in roles):
        return "Use when code has been changed, before a commit, or when one of these checks fails."
    if phrases := [role.phrase for role in roles if role.phrase and not role.check and role.slug != "stage"]:
        return f"Use when it is time to {listed(phrases[-3:])}."
    return f"Use when a task calls for {listed([action.name for action in pattern.actions][:2], 'or')}."


def occasion(pattern: Pattern) -> str:
    """The opening of the body: the agent never sees `metadata`, so intent, areas and approach are said here."""
    context = pattern.context
    circumstances = [
        f"while {_INTENTS[context.intent]}" if context.intent in _INTENTS else "",
        f"in {spans(context.domains[:2])}" if context.domains else "",
    ]
    mostly = " ".join(filter(None, circumstances))
    done = {Kind.REQUEST: "Asked for", Kind.ROUTINE: "Run together"}.get(pattern.kind, "Seen")
    text = f"{done} in {counted(pattern.sessions, 'session')}" + (f", mostly {mostly}" if mostly else "")
    if pattern.kind == Kind.APPROACH:
        return f"{text}, working {_APPROACHES[pattern.key]}. {context.success_rate:.0%} of them went well"
    return text
