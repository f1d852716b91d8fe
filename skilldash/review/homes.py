"""Giving a lesson another home."""

from collections.abc import Iterator
from contextlib import contextmanager

from detection.candidates.homes import moved
from detection.models import Proposal
from ingest.errors import UserError
from skilldash.review.choices import OPEN_STATES
from skilldash.writer.journal import writer_lock

_MOVED = ("home", "name", "summary", "draft", "edited", "details", "pinned", "revision")


def move(proposal: Proposal, home: str) -> None:
    with writer_lock():
        proposal.refresh_from_db()
        if home != proposal.home and proposal.state not in OPEN_STATES:
            raise UserError(f"{proposal.name} is {proposal.state}; return it to the inbox before changing its home.")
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
    Proposal.objects.filter(id=proposal.id, state__in=OPEN_STATES).update(**fields)
    proposal.refresh_from_db()
