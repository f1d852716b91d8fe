"""Starting the one worker.

A hook raises a flag and then tries the worker's lock. The worker lets go of the lock and then looks at the flag.
Whichever is later sees what the other did, so no event is left waiting and no second worker is needed.
"""

import os
import sys

LOG = "worker.log"
_LOCK = "worker.lock"
_FLAG = "worker.wake"
WORKER_FILES = (_FLAG, _LOCK, LOG)  # A hook writes to each of them.


def installation() -> str:
    """The folder that holds the product's packages."""
    return os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def try_lock(path: str) -> int | None:
    """Return a descriptor that holds the lock until it is closed, or None if another process has it."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        return None
    return descriptor


def try_worker_lock(home: str) -> int | None:
    return try_lock(os.path.join(home, _LOCK))


def is_awaited(home: str) -> bool:
    return os.path.exists(os.path.join(home, _FLAG))


def lower_flag(home: str) -> None:
    if is_awaited(home):
        os.unlink(os.path.join(home, _FLAG))


def wake_worker(home: str) -> None:
    os.close(os.open(os.path.join(home, _FLAG), os.O_WRONLY | os.O_CREAT, 0o600))
    if (lock := try_worker_lock(home)) is not None:
        _spawn(home, lock)


def inherited_lock(home: str) -> int | None:
    """The worker's hold on its lock. Windows cannot hand a lock on, so there the worker takes it afresh."""
    if sys.platform == "win32":
        return try_worker_lock(home)
    lock = os.dup(0)  # Not inheritable, as standard input is: the worker's helper processes would keep it locked.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return lock


def _spawn(home: str, lock: int) -> None:
    """The lock is the worker's standard input, so it is never free between the hook and the worker."""
    # -E and -P: the client's environment and folder are those of the user's project, which may be Python too.
    code = "import sys; sys.path.insert(0, sys.argv[1]); from skilldash.worker import main; main()"
    command = [sys.executable, "-E", "-P", "-c", code, installation()]
    environment = {**os.environ, "SKILLDASH_HOME": home}
    log = os.open(os.path.join(home, LOG), os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o600)
    if sys.platform == "win32":
        import subprocess

        os.close(lock)
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.IDLE_PRIORITY_CLASS
        subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, creationflags=flags
        )
    else:
        streams = [(os.POSIX_SPAWN_DUP2, lock, 0), (os.POSIX_SPAWN_DUP2, log, 1), (os.POSIX_SPAWN_DUP2, log, 2)]
        try:
            os.posix_spawn(command[0], command, environment, file_actions=streams, setsid=True)
        except NotImplementedError:  # Python was built against a C library without POSIX_SPAWN_SETSID.
            os.posix_spawn(command[0], command, environment, file_actions=streams, setpgroup=0)
