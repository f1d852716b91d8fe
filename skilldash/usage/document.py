"""The report as JSON. Keys may be added, but never removed or renamed."""

from typing import Any

from ingest.clock import iso_time
from ingest.vocabulary import Route, RunOutcome
from skilldash.usage.activity import Totals
from skilldash.usage.agents import AgentUse
from skilldash.usage.report import Report
from skilldash.usage.scope import FOREVER
from skilldash.usage.skills import SkillUse

Document = dict[str, Any]


def as_document(report: Report, now: int) -> Document:
    scope = report.scope
    return {
        "generatedAt": iso_time(now),
        "project": scope.project.path if scope.project else None,
        "since": iso_time(scope.since) if scope.since else None,
        "until": iso_time(scope.until) if scope.until != FOREVER else None,
        "counts": _counts(report),
        "tokens": _tokens(report.totals),
        "skillStats": [_skill(use) for use in report.skills],
        "commandStats": [{"key": use.key, "count": use.count} for use in report.commands],
        "agentStats": [_agent(use) for use in report.agents],
        "wantedSkills": [
            {"key": skill.key, "count": skill.count, "lastSeen": iso_time(skill.last_seen)} for skill in report.wanted
        ],
        "anomalies": [{"kind": each.kind, "message": each.message} for each in report.anomalies],
        "suggestions": [{"kind": each.kind, "message": each.message} for each in report.suggestions],
    }


def _counts(report: Report) -> Document:
    totals = report.totals
    return {
        "skillEvents": report.activations,
        "commandEvents": report.command_uses,
        "agentEvents": report.agent_runs + report.ended_runs,  # A start, and an end where one was seen.
        "agentPairs": report.ended_runs,
        "installedSkills": report.installed_skills,
        "sessions": totals.sessions,
        "turns": totals.turns,
        "toolCalls": totals.calls,
        "failedCalls": totals.failed_calls,
        "subagentToolCalls": totals.agent_calls,
        "corrections": totals.corrections,
        "interruptions": totals.interruptions,
    }


def _tokens(totals: Totals) -> Document:
    return {
        "input": totals.input_tokens,
        "output": totals.output_tokens,
        "cacheRead": totals.cache_read_tokens,
        "cacheWrite": totals.cache_write_tokens,
        "bySubagents": totals.agent_tokens,
    }


def _skill(use: SkillUse) -> Document:
    routes = {route: use.routes[route] for route in Route}
    return {"key": use.key, "count": use.count, "lastSeen": iso_time(use.last_seen), "routes": routes}


def _agent(use: AgentUse) -> Document:
    return {
        "agent": use.agent,
        "invocations": use.runs,
        "completed": use.outcomes[RunOutcome.COMPLETED],
        "failed": use.failed,
        "avgDurationMs": use.mean_ms,
        "turnLimit": use.outcomes[RunOutcome.TURN_LIMIT],
        "interrupted": use.outcomes[RunOutcome.INTERRUPTED],
        "unfinished": use.outcomes[RunOutcome.UNFINISHED],
        "background": use.background,
        "parallel": use.parallel,
    }
