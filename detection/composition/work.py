"""What a group's sessions did, from the first use of its skills to the end of the turn with the last."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from detection.composition.groups import Group
from ingest.activations import short_name
from ingest.models import Activation, Call, Turn
from ingest.vocabulary import Outcome, Tool

_NEWEST = 40  # Sittings that are looked into.
_SHOWN = 8
_TURN = ("session_id", "at", "uuid", "text")
# A subagent cannot ask, plan or delegate, and needs no tool to load its skills.
_WORKING = (Tool.SHELL, Tool.READ, Tool.EDIT, Tool.WRITE, Tool.SEARCH, Tool.FIND, Tool.FETCH, Tool.MCP)


@dataclass(frozen=True)
class Work:
    tools: list[tuple[str, int]]  # Each with its sessions, the commonest first.
    rare_tools: list[str]
    turn_uuids: list[str]
    requests: list[dict[str, object]]  # The messages that began the newest of them.


def work_of(group: Group) -> Work:
    sessions = [id for sitting in group.sittings[-_NEWEST:] for id in sitting.session_ids]
    turns: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
    for session, *turn in Turn.objects.filter(session_id__in=sessions).order_by("at").values_list(*_TURN):
        turns[session].append((turn[0], turn[1], turn[2]))
    names = set(map(short_name, group.skills))
    spans: dict[str, tuple[int, float]] = {}
    requests: dict[str, dict[str, object]] = {}
    uuids = []
    for used in Activation.objects.filter(session_id__in=sessions).order_by("at"):
        if short_name(used.skill) in names:
            own = turns[used.session_id]
            start = spans[used.session_id][0] if used.session_id in spans else used.at
            spans[used.session_id] = start, next((at for at, _, _ in own if at > used.at), math.inf)
            uuids.append(used.turn_uuid)
            text = next((text for _, uuid, text in own if uuid == used.turn_uuid), "")
            request = {"session_id": used.session_id, "turn_uuid": used.turn_uuid, "at": used.at, "text": text[:400]}
            requests.setdefault(used.session_id, request)
    counts = _tools(spans)
    usual = [(tool, count) for tool, count in counts if count >= max(2, len(spans) / 5)]
    rare = [tool for tool, count in counts if (tool, count) not in usual]
    return Work(usual, rare, sorted(set(uuids) - {""}), [each for each in requests.values() if each["text"]][-_SHOWN:])


def _tools(spans: dict[str, tuple[int, float]]) -> list[tuple[str, int]]:
    calls = Call.objects.filter(session_id__in=spans, tool__in=_WORKING, outcome__in=(Outcome.OK, Outcome.FAILED))
    seen = {
        (name, session)
        for session, at, name in calls.values_list("session_id", "at", "name")
        if spans[session][0] <= at < spans[session][1] and re.fullmatch(r"[\w-]+", name)
    }
    return sorted(Counter(name for name, _ in seen).items(), key=lambda each: (-each[1], each[0]))
