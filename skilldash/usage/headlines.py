"""The headline figures, each with its change on the period before.

That period is as many days long. If it is empty, a range of 14 to 90 days is compared from half to half. A rate's
change is coloured only when it is beyond chance.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ingest.models import Activation, AgentRun
from skilldash.usage.activity import Totals
from skilldash.usage.prices import Prices
from skilldash.usage.quarters import quarters_of
from skilldash.usage.scope import Scope
from skilldash.usage.shares import Group, Spend, shares_of, together
from skilldash.usage.wording import compact, counted, dollars, percent


@dataclass(frozen=True)
class Figures:
    """Those of one period."""

    whole: Group
    activations: int
    agent_runs: int


@dataclass(frozen=True)
class Change:
    text: str
    before: str  # The earlier figure.
    tone: str = ""  # "good" or "bad", where more is plainly worse and the change is beyond chance.
    after: str = ""  # The later figure, if that is not the headline's own.


@dataclass(frozen=True)
class Headline:
    label: str
    value: str
    detail: str
    change: Change | None


class _Rate(NamedTuple):
    part: int
    whole: int


def figures_of(scope: Scope, prices: Prices) -> Figures | None:
    """None if no session was active."""
    if not (shares := shares_of(scope, quarters_of(scope))):
        return None
    return Figures(together(shares, prices), scope.rows(Activation).count(), scope.rows(AgentRun).count())


def headlines(now: Figures, before: Figures | None) -> list[Headline]:
    totals, spend = now.whole.totals, now.whole.spend
    old = before or Figures(Group(Totals(), Spend(None, 0, [])), 0, 0)
    earlier = old.whole.totals
    partly = "of priced models" if spend.usd is not None else "no prices known"
    tokens = _growth(totals.tokens, earlier.tokens, compact(earlier.tokens))
    cached = totals.cache_read_tokens / max(totals.tokens, 1)
    spent = _spend_change(spend.usd, old.whole.spend.usd)
    turns, calls = counted(totals.turns, "turn"), f"{totals.failed_calls:,} of {totals.known_calls:,}"
    failures, failures_before = (_Rate(each.failed_calls, each.known_calls) for each in (totals, earlier))
    corrections, corrections_before = (_Rate(each.corrections, each.turns) for each in (totals, earlier))
    found = [
        _count("Sessions", totals.sessions, earlier.sessions, f"with {turns}"),
        _rate("Failed calls", failures, failures_before, calls),
        _rate("Corrections", corrections, corrections_before, f"{totals.corrections:,} in {turns}"),
        _count("Skill activations", now.activations, old.activations),
        _count("Subagent runs", now.agent_runs, old.agent_runs),
        Headline("Tokens", compact(totals.tokens), f"{percent(cached)} cached", tokens),
        Headline("Estimated spend", dollars(spend.usd), partly if spend.unpriced_models else "US dollars", spent),
    ]
    return found if before else [replace(each, change=None) for each in found]


def with_trend(whole: Figures, earlier: Figures, later: Figures) -> list[Headline]:
    """The figures of a range, each with the change from its first half to its second."""
    return [
        replace(own, change=half.change and replace(half.change, after=half.value))
        for own, half in zip(headlines(whole, None), headlines(later, earlier), strict=True)
    ]


def _count(label: str, count: int, before: int, detail: str = "") -> Headline:
    return Headline(label, f"{count:,}", detail, _growth(count, before, f"{before:,}"))


def _rate(label: str, now: _Rate, before: _Rate, detail: str) -> Headline:
    """A rate moves by points: from 2% to 3% is no "rise of 50%"."""
    share = now.part / now.whole if now.whole else None
    if share is None or not before.whole:
        return Headline(label, percent(share), detail, None)
    earlier = before.part / before.whole
    digits = 1 if max(share, earlier) < 0.1 else 0  # As the rates themselves are shown.
    points = round(round(100 * share, digits) - round(100 * earlier, digits), 1)
    tone = "" if not points or _within_chance(now, before) else "bad" if points > 0 else "good"
    amount = f"{abs(points):g} point{'' if abs(points) == 1 else 's'}"
    return Headline(label, percent(share), detail, Change(_moved(points, amount), percent(earlier), tone))


def _within_chance(now: _Rate, before: _Rate) -> bool:
    """Under three standard errors of the pooled rate. Two would be too few, as one session's failures come together."""
    pooled = (now.part + before.part) / (now.whole + before.whole)
    variance = pooled * (1 - pooled) * (1 / now.whole + 1 / before.whole)
    return (now.part / now.whole - before.part / before.whole) ** 2 <= 9 * variance


def _spend_change(usd: float | None, before: float | None) -> Change | None:
    return None if usd is None or before is None else _growth(usd, before, dollars(before))


def _growth(value: float, before: float, earlier: str) -> Change:
    if not before:
        return Change(_moved(value, "").strip(), earlier)
    ratio = value / before
    share = round(100 * (ratio - 1))
    return Change(_moved(share, f"{compact(round(ratio, 1))}×" if ratio >= 3 else f"{abs(share)}%"), earlier)


def _moved(direction: float, amount: str) -> str:
    return f"{'Up' if direction > 0 else 'Down'} {amount}" if direction else "Same"
