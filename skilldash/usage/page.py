"""Everything on the Usage page, for one window."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from datetime import date
from functools import lru_cache
from urllib.parse import quote

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from ingest import clock
from ingest.clock import local_date, local_time
from ingest.config import Config, load_config
from ingest.installed import signature
from ingest.installed.in_use import used_clients
from ingest.models import Project
from skilldash.charts.chart import Chart
from skilldash.projects import labels
from skilldash.usage import activity, advice, outcomes, ranked_charts, time_charts
from skilldash.usage.advice import Advice, Concern, Remedy
from skilldash.usage.comparisons import comparisons
from skilldash.usage.costs import ThemeCost
from skilldash.usage.headlines import Figures, figures_of, headlines, with_trend
from skilldash.usage.periods import end_of, start_of
from skilldash.usage.prices import load_prices
from skilldash.usage.report import Report, build_report
from skilldash.usage.themes import current_themes
from skilldash.usage.versions import last_refresh, stored_version
from skilldash.usage.window import Window, choose_window

_THEMES = 5  # As many as leave room for the headline figures on a laptop's screen.

_prepared: str | None = None  # The refresh whose patterns were last worked through.


def render_figures(window: Window, now: int) -> SafeString:
    """Kept until something that they rest on changes: with 5,000 sessions, working them out is 90% of a request."""
    projects = tuple(Project.objects.values_list("path", "id", "name", "excluded", "merged_into"))
    files = signature([path for path, *_ in projects], used_clients())
    version = local_date(now), projects, stored_version(), files, load_prices()
    return _rendered(window, load_config(), version)


def prepare_default(now: int) -> None:
    """Draws the page once, which compiles its templates. Later it only follows the patterns, when they change."""
    global _prepared
    if (stamp := last_refresh()) == _prepared:
        return
    if _prepared is not None:
        current_themes(load_config().threshold, stored_version())
    elif window := choose_window(None, None, None, now):
        render_figures(window, now)
    _prepared = stamp


@lru_cache(maxsize=16)
def _rendered(window: Window, config: Config, version: Hashable) -> SafeString:
    window = replace(window)  # The cache holds on to the original, which should not also hold all its sessions.
    report = build_report(window.scope, config, clock.now())
    groups = {
        "Anomalies": report.anomalies,
        "Suggestions": report.suggestions,
        "Wanted skills": list(advice.wanted(report.wanted)),
    }
    names = labels(Project.objects.filter(merged_into=None))
    context = {
        "window": window,
        "report": report,
        "themes": with_projects(report.costs.themes[:_THEMES], names),
        **_headlines(window, report),
        "comparisons": comparisons(window, report.shares, report.prices, names),
        "charts": {chart.id: chart for chart in _charts(window, report)},
        "advice_groups": {
            heading: [(each, _remedies(each, window)) for each in found] for heading, found in groups.items() if found
        },
    }
    return render_to_string("usage/_figures.html", context)


def _headlines(window: Window, report: Report) -> dict[str, object]:
    def figures(first: date, last: date) -> Figures | None:
        return figures_of(window.scope.during(start_of(first), end_of(last)), report.prices)

    whole = Figures(report.whole, report.activations, report.agent_runs)
    if window.history[0] < window.first and (before := figures(*window.before)):
        return {"headlines": headlines(whole, before), "before": window.before}
    if (half := window.later_half) and (earlier := figures(*half.before)) and (later := figures(half.first, half.last)):
        return {"headlines": with_trend(whole, earlier, later), "half": half}
    return {"headlines": headlines(whole, None)}


def with_projects(themes: Iterable[ThemeCost], names: Mapping[int, str]) -> list[tuple[ThemeCost, str]]:
    return [(each, names.get(each.theme.project_id or 0, "")) for each in themes]


def _charts(window: Window, report: Report) -> list[Chart]:
    scope = window.scope
    totals = activity.totals_by_period(scope, report.quarters, window.grain)
    rates = activity.weeks_of(totals) if window.for_rates.weekly else totals
    intents, workflows = outcomes.intents_and_workflows(scope)
    zones = dict.fromkeys(f"{local_time(at):%Z}" for at in (scope.since, scope.until))
    return [
        time_charts.activity(window, totals),
        time_charts.week(window, activity.turns_by_hour(report.quarters), "/".join(zones)),
        time_charts.tokens(window, totals),
        time_charts.activations(window, activity.activations_by_period(scope, window.grain)),
        time_charts.failures(window.for_rates, rates),
        time_charts.corrections(window.for_rates, rates),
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
    if found.kind == Concern.BROKEN:
        return [Remedy("Review the repair", f"{reverse('inbox')}?kind=repair")]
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
