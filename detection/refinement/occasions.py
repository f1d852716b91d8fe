"""The moments of one session that say something about an installed skill or agent."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from detection.refinement.attribution import concerned
from detection.refinement.commands import Replacement, find_replacements, runs
from detection.refinement.outline import named_commands
from detection.refinement.paths import gone_paths, misses
from ingest.installed import Installed, ItemKind, find_installed
from ingest.timeline import CallData, SessionData, TurnData
from ingest.vocabulary import Arrival, MessageKind, Outcome, Tool

_CLOSING_CALLS = 5
_COMMANDS = 8  # Kept from each side of a message.
_LONGEST_TEXT = 600
_SHORT_TEXT = 200


class Sign(StrEnum):
    USE = "use"
    CORRECTION = "correction"
    FOLLOW_UP = "follow-up"
    REMARK = "remark"  # Any other short answer to its work. It counts if it says what a correction says.
    DRIFT = "drift"  # before: the named command that failed; after: what worked; text: the error
    GONE = "gone"  # before: a named path that was looked for in vain; after: where it was then found
    WORKS = "works"  # before: a named command that succeeded
    TYPED = "typed"  # The user had to name it. before: what they had asked just before
    BYPASSED = "bypassed"  # Its steps were done without it.


@dataclass(frozen=True)
class Occasion:
    sign: str
    session_id: str
    turn_uuid: str
    at: int
    text: str = ""
    before: str = ""
    after: str = ""
    steps: list[str] = field(default_factory=list)  # What the agent then ran.
    direct: bool = False  # No file was written, so the user's words can only have been about this job.
    ran: list[str] = field(default_factory=list)  # The commands of the turn that was corrected.
    lesson: str = ""  # As in `Assignment`.


@dataclass
class Shelf:
    """What the client loads in one project."""

    items: list[Installed]
    project: str
    _found: dict[tuple[str, bool], Installed | None] = field(default_factory=dict)
    instructions: list[Installed] = field(default_factory=list)

    def find(self, names: Sequence[str], *, agent: bool = False) -> list[Installed]:
        for name in names:
            if (name, agent) not in self._found:
                self._found[name, agent] = find_installed(self.items, name, self.project, agent=agent)
        return [item for name in dict.fromkeys(names) if (item := self._found[name, agent])]

    @cached_property
    def commands(self) -> dict[str, list[str]]:
        return {str(item.path): named_commands(item.body) for item in self._refinable}

    @cached_property
    def gone(self) -> dict[str, list[str]]:
        return {str(item.path): paths for item in self._refinable if (paths := gone_paths(item))}

    @property
    def _refinable(self) -> list[Installed]:
        return [item for item in (*self.items, *self.instructions) if item.writable]

    @cached_property
    def by_program(self) -> dict[str, list[tuple[str, str]]]:
        found: dict[str, list[tuple[str, str]]] = {}
        for path, commands in self.commands.items():
            for command in commands:
                found.setdefault(command.split()[0], []).append((path, command))
        return found


Found = Iterator[tuple[str, Occasion]]  # With the path of the file that it is about.


def find_occasions(session: SessionData, shelf: Shelf, assigned: Mapping[str, list[str]]) -> Found:
    """`assigned` holds the user's word on which files a correction is about."""
    used: set[str] = set()
    previous = None  # The latest turn in which the agent did anything.
    for number, turn in enumerate(session.turns):
        active = _used_in(turn, shelf)
        yield from ((str(item.path), _occasion(Sign.USE, turn, text="")) for item in active)
        if turn.typed and not turn.automated and not session.headless:
            agents = shelf.find(_closing_agents(previous) if previous else [], agent=True)
            answered = agents + shelf.find(turn.active_skills)
            yield from _answers(turn, session.turns[:number], answered, assigned)
            yield from _had_to_name(turn, previous, [item for item in active if str(item.path) not in used])
            yield from _bypassed(turn, session, shelf, used | {str(item.path) for item in active})
        if not session.headless:
            yield from _looked_in_vain(turn, shelf)
        used.update(str(item.path) for item in active)
        previous = turn if turn.replies or turn.calls or turn.events else previous
    if not session.headless:
        yield from ((path, _from_replacement(each)) for path, each in find_replacements(session, shelf.by_program))


def _occasion(
    sign: Sign, turn: TurnData, *, text: str | None = None, before: str = "", direct: bool = False
) -> Occasion:
    words = (turn.text if text is None else text)[:_LONGEST_TEXT]
    return Occasion(sign, turn.session_id, turn.uuid, turn.at, words, before[:_LONGEST_TEXT], direct=direct)


def _from_replacement(found: Replacement) -> Occasion:
    sign, turn = Sign.DRIFT if found.worked else Sign.WORKS, found.turn
    return Occasion(sign, turn.session_id, turn.uuid, found.at, found.error, found.named, found.worked)


def _looked_in_vain(turn: TurnData, shelf: Shelf) -> Found:
    for file, gone in shelf.gone.items():
        for path, call, place in misses(turn, gone):
            yield file, Occasion(Sign.GONE, turn.session_id, turn.uuid, call.at, before=path, after=place)


def _closing_agents(turn: TurnData) -> list[str]:
    """What the user says next is about an agent only if the main thread did no work of its own after it."""
    own = [index for index, call in enumerate(turn.calls) if call.writes or call.tool == Tool.PLAN]
    later = turn.calls[own[-1] + 1 if own else 0 :]
    return _agents(later[-_CLOSING_CALLS:])


def _agents(calls: list[CallData]) -> list[str]:
    return [call.target for call in calls if call.tool == Tool.DELEGATE and call.outcome != Outcome.FAILED]


def _used_in(turn: TurnData, shelf: Shelf) -> list[Installed]:
    return shelf.find(turn.skills) + shelf.find(_agents(turn.calls), agent=True)


def _commands(calls: Sequence[CallData]) -> list[str]:
    steps = (step for call in calls if call.tool == Tool.SHELL for step in call.steps)
    return list(dict.fromkeys(step.text for step in steps if step.text and "\n" not in step.text))


def _answer(sign: Sign, turn: TurnData, earlier: Sequence[TurnData]) -> Occasion:
    """With the commands on either side of it."""
    worked = [call for call in turn.calls if call.outcome == Outcome.OK]
    answered = next((each.calls for each in reversed(earlier) if each.calls or each.replies), [])
    ran = [] if sign == Sign.FOLLOW_UP else _commands(answered)[-_COMMANDS:]
    text = f"/{turn.command}" if sign == Sign.FOLLOW_UP and turn.command else None
    occasion = _occasion(sign, turn, text=text, direct=not any(call.writes for call in turn.calls))
    sides = (turn.before[:_LONGEST_TEXT], turn.after) if sign == Sign.CORRECTION else ("", "")
    return replace(occasion, before=sides[0], after=sides[1], steps=_commands(worked)[:_COMMANDS], ran=ran)


def _answers(
    turn: TurnData, earlier: Sequence[TurnData], answered: list[Installed], assigned: Mapping[str, list[str]]
) -> Found:
    """A message that the user has ruled on counts as a correction exactly where they said."""
    corrects = turn.kind in (MessageKind.CORRECTION, MessageKind.TEACHING)
    short = len(turn.text) <= _SHORT_TEXT
    if turn.uuid in assigned:
        yield from ((path, _answer(Sign.CORRECTION, turn, earlier)) for path in assigned[turn.uuid])
    elif corrects or (short and turn.text and not turn.command):
        sign = Sign.CORRECTION if corrects else Sign.REMARK
        yield from ((str(item.path), _answer(sign, turn, earlier)) for item in concerned(answered, turn, earlier))
    if answered and short and not corrects and _asks_for_more(turn, answered):
        yield str(answered[-1].path), _answer(Sign.FOLLOW_UP, turn, earlier)


def _asks_for_more(turn: TurnData, answered: list[Installed]) -> bool:
    again = any(item.names.intersection(turn.skills) for item in answered)
    worked = bool(turn.skills if turn.command else turn.calls)
    return turn.kind == MessageKind.OTHER and turn.arrival != Arrival.REFUSAL and worked and not again


def _had_to_name(turn: TurnData, previous: TurnData | None, first_used: list[Installed]) -> Found:
    for item in first_used:
        name = re.escape(item.name)
        mention = re.compile(rf"(?i)(?<!\S)(?:/|@(?:agent-)?){name}\b|\b{name}`? (?:skill|(?:sub)?agent)\b")
        if turn.command in item.names or mention.search(turn.text):
            asked = previous.text if previous and previous.is_prompt else ""
            # Stopped, or answered without any work: the earlier message was a request for this very skill.
            missed = previous is not None and (
                not any(call.writes for call in previous.calls) and (turn.arrival != Arrival.COMMAND or not turn.text)
            )
            own = turn.text if turn.command else ""
            yield str(item.path), _occasion(Sign.TYPED, turn, text=own, before=asked, direct=missed)


def _bypassed(turn: TurnData, session: SessionData, shelf: Shelf, used: set[str]) -> Found:
    done: dict[str, set[str]] = {}
    for call in turn.calls if turn.is_prompt and len(turn.text) <= _SHORT_TEXT else ():
        if call.tool == Tool.SHELL and call.outcome == Outcome.OK:
            for path, command, _ in runs(call, shelf.by_program):
                done.setdefault(path, set()).add(command)
    # A single command may serve any job, unless the turn was about nothing else.
    direct = not any(call.writes for call in turn.calls)
    for item in shelf.items if done else ():
        steps = sorted(done.get(str(item.path), ()))
        offered = not session.offered_skills or item.kind == ItemKind.AGENT or item.name in session.offered_skills
        if (len(steps) > 1 or (steps and direct)) and offered and str(item.path) not in used:
            yield str(item.path), replace(_occasion(Sign.BYPASSED, turn, direct=direct), steps=steps)
