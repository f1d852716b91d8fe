"""The stretch of one sitting in which a group's skills did their job, and the user's part in it."""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from django.db.models import QuerySet

from detection.composition.groups import Group
from detection.evidence.replies import asks, is_brief, is_go_ahead
from detection.safety import effects
from ingest.models import Call, Reply, Session, Turn
from ingest.steps.programs import is_look
from ingest.vocabulary import TYPED, Arrival, MessageKind, Outcome, Tool

_NEWEST = 40  # Sittings that are looked into.


class JobTurn(NamedTuple):
    """These rows are read by the thousand, which as models takes several times as long."""

    session_id: str
    at: int
    uuid: str
    text: str
    arrival: str
    kind: str


class JobCall(NamedTuple):
    session_id: str
    at: int
    name: str
    tool: str
    target: str
    step: str
    steps: str
    outcome: str


class _Said(NamedTuple):
    session_id: str
    at: int
    text: str


_Row = TypeVar("_Row", JobTurn, JobCall, _Said)
_Sittings = tuple[tuple[str, ...], ...]  # The sessions of each.


@dataclass(frozen=True)
class Job:
    starts: dict[str, int]  # When each skill first activated.
    turns: list[JobTurn]  # From the request on.
    calls: list[JobCall]
    needed_user: bool  # They answered, chose or steered in the middle of it.

    def stage(self, skill: str) -> list[JobCall]:
        """The calls from that skill's activation to the next one's."""
        start = self.starts[skill]
        end = min((at for at in self.starts.values() if at > start), default=math.inf)
        return [call for call in self.calls if start <= call.at < end]


def jobs_of(group: Group) -> list[Job]:
    sittings = group.sittings[-_NEWEST:]
    ids = tuple(sitting.session_ids for sitting in sittings)
    starts = tuple(tuple((skill, sitting.first_used[skill]) for skill in group.skills) for sitting in sittings)
    read = Session.objects.filter(id__in=[id for own in ids for id in own]).order_by("id")
    return list(_jobs(ids, starts, tuple(read.values_list("digested_at", "stale"))))


@lru_cache(maxsize=12)
def _jobs(ids: _Sittings, starts: tuple[tuple[tuple[str, int], ...], ...], version: Hashable) -> list[Job]:
    """Kept until one of the sessions changes: reading them is most of the time that the Agents page takes."""
    turns = _by_sitting(JobTurn, Turn.objects.filter(agent="").order_by("at", "position"), ids)
    calls = _by_sitting(JobCall, Call.objects.order_by("at", "position"), ids)
    replies = _by_sitting(_Said, Reply.objects.filter(agent="").exclude(text="").order_by("at"), ids)
    return [_job(dict(own), turns[at], calls[at], replies[at]) for at, own in enumerate(starts)]


def _by_sitting(shape: type[_Row], rows: QuerySet[Any], sittings: _Sittings) -> dict[int, list[_Row]]:
    index = {id: at for at, own in enumerate(sittings) for id in own}
    found: dict[int, list[_Row]] = defaultdict(list)
    for row in rows.filter(session_id__in=index).values_list(*shape._fields):
        found[index[row[0]]].append(shape(*row))
    return found


def _job(starts: dict[str, int], turns: list[JobTurn], calls: list[JobCall], replies: list[_Said]) -> Job:
    """It runs from the request to the end of the last skill's turn, and on through the answers that it waited for."""
    first, last = min(starts.values()), max(starts.values())
    opening = max((at for at, turn in enumerate(turns) if turn.at <= first), default=0)
    turns = turns[opening:]
    begin, end = min([first, *(turn.at for turn in turns[:1])]), math.inf
    needed_user = False
    for before, turn, until in zip(turns, turns[1:], [*(each.at for each in turns[2:]), math.inf], strict=False):
        if turn.arrival not in TYPED:
            continue
        said = [reply.text for reply in replies if before.at <= reply.at < turn.at]
        asked = bool(said) and asks(said[-1]) and turn.arrival != Arrival.COMMAND
        so_far = [call for call in calls if begin <= call.at < turn.at]
        last_has_worked = any(call.at >= last and _works(call) for call in so_far)
        if turn.arrival != Arrival.COMMAND and is_go_ahead(turn.text) and (asked or not last_has_worked):
            # Leave to begin is given by handing the task over. Leave to go on from changes is a review of them.
            needed_user |= any(map(_changes, so_far)) and not last_has_worked
        elif turn.at > last and (last_has_worked or not asked):
            end = turn.at
            break
        else:
            calls_next = any(turn.at <= at < until for at in starts.values())
            needed_user |= asked or not (calls_next and _only_hands_on(turn))
    own = [call for call in calls if begin <= call.at < end]
    needed_user |= any(call.tool in (Tool.QUESTION, Tool.PLAN) for call in own)
    return Job(starts, [turn for turn in turns if turn.at < end], own, needed_user)


def _only_hands_on(turn: JobTurn) -> bool:
    """`/release`, or "now release it", is the step that an agent would take by itself."""
    return turn.kind == MessageKind.OTHER and is_brief(turn.text)


def _works(call: JobCall) -> bool:
    return call.tool in (Tool.EDIT, Tool.WRITE, Tool.MCP) or (call.tool == Tool.SHELL and not is_look(call.step))


def _changes(call: JobCall) -> bool:
    writes = call.tool in (Tool.EDIT, Tool.WRITE) or (call.tool == Tool.SHELL and bool(effects(call.target)))
    return writes and call.outcome == Outcome.OK
