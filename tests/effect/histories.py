"""Generated histories in which the true effect is known.

Sessions differ from each other, so their turns are correlated, and they hold unrelated work too. A skill is
accepted after 3 to 5 sessions, and a rule just after its trouble has struck in that many.
"""

import random
from dataclasses import dataclass
from itertools import count

from detection.effect.aims import Aim, candidate_aim, said_in
from detection.effect.measuring import turns_of
from detection.patterns import Kind, Occurrence, Pattern, Recovery
from ingest.clock import DAY
from ingest.steps import Step
from ingest.timeline import CallData, SessionData, TurnData
from tests.effect.selected import EVIDENCE

ERROR = "Error: the test database is not running"
REQUESTS = ("publish the release notes", "please publish release notes now", "write and publish the release notes")
REMINDERS = ("no, update the changelog too", "you forgot to update the changelog", "update the changelog as well")
TOPICS = ("cart", "login", "search", "billing", "layout", "export", "cache", "upload", "invoice", "banner")
_IDS = count()


@dataclass(frozen=True)
class World:
    """How things go in one period."""

    trouble: float = 0.0
    calls: float = 10.0
    loads: float = 0.0
    folder: str = "src"


@dataclass
class History:
    aim: Aim
    before: list
    after: list
    accepted_at: int


def generate(kind, before: World, after: World, *, seed, sessions=40) -> History:
    chance = random.Random(seed)
    earlier, evidence, wanted = [], 0, chance.choice(EVIDENCE)
    while evidence < wanted:
        earlier.append(_session(kind, before, len(earlier), chance))
        evidence += kind == Kind.REQUEST or any(map(_shows_trouble, earlier[-1].turns))
    later = [_session(kind, after, len(earlier) + day, chance) for day in range(sessions)]
    turns = turns_of(earlier)
    pattern = _pattern(kind, earlier)
    said = said_in(pattern, (episode for each in turns for episode in each))
    aim = candidate_aim(pattern, "release-notes" if kind == Kind.REQUEST else "", said)
    return History(aim, turns, turns_of(later), len(earlier) * DAY)


def _shows_trouble(turn):
    return turn.text in REMINDERS or any(call.failed for call in turn.calls)


def _pattern(kind, sessions):
    turns = [turn for session in sessions for turn in session.turns]
    seen = [turn for turn in turns if (turn.text in REQUESTS if kind == Kind.REQUEST else _shows_trouble(turn))]
    occurrences = [Occurrence(turn.session_id, turn.session_id, 1, turn.uuid, turn.at) for turn in seen]
    recoveries = [Recovery("make test", ERROR, 3, 3)] * (kind == Kind.RECOVERY)
    return Pattern(kind, "update the changelog", occurrences, recoveries=recoveries)


def _session(kind, world, day, chance):
    session = SessionData(f"s{next(_IDS)}", 1, "/code/shop", "", started_at=day * DAY)
    session.family = session.id
    trouble = chance.betavariate(2 * world.trouble, 2 * (1 - world.trouble)) if world.trouble else 0
    size, loads = world.calls * chance.lognormvariate(0, 0.4), chance.random() < world.loads

    def add(text, calls, **fields):
        at = session.started_at + len(session.turns)
        session.turns.append(TurnData(f"t{next(_IDS)}", session.id, at, 0, "prompt", text, calls=calls, **fields))

    for _ in range(chance.choice((1, 1, 1, 2, 2, 3, 5, 8))):
        add(f"explain the {chance.choice(TOPICS)} code", [_call("read")])
        work = [_call("edit", world.folder), *[_call("read")] * round(size * chance.lognormvariate(0, 0.4) - 1)]
        struck = chance.random() < trouble
        if kind == Kind.REQUEST:
            add(chance.choice(REQUESTS), work, skills=["release-notes"] * loads)
        else:
            add(f"change the {chance.choice(TOPICS)} page", [*work, _test(failing=struck and kind == Kind.RECOVERY)])
        if struck and kind == Kind.RULE:
            add(chance.choice(REMINDERS), [_call("edit")], kind=chance.choice(("correction", "other")))
        elif struck and kind == Kind.REQUEST:
            add(f"that is wrong about {chance.choice(TOPICS)}", [_call("edit")], kind="correction")
    return session


def _call(tool, folder="src"):
    return CallData(0, 0, 0, "", tool, tool, f"{folder}/app.py", (Step(tool),))


def _test(*, failing):
    ending = {"outcome": "failed", "output": ERROR} if failing else {}
    return CallData(0, 0, 0, "", "Bash", "shell", "make test", (Step("make test", "make test"),), **ending)
