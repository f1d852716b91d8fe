"""Fifty hooks at once, during an ingestion and while pages are being loaded."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from filelock import FileLock

from ingest.hooks import registration, waking
from tests.hooks.events import fire, notes, payload, wait_for_worker
from tests.transcripts import Transcript

HOOKS = 50
# In a process of its own, so that it shares the hooks' database and not the test run's.
BROWSE = """
import os, sys, threading
os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
import django
django.setup()
from django.test import Client
from skilldash.web.sign_in import owner_cookie
client = Client(HTTP_HOST="127.0.0.1")
client.cookies.load(dict([owner_cookie()]))
told_to_stop = threading.Thread(target=sys.stdin.read)
told_to_stop.start()
while told_to_stop.is_alive():
    print(*(client.get(path).status_code for path in ("/", "/sessions/?q=task", "/usage/", "/settings/")), flush=True)
"""


def test_nothing_is_lost_or_doubled_and_nothing_is_locked(skilldash, config_dir, data_dir, tmp_path):
    skilldash("ingest")
    for day in range(HOOKS):
        Transcript(config_dir, day=day).user(f"old task {day}").bash("make").save()
    # Outside the config folder, each of these is found only through its own hook.
    ending = [
        Transcript(tmp_path / "elsewhere", day=-1 - n).user(f"task {n}").bash("make").save() for n in range(HOOKS)
    ]
    events = [payload("SessionEnd", each.id, reason="logout", transcript_path=str(each.path)) for each in ending]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", BROWSE], **pipes) as browser, ThreadPoolExecutor(HOOKS + 1) as pool:
        statuses = browser.stdout.readline()
        ingestion = pool.submit(skilldash, "ingest")
        fired = list(pool.map(fire, events))
        assert ingestion.result().stderr == ""
        wait_for_worker(data_dir)
        browser.stdin.close()
        assert (set((statuses + browser.stdout.read()).split()), browser.stderr.read()) == ({"200"}, "")
    assert {(each.returncode, each.stdout, each.stderr) for each in fired} == {(0, "", "")}
    assert (notes(data_dir), (data_dir / "worker.log").read_text()) == ([], "")
    sessions = json.loads(skilldash("sessions", "--json").stdout)
    assert {each["sessionId"] for each in sessions if each["reason"] == "logout"} == {each.id for each in ending}
    assert [each["metrics"]["toolCalls"] for each in sessions] == [1] * 2 * HOOKS


def test_a_burst_starts_one_worker(data_dir, tmp_path, monkeypatch):
    """The stand-in for the product is a worker that signs in, and keeps its lock until it is let go."""
    product = tmp_path / "product"
    shutil.copytree(f"{waking.installation()}/ingest/hooks", product / "ingest/hooks")
    (product / "skilldash").mkdir()
    (product / "skilldash/__init__.py").touch()
    (product / "skilldash/worker.py").write_text(
        "import os\nfrom filelock import FileLock\n"
        "def main():\n"
        f"    open({str(product)!r} + f'/{{os.getpid()}}.started', 'w').close()\n"
        f"    FileLock({str(product / 'gate')!r}).acquire()\n"
        f"    os.unlink({str(data_dir / 'worker.wake')!r})\n"
    )
    monkeypatch.setattr(registration, "installation", lambda: str(product))
    with FileLock(product / "gate"), ThreadPoolExecutor(HOOKS) as pool:
        list(pool.map(fire, [payload("PostToolUse")] * HOOKS))
    wait_for_worker(data_dir)
    assert (len(list(product.glob("*.started"))), len(notes(data_dir))) == (1, HOOKS)
