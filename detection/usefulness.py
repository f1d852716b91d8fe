"""How much a pattern is worth to its owner today, and why."""

from detection.patterns import Kind, Pattern
from detection.selection.features import WEIGHED, features_of
from detection.selection.scale import READY, chance, strongest
from ingest.clock import DAY

WORTH_SHOWING = READY  # A released name.
_HALF_LIFE_DAYS = 45


def worth(pattern: Pattern, shift: float = 0) -> float:
    """Usefulness apart from the date. `shift` is the user's own taste for its sort."""
    return chance(features_of(pattern), shift)


def usefulness(pattern: Pattern, now: int, shift: float = 0) -> float:
    """A habit fades with the calendar, and with the sessions that have since done without it."""
    unused = min(1, pattern.since / max(pattern.out_of, 1))
    return round(worth(pattern, shift) * currency(pattern.last_seen, now) * (1 - 0.2 * unused), 4)


def currency(last_seen: int, now: int) -> float:
    """Falls from 1 towards 0.7, so that age reorders the inbox and hides nothing."""
    return float(0.7 + 0.3 * 0.5 ** (max(0, now - last_seen) / DAY / _HALF_LIFE_DAYS))


def failed_calls(pattern: Pattern) -> int:
    return sum(each.failed_calls for each in pattern.occurrences)


def corrections(pattern: Pattern) -> int:
    return sum(each.corrections for each in pattern.occurrences)


def reason(pattern: Pattern, now: int) -> str:
    verb = {Kind.REQUEST: "Asked for", Kind.RULE: "Said"}.get(pattern.kind, "Seen")
    parts = [f"{verb} in {counted(pattern.sessions, 'session')} on {counted(pattern.days, 'day')}"]
    if pattern.scope == "user":
        parts[0] += f" in {len(pattern.project_ids)} projects"
    telling = [name for name in strongest(features_of(pattern)) if WEIGHED[name] and name not in ("sessions", "days")]
    parts += [WEIGHED[name] for name in telling[:2]]
    costs = [(failed_calls(pattern), "failed call"), (corrections(pattern), "correction")]
    if paid := [counted(count, noun) for count, noun in costs if count]:
        parts.append(f"it has cost {' and '.join(paid)}")
    age = max(0, now - pattern.last_seen) // DAY
    parts.append(f"last seen {counted(age, 'day')} ago" if age else "last seen within a day")
    return "; ".join(parts) + "."


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
