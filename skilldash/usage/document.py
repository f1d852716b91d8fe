"""The report as JSON. Keys may be added, but never removed or renamed.

Times are UTC, and a range is cut at the quarter hour.
"""

import json
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from ingest.clock import iso_time
from ingest.models import Project
from ingest.tallies import QUARTER
from ingest.vocabulary import Route, RunOutcome
from skilldash.usage.activity import Totals
from skilldash.usage.advice import Advice, Several, as_lines
from skilldash.usage.agents import AgentUse
from skilldash.usage.costs import ThemeCost
from skilldash.usage.headlines import figures_of
from skilldash.usage.report import Report
from skilldash.usage.scope import FOREVER
from skilldash.usage.shares import Group, Share, Spend, grouped
from skilldash.usage.skills import SkillUse


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


class Counts(_Part):
    skill_events: int
    command_events: int
    agent_events: int  # The starts of subagent runs, plus their ends.
    agent_pairs: int  # The runs that ended.
    installed_skills: int
    sessions: int
    turns: int
    tool_calls: int
    failed_calls: int
    subagent_tool_calls: int
    corrections: int
    interruptions: int
    unknown_calls: int


class Tokens(_Part):
    input: int
    output: int
    cache_read: int
    cache_write: int
    by_subagents: int


class Count(_Part):
    key: str
    count: int


class DatedCount(Count):
    last_seen: str


class SkillStats(DatedCount):
    routes: dict[Route, int]


class AgentStats(_Part):
    agent: str
    invocations: int
    completed: int
    failed: int
    avg_duration_ms: int | None
    turn_limit: int
    interrupted: int
    unfinished: int
    background: int
    parallel: int  # Those that overlapped another.


class Message(_Part):
    kind: str
    message: str


class SharedMessage(Message):
    names: list[str]


class Spending(_Part):
    usd: float | None
    unpriced_tokens: int
    unpriced_models: list[str]


class GroupStats(_Part):
    sessions: int
    turns: int
    tool_calls: int
    failed_calls: int
    unknown_calls: int
    corrections: int
    tokens: int
    spend: Spending


class KeyedStats(GroupStats):
    key: str


class PeriodStats(GroupStats):
    since: str
    until: str
    skill_events: int
    agent_runs: int


class ThemeStats(_Part):
    id: str
    kind: str
    title: str
    proposal: str | None
    sessions: int
    failed_calls: int
    refused_calls: int
    corrections: int
    duration_ms: int
    tokens: int


class Document(_Part):
    generated_at: str
    project: str | None
    since: str | None
    until: str | None
    counts: Counts
    tokens: Tokens
    skill_stats: list[SkillStats]
    command_stats: list[Count]
    agent_stats: list[AgentStats]
    wanted_skills: list[DatedCount]
    anomalies: list[SharedMessage | Message]
    suggestions: list[SharedMessage | Message]
    client: str | None
    spend: Spending
    prices_date: str | None
    previous: PeriodStats | None
    themes: list[ThemeStats]
    project_stats: list[KeyedStats]
    model_stats: list[KeyedStats]
    client_stats: list[KeyedStats]


def as_json(report: Report, now: int) -> str:
    """Escaped to ASCII, which pydantic's own writer does not do, so that no name can control a terminal."""
    return json.dumps(_document(report, now).model_dump(by_alias=True), indent=2) + "\n"


def _document(report: Report, now: int) -> Document:
    scope, priced = report.scope, report.prices.own.date or report.prices.shipped.date
    paths = dict(Project.objects.values_list("id", "path"))
    return Document(
        generated_at=iso_time(now),
        project=scope.project.path if scope.project else None,
        since=iso_time(scope.since) if scope.since else None,
        until=iso_time(scope.until) if scope.until != FOREVER else None,
        counts=_counts(report),
        tokens=_tokens(report.totals),
        skill_stats=[_skill(use) for use in report.skills],
        command_stats=[Count(key=use.key, count=use.count) for use in report.commands],
        agent_stats=[_agent(use) for use in report.agents],
        wanted_skills=[
            DatedCount(key=skill.key, count=skill.count, last_seen=iso_time(skill.last_seen)) for skill in report.wanted
        ],
        anomalies=_messages(report.anomalies),
        suggestions=_messages(report.suggestions),
        client=scope.client or None,
        spend=_spending(report.whole.spend),
        prices_date=priced.isoformat() if priced else None,
        previous=_previous(report, now),
        themes=[_theme(each) for each in report.costs.themes],
        project_stats=_compared(report, lambda share: paths[share.project_id]),
        model_stats=_compared(report, lambda share: share.model),
        client_stats=_compared(report, lambda share: share.client),
    )


def _spending(spend: Spend) -> Spending:
    usd = None if spend.usd is None else round(spend.usd, 6)
    return Spending(usd=usd, unpriced_tokens=spend.unpriced_tokens, unpriced_models=spend.unpriced_models)


def _group(group: Group) -> dict[str, Any]:
    totals = group.totals
    same = ("sessions", "turns", "failed_calls", "unknown_calls", "corrections", "tokens")
    return {name: getattr(totals, name) for name in same} | {
        "tool_calls": totals.calls,
        "spend": _spending(group.spend),
    }


def _compared(report: Report, key: Callable[[Share], str]) -> list[KeyedStats]:
    return [KeyedStats(key=name, **_group(group)) for name, group in grouped(report.shares, key, report.prices).items()]


def _previous(report: Report, now: int) -> PeriodStats | None:
    """It ends before the quarter of an hour in which the report's range begins, so that they share no tally."""
    scope = report.scope
    end, length = scope.since - scope.since % QUARTER, (now if scope.until == FOREVER else scope.until) - scope.since
    before = scope.during(max(0, end - length), end - 1)
    if not scope.since or not (figures := figures_of(before, report.prices)):
        return None
    times = {"since": iso_time(before.since), "until": iso_time(before.until)}
    return PeriodStats(skill_events=figures.activations, agent_runs=figures.agent_runs, **_group(figures.whole) | times)


def _theme(each: ThemeCost) -> ThemeStats:
    theme, cost = each.theme, each.cost
    return ThemeStats(
        id=theme.id,
        kind=theme.trouble.name.lower(),
        title=theme.title,
        proposal=theme.proposal_id or None,
        sessions=each.sessions,
        failed_calls=cost.failed_calls,
        refused_calls=cost.refused_calls,
        corrections=cost.corrections,
        duration_ms=cost.ms,
        tokens=cost.tokens,
    )


def _messages(found: list[Advice]) -> list[SharedMessage | Message]:
    return [
        SharedMessage(kind=line.kind, message=line.message, names=line.names)
        if isinstance(line, Several)
        else Message(kind=line.kind, message=line.message)
        for line in as_lines(found)
    ]


def _counts(report: Report) -> Counts:
    totals = report.totals
    return Counts(
        skill_events=report.activations,
        command_events=report.command_uses,
        agent_events=report.agent_runs + report.ended_runs,  # A start, and an end where one was seen.
        agent_pairs=report.ended_runs,
        installed_skills=report.installed_skills,
        sessions=totals.sessions,
        turns=totals.turns,
        tool_calls=totals.calls,
        failed_calls=totals.failed_calls,
        subagent_tool_calls=totals.agent_calls,
        corrections=totals.corrections,
        interruptions=totals.interruptions,
        unknown_calls=totals.unknown_calls,
    )


def _tokens(totals: Totals) -> Tokens:
    return Tokens(
        input=totals.input_tokens,
        output=totals.output_tokens,
        cache_read=totals.cache_read_tokens,
        cache_write=totals.cache_write_tokens,
        by_subagents=totals.agent_tokens,
    )


def _skill(use: SkillUse) -> SkillStats:
    routes = {route: use.routes[route] for route in Route}
    return SkillStats(key=use.key, count=use.count, last_seen=iso_time(use.last_seen), routes=routes)


def _agent(use: AgentUse) -> AgentStats:
    return AgentStats(
        agent=use.agent,
        invocations=use.runs,
        completed=use.outcomes[RunOutcome.COMPLETED],
        failed=use.failed,
        avg_duration_ms=use.mean_ms,
        turn_limit=use.outcomes[RunOutcome.TURN_LIMIT],
        interrupted=use.outcomes[RunOutcome.INTERRUPTED],
        unfinished=use.outcomes[RunOutcome.UNFINISHED],
        background=use.background,
        parallel=use.parallel,
    )
