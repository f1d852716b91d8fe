"""Reading a large backlog in helper processes, while this one stores what they have read."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress

import msgspec

from ingest.batch import Bookmark, Piece
from ingest.transcripts.files import Transcript
from ingest.transcripts.resuming import PIECE_BYTES, read_new

Job = tuple[Transcript, Bookmark]

# A helper takes about as long to start as 10 MB take to read.
MIN_BACKLOG = 32 * 2**20
# Each costs some 30 MB of memory, and beyond two they would wait for the one that stores.
_HELPERS = 2
_FILES_AHEAD = 64


def read_all(jobs: list[Job]) -> Iterator[tuple[Job, Iterable[Piece]]]:
    """Yield each job in order, with its pieces. A file that cannot be read raises as they are iterated."""
    pool = _start_helpers() if sum(map(backlog, jobs)) >= MIN_BACKLOG and (os.cpu_count() or 1) > 1 else None
    ahead: deque[tuple[Job, Future[bytes] | None]] = deque()
    try:
        for job in jobs:
            ahead.append((job, _submit(pool, job)))
            if len(ahead) > _FILES_AHEAD:
                yield _collect(*ahead.popleft())
        while ahead:
            yield _collect(*ahead.popleft())
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def backlog(job: Job) -> int:
    transcript, bookmark = job
    return max(0, transcript.size - bookmark.offset)


def _start_helpers() -> ProcessPoolExecutor | None:
    """Spawned, since forking is unsafe in the threaded server and absent on Windows."""
    try:
        return ProcessPoolExecutor(_HELPERS, multiprocessing.get_context("spawn"), _follow_parent)
    except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
        return None


def _submit(pool: ProcessPoolExecutor | None, job: Job) -> Future[bytes] | None:
    """A helper returns a file's rows all at once, so a very large file is streamed here instead."""
    if pool and job[0].size <= 2 * PIECE_BYTES:
        with suppress(BrokenExecutor, OSError):
            return pool.submit(_read_whole, job)
    return None


def _collect(job: Job, future: Future[bytes] | None) -> tuple[Job, Iterable[Piece]]:
    if future is None or future.exception():
        return job, read_new(*job)
    return job, msgspec.msgpack.decode(future.result(), type=list[Piece])


def _read_whole(job: Job) -> bytes:
    return msgspec.msgpack.encode(list(read_new(*job)))


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
