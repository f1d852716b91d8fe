"""What a skill does and when to use it. The description is all that the agent sees when it chooses."""

import re

from detection.drafting.lessons import rule_lines
from detection.drafting.phrases import doing, listed, quoted, sentence, spans
from detection.drafting.steps import written_steps
from detection.evidence.roles import Sort, role_of, sort_of
from detection.naming import prominence, title_of
from detection.patterns import Action, Kind, Pattern
from detection.usefulness import counted
from ingest.analysis.intent import intent_of
from ingest.text.lexicon import VERBS
from ingest.text.sentences import is_order

_AIM = 250
_EVERYWHERE = 0.15  # A habit of more sessions than this is seen wherever the work happens to be.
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
    triggers = pattern.triggers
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
    usual = written_steps(pattern)
    sorts = {sort_of(action.name) for action in usual}
    if pattern.purpose:
        return sentence(pattern.purpose)
    if pattern.features.get("retyped") and pattern.rules:
        return f"{title_of(pattern.name)}, following the user's standing instructions for it."
    if pattern.features.get("chain"):
        return f"Run the {listed(action.name.partition(' ')[2] for action in usual)} skills, in that order."
    if sorts == {Sort.MCP}:
        tools = [action.name.rpartition("__")[2] for action in usual[:5]]
        return sentence(f"call {listed(tools)} on the {usual[0].name.split('__')[1]} server, in that order")
    if pattern.kind == Kind.ROUTINE and sorts <= {Sort.CHECK, Sort.OTHER}:
        recovering = ", and recover from their known failures" if pattern.recoveries else ""
        noun = "checks" if Sort.CHECK in sorts else "usual steps"
        owner = "this project's" if pattern.scope == "project" else "the"
        return sentence(f"run {owner} {noun} ({', '.join(action.name for action in usual[:6])}){recovering}")
    phrases, verb = _phrases(usual, 4), pattern.name.partition("-")[0]
    scripts = all(phrase.startswith("run ") for phrase in phrases)
    steps = listed([*phrases[:1], *(each.removeprefix("run ") if scripts else each for each in phrases[1:])])
    named = pattern.kind == Kind.REQUEST and (verb in VERBS or scripts) and verb not in steps
    return sentence(": ".join(filter(None, [title_of(pattern.name) if named or not steps else "", steps])))


def _phrases(actions: list[Action], limit: int) -> list[str]:
    """The steps that say most, in their order."""
    checks = sum(role_of(action.name).check for action in actions)
    weights = {}
    for action in actions:
        phrase = (
            "run the checks"
            if checks > 1 and role_of(action.name).check
            else _titled(action) or doing(action) or f"run {action.name.rpartition(' run ')[2]}"
        )
        weights[phrase] = prominence(action)
    kept = sorted(weights, key=lambda phrase: -weights[phrase])[:limit]
    return [phrase for phrase in weights if phrase in kept]


def _titled(action: Action) -> str:
    return action.title[:1].lower() + action.title[1:].rstrip(".")


def _when_asked(pattern: Pattern, triggers: list[str]) -> str:
    if pattern.pasted:
        return f"Use when the user pastes text in, with words such as {quoted(triggers)}."
    orders = all(map(is_order, triggers))
    return f"Use when {'asked to' if orders else 'the user says'} {quoted(triggers)}."


def _when(pattern: Pattern) -> str:
    roles = [role_of(action.name) for action in pattern.usual_actions]
    if pattern.features.get("chain"):
        return "Use when asked for the whole sequence, not for one of its steps."
    if pattern.kind == Kind.REQUEST and is_order(pattern.name.replace("-", " the ", 1)):
        title = title_of(pattern.name)
        return f"Use when asked to {title[0].lower()}{title[1:]}."
    if pattern.words:
        return f"Use when a request mentions {listed(pattern.words[:3])}."
    if pattern.kind == Kind.APPROACH or not roles:
        return f"Use when {_INTENTS.get(pattern.context.intent, 'changing code')}."
    sorts = {sort_of(action.name) for action in pattern.usual_actions}
    if Sort.TRIAL in sorts:
        return "Use when a change has to be seen working, beyond what the tests show."
    if sorts - {Sort.OTHER} == {Sort.CHECK}:
        return "Use when code has been changed, before a commit, or when one of these checks fails."
    if phrases := [role.phrase for role in roles if role.phrase and not role.check and role.slug != "stage"]:
        return f"Use when asked to {listed(phrases[-3:], 'or')}."
    return f"Use when a task calls for {listed([action.name for action in pattern.actions][:2], 'or')}."


def occasion(pattern: Pattern) -> str:
    """The opening of the evidence note, which is an option at review."""
    sessions = counted(pattern.sessions, "session")
    if pattern.kind == Kind.APPROACH:
        rate = pattern.context.success_rate
        fared = f"{sessions} did" if rate is None else f"Of {sessions} that did, {rate:.0%} went well"
        return f"Work {_APPROACHES[pattern.key]}. {fared}"
    if pattern.kind == Kind.ROUTINE:
        return f"These steps were run together in {sessions}" + (", and asked for" if pattern.quotes else "")
    return f"{'Asked for' if pattern.kind == Kind.REQUEST else 'Seen'} in {sessions}"


def circumstances(pattern: Pattern) -> str:
    """The intent, areas and approach, for the evidence note."""
    context = pattern.context
    implied = intent_of(" ".join(pattern.words)) == context.intent
    parts = [
        f"while {_INTENTS[context.intent]}" if context.intent in _INTENTS and not implied else "",
        f"in {spans(context.domains[:3])}"
        if context.domains and pattern.sessions < _EVERYWHERE * pattern.out_of
        else "",
    ]
    where = " ".join(filter(None, parts))
    sentences = [f"It has mostly come up {where}."] if where else []
    if context.workflow in _APPROACHES and pattern.kind != Kind.APPROACH:
        sentences.append(f"The work was usually done {_APPROACHES[context.workflow]}.")
    return " ".join(sentences)
