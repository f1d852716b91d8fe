"""Reading a large backlog in helper processes, while this one stores what they have read.

A helper is a fork, or else this module run as a program, with its jobs on standard input. It writes their pieces in
order, each after its length. multiprocessing would run the caller's main module again in every helper, and leave them
behind if the caller were killed; these end when their pipe closes.
"""

import atexit
import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module
from typing import IO

import msgspec

from ingest.batch import Bookmark, Piece
from ingest.clients import CLIENTS, pieces_of
from ingest.clients.logs import Readable
from ingest.processes import can_fork, forked, start_module

Job = tuple[Readable, Bookmark]

# A helper takes about as long to start as 10 MB take to read.
MIN_BACKLOG = 32 * 2**20
# Each costs some 30 MB of memory, and beyond two they would wait for the one that stores.
_HELPERS = 2
_PIPE_BYTES = 2**20  # Holds the rows of some 20 MB of transcripts, so a helper works on during a transaction.
_DONE, _FAILED = 0, -1  # In place of a length, they end a job.
_PIECE = msgspec.msgpack.Decoder(Piece)


class _Helpers:
    """They are at work on the jobs from now until `stack` is closed."""

    def __init__(self, jobs: list[Job]) -> None:
        self.jobs, self.stack, shares = jobs, ExitStack(), _share_out(jobs)
        outputs = _start_helpers(jobs, shares, self.stack)
        self.outputs = [outputs[share] for share in shares]


_ahead: list[_Helpers] = []


def read_ahead(jobs: list[Job]) -> bool:
    """Start on what `read_all` is likely to be given. If it is given anything else, this work is thrown away."""
    if _needs_helpers(jobs):
        _ahead.append(_Helpers(jobs))
        atexit.register(_ahead[-1].stack.close)
    return bool(_ahead)


def read_all(jobs: list[Job]) -> Iterator[tuple[Job, Iterable[Piece]]]:
    """Yield each job in order, with its pieces. A file that cannot be read raises as they are iterated."""
    helpers = _ahead.pop() if _ahead else None
    if helpers and helpers.jobs != jobs:
        helpers.stack.close()
        helpers = None
    if not _needs_helpers(jobs):
        yield from ((job, pieces_of(*job)) for job in jobs)
        return
    helpers = helpers or _Helpers(jobs)
    with helpers.stack:
        for job, output in zip(jobs, helpers.outputs, strict=True):
            pieces = _receive(job, output)
            yield job, pieces
            with suppress(Exception):
                deque(pieces, maxlen=0)  # What the caller did not want must still leave the pipe.


def _needs_helpers(jobs: list[Job]) -> bool:
    return sum(map(backlog, jobs)) >= MIN_BACKLOG and (os.cpu_count() or 1) > 1


def backlog(job: Job) -> int:
    transcript, bookmark = job
    return max(0, transcript.size - bookmark.offset)


def _share_out(jobs: list[Job]) -> list[int]:
    loads, shares = [0] * _HELPERS, []
    for job in jobs:
        shares.append(lightest := loads.index(min(loads)))
        loads[lightest] += backlog(job)
    return shares


def _start_helpers(jobs: list[Job], shares: list[int], stack: ExitStack) -> list[IO[bytes] | None]:
    lots = [[job for job, share in zip(jobs, shares, strict=True) if share == number] for number in range(_HELPERS)]
    if can_fork():
        for client in {log.client for log, _ in jobs}:
            import_module(CLIENTS[client].reader_module)  # Once for all three processes.
        return [forked(partial(_help, lot), stack, _PIPE_BYTES) for lot in lots]
    helpers = [_start_helper(stack) for _ in lots]
    for lot, helper in zip(lots, helpers, strict=True):
        if helper and helper.stdin:
            with suppress(OSError), helper.stdin:
                pickle.dump(lot, helper.stdin)
    return [helper.stdout if helper else None for helper in helpers]


def _start_helper(stack: ExitStack) -> subprocess.Popen[bytes] | None:
    try:
        helper = start_module(__name__, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pipesize=_PIPE_BYTES)
    except OSError:
        return None
    stack.enter_context(helper)
    stack.callback(helper.kill)
    return helper


def _receive(job: Job, output: IO[bytes] | None) -> Iterator[Piece]:
    """Whatever a helper could not finish is read here, where its error can be reported."""
    transcript, bookmark = job
    while output and len(header := output.read(8)) == 8:
        length = int.from_bytes(header, signed=True)
        if length == _DONE:
            return
        if length == _FAILED or len(encoded := output.read(length)) < length:
            break
        piece = _PIECE.decode(encoded)
        bookmark = piece.bookmark
        yield piece
    yield from pieces_of(transcript, bookmark)


def _help(jobs: list[Job], output: IO[bytes]) -> None:
    gc.freeze()
    if sys.platform != "win32":
        os.nice(3)  # Or the process that stores falls behind. At 10, a busy machine takes three times as long.
    for job in jobs:
        ending = _DONE
        try:
            for piece in pieces_of(*job):
                encoded = msgspec.msgpack.encode(piece)
                output.write(len(encoded).to_bytes(8) + encoded)
        except Exception:
            ending = _FAILED
        output.write(ending.to_bytes(8, signed=True))
        output.flush()


if __name__ == "__main__":
    with open(sys.stdout.fileno(), "wb") as buffered:  # Whatever PYTHONUNBUFFERED says: raw writes can be partial.
        _help(pickle.load(sys.stdin.buffer), buffered)
