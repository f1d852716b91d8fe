import random

from ingest.secrets.cues import Cues

CUES = ["key", "key=", "pass", "password", "-pass", "is the ", "is the token", "://", "@", "clé", "密码", "пароль"]


def test_every_cue_is_found_where_a_plain_search_finds_it():
    cues, chance = Cues(CUES), random.Random(1)
    pieces = [*CUES, *(cue[:-1] for cue in CUES), *(cue.upper() for cue in CUES), " ", "\n", "é"]

    for _ in range(500):
        text = "".join(chance.choices(pieces, k=6))
        starting = ((at, [cue for cue in CUES if text.lower().startswith(cue, at)]) for at in range(len(text)))
        assert cues.found_in(text) == [(at, max(found, key=len)) for at, found in starting if found]
