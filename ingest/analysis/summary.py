"""A session in figures and short lists. The keys are those of `sessions --json`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypedDict

from ingest import clock
from ingest.analysis.decisions import Decision, key_decisions
from ingest.analysis.design_patterns import DesignPattern, design_patterns
from ingest.analysis.outcomes import success_rate
from ingest.analysis.phases import Phase
from ingest.timeline import CallData, SessionData
from ingest.vocabulary import EventKind, MessageKind, Outcome, Tool

TOP_LISTS = {"topCommands": 5, "topFiles": 10, "topTools": 5}
_DOMAINS = 5
_SHELL, _READ, _OK = Tool.SHELL, Tool.READ, Outcome.OK
_RAN = (Outcome.OK, Outcome.FAILED, Outcome.INTERRUPTED, Outcome.PENDING, Outcome.UNKNOWN)


class Metrics(TypedDict):
    userMessages: int  # Without slash commands.
    assistantMessages: int
    toolCalls: int
    uniqueFilesRead: int
    uniqueFilesWritten: int
    uniqueCommandsRun: int


class SuccessIndicators(TypedDict):
    successRate: float | None  # Among the known results, if they outnumber the unknown.
    toolCalls: int
    failedCalls: int
    unknownCalls: int
    durationMinutes: float


class SubagentWork(TypedDict):
    agents: int
    toolCalls: int
    failedCalls: int
    unknownCalls: int
    uniqueFilesRead: int
    uniqueFilesWritten: int
    topTools: list[str]


class Summary(TypedDict):
    """Of the main thread, but for `subagents`, `phases` and `designPatterns`."""

    durationMinutes: float
    metrics: Metrics
    topCommands: list[str]
    topFiles: list[str]
    topTools: list[str]
    activeSkills: list[str]
    problemDomains: list[str]  # The most touched folders.
    successIndicators: SuccessIndicators
    corrections: int
    interruptions: int
    keyDecisions: list[Decision]  # Answers to the agent's questions, and plans approved or sent back.
    phases: list[Phase]  # Of GSD, from `/gsd:` commands or `.planning/STATE.md`.
    designPatterns: list[DesignPattern]  # Clear signs of one in paths or written code. They are never suggested.
    subagents: SubagentWork


def summarise(session: SessionData, phases: list[Phase]) -> Summary:
    turns, calls = session.turns, session.calls
    agent_calls = [call for turn in turns for call in turn.agent_calls]
    read, written = _files(calls)
    commands = [step.name for call in calls if call.tool == _SHELL and call.outcome in _RAN for step in call.steps]
    minutes = round(max(0, session.ended_at - session.started_at) / clock.MINUTE, 1)
    return Summary(
        durationMinutes=minutes,
        metrics=Metrics(
            userMessages=sum(turn.is_prompt for turn in turns),
            assistantMessages=sum(turn.replies for turn in turns),
            toolCalls=len(calls),
            uniqueFilesRead=len(set(read)),
            uniqueFilesWritten=len(set(written)),
            uniqueCommandsRun=len(set(commands)),
        ),
        topCommands=most_frequent(commands, TOP_LISTS["topCommands"]),
        topFiles=most_frequent(written + read, TOP_LISTS["topFiles"]),
        topTools=most_frequent([call.name for call in calls], TOP_LISTS["topTools"]),
        activeSkills=list(dict.fromkeys(skill for turn in turns for skill in turn.skills)),
        problemDomains=domains_of(written + read),
        successIndicators=SuccessIndicators(
            successRate=success_rate(calls),
            toolCalls=len(calls),
            failedCalls=_count(calls, Outcome.FAILED),
            unknownCalls=_count(calls, Outcome.UNKNOWN),
            durationMinutes=minutes,
        ),
        corrections=sum(turn.kind == MessageKind.CORRECTION for turn in turns),
        interruptions=sum(
            event.kind == EventKind.INTERRUPTION and not event.agent for turn in turns for event in turn.events
        ),
        keyDecisions=key_decisions(turns),
        phases=phases,
        designPatterns=design_patterns(turns, calls + agent_calls),
        subagents=_subagent_work(session, agent_calls),
    )


def most_frequent(names: Iterable[str], limit: int) -> list[str]:
    counts = Counter(names)
    return sorted(counts, key=counts.__getitem__, reverse=True)[:limit]


def domains_of(paths: Iterable[str]) -> list[str]:
    """The most touched parent folders. The agent's own plans and notes are no part of the problem."""
    folders = [path.rpartition("/")[0].rpartition("/")[2] for path in paths if "/.claude/" not in path]
    return most_frequent(filter(None, folders), _DOMAINS)


def _files(calls: Sequence[CallData]) -> tuple[list[str], list[str]]:
    done = [call for call in calls if call.outcome == _OK and call.target]
    written = [path for call in done if call.writes for path in call.files]
    return [call.target for call in done if call.tool == _READ], written


def _count(calls: Sequence[CallData], outcome: Outcome) -> int:
    return [call.outcome for call in calls].count(outcome)


def _subagent_work(session: SessionData, calls: Sequence[CallData]) -> SubagentWork:
    read, written = _files(calls)
    return SubagentWork(
        agents=len({call.agent for call in calls}.union(session.last_agent_reply)),
        toolCalls=len(calls),
        failedCalls=_count(calls, Outcome.FAILED),
        unknownCalls=_count(calls, Outcome.UNKNOWN),
        uniqueFilesRead=len(set(read)),
        uniqueFilesWritten=len(set(written)),
        topTools=most_frequent((call.name for call in calls), TOP_LISTS["topTools"]),
    )
