import subprocess
import sys
import textwrap

import pytest

from ingest.processes import can_fork
from tests.transcripts import Transcript

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")


def run(script):
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], capture_output=True, text=True, timeout=60)
    assert done.stderr == ""
    return done.stdout


def test_a_process_that_may_hold_a_database_is_not_copied():
    assert not can_fork()


def test_a_copy_that_fails_says_nothing_and_one_that_hangs_is_ended():
    script = """
        import os, time
        from contextlib import ExitStack
        from ingest.processes import forked

        with ExitStack() as stack:
            print(forked(lambda output: 1 / 0, stack, 2**16).read(), flush=True)
            forked(lambda output: time.sleep(600), stack, 2**16)
        try:
            os.wait()
        except ChildProcessError:
            print("none left")
    """
    assert run(script) == "b''\nnone left\n"


def test_a_first_ingest_stores_what_its_forks_have_read(config_dir):
    for day in range(3):
        Transcript(config_dir, day=day).user(f"request {day}").save()
    script = """
        import os, sys
        from ingest.transcripts import parallel
        from skilldash.cli import main

        original, read = os.getpid(), parallel.pieces_of
        parallel.pieces_of = lambda *job: sys.exit("Read here.") if os.getpid() == original else read(*job)
        parallel._start_helper = lambda stack: sys.exit("Not forked.")
        parallel.MIN_BACKLOG, os.cpu_count, sys.argv[1:] = 1, lambda: 2, ["ingest"]
        main()
    """
    assert run(script) == "Files read: 3. Sessions new or changed: 3.\n"
