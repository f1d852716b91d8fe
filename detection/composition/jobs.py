"""The stretch of one sitting in which a group's skills did their job, and the user's part in it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from detection.composition.groups import Group, Sitting
from detection.evidence.replies import asks, is_brief, is_go_ahead
from detection.safety import effects
from ingest.models import Call, Reply, Turn
from ingest.steps.programs import is_look
from ingest.vocabulary import TYPED, Arrival, MessageKind, Outcome, Tool

_NEWEST = 40  # Sittings that are looked into.
_CALL = ("session_id", "at", "agent", "name", "tool", "target", "step", "steps", "outcome")
_Row = TypeVar("_Row", Turn, Call, Reply)


@dataclass(frozen=True)
class Job:
    starts: dict[str, int]  # When each skill first activated.
    turns: list[Turn]  # From the request on.
    calls: list[Call]
    needed_user: bool  # They answered, chose or steered in the middle of it.

    def stage(self, skill: str) -> list[Call]:
        """The calls from that skill's activation to the next one's."""
        start = self.starts[skill]
        end = min((at for at in self.starts.values() if at > start), default=math.inf)
        return [call for call in self.calls if start <= call.at < end]


def jobs_of(group: Group) -> list[Job]:
    sittings = group.sittings[-_NEWEST:]
    own = {"session_id__in": [id for sitting in sittings for id in sitting.session_ids]}
    turns = _by_sitting(list(Turn.objects.filter(**own, agent="").order_by("at", "position")), sittings)
    calls = _by_sitting(list(Call.objects.filter(**own).only(*_CALL).order_by("at", "position")), sittings)
    said = Reply.objects.filter(**own, agent="").exclude(text="").only("session_id", "at", "text").order_by("at")
    replies = _by_sitting(list(said), sittings)
    return [
        _job({skill: sitting.first_used[skill] for skill in group.skills}, turns[at], calls[at], replies[at])
        for at, sitting in enumerate(sittings)
    ]


def _by_sitting(rows: list[_Row], sittings: Sequence[Sitting]) -> dict[int, list[_Row]]:
    index = {id: at for at, sitting in enumerate(sittings) for id in sitting.session_ids}
    found: dict[int, list[_Row]] = defaultdict(list)
    for row in rows:
        found[index[row.session_id]].append(row)
    return found


def _job(starts: dict[str, int], turns: list[Turn], calls: list[Call], replies: list[Reply]) -> Job:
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


def _only_hands_on(turn: Turn) -> bool:
    """`/release`, or "now release it", is the step that an agent would take by itself."""
    return turn.kind == MessageKind.OTHER and is_brief(turn.text)


def _works(call: Call) -> bool:
    return call.tool in (Tool.EDIT, Tool.WRITE, Tool.MCP) or (call.tool == Tool.SHELL and not is_look(call.step))


def _changes(call: Call) -> bool:
    writes = call.tool in (Tool.EDIT, Tool.WRITE) or (call.tool == Tool.SHELL and bool(effects(call.target)))
    return writes and call.outcome == Outcome.OK
