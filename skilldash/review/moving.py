"""Giving a lesson another home."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import F

from detection.candidates.homes import moved
from detection.models import Proposal
from skilldash.review.choices import OPEN_STATES
from skilldash.review.set_aside import require_open
from skilldash.writer.journal import writer_lock

_MOVED = ("home", "name", "summary", "draft", "edited", "details", "pinned", "revision")


def move(proposal: Proposal, home: str) -> None:
    with writer_lock():
        proposal.refresh_from_db()
        if home != proposal.home:
            require_open(proposal)
            _save(proposal, _fields(moved(proposal, home)))


@contextmanager
def moved_unless_it_fails(proposal: Proposal, home: str) -> Iterator[None]:
    with writer_lock():
        proposal.refresh_from_db()
        before = _fields(proposal)
        move(proposal, home)
        try:
            yield
        except BaseException:
            _save(proposal, before)
            raise


def _fields(proposal: Proposal) -> dict[str, object]:
    return {name: getattr(proposal, name) for name in _MOVED}


def _save(proposal: Proposal, fields: dict[str, object]) -> None:
    Proposal.objects.filter(id=proposal.id, state__in=OPEN_STATES).update(
        **fields, version=F("version") + 1, saved_by=""
    )
    proposal.refresh_from_db()
