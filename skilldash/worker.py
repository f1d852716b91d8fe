"""The detached process that hooks start. Its output goes to the worker's log."""

import os
import sys
import time
from pathlib import Path

from ingest.folders import config_folder, data_folder
from ingest.hooks import waking

FAILED = "Failed:"
# The transcript may lag behind a hook, and the events of a burst should share one round.
_SETTLE_SECONDS = 0.5


def main() -> None:
    home = str(data_folder())
    lock = waking.inherited_lock(home)
    _step_aside()
    while lock is not None:
        time.sleep(_SETTLE_SECONDS)
        if not os.path.isdir(home):
            return
        waking.lower_flag(home)
        _update()
        os.close(lock)
        lock = waking.try_worker_lock(home) if waking.is_awaited(home) else None


def _step_aside() -> None:
    """Leave the processor to the user's session, and hold on to no folder of theirs."""
    if sys.platform != "win32":
        os.nice(10)
    os.environ.update(CLAUDE_CONFIG_DIR=str(config_folder()), DJANGO_SETTINGS_MODULE="skilldash.settings")
    os.chdir(Path(sys.executable).anchor)


def _update() -> None:
    import django

    django.setup()
    from skilldash.database import prepare_database
    from skilldash.failures import EXPECTED, explain
    from skilldash.updating import update

    try:
        prepare_database()
        lines = update().warnings
    except EXPECTED as error:
        lines = [f"{FAILED} {explain(error)}"]
    for line in lines:
        print(line, flush=True)
