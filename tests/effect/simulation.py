"""How often "Did it help?" is right. `python -m tests.effect.simulation` prints the figures in docs/quality.md."""

import os

if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
    django.setup()

from detection.effect.comparing import compare
from detection.effect.measuring import before_and_after
from detection.effect.opportunities import Question
from detection.effect.recurrence import recurrence
from detection.effect.results import Trouble, Verdict
from detection.patterns import Kind
from tests.effect.histories import World, generate
from tests.effect.selected import Course, opportunities

LOOKS = (10, 20, 40, 60)  # Sessions after the acceptance. "Ever" looks after each one.
COUNTED_LOOKS = (10, 20, 40, 60, 120, 200)  # A rare failure is slow to be missed.
CLAIMS = {Verdict.HELPED, Verdict.WORSE, Verdict.MIXED}
RATES = (0.9, 0.6, 0.4, 0.2, 0.1)

# Counts alone, for a failure that was seen in 3 to 5 sessions unless it says otherwise.
UNCHANGED = {
    **{f"Failure in {rate:.0%} of sessions": Course(rate) for rate in RATES},
    **{f"First run, failure in {rate:.0%}": Course(rate, first_run=True) for rate in (0.4, 0.2, 0.1)},
    "First run, mostly rare failures": Course(None, first_run=True),
    "Failure in 40%, seen in 20 sessions": Course(0.4, evidence=(20,)),
}
VANISHED = {
    **{f"Failure in {rate:.0%} of sessions": Course(rate, left=0) for rate in RATES},
    **{f"First run, failure in {rate:.0%}": Course(rate, left=0, first_run=True) for rate in (0.6, 0.4, 0.2)},
}

# Whole sessions, which go through the matching too. The rates are of turns.
NO_EFFECT = {
    "Rule against a failure in 40% of turns": (Kind.RECOVERY, World(0.4), World(0.4)),
    "Rule against a reminder in 30% of turns": (Kind.RULE, World(0.3), World(0.3)),
    "The same, and the work moves elsewhere": (Kind.RULE, World(0.3), World(0, folder="docs")),
    "Skill for a request": (Kind.REQUEST, World(0.2), World(0.2, loads=0.8)),
}
PLANTED = {
    "A failure in 40% of turns vanishes": (Kind.RECOVERY, World(0.4), World(0), Verdict.HELPED),
    "A reminder in 40% of turns vanishes": (Kind.RULE, World(0.4), World(0), Verdict.HELPED),
    "Failures fall from 50% to 5%": (Kind.RECOVERY, World(0.5), World(0.05), Verdict.HELPED),
    "Failures fall from 40% to 20%": (Kind.RECOVERY, World(0.4), World(0.2), Verdict.HELPED),
    "Calls fall from 12 to 6": (Kind.REQUEST, World(0.1, 12), World(0.1, 6, 0.8), Verdict.HELPED),
    "Corrections rise from 10% to 60%": (Kind.REQUEST, World(0.1), World(0.6, loads=0.8), Verdict.WORSE),
    "The skill never loads": (Kind.REQUEST, World(0.1), World(0.1), Verdict.NEVER_LOADS),
}


def counted_shares(course, wanted, *, histories, looks=LOOKS):
    """Of the histories that get one of the wanted verdicts at each look, and after any session.

    A rule's claims rest on its trouble alone, so the other measures are not worked out.
    """

    def claim(before, after, question):
        return {1: Verdict.HELPED, -1: Verdict.WORSE}.get(recurrence(before, after, question).measure.direction)

    found = (opportunities(course, seed=seed, sessions=max(looks)) for seed in range(histories))
    return _shares(((*each, Question([Trouble.FAILURE])) for each in found), claim, wanted, looks)


def shares(kind, before, after, wanted, *, histories, looks=LOOKS):
    def matched(seed):
        history = generate(kind, before, after, seed=seed, sessions=max(looks))
        earlier, later, question = before_and_after(history.aim, history.before + history.after, history.accepted_at)
        return earlier, [[each for each in later if each.family == turns[0].unit] for turns in history.after], question

    return _shares(map(matched, range(histories)), lambda *each: compare(*each).verdict, wanted, looks)


def _shares(histories, verdict, wanted, looks):
    found = []
    for before, sessions, question in histories:
        after, seen = [], []
        for session in sessions:
            after += session
            needless = len(seen) + 1 not in looks and any(seen)
            seen.append(not needless and verdict(before, after, question) in wanted)
        found.append([*(seen[look - 1] for look in looks), any(seen)])
    return [sum(column) / len(found) for column in zip(*found, strict=True)]


def _print(heading, rows, looks=LOOKS):
    print(f"\n| {heading} |", " | ".join(map(str, looks)), "| Ever |")
    for name, found in rows:
        print(f"| {name} |", " | ".join(f"{each:.1%}" for each in found), "|", flush=True)


def print_counts(histories=500, looks=COUNTED_LOOKS):
    for heading, courses, wanted in (("No effect", UNCHANGED, CLAIMS), ("Vanished", VANISHED, {Verdict.HELPED})):
        rows = (
            (name, counted_shares(each, wanted, histories=histories, looks=looks)) for name, each in courses.items()
        )
        _print(heading, rows, looks)


def print_sessions(histories=200):
    _print("No effect", ((name, shares(*world, CLAIMS, histories=histories)) for name, world in NO_EFFECT.items()))
    _print("Planted", ((name, shares(*world, {v}, histories=histories)) for name, (*world, v) in PLANTED.items()))


if __name__ == "__main__":
    print_counts()
    print_sessions()
