"""Everything on the Usage page, for one window."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from django.urls import reverse

from ingest.clock import local_time
from ingest.config import Config
from skilldash.charts.chart import Chart
from skilldash.usage import activity, advice, outcomes, ranked_charts, time_charts
from skilldash.usage.advice import Advice, Concern
from skilldash.usage.report import Report, build_report
from skilldash.usage.window import Window


class Remedy(NamedTuple):
    label: str
    url: str


@dataclass(frozen=True)
class UsagePage:
    report: Report
    charts: dict[str, Chart]
    advice: dict[str, list[tuple[Advice, list[Remedy]]]]  # By heading.


def build_page(window: Window, config: Config, now: int) -> UsagePage:
    report = build_report(window.scope, config, now)
    groups = {
        "Anomalies": report.anomalies,
        "Suggestions": report.suggestions,
        "Wanted skills": list(advice.wanted(report.wanted)),
    }
    return UsagePage(
        report,
        {chart.id: chart for chart in _charts(window, report)},
        {heading: [(each, _remedies(each, window)) for each in found] for heading, found in groups.items() if found},
    )


def _charts(window: Window, report: Report) -> list[Chart]:
    scope = window.scope
    totals = activity.totals_by_period(scope, window.grain)
    intents, workflows = outcomes.intents_and_workflows(scope)
    zones = dict.fromkeys(f"{local_time(at):%Z}" for at in (scope.since, scope.until))
    return [
        time_charts.activity(window, totals),
        time_charts.week(window, activity.turns_by_hour(scope), "/".join(zones)),
        time_charts.tokens(window, totals),
        time_charts.activations(window, activity.activations_by_period(scope, window.grain)),
        time_charts.failures(window, totals),
        time_charts.corrections(window, totals),
        ranked_charts.skills(window, report.skills),
        ranked_charts.commands(window, report.commands),
        ranked_charts.agent_runs(window, report.agents),
        ranked_charts.agent_durations(window, report.agents),
        ranked_charts.failing_commands(window, outcomes.failing_commands(scope)),
        ranked_charts.work(window, intents, "intent", "Intents"),
        ranked_charts.work(window, workflows, "workflow", "Workflow types"),
    ]


def _remedies(found: Advice, window: Window) -> list[Remedy]:
    if found.kind == Concern.FAILING_AGENT:
        return [Remedy("Open the failed runs", window.sessions_url(agent=found.name, failed=1))]
    if not found.item:
        return [
            Remedy(
                "Make it from the last request", f"/sessions/{quote(found.session_id)}/#turn-{quote(found.turn_uuid)}"
            )
        ]
    page = reverse("library-item", args=[found.item.id])
    if not found.item.writable:
        return [Remedy("Open it in the library", page)]
    improve = [Remedy("Improve its description", f"{page}#description")] if found.item.model_invocable else []
    return [*improve, Remedy("Retire it", f"{page}#retire")]
