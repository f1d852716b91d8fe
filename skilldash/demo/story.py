"""Ten weeks of one developer's work. Only transcripts and skill files are made up; the rest is worked out."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from detection.models import Proposal
from detection.refresh import refresh
from ingest import clock
from ingest.pipeline import ingest
from skilldash.demo import billing, shop
from skilldash.demo.installed import backdate, write_installed
from skilldash.demo.recording import Recording
from skilldash.review.choices import saved_choices
from skilldash.review.decisions import accept
from skilldash.updating import update

_ACCEPTED_DAYS_AGO = 35
_HOURS = (9, 9, 10, 10, 10, 11, 11, 13, 14, 14, 15, 15, 16, 17, 20)


class Thread(NamedTuple):
    """A scene that plays several times, spread evenly between two numbers of days ago."""

    project: str
    scene: Callable[[Recording, int], None]
    times: int
    first: int
    last: int


_BEFORE_THE_SKILL = Thread("billing", billing.migration, 9, 70, 39)
_MEANWHILE = (
    Thread("shop", shop.feature, 9, 66, 1),
    Thread("shop", shop.bug, 6, 58, 2),
    Thread("shop", shop.restyle, 7, 47, 3),
    Thread("shop", shop.preview, 6, 45, 2),
    Thread("shop", shop.release, 6, 64, 1),
    Thread("shop", shop.review, 7, 60, 4),
    Thread("billing", billing.test_first, 5, 55, 5),
    Thread("billing", billing.question, 4, 68, 8),
    Thread("billing", billing.load_test, 2, 62, 50),
    Thread("billing", billing.weekly_audit, 5, 29, 1),
    Thread("billing", billing.dependency, 4, 40, 6),
)


def build_demo(home: Path, now: int) -> None:
    """The config folder must be `.claude` in `home`, and the database empty."""
    random = Random(7)
    write_installed(home, now - 90 * clock.DAY)
    evidence = _play(_BEFORE_THE_SKILL, home, now, random)
    skill = _accept_best(evidence, now - _ACCEPTED_DAYS_AGO * clock.DAY)
    for thread in (Thread("billing", partial(billing.migration_with, skill), 11, 31, 2), *_MEANWHILE):
        _play(thread, home, now, random)
    update()


def _play(thread: Thread, home: Path, now: int, random: Random) -> set[str]:
    played = set()
    for n in range(thread.times):
        day = clock.local_date(now) - timedelta(thread.first - (thread.first - thread.last) * n // (thread.times - 1))
        weekday = day - timedelta(max(0, day.weekday() - 4))
        start = datetime.combine(weekday, time(random.choice(_HOURS), random.randrange(60), random.randrange(60)))
        session = Recording(home / "code" / thread.project, round(start.timestamp() * 1000), random)
        thread.scene(session, n)
        session.save()
        played.add(session.id)
    return played


def _accept_best(evidence: set[str], then: int) -> str:
    """As the developer would have on that day. Returns the skill's name."""
    ingest()
    refresh(then)
    skills = Proposal.objects.filter(kind=Proposal.Kind.CANDIDATE, home=Proposal.Home.SKILL)
    best = max(skills, key=lambda proposal: (len(evidence.intersection(proposal.session_ids)), proposal.usefulness))
    backdate(Path(accept(best, saved_choices(best), then).path), then)
    return best.name
