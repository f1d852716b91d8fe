"""A call from start to end, with its state in the database so that any page or process can follow or cancel it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count, Max, QuerySet
from filelock import BaseFileLock, FileLock, Timeout

from detection.asking.brief import Brief
from detection.asking.intake import take_reply
from detection.models import Ask, Proposal
from ingest import clock
from ingest.config import Config, load_config
from ingest.errors import UserError
from ingest.folders import private_folder
from ingest.lock import ingest_lock
from ingest.models import Project, Session
from skilldash.asking.client import Answer, Cancelled, call_client, clear_leftovers, find_client
from skilldash.demo.launching import is_demo
from skilldash.demo.replies import recorded_answer
from skilldash.failures import EXPECTED, explain

Outcome = dict[str, Any]


class Job(NamedTuple):
    brief: Brief
    take: Callable[[object], Outcome]  # Checks the reply, and stores what holds.
    project: Project | None
    proposal: Proposal | None = None


def asking_config() -> Config:
    if not (config := load_config()).ask_enabled:
        raise UserError("Ask Claude is switched off. Switch it on in Settings, or set ask_enabled in config.yaml.")
    return config


def proposals_job(project: Project, brief: Brief) -> Job:
    return Job(brief, lambda reply: _take_proposals(project, reply), project)


def run(job: Job) -> Ask:
    """In the foreground."""
    ask, lock = _begin(job)
    _carry_out(ask, job, lock)
    return Ask.objects.filter(id=ask.id).first() or Ask(state=Ask.State.CANCELLED)


def start(job: Job) -> Ask:
    ask, lock = _begin(job)

    def in_background() -> None:
        try:
            _carry_out(ask, job, lock)
        finally:
            connection.close()

    threading.Thread(target=in_background, name="ask", daemon=True).start()
    return ask


def take_by_hand(project: Project, reply: object) -> Ask:
    """A reply that the user has fetched from any model."""
    outcome, now = _take_proposals(project, reply), clock.now()
    return _record(project, state=Ask.State.DONE, ended_at=now, outcome=outcome)


def cancel(id: int) -> None:
    _running().filter(id=id).update(state=Ask.State.CANCELLED, ended_at=clock.now())


def settle_abandoned() -> None:
    """One that counts as running while nobody holds the lock has lost its process."""
    if _running().exists():
        with suppress(Timeout), _lock().acquire(blocking=False):
            _abandon()


def _take_proposals(project: Project, reply: object) -> Outcome:
    intake = take_reply(Project.objects.get(id=project.id), reply, asking_config(), clock.now())
    return {"kept": [each.id for each in intake.kept], "dropped": intake.dropped, "deferred": intake.deferred}


def _begin(job: Job) -> tuple[Ask, BaseFileLock]:
    asking_config()
    if not is_demo():
        find_client()
    lock = _lock()
    try:
        lock.acquire(timeout=1)
    except Timeout:
        raise UserError("Claude is already being asked. Wait for that answer, or cancel it.") from None
    try:
        _abandon()
        return _record(job.project, proposal=job.proposal, tokens=job.brief.tokens), lock
    except BaseException:
        lock.release()
        raise


def _record(project: Project | None, **fields: object) -> Ask:
    sessions = Session.objects.listed().filter(project=project, headless=False)
    seen = sessions.aggregate(sessions=Count("id"), latest=Max("ended_at", default=0))
    return Ask.objects.create(project=project, started_at=clock.now(), **seen, **fields)


def _carry_out(ask: Ask, job: Job, lock: BaseFileLock) -> None:
    row, running = Ask.objects.filter(id=ask.id), _running().filter(id=ask.id)
    try:
        answer = _answer(job, running.exists)
        row.update(cost_usd=answer.cost_usd)
        if answer.problem:
            raise UserError(answer.problem)
        with ingest_lock():  # Forgetting takes it too, and cancels.
            if running.exists():
                row.update(outcome=job.take(answer.reply), state=Ask.State.DONE, ended_at=clock.now())
    except EXPECTED as error:
        running.update(state=Ask.State.FAILED, problem=explain(error), ended_at=clock.now())
    except Cancelled:
        pass
    except KeyboardInterrupt:
        cancel(ask.id)
        raise
    finally:
        lock.release()


def _answer(job: Job, wanted: Callable[[], bool]) -> Answer:
    if is_demo():
        return recorded_answer(job.project, job.proposal, wanted)
    return call_client(job.brief.text, asking_config(), wanted)


def _abandon() -> None:
    problem = "skilldash stopped before it had taken Claude's answer."
    _running().update(state=Ask.State.FAILED, problem=problem, ended_at=clock.now())
    clear_leftovers()


def _running() -> QuerySet[Ask]:
    return Ask.objects.filter(state=Ask.State.RUNNING)


def _lock() -> BaseFileLock:
    """Taken in a request's thread, and released in the call's."""
    return FileLock(private_folder() / "ask.lock", thread_local=False)
