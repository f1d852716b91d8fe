"""The JSON that a hook reads and writes.

`json` imports `re`, which would double the run, so its C half is tried alone first. That half is private and does
change, so whatever goes wrong with it is put to `json` itself.
"""

import _thread
import os

Payload = dict[str, object]

_PAUSE_SECONDS = 2  # A large payload comes in parts, and a busy machine can keep the next one waiting.


class _Scanning:
    """The attributes that the scanner reads from a `json.JSONDecoder`."""

    strict = False
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_int = parse_constant = float


def decode(data: bytes) -> Payload | None:
    """None for anything but one whole JSON object."""
    text = data.decode(errors="replace").lstrip("\ufeff \t\r\n")
    try:
        from _json import make_scanner

        value, _ = make_scanner(_Scanning)(text, 0)  # type: ignore[arg-type]
    except Exception:
        from json import JSONDecoder

        try:
            value, _ = JSONDecoder(strict=False, parse_int=float).raw_decode(text)
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, dict) else None


def quoted(text: str) -> str:
    try:
        from _json import encode_basestring_ascii

        return encode_basestring_ascii(text)
    except Exception:
        from json import dumps

        return dumps(text)


def encode(fields: dict[str, str]) -> bytes:
    pairs = (f'"{name}":{quoted(value)}' for name, value in fields.items())
    return f"{{{','.join(pairs)}}}\n".encode()


def text_of(payload: Payload, name: str) -> str:
    value = payload.get(name)
    return value if isinstance(value, str) else ""


def read_payload(patience: float) -> Payload | None:
    """Read standard input, giving up once it has been idle for `patience` seconds.

    A thread does the reading, because `select` does not work on pipes in Windows.
    """
    if os.isatty(0):
        return None
    chunks: list[bytes] = []
    found: list[Payload] = []
    started, finished = _thread.allocate_lock(), _thread.allocate_lock()

    def read() -> None:
        started.release()
        try:
            while not found and (chunk := os.read(0, 2**20)):
                chunks.append(chunk)
                if chunk.rstrip().endswith(b"}") and (payload := decode(b"".join(chunks))) is not None:
                    found.append(payload)
        except OSError:
            pass
        finally:
            finished.release()

    started.acquire()
    finished.acquire()
    _thread.start_new_thread(read, ())
    started.acquire()  # The wait for a turn on the processor is not the input's idleness.
    seen = 0
    while not finished.acquire(timeout=patience) and len(chunks) > seen and chunks[0].lstrip().startswith(b"{"):
        seen, patience = len(chunks), max(patience, _PAUSE_SECONDS)
    return found[0] if found else None
