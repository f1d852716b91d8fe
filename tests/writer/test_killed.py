"""An accept and an undo, stopped dead at each of their steps on disk."""

import json
import subprocess
import sys
from itertools import count

import pytest

from ingest.guards.installed import guards_in
from skilldash.models import Change
from skilldash.writer import files, journal, undoing, writing
from tests.review.proposals import propose, skill_text, state_of
from tests.writer.plans import new_skill, snapshot
from tests.writer.workshop import append

pytestmark = pytest.mark.slow
STEPS = ("fsync", "link", "replace", "unlink", "mkdir", "rmdir")


class Killed(BaseException):
    pass


def killed_at(step, action):
    """Run `action` until its nth system call. As in a dead process, none succeeds after that."""
    calls = count(1)

    def mortal(call):
        def wrapper(*arguments, **options):
            if next(calls) >= step:
                raise Killed
            return call(*arguments, **options)

        return wrapper

    with journal.writer_lock(), pytest.MonkeyPatch.context() as patch:
        for name in STEPS:
            patch.setattr(files.os, name, mortal(getattr(files.os, name)))
        try:
            action()
        except Killed:
            return True
    return False


def test_it_recovers_from_any_step_of_an_accept_or_an_undo(skills, project_dir):
    proposal, outcomes = propose(project_dir), set()
    writing.write(new_skill(skills), 1, proposal)
    written = snapshot(project_dir)

    def agreed():
        journal.recover()
        stands = Change.objects.listed().filter(state="written").first()
        assert (snapshot(project_dir), state_of(proposal)) == ((written, "accepted") if stands else ({}, "pending"))
        assert not Change.objects.unsettled().exists()
        return stands

    for step in count(1):
        change = agreed() or writing.write(new_skill(skills), 1, proposal)
        undo_killed = killed_at(step, lambda change=change: undoing.undo(change))
        outcomes.add(("undo", undo_killed, bool(agreed())))
        undoing.undo(change)
        accept_killed = killed_at(step, lambda: writing.write(new_skill(skills), 1, proposal))
        outcomes.add(("accept", accept_killed, bool(agreed())))
        if not (undo_killed or accept_killed):
            break
    assert {(action, True, stands) for action in ("accept", "undo") for stands in (True, False)} <= outcomes


DYING_ACCEPT = """
import os, sys, django
from pathlib import Path
os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
django.setup()
from django.core.management import call_command
from skilldash.database import prepare_database
from tests.review.proposals import propose

prepare_database()
propose(Path(sys.argv[1]))
link = os.link
os.link = lambda *paths: (sys.argv[2] == "after" and link(*paths), os._exit(9))
call_command("suggest", "--accept", "run-checks")
"""


@pytest.mark.parametrize(("when", "state"), [("before", "pending"), ("after", "accepted")])
def test_the_next_command_settles_what_a_dead_process_left(skilldash, project_dir, pytestconfig, when, state):
    dying = subprocess.run([sys.executable, "-c", DYING_ACCEPT, project_dir, when], cwd=pytestconfig.rootpath)
    assert dying.returncode == 9
    assert [each["state"] for each in json.loads(skilldash("suggest", "--all", "--json").stdout)] == [state]
    contents = [content for content in snapshot(project_dir).values() if content]
    assert contents == ([skill_text().encode()] if state == "accepted" else [])


def test_an_undo_in_edited_files_happens_whole_or_not_at_all(shop):
    first, second = shop.guard("npm"), shop.guard("pip")
    shop.permit("Bash(ls)")
    before = snapshot(shop.folder)
    for step in count(1):
        assert killed_at(step, lambda: undoing.undo(first))
        journal.recover()
        if state_of(first.proposal) == "pending":
            break
        assert snapshot(shop.folder) == before
    assert step > 1 and [each.name for each in guards_in(shop.folder)] == ["no-pip"]
    undoing.undo(second)
    assert json.loads(shop.settings.read_text()) == {"permissions": {"allow": ["Bash(ls)"]}}


@pytest.mark.parametrize("step", range(1, 5))
def test_a_killed_undo_leaves_nothing_beside_the_file_that_the_rule_was_moved_to(shop, step):
    change = shop.rule("- Use pnpm.")
    shop.rules.rename(shop.agents)
    before = snapshot(shop.folder)
    killed_at(step, lambda: undoing.undo(change))
    journal.recover()
    assert snapshot(shop.folder) == before | ({"AGENTS.md": b""} if state_of(change.proposal) == "pending" else {})


def test_an_edit_made_after_a_killed_undo_is_kept(shop):
    change = shop.rule("- Use pnpm.")
    assert killed_at(1, lambda: undoing.undo(change))
    append(shop.rules, "- Mine.\n")
    journal.recover()
    assert state_of(change.proposal) == "accepted"
    assert undoing.undo(change) and shop.rules.read_text() == "- Mine.\n"


def test_a_rule_that_was_never_written_is_not_accepted_by_a_later_edit(shop):
    shop.rules.write_text("Mine.\n")
    assert killed_at(1, lambda: shop.rule("- Use pnpm."))
    append(shop.rules, "More.\n")
    journal.recover()
    assert not Change.objects.exists()


def test_it_finishes_an_undo_that_an_earlier_release_began(skills, project_dir):
    change = writing.write(new_skill(skills), 1)
    journal.set_state(change, Change.State.UNDOING)
    (skills / "deploy/SKILL.md").unlink()
    journal.recover()
    assert not snapshot(project_dir) and Change.objects.get(id=change.id).state == "undone"
