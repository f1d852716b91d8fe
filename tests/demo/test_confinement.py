"""The demo writes nothing outside its own folder."""

import os

import pytest

from ingest.config import load_config
from ingest.errors import UserError
from skilldash.demo.launching import MARKER
from skilldash.hooks import apply_hooks, plan_hooks
from skilldash.models import Change
from skilldash.writer.retiring import retire
from skilldash.writer.undoing import undo
from skilldash.writer.writing import write
from tests.review.proposals import press, propose, state_of
from tests.writer.plans import new_skill, snapshot

pytestmark = pytest.mark.slow
REFUSAL = "The demo keeps to its own temporary folder"
HOMES = {
    "skill": {},
    "rule": {"home": "rule", "draft": "- Use uv.\n"},
    "guard": {"home": "guard", "draft": "- Never run `git push --force`.\n"},
    "agent": {"kind": "agent", "home": "agent", "draft": "---\nname: a\ndescription: Does.\n---\n\nGo.\n"},
}


@pytest.fixture
def made_up(db, scratch_home, monkeypatch):
    """A project of the demo's. `project_dir` is a real one."""
    monkeypatch.setenv(MARKER, str(scratch_home))
    (folder := scratch_home / "billing").mkdir()
    return folder


@pytest.mark.parametrize("fields", HOMES.values(), ids=HOMES)
def test_a_real_folder_that_is_typed_in_is_refused_on_the_page(client, made_up, project_dir, fields):
    proposal = propose(made_up, **fields)
    assert REFUSAL in press(client, proposal, "save", folder=str(project_dir)).text
    press(client, proposal, "accept")
    assert not snapshot(project_dir)
    press(client, proposal, "accept", folder="")
    assert state_of(proposal) == "accepted"


@pytest.mark.skipif(os.name != "posix", reason="Needs links.")
@pytest.mark.parametrize("folder", ["~/../shop", "~/link"])
def test_no_spelling_of_a_real_folder_gets_through(client, made_up, scratch_home, project_dir, folder):
    (scratch_home / "link").symlink_to(project_dir)
    assert REFUSAL in press(client, propose(made_up), "accept", folder=folder).text
    assert not snapshot(project_dir)


def test_real_sessions_cannot_be_brought_in(client, made_up, project_dir):
    assert REFUSAL in client.post("/settings/sources/", {"add": str(project_dir)}, follow=True).text
    assert not load_config().sources


def test_the_writer_refuses_whatever_route_led_to_it(db, project_dir, scratch_home, monkeypatch):
    change = write(new_skill(project_dir), 1)
    before = snapshot(project_dir)
    monkeypatch.setenv(MARKER, str(scratch_home))
    for attempt in (
        lambda: write(new_skill(project_dir, "other"), 2),
        lambda: retire(project_dir / "deploy", project_dir, 2),
        lambda: apply_hooks(plan_hooks(install=True, project=project_dir), 2),
        lambda: undo(change),
    ):
        with pytest.raises(UserError, match=REFUSAL):
            attempt()
    assert (snapshot(project_dir), Change.objects.listed().get().state) == (before, "written")
