"""How often "Did it help?" is right. `python -m tests.effect.simulation` prints the table in the docs."""

import os

if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
    django.setup()

from detection.effect.comparing import compare
from detection.effect.measuring import before_and_after
from detection.effect.results import Verdict
from detection.patterns import Kind
from tests.effect.histories import World, generate

LOOKS = (5, 10, 15, 20, 30, 40)  # Sessions after the acceptance.
CLAIMS = {Verdict.HELPED, Verdict.WORSE, Verdict.MIXED}

NO_EFFECT = {
    "Rule against a failure in 40% of turns": (Kind.RECOVERY, World(0.4), World(0.4)),
    "Rule against a failure in 8% of turns": (Kind.RECOVERY, World(0.08), World(0.08)),
    "Rule against a reminder in 30% of turns": (Kind.RULE, World(0.3), World(0.3)),
    "Skill for a request": (Kind.REQUEST, World(0.2), World(0.2, loads=0.8)),
}
PLANTED = {
    "Failures fall from 50% to 5%": (Kind.RECOVERY, World(0.5), World(0.05), Verdict.HELPED),
    "Failures fall from 40% to 20%": (Kind.RECOVERY, World(0.4), World(0.2), Verdict.HELPED),
    "Reminders fall from 40% to 2%": (Kind.RULE, World(0.4), World(0.02), Verdict.HELPED),
    "Calls fall from 12 to 6": (Kind.REQUEST, World(0.1, 12), World(0.1, 6, 0.8), Verdict.HELPED),
    "Corrections rise from 10% to 60%": (Kind.REQUEST, World(0.1), World(0.6, loads=0.8), Verdict.WORSE),
    "The skill never loads": (Kind.REQUEST, World(0.1), World(0.1), Verdict.NEVER_LOADS),
}


def shares(kind, before, after, wanted, *, histories, looks=LOOKS):
    """Of the histories that get one of the wanted verdicts at each look, and at any."""
    found = []
    for seed in range(histories):
        history = generate(kind, before, after, seed=seed)
        earlier, later, question = before_and_after(history.aim, history.before + history.after, history.accepted_at)
        seen = [{turns[0].unit for turns in history.after[:look]} for look in looks]
        results = (compare(earlier, [each for each in later if each.family in so_far], question) for so_far in seen)
        found.append([result.verdict in wanted for result in results])
    return [sum(column) / histories for column in (*zip(*found, strict=True), list(map(any, found)))]


if __name__ == "__main__":
    print("| History |", " | ".join(map(str, LOOKS)), "| Ever |")
    rows = [(name, *world, CLAIMS) for name, world in NO_EFFECT.items()]
    for name, *world, wanted in rows + [(name, *world, {verdict}) for name, (*world, verdict) in PLANTED.items()]:
        print(f"| {name} |", " | ".join(f"{each:.1%}" for each in shares(*world, wanted, histories=200)), "|")
