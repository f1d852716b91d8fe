"""Reading what is new for as long as the server runs."""

import os
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field

from detection.findings import find_flaws
from detection.refresh import decisions
from ingest import clock, sources
from ingest.config import load_config
from ingest.hooks.spool import waiting_notes
from ingest.progress import IngestReport
from skilldash.failures import EXPECTED, explain
from skilldash.library.catalogue import load_items
from skilldash.serving.pacing import Pace
from skilldash.serving.refreshing import Refresher
from skilldash.terminal import printable
from skilldash.updating import preview, read_new
from skilldash.usage.page import prepare_default

REST_SECONDS = 1.5
LONGEST_REST_SECONDS = 2.5  # With the two between a page's polls, a new session shows within five.
ROUND_SHARE = 0.005  # Of a core, if that rest allows.
REST_AFTER_FAILURE_SECONDS = 15
FULL_ROUND_MILLISECONDS = 60_000  # For what time alone changes: deferrals, retention and retries.
QUIET_MILLISECONDS = 1500  # Work that ends sooner is not worth a progress bar.


@dataclass
class Watcher:
    """One thread writes these fields, and pages read them."""

    watching: bool = False
    round_began_at: int | None = None
    checked_at: int | None = None
    stage: str = ""
    done: int = 0
    total: int = 0
    failure: str = ""
    signature: int | None = None  # Of what the last reading saw.
    decided: list[tuple[str, str]] = field(default_factory=list)  # As last seen: a terminal can decide too.
    unread: dict[str, str] = field(default_factory=dict)  # As the last reading reported it.
    warned: set[str] = field(default_factory=set)
    refresher: Refresher = field(default_factory=Refresher)
    pace: Pace = field(default_factory=Pace)

    @property
    def first_reading(self) -> bool:
        return self.watching and not self.checked_at and not self.failure

    @property
    def busy(self) -> bool:
        began = self.round_began_at
        return self.first_reading or (began is not None and clock.now() - began > QUIET_MILLISECONDS)

    def report(self, stage: str, done: int, total: int) -> None:
        self.stage, self.done, self.total = stage, done, total

    def _read_if_changed(self) -> IngestReport:
        """With 5,000 sessions, finding nothing new takes 0.4 s, during which pages are slow."""
        period = clock.now() // FULL_ROUND_MILLISECONDS
        signature = hash((sources.signature(load_config()), *waiting_notes(), period))
        if signature == self.signature:
            return IngestReport()
        read = read_new(self.report)
        self.signature, self.unread = signature, read.unread
        return read

    def _refresh_if_due(self) -> None:
        pace, decided = self.pace, decisions()
        if decided != self.decided:
            self.decided, pace.asked = decided, True
        if not (self.refresher.child or pace.is_due(clock.now())):
            return
        began, was_asked, pace.asked = _processor_seconds(), pace.asked, False
        try:
            self.refresher.refresh(clock.now(), self.report, at_once=was_asked)
        except Exception:
            pace.asked = True
            raise
        prepare_default(clock.now())
        if not self.refresher.child:
            pace.note_refresh(clock.now(), 1000 * (_processor_seconds() - began), was_asked=was_asked)

    def check(self, warn: Callable[[str], None]) -> None:
        """One round. No failure ends the watching: the disk may be freed, or the settings mended."""
        self.round_began_at = clock.now()
        try:
            early = IngestReport() if self.checked_at else preview(self.report)
            read = self._read_if_changed()
            if read.sessions:
                self.pace.note_reading(clock.now())
            self._refresh_if_due()
            if not self.checked_at:
                find_flaws(load_items())  # They are cached, so the first visit to the Library need not wait.
            warnings, self.checked_at, self.failure = early.warnings + read.warnings, clock.now(), ""
        except Exception as error:
            expected = isinstance(error, EXPECTED)
            self.failure = explain(error) if expected else "Reading hit a bug; the terminal has the details."
            warnings = [self.failure if expected else traceback.format_exc()]
        self.round_began_at, self.stage = None, ""
        for warning in warnings:
            if warning not in self.warned:
                self.warned.add(warning)
                warn(printable(warning))


watcher = Watcher()


def _processor_seconds() -> float:
    """Of this thread, and of the helper processes that have ended."""
    times = os.times()
    return time.thread_time() + times.children_user + times.children_system


def start_watching(warn: Callable[[str], None]) -> None:
    def watch() -> None:
        while True:
            began = time.thread_time()
            watcher.check(warn)
            rest = min(max(REST_SECONDS, (time.thread_time() - began) / ROUND_SHARE), LONGEST_REST_SECONDS)
            time.sleep(REST_AFTER_FAILURE_SECONDS if watcher.failure else rest)

    watcher.watching = True
    threading.Thread(target=watch, name="watcher", daemon=True).start()
