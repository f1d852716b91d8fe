"""The stored calls that a guard matches."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q

from detection.evidence.errors import error_lines, is_misuse
from ingest.guards.hook import stop_notice
from ingest.guards.matching import Matcher
from ingest.models import Call, Session, Turn
from ingest.privacy.loss import among
from ingest.steps import decode_steps
from ingest.steps.programs import is_look
from ingest.transcripts.tool_uses import STORED_COMMAND
from ingest.vocabulary import CLAUDE_CODE, Outcome, Tool

_TURN = ("session_id", "at", "position", "uuid", "text")
_ANY_GUARD = stop_notice("\0").partition("\0")[0]


class Matched(NamedTuple):
    session_id: str
    turn_uuid: str  # Empty for work before a session's first message.
    at: int
    command: str  # The part of the line that matched.
    line: str
    outcome: str
    output: str
    family: str
    session_start: int
    cwd: str
    request: str  # The message that began its turn.
    succeeded: bool

    def was_stopped(self) -> bool:
        return self.outcome == Outcome.DENIED and _ANY_GUARD in self.output


def matched_calls(matcher: Matcher, project_ids: Iterable[int]) -> list[Matched]:
    """Oldest first, those of subagents included. A guard sees only Claude Code's."""
    likely = Q(pk__in=[])
    for ban in matcher.banned:
        likely |= Q(target__contains=ban.program) | Q(steps__contains=ban.program)
    sessions = Session.objects.listed().filter(project__in=list(project_ids), client=CLAUDE_CODE)
    calls = Call.objects.filter(likely, session__in=sessions, tool=Tool.SHELL).exclude(name="PowerShell")
    columns = ("session_id", "at", "position", "target", "steps", "outcome", "output")
    rows = [
        (row, command)
        for row in calls.order_by("at", "position").values_list(*columns, named=True)
        if (command := _command_in(matcher, row.target, row.steps))
    ]
    ids = among({row.session_id for row, _ in rows})
    holders, turns = Session.objects.only("family", "started_at", "cwd").filter(id__in=ids).in_bulk(), defaultdict(list)
    for id, *turn in Turn.objects.filter(session__in=ids).order_by("at", "position").values_list(*_TURN):
        turns[id].append(turn)
    found = []
    for row, command in rows:
        if session := holders.get(row.session_id):  # It may have been forgotten just now.
            index = bisect_right(turns[session.id], [row.at, row.position], key=lambda turn: turn[:2])
            uuid, request = turns[session.id][index - 1][2:] if index else ("", "")
            call = (row.at, command, row.target, row.outcome, row.output)
            setting = (session.family, session.started_at, session.cwd, request)
            succeeded = row.outcome == Outcome.OK and not _did_nothing(command, row.steps, row.output)
            found.append(Matched(session.id, uuid, *call, *setting, succeeded))
    return found


def _command_in(matcher: Matcher, line: str, steps: str) -> str:
    if len(line) < STORED_COMMAND:  # The steps of a longer one go on past what is stored.
        return matcher.find(line)
    return next(filter(None, map(matcher.find, [line, *(step.text for step in decode_steps(steps))])), "")


def _did_nothing(command: str, steps: str, output: str) -> bool:
    """Behind a pipe it exits 0, and still prints that it could not run. Among several, the error must name it."""
    if not (errors := [line for line in error_lines(output).values() if is_misuse(line)]):
        return False
    is_alone = sum(not is_look(step.name) for step in decode_steps(steps)) <= 1
    return is_alone or any(command.split()[0] in line for line in errors)
