"""The demo's own process: `python -m skilldash.demo FOLDER PORT`, as `launching` starts it."""

import _thread
import os
import shutil
import signal
import sys
import threading
from pathlib import Path

import django

from ingest.clients import FOLDER_VARIABLES
from skilldash.demo.launching import MARKER


def main(home: Path, port: int) -> None:
    """Every folder that skilldash knows is pointed into `home` before Django reads its settings."""
    for name in (*FOLDER_VARIABLES, "SKILLDASH_HOOK_PROFILE"):
        os.environ.pop(name, None)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", MARKER), str(home)))
    os.environ.update(CLAUDE_CONFIG_DIR=str(home / ".claude"), SKILLDASH_HOME=str(home / "data"))
    (temporary := home / "tmp").mkdir()
    os.environ.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary)))
    os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    django.setup()
    _build_and_serve(home, port)


def _stop_with_parent() -> None:
    """However the parent ends, its end of the pipe closes."""
    os.read(sys.stdin.fileno(), 1)
    _thread.interrupt_main(signal.SIGTERM)


def _build_and_serve(home: Path, port: int) -> None:
    from ingest import clock
    from skilldash.database import prepare_database
    from skilldash.demo.story import build_demo
    from skilldash.failures import EXPECTED, explain
    from skilldash.serving import server

    def announce(_: str) -> None:
        print(*(server.address(server.running_port() or port) for _ in range(2)), flush=True)

    try:
        server.listen(port).close()  # A taken port is reported before the wait, not after it.
        prepare_database()
        build_demo(home, clock.now())
        server.serve(port, open_browser=False, say=announce, warn=lambda line: print(line, file=sys.stderr))
    except EXPECTED as error:
        print(explain(error), flush=True)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    if any(folder.iterdir()):
        sys.exit(f"{folder} is not empty. Start the demo with `skilldash serve --demo`.")
    try:
        main(folder, int(sys.argv[2]))
    except KeyboardInterrupt:
        pass
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        shutil.rmtree(folder, ignore_errors=True)  # The parent cannot if it was killed.
