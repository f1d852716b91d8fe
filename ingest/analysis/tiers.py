"""Whether a session holds enough to count as evidence alone, or only squashed with its like.

A project's ephemeral sessions count as one at most.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ingest.analysis.summary import TOP_LISTS, most_frequent
from ingest.timeline import SessionData
from ingest.vocabulary import Tier

# In hundredths, so that sums are exact.
_PERSISTENT = 30
_SEVERAL = 20


def tier_score(summary: Mapping[str, Any], sessions: int = 1) -> int:
    metrics = Counter(summary.get("metrics", {}))
    minutes, messages = summary.get("durationMinutes", 0), metrics["userMessages"]
    return (
        30 * bool(metrics["toolCalls"])
        + 20 * bool(metrics["uniqueFilesRead"] or metrics["uniqueFilesWritten"])
        + 15 * any(summary.get(name) for name in TOP_LISTS)
        + (20 if minutes >= 5 else 10 if minutes >= 2 else 0)
        + (15 if messages >= 5 else 5 if messages >= 3 else 0)
        + _SEVERAL * (sessions > 1)
    )


def tier_of(summary: Mapping[str, Any], sessions: int = 1) -> Tier:
    return Tier.PERSISTENT if tier_score(summary, sessions) >= _PERSISTENT else Tier.EPHEMERAL


def squash(summaries: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Several summaries as one: metrics summed, lists merged by frequency."""
    metrics: Counter[str] = Counter()
    for summary in summaries:
        metrics.update(summary.get("metrics", {}))
    lists = {
        name: most_frequent((item for summary in summaries for item in summary.get(name, ())), limit)
        for name, limit in TOP_LISTS.items()
    }
    minutes = sum(summary.get("durationMinutes", 0) for summary in summaries)
    return {"durationMinutes": minutes, "metrics": dict(metrics), **lists}


def evidence_units(sessions: Iterable[SessionData]) -> dict[str, str]:
    """What each session counts as towards a threshold. One that counts for nothing is left out."""
    units = {}
    ephemeral = defaultdict(list)
    for session in sessions:
        if session.tier == Tier.EPHEMERAL:
            ephemeral[session.project_id].append(session)
        else:
            units[session.id] = session.family
    for project, slight in ephemeral.items():
        if tier_of(squash([session.summary for session in slight]), len(slight)) == Tier.PERSISTENT:
            units |= {session.id: f"ephemeral-{project}" for session in slight}
    return units
