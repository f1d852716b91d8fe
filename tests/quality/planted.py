"""Histories with known habits, among things that repeat just as often and teach nothing."""

import json
import re
from itertools import cycle, islice

from tests.quality.stacks import STACKS
from tests.transcripts import Transcript

TIMES = 4


def plant(folder, stacks=STACKS):
    """In the layout that `histories.load` reads."""
    (folder / "wanted").mkdir(parents=True)
    for stack in stacks:
        garden = Garden(folder / "histories" / stack.name, stack)
        for habit in (*HABITS, *DECOYS):
            habit(garden, stack)
        for transcript in garden.transcripts:
            transcript.reply("OK.").save()
        (folder / "wanted" / f"{stack.name}.json").write_text(json.dumps({"wanted": garden.wanted}))
    return folder


class Garden:
    def __init__(self, config_dir, stack):
        self.config_dir, self.stack = config_dir, stack
        self.transcripts, self.wanted = [], []

    def change(self, rider=""):
        """A session on a day of its own, which opens with a task, an edit and the usual checks."""
        number = len(self.transcripts)
        session = Transcript(self.config_dir, "/code/shop", day=number)
        self.transcripts.append(session)
        task = self.stack.tasks[number % len(self.stack.tasks)]
        session.user(f"{task}\n{rider}".strip()).edit(f"src/part{number}.{self.stack.ending}")
        for check in self.stack.checks:
            session.bash(check)
        return session

    def after_a_change(self, wordings, times=TIMES):
        return [self.change().reply("OK.").user(words) for words in islice(cycle(wordings), times)]

    def want(self, id, kind, sessions, mentions):
        ids = [session.id for session in sessions]
        self.wanted.append({"id": id, "kind": kind, "value": 1, "must_mention": mentions, "session_ids": ids})


def literally(command):
    return re.escape(command.partition("{")[0].strip())


def request(garden, stack):
    sessions = garden.after_a_change(stack.request.wordings, TIMES + 1)
    for number, session in enumerate(sessions, 100):
        for step in stack.steps:
            session.bash(step.format(number))
    garden.want("request", "request", sessions, [*stack.request.mentions, *map(literally, stack.steps)])


def correction(garden, stack):
    garden.want("correction", "rule", garden.after_a_change(stack.correction.wordings, 3), stack.correction.mentions)


def lasting(garden, stack):
    garden.want("lasting", "teaching", garden.after_a_change(stack.lasting.wordings, 1), stack.lasting.mentions)


def rider(garden, stack):
    if sessions := [garden.change(words) for words in stack.rider.wordings * TIMES]:
        garden.want("rider", "rule", sessions, stack.rider.mentions)


def near_miss(garden, stack):
    failing, error, fix = stack.near_miss
    sessions = [garden.change().bash(failing, error, error=True).bash(fix) for _ in range(TIMES)]
    garden.want("near-miss", "recovery", sessions, [f"Use `{literally(fix.split()[0])}"])


def prerequisite(garden, stack):
    failing, error, fix = stack.prerequisite
    sessions = [garden.change().bash(failing, error, error=True).bash(fix).bash(failing) for _ in range(TIMES)]
    garden.want("prerequisite", "recovery", sessions, [literally(fix)])


def commits(garden, stack):
    for number, session in enumerate(garden.after_a_change(stack.commit, 2 * TIMES)):
        session.bash("git status").bash("git add -A").bash(f"git commit -m 'change {number}'")


def failing_tests(garden, stack):
    """A result, which is followed by a narrower run and by an edit."""
    for _ in range(TIMES):
        session = garden.change().bash(stack.checks[-1], "FAILED totals: expected 3, got 4", error=True)
        session.bash(f"{stack.checks[-1]} totals").edit(f"src/totals.{stack.ending}").bash(stack.checks[-1])


def slips(garden, stack):
    for number in range(TIMES):
        session = garden.change().bash(f"git commit -m 'fix {number}'", "error: nothing added to commit", error=True)
        session.bash(f"git commit -a -m 'fix {number}'")


def changes_of_mind(garden, stack):
    garden.after_a_change(stack.withdrawn, 2)
    garden.after_a_change([stack.one_off], 1)


HABITS = (request, correction, lasting, rider, near_miss, prerequisite)
DECOYS = (commits, failing_tests, slips, changes_of_mind)
