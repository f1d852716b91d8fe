"""The report as Markdown."""

import re
from collections.abc import Iterable, Sequence

from ingest.clients import client_name
from ingest.clock import iso_time
from ingest.vocabulary import Route, RunOutcome
from skilldash.terminal import one_line
from skilldash.usage import advice
from skilldash.usage.report import Report
from skilldash.usage.scope import FOREVER
from skilldash.usage.wording import compact, counted, dollars, duration, rate

_ROWS = 10
_LONGEST_NAME = 120
_OTHER_ENDS = (RunOutcome.TURN_LIMIT, RunOutcome.INTERRUPTED, RunOutcome.UNFINISHED)


def as_markdown(report: Report, now: int) -> str:
    sections = {
        "Captured Volume": _volume(report),
        "Top Skills": _skills(report),
        "Top Commands": _table(("Command", "Uses"), [(_code(use.key), use.count) for use in report.commands]),
        "Agent Invocations": _agents(report),
        "Anomalies": _list(report.anomalies),
        "Suggestions": _list([*report.suggestions, *advice.wanted(report.wanted)]),
    }
    parts = (f"## {title}\n\n{text or 'None.'}" for title, text in sections.items())
    return "\n\n".join(["# Observability report", _coverage(report, now), *parts]) + "\n"


def _coverage(report: Report, now: int) -> str:
    scope = report.scope
    project = f"Project {_code(scope.project.name)}" if scope.project else "All projects"
    client = f", {client_name(scope.client)} only" if scope.client else ""
    since = f"from {_time(scope.since)}" if scope.since else "all stored history"
    until = f" up to {_time(scope.until)}" if scope.until != FOREVER else ""
    empty = "" if report.totals.sessions else " No sessions are stored for that."
    return f"{project}{client}, {since}{until}. Generated {_time(now)}.{empty}"


def _volume(report: Report) -> str:
    totals = report.totals
    rows = {
        "Sessions": f"{totals.sessions:,}",
        "Turns": f"{totals.turns:,}",
        "Calls (and by subagents)": f"{totals.calls:,} ({totals.agent_calls:,})",
        "Failed calls": rate(totals.failed_calls, totals.known_calls),
        "Corrections per turn": rate(totals.corrections, totals.turns),
        "Tokens": f"{totals.tokens:,}",
        "Skill activations": f"{report.activations:,}",
        "Slash commands": f"{report.command_uses:,}",
        "Agent runs (and ended)": f"{report.agent_runs:,} ({report.ended_runs:,})",
        "Installed skills": f"{report.installed_skills:,}",
    }
    return "\n\n".join(filter(None, (_table(("Measure", "Value"), list(rows.items())), _spend(report), _cost(report))))


def _spend(report: Report) -> str:
    spend = report.whole.spend
    if spend.usd is None:
        return ""
    unpriced = ", ".join(map(_code, spend.unpriced_models[:_ROWS]))
    rest = f" That leaves out {compact(spend.unpriced_tokens)} tokens without a price: {unpriced}." if unpriced else ""
    return f"Estimated spend: {dollars(spend.usd)}.{rest}"


def _cost(report: Report) -> str:
    cost = report.costs.total
    if not cost.setbacks:
        return ""
    return (
        f"Repetition cost {duration(cost.ms)} and {compact(cost.tokens)} tokens: {cost.in_words}, "
        f"in {counted(len(report.costs.themes), 'theme')}. The Usage page lists them."
    )


def _skills(report: Report) -> str:
    rows = [
        (_code(use.key), use.count, *(use.routes[route] for route in Route), _time(use.last_seen))
        for use in report.skills
    ]
    return _table(("Skill", "Loads", "Typed", "By the model", "By an agent", "Last seen"), rows)


def _agents(report: Report) -> str:
    rows = [
        (
            _code(use.agent),
            use.runs,
            use.outcomes[RunOutcome.COMPLETED],
            use.failed,
            *(use.outcomes[end] for end in _OTHER_ENDS),
            duration(use.mean_ms),
        )
        for use in report.agents
    ]
    headings = ("Agent", "Runs", "Completed", "Failed", "Turn limit", "Interrupted", "Unfinished", "Mean duration")
    return _table(headings, rows)


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Padded, since it is read in a terminal as often as it is rendered."""
    if not rows:
        return ""
    cells = [list(headings), *([str(cell).replace("|", "\\|") for cell in row] for row in rows[:_ROWS])]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    lines = [f"| {' | '.join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])} |" for row in cells]
    if len(rows) > _ROWS:
        lines += ["", f"{len(rows) - _ROWS} more with `--json`."]
    return "\n".join(lines)


def _list(found: Iterable[advice.Advice]) -> str:
    return "\n".join(f"- {_line(each)}" for each in advice.as_lines(found))


def _line(line: advice.Advice | advice.Several) -> str:
    if isinstance(line, advice.Advice):
        return f"{line.noun} {_code(line.name)} {line.fact}"
    more = f", and {len(line.names) - _ROWS} more with `--json`" if len(line.names) > _ROWS else ""
    return f"{line.fact}: {', '.join(map(_code, line.names[:_ROWS]))}{more}."


def _code(name: str) -> str:
    """A name cannot close its code span, nor cancel the backslash that a table puts before its `|`."""
    text = re.sub(r"\\(?=\|)", r"\\ ", one_line(name)[:_LONGEST_NAME]).replace("`", "'")
    return f"`{text or ' '}`"


def _time(at: int) -> str:
    return f"{iso_time(at)[:19]}Z"
