"""The database, and what could not be read into it."""

from collections.abc import Iterator

from django.db import connection
from django.db.models import Sum

from ingest import sources
from ingest.analysis.anomalies import find_anomalies
from ingest.clients import client_name
from ingest.clients.logs import Log
from ingest.config import Config
from ingest.folders import database_path
from ingest.models import Session, Source
from ingest.pipeline import unread
from ingest.privacy.exclusion import idle_entries, idle_warning
from ingest.privacy.retention import held_by_doubt
from ingest.privacy.scrubbing import is_scrub_owed
from ingest.privacy.withheld import PREFIX
from ingest.progress import IngestReport
from ingest.transcripts.lines import MAX_LINE
from skilldash.database import prepare_database
from skilldash.doctor.findings import Finding, Level
from skilldash.doctor.folders import AGENT_REMEDY
from skilldash.usage.wording import counted

AREA = "Database"
_READING = "Reading"
_NAMED = 3


def check_database(config: Config, now: int, *, thorough: bool) -> Iterator[Finding]:
    path = database_path()
    if thorough:
        prepare_database()
        with connection.cursor() as cursor:
            verdict = cursor.execute("PRAGMA quick_check(1)").fetchone()[0]
        if verdict != "ok":
            remedy = "Run `skilldash doctor --repair`, which saves what is readable."
            yield Finding(AREA, Level.BAD, f"{path} is damaged: {' '.join(verdict.split())}.", remedy)
            return
    sessions = counted(Session.objects.listed().count(), "session")
    yield Finding(AREA, Level.GOOD, f"{path} holds {sessions}{' and is sound' if thorough else ''}.")
    if is_scrub_owed():
        message = "Forgetting was interrupted, so deleted text may still be in the data folder."
        yield Finding(AREA, Level.WARN, message, "Run `skilldash ingest` to finish it.")
    if warning := held_by_doubt(config, now):
        yield Finding(AREA, Level.WARN, warning, "Check this machine's date.")
    for entry in idle_entries(config.exclude_projects, config):
        yield Finding("Settings", Level.WARN, idle_warning(entry), "Check its spelling, or take it out.")
    yield from list(_unread_lines(config)) or [Finding(_READING, Level.GOOD, "No line of any transcript was skipped.")]
    if thorough:
        yield from _backlog(config)
        yield from _anomalies(now)


def _unread_lines(config: Config) -> Iterator[Finding]:
    failed = dict(Source.objects.exclude(error="").exclude(path__startswith=PREFIX).values_list("path", "error"))
    report = IngestReport()
    for log in sources.every_log(config) if failed else ():
        if isinstance(log, Log) and (error := failed.pop(log.name, "")) and log.client not in config.disabled_agents:
            report.warn_once(client_name(log.client), f"{log.path}: {error}")
    yield from (Finding(_READING, Level.WARN, warning, AGENT_REMEDY) for warning in report.warnings)
    for path, error in list(failed.items())[:_NAMED]:
        remedy = "Make the file readable; it is tried again on every run."
        yield Finding(_READING, Level.BAD, f"Cannot read {path}: {error}.", remedy)
    damaged = Source.objects.filter(skipped_lines__gt=0).order_by("-skipped_lines")
    if total := damaged.aggregate(total=Sum("skipped_lines"))["total"]:
        worst = "; ".join(f"{lines} in {path}" for path, lines in damaged.values_list("path", "skipped_lines")[:_NAMED])
        remedy = (
            f"They are not JSON records in UTF-8, or are over {MAX_LINE // 2**20} MB. The rest of each file was read. "
            "If the agent was updated lately, upgrade skilldash, which then reads the files again."
        )
        yield Finding(_READING, Level.WARN, f"Skipped {counted(total, 'line')}, most of them here: {worst}.", remedy)


def _backlog(config: Config) -> Iterator[Finding]:
    if config.enabled and (waiting := unread(sources.in_config_folders(config, IngestReport()).transcripts, config)):
        message = f"There are unread lines in {counted(len(waiting), 'transcript')}."
        yield Finding(_READING, Level.WARN, message, "Run `skilldash ingest`, or open the dashboard.")


def _anomalies(now: int) -> Iterator[Finding]:
    if odd := find_anomalies(Session.objects.listed(), now):
        session, sentences = next(iter(odd.items()))
        message = f"The times of {counted(len(odd), 'session')} look wrong, such as {session}. {sentences[0]}"
        yield Finding(_READING, Level.WARN, message, "Check that machine's clock. The sessions are kept as they are.")
