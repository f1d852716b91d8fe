"""A comparison in plain words: the counts first, then what they do and do not show. Backticks mark code."""

from collections.abc import Iterator
from textwrap import shorten

from detection.effect.results import FEWEST_SESSIONS, Comparison, Concern, Doubt, Measure, Trouble, Verdict
from skilldash.usage.wording import counted

_NAMED = 2
_QUOTED = 90
_SAID = "you had to say "
_DOUBTS = {
    Doubt.ALREADY_OVER: "It had already died down before you accepted this, so this cannot be given the credit.",
    Doubt.ALREADY_RISING: "It still happens. The rise began before you accepted this, so it cannot be blamed on it.",
}


def counts(comparison: Comparison, *, brief: bool = False) -> str:
    """Whatever decided the verdict comes first. In brief, that is all, or else the first finding is."""
    if comparison.verdict == Verdict.NOT_MEASURED:
        return "No stored session shows a failure, correction or command of its own that can be counted."
    found = list(_findings(comparison))
    if comparison.verdict == Verdict.NEVER_LOADS:
        deciding = [sentence for measure, sentence in found if measure is comparison.loading]
    else:
        deciding = [sentence for measure, sentence in found if measure.decides and measure.direction]
    others = [sentence for _, sentence in found if sentence not in deciding]
    told = (deciding or others[:1]) if brief else deciding + others
    if not told and (before := comparison.calls.before.sessions):
        return f"The job came up in {counted(before, 'session')} before, and in none since."
    return " ".join(told) or "It has not come up in any stored session."


def outlook(comparison: Comparison) -> str:
    """Why there is no verdict, and whether waiting will bring one."""
    notes = [_reason(comparison)]
    if comparison.unjudged:
        notes.append(f"Left out: {counted(comparison.unjudged, 'session')} with no record of how commands ended.")
    return " ".join(filter(None, notes))


def _findings(comparison: Comparison) -> Iterator[tuple[Measure, str]]:
    trouble, loading, calls = comparison.recurrence, comparison.loading, comparison.calls
    if trouble and (any(_struck(trouble)) or not (calls.decides or loading)):
        yield trouble, f"{_named(comparison.concerns)} {_sessions(trouble)}."
    if loading and loading.decides:
        yield loading, f"It loaded without being named {_sessions(loading)}."
    elif loading and loading.after.sessions:
        yield loading, f"It loaded in {_share(loading.after.struck, loading.after.sessions, 'matching session')}."
    if calls.decides:
        yield from _same_job(comparison)


def _same_job(comparison: Comparison) -> Iterator[tuple[Measure, str]]:
    """Corrections that are the trouble itself are not told twice."""
    corrections, calls = comparison.corrections, comparison.calls
    if any(_struck(corrections)) and _struck(corrections) != _struck(comparison.recurrence):
        yield corrections, f"You corrected the work {_sessions(corrections)}."
    took = [
        f"{counted(round(side.estimate.value), 'call')} {when} ({counted(side.sessions, 'session')})"
        for side, when in ((calls.before, "before"), (calls.after, "since"))
        if side.estimate
    ]
    if took:
        yield calls, f"The job took about {', and '.join(took)}."


def _struck(measure: Measure | None) -> tuple[int, int]:
    return (measure.before.struck, measure.after.struck) if measure else (0, 0)


def _so_far(trouble: Measure | None) -> str:
    if not trouble or not trouble.after.struck:
        return "So far, chance could explain any difference."
    if trouble.is_no_rarer:
        return "It still happens, and is no rarer so far."
    return "It still happens. So far, chance could explain any difference."


def _named(concerns: list[Concern]) -> str:
    names = list(dict.fromkeys(map(_name, concerns))) or ["it went wrong"]
    if names[0].startswith(_SAID):
        names[1:] = [each.removeprefix(_SAID) for each in names[1:]]
    text = " or ".join(names[:_NAMED]) + " (or the like)" * (len(names) > _NAMED)
    return text[0].upper() + text[1:]


def _name(concern: Concern) -> str:
    subject, error = _excerpt(concern.subject), _excerpt(concern.error)
    others = f" or `{_excerpt(concern.also[0])}`" if len(concern.also) == 1 else " or the like" * bool(concern.also)
    return {
        Trouble.FAILURE: f"`{subject}`{others} failed" + f" with “{error}”" * bool(error),
        Trouble.REMINDER: f"{_SAID}“{subject}”",
        Trouble.BREACH: f"`{subject}` ran",
        Trouble.FORGOTTEN_FILE: f"`{subject}` was left out",
    }[concern.trouble]


def _excerpt(text: str) -> str:
    """`shorten` leaves nothing of a text without spaces."""
    plain = " ".join(text.replace("`", "").split()).rstrip(".\\")
    short = shorten(plain, _QUOTED, placeholder="…")
    return short if short != "…" else f"{plain[:_QUOTED]}…"


def _sessions(measure: Measure) -> str:
    before, after = measure.before, measure.after
    if not before.sessions:
        since = _share(after.struck, after.sessions, "session") if after.sessions else "no session"
        return f"in {since} since, and no stored session from before had the occasion"
    earlier = f"in {_share(before.struck, before.sessions, 'session')} before"
    if not after.sessions:
        return f"{earlier}; no session since has had the occasion"
    return f"{earlier}, and in {_part(after.struck, after.sessions)} of {after.sessions:,} since"


def _share(part: int, whole: int, noun: str) -> str:
    return f"{_part(part, whole)} of {counted(whole, noun)}"


def _part(part: int, whole: int) -> str:
    return f"{part:,}" if part or whole == 1 else "none"


def _reason(comparison: Comparison) -> str:
    verdict, doubt, needed = comparison.verdict, comparison.doubt, comparison.needed
    if verdict not in (Verdict.TOO_EARLY, Verdict.CANNOT_TELL, Verdict.NO_CHANGE):
        return ""
    if doubt in _DOUBTS:
        return _DOUBTS[doubt]
    if doubt == Doubt.OTHER_WORK:
        topic = ", ".join(f"`{_excerpt(each)}`" for each in comparison.topic)
        since = counted(comparison.on_topic, "session") if comparison.on_topic else "no session"
        return f"But it came up in work on {topic}, and {since} since did such work: too few to give this the credit."
    goes_on = "It still happens. " * bool(_struck(comparison.recurrence)[1])
    if verdict == Verdict.NO_CHANGE:
        return f"{goes_on}Chance could explain any difference."
    if verdict == Verdict.CANNOT_TELL:
        if not comparison.calls.before.sessions or (comparison.recurrence and not _struck(comparison.recurrence)[0]):
            return "There is nothing to compare with, so these counts are all that there will be."
        return "Too little was seen before to tell a change from chance, so expect counts and no verdict."
    if comparison.loading and not comparison.loading.after.hits and not comparison.loading.decides:
        return f"It is judged once it has loaded, or once {FEWEST_SESSIONS} matching sessions have passed without it."
    if needed:
        return f"About {counted(needed, 'more such session')} without it would show that it has gone."
    if comparison.calls.after.sessions < FEWEST_SESSIONS:
        return f"A verdict takes at least {FEWEST_SESSIONS} such sessions."
    return _so_far(comparison.recurrence)
