"""A process that does the mining of a first start, and loads what that needs while the server starts and reads.

scikit-learn alone takes 0.6 s to import. The process is this module run as a program: each line of its input is a
time to refresh at, and it answers with lines of progress and then an empty one.
"""

import atexit
import json
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

from ingest.processes import start_module
from ingest.progress import Progress

_SLOW_IMPORTS = ("sklearn.cluster", "sklearn.feature_extraction.text", "detection.mining", "detection.refresh")


@dataclass
class Standby:
    process: subprocess.Popen[str] | None = None

    def start(self) -> None:
        with suppress(OSError):
            self.process = start_module(__name__, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            atexit.register(self.dismiss)

    def refresh(self, now: int, progress: Progress) -> None:
        """Whatever the process cannot do is done here, where a failure can be shown."""
        if not self._has_refreshed(now, progress):
            from detection.refresh import refresh

            self.dismiss()
            refresh(now, progress)

    def _has_refreshed(self, now: int, progress: Progress) -> bool:
        if not ((process := self.process) and process.stdin and process.stdout):
            return False
        with suppress(OSError, ValueError):
            print(now, file=process.stdin, flush=True)
            for line in process.stdout:
                if line == "\n":
                    return True
                progress(*json.loads(line))
        return False

    def dismiss(self) -> None:
        process, self.process = self.process, None
        if process:
            with suppress(OSError), process:
                process.kill()


standby = Standby()


def _stand_by() -> None:
    import gc

    import django

    gc.set_threshold(50_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Mining gives it no work, and each thread spins for 0.2 s.
    django.setup()
    for name in _SLOW_IMPORTS:
        import_module(name)
    from detection.refresh import refresh

    for line in sys.stdin:
        refresh(int(line), lambda *progress: print(json.dumps(progress), flush=True))
        print(flush=True)


if __name__ == "__main__":
    _stand_by()
