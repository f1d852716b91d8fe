"""Starting the dashboard, or opening the one that is running."""

import errno
import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable

from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse
from filelock import Timeout
from waitress.server import create_server

from ingest.errors import UserError
from ingest.folders import private_folder
from ingest.lock import named_lock
from skilldash.serving.watching import start_watching
from skilldash.web.sign_in import issue_token

HOST = "127.0.0.1"
START_SECONDS = 10  # How long a second `serve` waits for one that is still starting, or is stopping.

Say = Callable[[str], None]


def serve(port: int, *, open_browser: bool, say: Say, warn: Say) -> None:
    """Returns when interrupted, or at once if this data folder is served already."""
    if running := _claim_or_find():
        say(f"skilldash is already running: {address(running)}")
        if open_browser:
            open_address(address(running))
        return
    try:
        with listen(port) as listener:
            _run(listener, open_browser, say, warn)
    finally:
        (private_folder() / "port").unlink(missing_ok=True)
        named_lock("serve").release()


def _run(listener: socket.socket, open_browser: bool, say: Say, warn: Say) -> None:
    port = listener.getsockname()[1]
    (private_folder() / "port").write_text(str(port))
    server = create_server(WSGIHandler(), sockets=[listener], threads=8, ident="skilldash")
    reverse("inbox")  # Imports every view, before the watcher's imports compete with a first request.
    # A page gives up the interpreter lock for each row that it reads, and by default waits 5 ms to get it back.
    sys.setswitchinterval(0.0002)
    start_watching(warn)
    say(f"skilldash is running: {address(port)}")
    warn("That address signs in one browser, once. Press Ctrl+C to stop.")
    if open_browser:  # Some browsers' launchers return only when the browser is closed.
        threading.Thread(target=open_address, args=[address(port)], daemon=True).start()
    server.run()


def _claim_or_find() -> int | None:
    """Take the lock that one server holds for as long as it lives, or else return that server's port."""
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        try:
            named_lock("serve").acquire(timeout=0.2)
        except Timeout:
            if port := running_port():
                return port
        else:
            (private_folder() / "port").unlink(missing_ok=True)  # A killed server leaves it behind.
            return None
    raise UserError("Another skilldash serve uses this data folder but has not opened its port; stop it and try again.")


def running_port() -> int | None:
    try:
        return int((private_folder() / "port").read_text())
    except (FileNotFoundError, ValueError):
        return None


def listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise UserError(f"--port must be between 0 and 65535, not {port}.")
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        problem = "is in use by another program" if error.errno == errno.EADDRINUSE else "cannot be opened"
        raise UserError(f"Port {port} {problem}; choose another with --port.") from error


def address(port: int) -> str:
    return f"http://{HOST}:{port}/?token={issue_token()}"


def open_address(url: str) -> None:
    """Give it a token of its own, so that the printed one still works. Without a desktop it would be a text browser."""
    desktop = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "WSL_DISTRO_NAME")
    if sys.platform != "linux" or any(map(os.environ.get, desktop)):
        webbrowser.open(url)
