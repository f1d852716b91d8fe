"""Reading what is new for as long as the server runs."""

import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field

from detection.findings import find_flaws
from ingest import clock
from skilldash.failures import EXPECTED, explain
from skilldash.library.catalogue import load_items
from skilldash.serving.refreshing import Refresher
from skilldash.terminal import printable
from skilldash.updating import read_new
from skilldash.usage.page import prepare_default

REST_SECONDS = 1.5
REST_AFTER_FAILURE_SECONDS = 15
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

    def check(self, warn: Callable[[str], None]) -> None:
        """One round. No failure ends the watching: the disk may be freed, or the settings mended."""
        self.round_began_at = clock.now()
        try:
            read = read_new(self.report)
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
