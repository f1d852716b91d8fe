"""A pattern's evidence, arranged for its page or its candidate's."""

from dataclasses import dataclass
from typing import Any

from detection.patterns import Action, Pattern, Quote
from detection.safety import danger, effects
from ingest.clients import client_name
from ingest.config import load_config
from ingest.installed.item import item_id
from ingest.models import Session, Turn
from ingest.privacy.exclusion import hidden_among
from ingest.vocabulary import CLAUDE_CODE, Arrival

_SESSIONS_SHOWN = 50
_QUOTES_SHOWN = 4


@dataclass
class Match:
    """A past session in which the pattern occurs."""

    session_id: str
    turn_uuid: str
    at: int
    turns: int = 0
    failed_calls: int = 0
    corrections: int = 0
    title: str = ""
    stored: bool = False  # Retention may have removed it since.
    agent: str = ""  # Named only where the evidence is not all Claude Code's.


@dataclass(frozen=True)
class SupportedStep:
    action: Action
    danger: str
    effects: list[str]


def evidence_context(pattern: Pattern) -> dict[str, Any]:
    """A proposal that the user has touched keeps its evidence, some of which may have been hidden since."""
    config, hidden = load_config(), hidden_among(pattern.session_ids)
    matches = [each for each in backtest(pattern) if each.session_id not in hidden]
    quotes = [each for each in pattern.quotes or _latest_messages(pattern) if each.session_id not in hidden]
    return {
        "pattern": pattern,
        "quotes": quotes[:_QUOTES_SHOWN],
        "steps": [_supported(action) for action in pattern.actions],
        "matches": _with_titles(matches[:_SESSIONS_SHOWN]),
        "match_count": len(matches),
        "failed_calls": sum(match.failed_calls for match in matches),
        "corrections": sum(match.corrections for match in matches),
        "overlaps": [(overlap, item_id(overlap.path)) for overlap in pattern.overlaps],
        "standings": [
            (config.threshold, "repeatedly"),
            (config.high_confidence_sessions, "often"),
            (config.strong_sessions, "very often"),
        ],
    }


def backtest(pattern: Pattern) -> list[Match]:
    """Newest first."""
    matches: dict[str, Match] = {}
    for each in pattern.occurrences:
        match = matches.setdefault(each.session_id, Match(each.session_id, each.turn_uuid, each.at))
        match.turns += 1
        match.failed_calls += each.failed_calls
        match.corrections += each.corrections
    return list(reversed(matches.values()))


def _latest_messages(pattern: Pattern) -> list[Quote]:
    """For a pattern that quotes nothing itself, such as a routine or one for all projects."""
    turns = Turn.objects.filter(uuid__in=pattern.turn_uuids[-_SESSIONS_SHOWN:], arrival=Arrival.PROMPT).exclude(text="")
    rows = turns.order_by("-at").values_list("text", "session_id", "uuid", "at")[:_QUOTES_SHOWN]
    return [Quote(" ".join(text.split()), session, uuid, at) for text, session, uuid, at in rows]


def _with_titles(matches: list[Match]) -> list[Match]:
    stored = Session.objects.filter(id__in=[each.session_id for each in matches])
    titles, clients = dict(stored.values_list("id", "title")), dict(stored.values_list("id", "client"))
    is_mixed = bool(set(clients.values()) - {CLAUDE_CODE})
    for match in matches:
        match.title, match.stored = titles.get(match.session_id, ""), match.session_id in titles
        match.agent = client_name(clients.get(match.session_id, "")) * is_mixed
    return matches


def _supported(action: Action) -> SupportedStep:
    command = action.command or action.name
    return SupportedStep(action, danger(command), effects(command))
