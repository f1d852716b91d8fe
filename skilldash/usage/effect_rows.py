"""Each measure of a comparison as a row of its table."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from detection.effect.results import Comparison, Interval, Measure, Side, Trouble
from skilldash.charts.axes import share
from skilldash.usage.wording import NOTHING, counted, rate

_TROUBLES = {
    Trouble.FAILURE: "the failure came back",
    Trouble.REMINDER: "you had to say it again",
    Trouble.BREACH: "the banned command ran",
    Trouble.FORGOTTEN_FILE: "a related file was left out",
}


@dataclass(frozen=True)
class Cell:
    value: str = NOTHING
    interval: str = ""
    sample: str = ""
    marks: tuple[str, ...] = ()  # Where the low end, the value and the high end lie on the row's scale.
    brief: str = ""  # For a sentence: the value, with its denominator if it is a rate.


@dataclass(frozen=True)
class EffectRow:
    label: str
    before: Cell
    after: Cell
    change: Cell
    direction: int  # 0 also where the measure is only shown, and takes no part in the verdict.
    decides: bool

    @property
    def finding(self) -> str:
        return f"{self.label}: {self.before.brief} before, {self.after.brief} after."


def effect_rows(comparison: Comparison) -> list[EffectRow]:
    """Calls and corrections are shown only where the turns do the same job."""
    loading, trouble = comparison.loading, " or ".join(_TROUBLES[each] for each in comparison.troubles)
    rates = (
        ("Loaded without being named" if loading and loading.decides else "Loaded when it should have", loading),
        (trouble.capitalize(), comparison.recurrence),
        ("Followed by any correction", comparison.corrections if comparison.corrections.decides else None),
    )
    rows = [_rate_row(label, measure) for label, measure in rates if measure]
    return [*rows, _calls_row(comparison.calls)] if comparison.calls.decides else rows


def _rate_row(label: str, measure: Measure) -> EffectRow:
    def cell(side: Side) -> Cell:
        turns, sessions = counted(side.opportunities, "turn"), counted(side.sessions, "session")
        sample = f"{side.hits:,} of {turns}, in {side.struck:,} of {sessions}"
        return replace(_cell(side.estimate, "{:.0%}".format, sample, top=1), brief=rate(side.hits, side.opportunities))

    change = _cell(measure.change, lambda points: f"{round(100 * points):+}".replace("-", "−"), unit=" points")
    return _row(label, measure, cell, change)


def _calls_row(measure: Measure) -> EffectRow:
    top = 2 * max((side.estimate.value for side in (measure.before, measure.after) if side.estimate), default=1)

    def cell(side: Side) -> Cell:
        sample = f"{counted(side.opportunities, 'turn')} in {counted(side.sessions, 'session')}"
        if side.estimate and side.sessions < 3:  # The interval would run into the millions.
            return Cell(f"{side.estimate.value:.1f}", sample=sample)
        return _cell(side.estimate, "{:,.1f}".format, sample, top=top)

    change = _cell(measure.change, lambda ratio: f"{ratio - 1:+.0%}".replace("-", "−"))
    return _row("Calls needed to finish", measure, cell, change)


def _row(label: str, measure: Measure, cell: Callable[[Side], Cell], change: Cell) -> EffectRow:
    direction = measure.direction if measure.decides else 0
    return EffectRow(label, cell(measure.before), cell(measure.after), change, direction, measure.decides)


def _cell(
    estimate: Interval | None, text: Callable[[float], str], sample: str = "", *, top: float = 0, unit: str = ""
) -> Cell:
    if not estimate:
        return Cell()
    marks = tuple(share(min(1, each / top)) for each in (estimate.low, estimate.value, estimate.high)) if top else ()
    value = text(estimate.value) + unit
    return Cell(value, f"{text(estimate.low)} to {text(estimate.high)}", sample, marks, brief=value)
