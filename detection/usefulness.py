"""How much a pattern is worth to its owner: specific to them, spread over days, costly when missed, current."""

from math import log

from detection.patterns import Kind, Pattern
from ingest.clock import DAY

WORTH_SHOWING = 0.29

# A request saves typing and explaining. The other kinds save a retry or a reminder.
_WEIGHTS = {Kind.REQUEST: 1.15, Kind.ROUTINE: 1.0, Kind.RECOVERY: 0.9}
_OTHER_WEIGHT = 0.85
_HALF_LIFE_DAYS = 45


def worth(pattern: Pattern) -> float:
    """Usefulness apart from the date."""
    sessions = pattern.sessions
    evidence = min(1.1, 0.25 + 0.25 * log(1 + sessions))
    spread = min(1, 0.55 + 0.15 * pattern.days)
    cost = 1 + 0.2 * min(1, (failed_calls(pattern) + corrections(pattern)) / sessions)
    return _WEIGHTS.get(pattern.kind, _OTHER_WEIGHT) * pattern.specificity * evidence * spread * cost


def usefulness(pattern: Pattern, now: int) -> float:
    """A habit fades with the calendar, and with the sessions that have since done without it."""
    age = max(0, now - pattern.last_seen) / DAY
    current: float = (0.7 + 0.3 * 0.5 ** (age / _HALF_LIFE_DAYS)) * (
        1 - 0.2 * min(1, pattern.since / max(pattern.out_of, 1))
    )
    return round(worth(pattern) * current, 4)


def failed_calls(pattern: Pattern) -> int:
    return sum(each.failed_calls for each in pattern.occurrences)


def corrections(pattern: Pattern) -> int:
    return sum(each.corrections for each in pattern.occurrences)


def reason(pattern: Pattern, now: int) -> str:
    verb = {Kind.REQUEST: "Asked for", Kind.RULE: "Said"}.get(pattern.kind, "Seen")
    parts = [f"{verb} in {counted(pattern.sessions, 'session')} on {counted(pattern.days, 'day')}"]
    if pattern.scope == "user":
        parts[0] += f" in {len(pattern.project_ids)} projects"
    if pattern.specificity >= 0.7:
        parts.append("an agent could not guess it")
    elif pattern.specificity < 0.4:
        parts.append("an agent would mostly do this anyway")
    costs = [(failed_calls(pattern), "failed call"), (corrections(pattern), "correction")]
    if paid := [counted(count, noun) for count, noun in costs if count]:
        parts.append(f"it has cost {' and '.join(paid)}")
    age = max(0, now - pattern.last_seen) // DAY
    parts.append(f"last seen {counted(age, 'day')} ago" if age else "last seen within a day")
    return "; ".join(parts) + "."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
