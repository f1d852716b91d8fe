"""Reading what is new for as long as the server runs."""

import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field

from detection.findings import find_flaws
from ingest import clock, sources
from ingest.config import load_config
from ingest.hooks.spool import waiting_notes
from ingest.progress import IngestReport
from skilldash.failures import EXPECTED, explain
from skilldash.library.catalogue import load_items
from skilldash.serving.refreshing import Refresher
from skilldash.terminal import printable
from skilldash.updating import read_new
from skilldash.usage.page import prepare_default

REST_SECONDS = 1.5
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
    warned: set[str] = field(default_factory=set)
    refresher: Refresher = field(default_factory=Refresher)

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
        read, self.signature = read_new(self.report), signature
        return read

    def check(self, warn: Callable[[str], None]) -> None:
        """One round. No failure ends the watching: the disk may be freed, or the settings mended."""
        self.round_began_at = clock.now()
        try:
            read = self._read_if_changed()
            self.refresher.refresh(clock.now(), self.report)
            if read.sessions or not self.checked_at:
                prepare_default(clock.now())
            if not self.checked_at:
                find_flaws(load_items())  # They are cached, so the first visit to the Library need not wait.
            warnings, self.checked_at, self.failure = read.warnings, clock.now(), ""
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


def start_watching(warn: Callable[[str], None]) -> None:
    def watch() -> None:
        while True:
            watcher.check(warn)
            time.sleep(REST_AFTER_FAILURE_SECONDS if watcher.failure else REST_SECONDS)

    watcher.watching = True
    threading.Thread(target=watch, name="watcher", daemon=True).start()
