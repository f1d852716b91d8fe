"""What the scale weighs. A miner names the features that only it can know, and the rest are read off the pattern."""

from math import log

from detection.patterns import Kind, Pattern

# Each lies between 0 and 1. The words say to the user what a high value means.
WEIGHED = {
    "lasting": "you said that it should always hold",
    "ban": "you had to forbid it",
    "tool": "you keep naming the same tool",
    "rider": "you add it to requests that are otherwise different",
    "verbatim": "you retype it word for word",
    "follow-up": "you have to ask for it after the agent has stopped",
    "correction": "it was a correction",
    "noted": "the agent made a note of it",
    "agents-note": "the agent has put it into words",
    "topic": "its words are those of one part of the code",
    "agents-words": "the agent talks of it as much as you do",
    "near-miss": "a small change to the command makes it work",
    "prerequisite": "another command has to come first",
    "misuse": "the error is about how it was run",
    "mended": "the same fix works each time",
    "always-fails": "that form hardly ever works",
    "chore": "it is about an everyday shell command",
    "chain": "you run these skills in the same order",
    "retyped": "you retype the same instructions",
    "own-steps": "it takes this project's own commands",
    "spelt-out": "you spell out its steps",
    "plain-steps": "the agent takes its steps unaided",
    "worded": "you ask for it in the same words",
    "pasted": "it comes with pasted text",
    "vague": "its words are a small part of each message",
    "missing": "one of its skills is not installed",
    "refinement": "",
    "agent": "",
    "repair": "",
    "harmless": "",
    "rule": "",
    "recovery": "",
    "request": "",
    "sessions": "it has come up in many sessions",
    "days": "it has come up on many days",
}
_PLENTY = 20


def features_of(pattern: Pattern) -> dict[str, float]:
    kind = {str(pattern.kind): 1.0} if pattern.kind in (Kind.RULE, Kind.RECOVERY, Kind.REQUEST) else {}
    own = {name: float(value) for name, value in pattern.features.items() if name in WEIGHED}
    return {**own, **kind, **extent(pattern.sessions, pattern.days)}


def extent(sessions: int, days: int) -> dict[str, float]:
    return {name: min(1, log(max(count, 1), _PLENTY)) for name, count in (("sessions", sessions), ("days", days))}
