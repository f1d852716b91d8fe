"""`serve` as a process of its own, with a signed-in visitor."""

import re
import socket
import subprocess
import urllib.parse
import urllib.request
from contextlib import contextmanager


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, *arguments, **options):
    """Yield a function that fetches a path's text, or posts a form to it. Its `pid` is the server's."""
    command = [*command, "serve", "--no-browser", "--port", str(free_port()), *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, text=True, **options) as server:
        try:
            address = next(found for line in server.stdout if (found := re.search(r"(http://[\w.:]+)\S*", line)))
            visitor = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
            visitor.open(address[0], timeout=60).close()

            def fetch(path, form=None):
                data = form and urllib.parse.urlencode(form).encode()
                request = urllib.request.Request(address[1] + path, data, {"Origin": address[1]} if form else {})
                with visitor.open(request, timeout=60) as response:
                    return response.read().decode()

            fetch.pid = server.pid
            yield fetch
        finally:
            server.terminate()
