"""`serve --demo`."""

import threading
from contextlib import suppress

from skilldash.demo.launching import Demo
from skilldash.serving.server import Say, open_address


def serve_demo(port: int, *, open_browser: bool, say: Say, warn: Say) -> None:
    warn("Making up a history in a temporary folder. None of your data is read.")
    demo = Demo(port)
    try:
        say(f"The skilldash demo is running: {demo.address}")
        if open_browser:  # From here, since the demo's process has a made-up home and so no browser profile.
            threading.Thread(target=open_address, args=[demo.spare_address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            demo.wait()
    finally:
        demo.stop()
