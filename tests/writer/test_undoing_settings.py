"""Undo takes out a change's own hooks, in settings that Claude Code keeps rewriting."""

import json

import pytest

from ingest.errors import UserError
from ingest.guards.installed import guards_in
from skilldash.guards.plans import plan_mending, plan_removal
from skilldash.hooks import apply_hooks, plan_hooks
from skilldash.writer.undoing import BuiltOn, EditedSince, find_change, undo
from skilldash.writer.writing import write
from tests.library.files import put
from tests.writer.plans import snapshot
from tests.writer.workshop import swap

ALLOWED = {"permissions": {"allow": ["Bash(ls)"]}}
OWN = {"type": "command", "command": "say hello"}


def settings(shop):
    return json.loads(shop.settings.read_bytes())


def hooks(shop, install=True):
    apply_hooks(plan_hooks(install=install, project=shop.folder), 1)
    return find_change(None)


@pytest.mark.parametrize("mine", [{}, {"hooks": {}}, {"hooks": {"SessionStart": [], "Stop": [{"hooks": [OWN]}]}}])
def test_it_takes_out_the_hooks_and_keeps_the_users_empty_lists(shop, mine):
    put(shop.settings, json.dumps(mine))
    change = hooks(shop)
    shop.permit("Bash(ls)")
    undo(change)
    assert settings(shop) == mine | ALLOWED
    assert '\n    "permissions": {\n        "allow"' in shop.settings.read_text()


def test_it_keeps_a_hook_that_the_user_put_in_its_group(shop):
    change, edited = hooks(shop), settings(shop)
    edited["hooks"]["SessionEnd"][0]["hooks"].append(OWN)
    put(shop.settings, "\ufeff" + json.dumps(edited))
    undo(change)
    assert shop.settings.read_bytes().decode() == "\ufeff" + json.dumps({"hooks": {"SessionEnd": [{"hooks": [OWN]}]}})


def test_it_puts_back_the_hooks_that_were_removed(shop):
    put(shop.settings, "{}")
    hooks(shop)
    installed, removal = settings(shop), hooks(shop, install=False)
    shop.permit("Bash(ls)")
    undo(removal)
    assert settings(shop) == installed | ALLOWED


def test_the_first_guard_leaves_the_file_and_the_exclusions_to_the_second(shop):
    before = snapshot(shop.folder)
    first, second = shop.guard("npm"), shop.guard("pip")
    exclusions = shop.exclude.read_text()
    undo(first)
    assert [(each.name, len(each.entries)) for each in guards_in(shop.folder)] == [("no-pip", 1)]
    assert shop.exclude.read_text() == exclusions
    undo(second)
    assert snapshot(shop.folder) == before


def test_settings_that_stay_for_a_permission_stay_out_of_git(shop):
    change = shop.guard("npm")
    shop.permit("Bash(ls)")
    undo(change)
    assert (settings(shop), guards_in(shop.folder)) == (ALLOWED, [])
    assert shop.exclude.read_text().endswith("*.swp\n/.claude/settings.local.json\n")


def test_an_entry_that_the_user_edited_stays_with_its_file(shop):
    change = shop.guard("npm")
    swap(shop.settings, '"timeout": 5', '"timeout": 9')
    before = snapshot(shop.folder)
    with pytest.raises(EditedSince):
        undo(change)
    assert undo(change, anyway=True) and snapshot(shop.folder) == before


def test_it_never_leaves_an_entry_without_its_file(shop):
    before, change = snapshot(shop.folder), shop.guard("npm")
    removal = write(plan_removal(*guards_in(shop.folder)), 2)
    put_back = write(plan_mending(*guards_in(shop.folder)), 3)
    with pytest.raises(BuiltOn, match=f"Change {put_back.id} "):
        undo(change)
    assert undo(put_back) and undo(change) and not undo(removal)
    assert snapshot(shop.folder) == before


def test_settings_that_are_no_longer_json_are_left_alone(shop):
    change = shop.guard("npm")
    swap(shop.settings, "{", "{ // Mine")
    before = snapshot(shop.folder)
    with pytest.raises(UserError, match="not valid JSON"):
        undo(change)
    assert snapshot(shop.folder) == before
