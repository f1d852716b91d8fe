import os
import re
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from detection.asking.intake import take_reply
from detection.asking.rewriting import check_rewrite
from detection.models import Proposal
from ingest import clock
from ingest.config import load_config
from ingest.models import AgentRun, Project, Session, Turn
from skilldash.asking.rewrites import texts_of
from skilldash.demo import launching
from skilldash.demo.replies import recorded_replies
from skilldash.demo.story import build_demo
from skilldash.models import Change
from skilldash.templatetags.layout import SECTIONS
from tests.clients.logs import Codex
from tests.transcripts import Transcript
from tests.web.test_serve import address_in, visit

pytestmark = pytest.mark.slow


def test_it_gives_every_page_something_true_to_show(client, transactional_db, scratch_home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(scratch_home / ".claude"))
    build_demo(scratch_home, now := clock.now())
    pending = Proposal.objects.filter(state="pending")
    assert set(pending.values_list("kind", flat=True)) == {"candidate", "refinement", "agent", "guard"}
    [about_staging] = pending.filter(summary__contains="deploy:staging")
    assert about_staging.kind == "refinement"
    assert not pending.filter(summary__regex=r'(release|PR) [\d.]+"').exists()
    accepted = Proposal.objects.get(state="accepted")
    assert "migration" in accepted.name
    assert accepted.effect.data["verdict"] == "helped"
    assert Change.objects.get(proposal=accepted).at < now - 30 * clock.DAY
    assert set(Turn.objects.values_list("kind", flat=True)) == {"correction", "failure-report", "teaching", "other"}
    assert set(AgentRun.objects.values_list("outcome", flat=True)) == {"completed", "failed"}
    assert not Session.objects.filter(ended_at__gt=now).exists()
    for address in (*(each.path for each in SECTIONS), *(f"/proposals/{each.id}/" for each in pending)):
        assert client.get(address).status_code == 200, address


def test_it_touches_no_data_of_the_users_and_leaves_nothing_when_killed(tmp_path, config_dir, data_dir, scratch_home):
    own = Transcript(config_dir).user("My own words").bash("make").save()
    Codex(tmp_path).user("My own words").shell("make").save()
    (temporary := tmp_path / "tmp").mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "skilldash", "serve", "--demo", "--no-browser"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "TMPDIR": str(temporary), "CODEX_HOME": str(tmp_path / ".codex")},
    ) as server:
        try:
            page = visit(address_in(server.stdout.readline()).replace("/?", "/sessions/?"))
        finally:
            server.kill()
        assert "Traceback" not in server.stderr.read()  # It ends when the demo's own process does.
    assert "This history is made up" in page
    assert "My own words" not in page
    assert not data_dir.exists()
    assert [path for folder in (config_dir, scratch_home) for path in folder.rglob("*") if path.is_file()] == [own.path]
    assert list(temporary.iterdir()) == []


def test_it_says_when_the_port_is_taken(skilldash):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = skilldash("serve", "--demo", "--no-browser", "--port", taken.getsockname()[1], check=False)
    assert done.returncode == 1
    assert "is in use by another program" in done.stderr


def test_it_never_runs_in_a_folder_that_holds_anything(project_dir):
    (project_dir / "work.txt").touch()
    done = subprocess.run([sys.executable, "-m", "skilldash.demo", project_dir, "0"], capture_output=True, input=b"")
    assert done.returncode == 1
    assert (project_dir / "work.txt").exists()


@pytest.fixture
def stop_demos():
    yield
    launching.stop_offered()


def test_it_is_offered_on_the_empty_first_page(page, server_url, stop_demos):
    page.goto("/")
    assert not page.get_by_text("This history is made up").count()
    page.get_by_role("button", name="Try the demo").click(timeout=180_000)
    page.get_by_text("This history is made up").wait_for()
    assert urlsplit(page.url).port != urlsplit(server_url).port
    assert re.search(r"Inbox\s*\d", page.get_by_role("link", name="Inbox").first.inner_text())
    assert not Session.objects.exists()


def test_it_starts_only_by_post(client, db):
    assert client.get("/demo/").status_code == 405


def test_its_recorded_replies_pass_the_checks(transactional_db, scratch_home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(scratch_home / ".claude"))
    build_demo(scratch_home, now := clock.now())
    recorded, config = recorded_replies(), load_config()
    for proposal in Proposal.objects.filter(state="pending").exclude(kind="guard"):
        assert check_rewrite(proposal, texts_of(proposal), recorded["rewrites"][proposal.name], config).texts
    for project in Project.objects.all():
        intake = take_reply(project, recorded["projects"][project.name], config, now)
        assert len(intake.kept) >= 2, intake.dropped
