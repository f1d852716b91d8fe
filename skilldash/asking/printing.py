"""What `ask` prints."""

from collections.abc import Iterator
from typing import Any

from detection.asking.brief import Brief
from detection.asking.grounds import grounds_of
from detection.models import Ask, Proposal
from ingest.config import Config
from ingest.models import Project
from skilldash.asking.page import doubts_in
from skilldash.terminal import one_line
from skilldash.usage.wording import counted


def terms(project: Project, brief: Brief, config: Config) -> str:
    others = f"It includes your sessions with {', '.join(brief.other_agents)}. " if brief.other_agents else ""
    return (
        f"This sends about {brief.tokens:,} tokens from {counted(brief.sessions, 'session')} of "
        f"{one_line(project.name)} through your own Claude Code, with a cap of ${config.ask_budget_usd:.2f}. "
        f"{others}`skilldash ask --brief` prints the exact text."
    )


def kept_by(ask: Ask) -> list[Proposal]:
    return list(Proposal.objects.filter(id__in=ask.outcome.get("kept", [])).best_first().select_related("project"))


def as_lines(ask: Ask) -> Iterator[str]:
    kept, dropped = kept_by(ask), ask.outcome.get("dropped", [])
    cost = "" if ask.cost_usd is None else f" It cost ${ask.cost_usd:.2f}."
    yield f"Kept {counted(len(kept), 'proposal')} and dropped {len(dropped)}.{cost}"
    for proposal in kept:
        yield one_line(f"Kept {proposal.name} ({proposal.id}): {proposal.summary}")
        yield from (f"  {one_line(note)}" for note in _notes(proposal))
    yield from (one_line(f"Dropped {name}: {why}") for name, why in dropped)
    yield from (one_line(f"Deferred {name} on Claude's advice: {why}") for name, why in ask.outcome.get("deferred", []))
    if kept:
        yield "Read one with `skilldash suggest --show NAME`, or review them all with `skilldash`."


def as_json(ask: Ask) -> dict[str, Any]:
    return {
        "kept": [{"id": each.id, "name": each.name, "notes": _notes(each)} for each in kept_by(ask)],
        **{
            key: [{"name": name, "reason": why} for name, why in ask.outcome.get(key, [])]
            for key in ("dropped", "deferred")
        },
        "costUsd": ask.cost_usd,
    }


def _notes(proposal: Proposal) -> list[str]:
    withheld = [f"Withheld because it {reason}: {command}" for command, reason in proposal.details["withheld"]]
    return [*grounds_of(proposal).notes, *withheld, *doubts_in(proposal, proposal.text)]
