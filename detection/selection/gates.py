"""What no score can outweigh: the reasons for which a pattern is no suggestion, or not ready to be one."""

from detection.patterns import Kind, Pattern
from detection.selection.features import features_of
from detection.selection.scale import READY, chance

_NO_SUGGESTION = {
    "everyday": "An everyday command or tool says nothing by itself.",
    "usually-fails": "This command usually fails.",
    "resent": "It is one message, sent again within a few hours.",
    "embedded": "It is one sentence of a text that is always sent whole.",
    "burst": "It comes from one burst of work.",
    "withdrawn": "You have since taken it back.",
    "decision": "It is an order for one moment. As a rule it would take the decision from you.",
    "reaction": "Your words agree or complain, and ask for no job.",
    "one-task": "It names one piece of work, and will be over with it.",
    "unprompted": "It is the agent's own note, and nothing that you said.",
}
_NEVER = {
    Kind.FILE: "A file that is often opened is a place, not a procedure.",
    Kind.APPROACH: "It is a general way of working, which an agent needs no skill for.",
}
_NOT_READY = {
    "unclear": "Its words need the conversation around them.",
    "result": "The failure is a finding about the code, and says nothing against the command.",
    "bolder": "What worked is riskier than what failed.",
    "seen-once": "Its fix has been seen to work only once.",
    "interrupted": "You usually decide something between these skills.",
    "ends-badly": "Its steps usually fail, or you correct them.",
    "describes": "The text that you keep sending reports something, and gives no instructions.",
    "no-steps": "What follows the request differs each time.",
}
_UNAIDED = "The agent does this unasked and without trouble, so it would teach nothing."
_NOT_READY_KINDS = {
    Kind.ROUTINE: _UNAIDED,
    Kind.COMMAND: _UNAIDED,
    Kind.TOOL: _UNAIDED,
    Kind.FILE_GROUP: "These files change together, but nothing shows that they must.",
}
_MOSTLY = 0.65
_ONCE_IS_ENOUGH = ("lasting", "agents-note")
_LESSONS = ("lasting", "ban", "tool", "verbatim", "follow-up", "agents-note")


def why_not(pattern: Pattern) -> str:
    """Why it is nothing to suggest; empty if it may be."""
    return _NEVER.get(pattern.kind, "") or _first(_NO_SUGGESTION, pattern)


def recurs(pattern: Pattern, threshold: int) -> bool:
    return pattern.sessions >= threshold or (_has(pattern, *_ONCE_IS_ENOUGH) and not _has(pattern, "unclear"))


def why_unfit(pattern: Pattern) -> str:
    """Why it cannot be ready, whatever its score."""
    if not _has(pattern, "chain") and pattern.kind in _NOT_READY_KINDS:
        return _NOT_READY_KINDS[pattern.kind]
    if pattern.features.get("plain-steps", 0) >= _MOSTLY:
        return "The agent knows how to do this, and its steps are those of any project."
    if pattern.kind == Kind.RULE and not _has(pattern, *_LESSONS):
        return "You say it often, but nothing shows that it should hold unasked."
    return _first(_NOT_READY, pattern)


def why_held(pattern: Pattern) -> str:
    """Why it is not ready to accept; empty if it is."""
    doubtful = chance(features_of(pattern)) < READY
    return why_unfit(pattern) or "It repeats, but too little says that you would keep it as worded." * doubtful


def _has(pattern: Pattern, *names: str) -> bool:
    return any(pattern.features.get(name, 0) >= 0.5 for name in names)


def _first(reasons: dict[str, str], pattern: Pattern) -> str:
    return next((reason for name, reason in reasons.items() if _has(pattern, name)), "")
