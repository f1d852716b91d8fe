"""What keeps going wrong, as themes. A setback belongs to the first theme that accounts for it, and to no other."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from django.db import connection
from django.db.models import Q

from detection.models import Proposal, StoredPattern
from detection.observations import checksum
from detection.patterns import Kind
from ingest.models import Setback
from ingest.privacy.loss import among
from ingest.vocabulary import Tool
from skilldash.usage.claims import Claimed, claims_of, corrections_at
from skilldash.usage.columns import columns

_FEWEST_SESSIONS = 2  # What went wrong in one session only is no repetition, however often its pattern was seen.
_SHOWN = (StoredPattern.Status.CANDIDATE, StoredPattern.Status.HELD)
_REFUSALS = f"""
    SELECT b.key, b.session_id, b.turn_uuid, c.ended_at, s.project_id, c.tool, iif(c.step = '', c.name, c.step)
    FROM ingest_setback b JOIN ingest_call c ON c.key = b.key JOIN ingest_session s ON s.id = b.session_id
    WHERE b.kind = '{Setback.Kind.REFUSED}'"""


class Trouble(StrEnum):
    """In the order in which they claim: the more exact account of a setback comes first."""

    FAILS = "Keeps failing"
    SAID = "You keep saying it"
    CORRECTED = "Often corrected"
    REFUSED = "Keeps being refused"


_TROUBLES: dict[str, Trouble] = {Kind.RECOVERY: Trouble.FAILS, Kind.RULE: Trouble.SAID, Kind.REQUEST: Trouble.CORRECTED}


class Charge(NamedTuple):
    session_id: str
    at: int
    kind: str
    ms: int
    tokens: int


@dataclass
class Theme:
    id: str
    trouble: Trouble
    title: str
    project_id: int | None
    pattern_id: str = ""
    proposal_id: str = ""
    state: str = ""  # The proposal's.
    setbacks: list[Claimed] = field(default_factory=list)
    charges: list[Charge] = field(default_factory=list)  # Of those setbacks that are still stored.

    @property
    def sessions(self) -> int:
        return len({each.session_id for each in self.charges})


class _Pattern(NamedTuple):
    id: str
    revision: str
    kind: str
    key: str
    title: str
    project_id: int | None
    status: str
    proposal_id: str | None


class _Proposal(NamedTuple):
    id: str
    state: str
    joined_to_id: str | None
    replaced_by_id: str | None


@lru_cache(maxsize=1)
def current_themes(threshold: int, version: Hashable) -> list[Theme]:
    """Over all history, kept for one `stored_version`. A command must have been refused in `threshold` sessions."""
    themes = _find_themes(threshold)
    holders = {each.key: theme for theme in themes for each in theme.setbacks}
    keys, *charges = columns(Setback.objects.filter(key__in=among(holders)), "key", *Charge._fields)
    for key, charge in zip(keys, map(Charge, *charges), strict=True):
        holders[key].charges.append(charge)
    return themes


def _find_themes(threshold: int) -> list[Theme]:
    themes = [*_of_patterns(), *_of_proposals()]
    _follow_proposals(themes)
    taken: set[int] = set()
    for theme in sorted(themes, key=lambda each: (list(Trouble).index(each.trouble), not each.proposal_id)):
        own = {each.key: each for each in theme.setbacks if each.key not in taken}
        repeats = len({each.session_id for each in own.values()}) >= _FEWEST_SESSIONS
        theme.setbacks = list(own.values()) if repeats else []
        taken.update(own if repeats else ())
    themes = [theme for theme in themes if theme.setbacks]
    return [*themes, *_place_refusals(themes, threshold)]


def _of_patterns() -> list[Theme]:
    """A pattern that is part of another adds to that one's theme."""
    merged = Q(status=StoredPattern.Status.MERGED, kind__in=_TROUBLES)
    rows = StoredPattern.objects.filter(Q(status__in=_SHOWN) | Q(proposal__isnull=False) | merged)
    patterns = [_Pattern(*row) for row in rows.order_by("-sessions", "id").values_list(*_Pattern._fields)]
    claims = claims_of({each.id: each.revision for each in patterns if each.kind in _TROUBLES})
    hosts = {(each.project_id, each.key): each for each in patterns if each.status in _SHOWN or each.proposal_id}
    themes: dict[str, Theme] = {}
    for each in patterns:
        if (claim := claims.get(each.id)) and claim.setbacks:
            host = each if each.proposal_id else hosts.get((each.project_id, claim.merged_into or each.key))
            if host:
                trouble = _TROUBLES.get(host.kind, _TROUBLES[each.kind])
                theme = Theme(host.id, trouble, host.title, host.project_id, host.id, host.proposal_id or "")
                themes.setdefault(host.id, theme).setbacks += claim.setbacks
    return list(themes.values())


def _of_proposals() -> Iterator[Theme]:
    """Refinements, and what Claude wrote, rest on turns and have no pattern."""
    kinds = Q(kind=Proposal.Kind.REFINEMENT) | Q(author=Proposal.Author.CLAUDE)
    rows = Proposal.objects.in_sight().filter(kinds).order_by("id").values_list("id", "name", "project", "turn_uuids")
    corrections = corrections_at(uuid for *_, uuids in rows for uuid in uuids) if rows else {}
    for id, name, project, uuids in rows:
        setbacks = [corrections[uuid] for uuid in uuids if uuid in corrections]
        yield Theme(id, Trouble.SAID, name, project, proposal_id=id, setbacks=setbacks)


def _follow_proposals(themes: list[Theme]) -> None:
    """To the one that the user would decide on, where another has taken a proposal's place."""
    if not any(theme.proposal_id for theme in themes):
        return
    proposals = {row[0]: _Proposal(*row) for row in Proposal.objects.values_list(*_Proposal._fields)}
    for theme in themes:
        if proposal := proposals.get(theme.proposal_id):
            other = proposals.get(proposal.joined_to_id or proposal.replaced_by_id or "")
            if other and other.state != Proposal.State.DISMISSED and proposal.state != Proposal.State.ACCEPTED:
                proposal = other
            theme.proposal_id, theme.state = proposal.id, proposal.state


def _place_refusals(themes: list[Theme], threshold: int) -> Iterator[Theme]:
    """One goes with the correction that was typed with it. The rest make themes of their own, by command."""
    said = {(each.session_id, each.at): theme for theme in themes for each in theme.setbacks}
    commands: dict[tuple[int, str], list[Claimed]] = defaultdict(list)
    turns: dict[tuple[int, str], set[str]] = defaultdict(set)
    with connection.cursor() as cursor:
        for key, session, turn, ended_at, project, tool, step in cursor.execute(_REFUSALS).fetchall():
            if (theme := said.get((session, ended_at))) and theme.trouble != Trouble.FAILS:
                theme.setbacks.append(Claimed(key, session, ended_at))
            elif tool in (Tool.SHELL, Tool.MCP):  # A refused edit is about its content, and not about its kind of file.
                commands[project, step].append(Claimed(key, session, ended_at))
                turns[project, step].add(turn)
    about_turns = Proposal.objects.in_sight().filter(Q(pinned=True) | Q(kind=Proposal.Kind.GUARD))
    proposals = about_turns.order_by("-created_at", "id").values_list("id", "state", "turn_uuids")
    for (project, step), refused in commands.items():
        if len({each.session_id for each in refused}) >= max(threshold, _FEWEST_SESSIONS):
            theme = Theme(f"refused-{checksum(project, step)[:12]}", Trouble.REFUSED, step, project, setbacks=refused)
            theme.proposal_id, theme.state = _proposal_about(turns[project, step], proposals)
            yield theme


def _proposal_about(turns: set[str], proposals: Iterable[tuple[str, str, list[str]]]) -> tuple[str, str]:
    """The id and state of one that shares most of the turns, or of its own: one made by hand has a single turn."""
    for id, state, own in proposals:
        if 2 * len(turns.intersection(own)) > min(len(turns), len(own)):
            return id, state
    return "", ""
