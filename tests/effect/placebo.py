"""False claims on a real history: `python -m tests.effect.placebo`, after `skilldash ingest`. It writes nothing.

Each project's history is cut at three points. The best candidates of the earlier part count as accepted there,
and their skills as always loaded. Nothing was really installed, so any claim is false.
"""

import os
from collections import Counter
from dataclasses import replace

import django

CUTS = (1 / 3, 1 / 2, 2 / 3)
CANDIDATES = 10
FEWEST_SESSIONS = 30


def verdicts():
    from detection.effect.aims import candidate_aim, said_in
    from detection.effect.measuring import measure, turns_of
    from detection.mining import mine_project
    from detection.ranking import rank
    from ingest.config import Config
    from ingest.history import load_sessions
    from ingest.models import Project, Session

    for project in Project.objects.all():
        sessions = load_sessions(Session.objects.listed().filter(project=project, headless=False))
        turns = turns_of(sessions)
        episodes = [episode for each in turns for episode in each]
        for cut in CUTS if len(sessions) >= FEWEST_SESSIONS else ():
            at = sessions[round(cut * len(sessions))].started_at
            earlier = [replace(each, turns=[turn for turn in each.turns if turn.at < at]) for each in sessions]
            ranked = rank(mine_project([each for each in earlier if each.turns], [], Config()), Config(), at)
            for pattern in [each for each in ranked if not each.left_out][:CANDIDATES]:
                yield project, pattern, measure(candidate_aim(pattern, "", said_in(pattern, episodes)), turns, at)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
    django.setup()
    for verdict, count in Counter(comparison.verdict for _, _, comparison in verdicts()).most_common():
        print(f"{verdict}: {count}")
