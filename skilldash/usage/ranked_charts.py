"""The charts that rank skills, commands, agents and kinds of work."""

from collections.abc import Sequence

from ingest.clock import MINUTE
from ingest.vocabulary import Result, RunOutcome
from skilldash.charts.chart import Chart, Row, Series, Shape
from skilldash.usage.agents import AgentUse
from skilldash.usage.outcomes import FailingCommand, Work
from skilldash.usage.skills import CommandUse, SkillUse
from skilldash.usage.time_charts import ROUTES
from skilldash.usage.window import Window
from skilldash.usage.wording import counted, day_of, duration, rate

_RUN_OUTCOMES = {
    RunOutcome.COMPLETED: Series("Completed", "tone-1"),
    RunOutcome.FAILED: Series("Failed", "tone-4"),
    RunOutcome.TURN_LIMIT: Series("Turn limit", "tone-2"),
    RunOutcome.INTERRUPTED: Series("Interrupted", "tone-5"),
    RunOutcome.UNFINISHED: Series("Unfinished", "tone-grey"),
}
_RESULTS = {
    Result.SUCCESS: Series("Ran cleanly", "tone-1"),
    Result.PARTIAL: Series("Ended on an error or cut short", "tone-2"),
    Result.FAILURE: Series("Nothing worked", "tone-4"),
    "": Series("No result to judge by", "tone-grey"),
}
_WORK_NOTES = {
    "intent": "What you asked for, by its words. A turn that ran cleanly may still have been corrected.",
    "workflow": "TDD: a test was seen to fail, then pass. Debug-Systematic: read, search, run, edit. "
    "Refactor-Safe: read, edit, run. Explore-Then-Implement: search, read, write.",
}
_NO_RUNS = "No subagent ran in this range."


def skills(window: Window, uses: Sequence[SkillUse]) -> Chart:
    def row(use: SkillUse) -> Row:
        values, last = [use.routes[route] for route in ROUTES], day_of(use.last_seen)
        cells = (f"{use.count:,}", *map("{:,}".format, values), last)
        return Row(use.key, window.sessions_url(skill=use.key), values, cells, f"{use.count:,} · last {last}")

    return Chart(
        id="skills",
        title="Top skills",
        shape=Shape.BARS,
        category="Skill",
        quantity="Activations",
        series=list(ROUTES.values()),
        headings=("Activations", *(series.label for series in ROUTES.values()), "Last used"),
        rows=[row(use) for use in uses],
        empty="No skill was loaded in this range.",
    )


def commands(window: Window, uses: Sequence[CommandUse]) -> Chart:
    def row(use: CommandUse) -> Row:
        cells = (f"{use.count:,}", day_of(use.last_seen))
        return Row(use.key, window.sessions_url(command=use.name), (use.count,), cells, cells[0])

    return Chart(
        id="commands",
        title="Slash commands",
        shape=Shape.BARS,
        category="Command",
        quantity="Uses",
        series=(Series("Uses", "tone-1"),),
        headings=("Uses", "Last used"),
        rows=[row(use) for use in uses],
        empty="No slash command was typed in this range.",
    )


def agent_runs(window: Window, uses: Sequence[AgentUse]) -> Chart:
    def row(use: AgentUse) -> Row:
        values = [use.outcomes[outcome] for outcome in _RUN_OUTCOMES]
        cells = [f"{count:,}" for count in (use.runs, *values, use.background, use.parallel)]
        caption = f"{values[0]:,} of {use.runs:,} completed"
        return Row(use.agent, window.sessions_url(agent=use.agent), values, cells, caption)

    return Chart(
        id="agents",
        title="Runs and outcomes",
        shape=Shape.BARS,
        category="Agent",
        quantity="Runs",
        series=list(_RUN_OUTCOMES.values()),
        headings=("Runs", *(series.label for series in _RUN_OUTCOMES.values()), "In the background", "In parallel"),
        rows=[row(use) for use in uses],
        empty=_NO_RUNS,
        note="An unfinished run is one whose end was never recorded.",
    )


def agent_durations(window: Window, uses: Sequence[AgentUse]) -> Chart:
    unit, name = (MINUTE, "minutes") if any((use.mean_ms or 0) > 2 * MINUTE for use in uses) else (1000, "seconds")

    def row(use: AgentUse) -> Row:
        times = [duration(ms) for ms in (use.mean_ms, use.median_ms, max(use.durations))]
        cells = (*times, f"{len(use.durations):,} of {use.runs:,}")
        caption = f"{times[0]} · {counted(len(use.durations), 'run')}"
        return Row(use.agent, window.sessions_url(agent=use.agent), ((use.mean_ms or 0) / unit,), cells, caption)

    return Chart(
        id="durations",
        title="Durations",
        shape=Shape.BARS,
        category="Agent",
        quantity=f"Mean duration in {name}",
        series=(Series("Mean", "tone-3"),),
        headings=("Mean", "Median", "Longest", "Runs timed"),
        rows=[row(use) for use in uses if use.durations],
        empty="No run in this range reported its end." if uses else _NO_RUNS,
        note="A background run lasts from its launch to its notification.",
        tick_text="{:g}".format,
        whole=False,
    )


def failing_commands(window: Window, failing: Sequence[FailingCommand]) -> Chart:
    def row(each: FailingCommand) -> Row:
        share = rate(each.failed, each.runs)
        return Row(each.step, window.sessions_url(step=each.step, failed=1), (each.failed,), (share,), share)

    return Chart(
        id="failing",
        title="Commands that fail most",
        shape=Shape.BARS,
        category="Command",
        quantity="Failed runs",
        series=(Series("Failed", "tone-4"),),
        headings=("Failed runs",),
        rows=[row(each) for each in failing],
        empty="No shell command failed in this range.",
        note="A compound command counts under its first step that does more than look around.",
    )


def work(window: Window, kinds: Sequence[Work], subject: str, title: str) -> Chart:
    """`subject` is "intent" or "workflow", as in the Sessions page's filters."""

    def row(kind: Work) -> Row:
        values, success = [kind.outcomes[result] for result in _RESULTS], rate(kind.outcomes["success"], kind.judged)
        cells = (f"{kind.turns:,}", success, *map("{:,}".format, values[1:]))
        caption = f"{counted(kind.turns, 'turn')} · {kind.judged - kind.outcomes[Result.SUCCESS]:,} ended badly"
        return Row(kind.name, window.sessions_url(**{subject: kind.name}), values, cells, caption)

    return Chart(
        id=subject,
        title=title,
        shape=Shape.BARS,
        category=subject.title(),
        quantity="Turns",
        series=list(_RESULTS.values()),
        headings=("Turns", *(series.label for series in _RESULTS.values())),
        rows=[row(kind) for kind in kinds],
        empty=f"No turn in this range has a recognised {subject}.",
        note=_WORK_NOTES[subject],
    )
