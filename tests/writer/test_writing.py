import errno
import os
import stat

import pytest

from ingest.errors import UserError
from skilldash.failures import explain
from skilldash.models import Change
from skilldash.writer import files
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.restarts import restart_note
from skilldash.writer.undoing import Blocked, EditedSince, undo
from skilldash.writer.writing import FileChanged, write
from tests.writer.plans import edit, new_skill, snapshot

posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs permission bits and links.")


@pytest.fixture
def notes(project_dir):
    (project_dir / "CLAUDE.md").write_bytes(b"\xef\xbb\xbfold\r\n\xff")
    return project_dir / "CLAUDE.md"


def test_it_writes_several_files_as_one_change(skills):
    change = write(new_skill(skills), 5)
    assert (skills / "deploy/references/notes.md").read_bytes() == b"notes\n"
    assert os.access(skills / "deploy/scripts/run.sh", os.X_OK)
    assert list(Change.objects.listed()) == [change]
    assert [part.state for part in change.with_parts()] == ["written"] * 3


def test_it_says_when_the_client_needs_a_restart(skills):
    assert "so restart" in restart_note(write(new_skill(skills), 1))
    assert "without a restart" in restart_note(write(new_skill(skills, "other"), 2))


def test_it_never_overwrites_a_file_that_it_did_not_expect(skills, project_dir):
    (skills / "deploy/scripts").mkdir(parents=True)
    (skills / "deploy/scripts/run.sh").write_text("mine")
    before = snapshot(project_dir)
    with pytest.raises(FileChanged, match="already exists"):
        write(new_skill(skills), 1)
    assert snapshot(project_dir) == before and not Change.objects.exists()


def test_it_keeps_a_file_that_appears_at_the_last_moment(skills, monkeypatch):
    staged = files._staged

    def race(target, *arguments):
        if target.name == "SKILL.md":
            target.write_text("mine")
        return staged(target, *arguments)

    monkeypatch.setattr(files, "_staged", race)
    with pytest.raises(FileExistsError):
        write(new_skill(skills), 1)
    assert snapshot(skills) == {"deploy": False, "deploy/SKILL.md": b"mine"}


def test_it_writes_nothing_over_a_file_that_has_changed(notes):
    plan = edit(notes, b"new")
    notes.write_text("by hand")
    with pytest.raises(FileChanged, match="has changed"):
        write(plan, 1)
    assert notes.read_text() == "by hand"


def test_it_never_leaves_the_folder(skills, project_dir):
    with pytest.raises(UserError, match="outside"):
        write(Plan(Change.Kind.NEW, skills, (FileWrite(skills / "../settings.json", None, b"{}"),)), 1)
    assert not snapshot(project_dir)


@posix_only
@pytest.mark.parametrize("link", ["deploy", "deploy/SKILL.md", "deploy/scripts"])
def test_it_never_follows_a_link_out_of_the_folder(skills, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    (skills / link).parent.mkdir(parents=True)
    (skills / link).symlink_to(outside / "file" if link.endswith(".md") else outside)
    with pytest.raises(UserError, match="outside"):
        write(new_skill(skills), 1)
    assert not snapshot(outside)


@posix_only
def test_it_keeps_a_link_and_changes_the_file_behind_it(notes):
    (link := notes.with_name("AGENTS.md")).symlink_to(notes.name)
    write(edit(link, b"new"), 1)
    assert link.is_symlink() and notes.read_bytes() == b"new"


@posix_only
def test_it_keeps_permissions_and_undoes_to_the_byte(notes):
    notes.chmod(0o640)
    before, change = notes.read_bytes(), write(edit(notes, b"new"), 1)
    assert stat.S_IMODE(notes.stat().st_mode) == 0o640
    assert undo(change)
    assert (notes.read_bytes(), stat.S_IMODE(notes.stat().st_mode)) == (before, 0o640)


@pytest.mark.parametrize("failing", [1, 2, 3, 4, 5])
def test_it_leaves_nothing_half_written_on_a_full_disk(skills, project_dir, monkeypatch, failing):
    calls = []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) >= failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError) as failure:
        write(new_skill(skills), 1)
    assert f"The disk holding {skills}" in explain(failure.value)
    assert not snapshot(project_dir) and not Change.objects.exists()


def test_it_undoes_once_and_removes_only_the_folders_that_it_made(skills, project_dir):
    skills.parent.mkdir()
    first, second = write(new_skill(skills), 1), write(new_skill(skills, "other"), 2)
    assert undo(first) and undo(second) and not undo(second)
    assert snapshot(project_dir) == {".claude": False}
    assert set(Change.objects.values_list("state", flat=True)) == {"undone"}


def test_it_keeps_a_file_that_the_user_added_to_the_folder(skills):
    change = write(new_skill(skills), 1)
    (skills / "deploy/mine.md").write_text("mine")
    undo(change)
    assert snapshot(skills) == {"deploy": False, "deploy/mine.md": b"mine"}


@pytest.mark.parametrize("file", ["SKILL.md", "references/notes.md"])
def test_it_stops_an_undo_that_would_destroy_a_hand_edit(skills, file):
    change = write(new_skill(skills), 1)
    (skills / "deploy" / file).write_text("by hand")
    before = snapshot(skills)
    with pytest.raises(EditedSince) as stopped:
        undo(change)
    assert [each.after for each in stopped.value.edits] == [b"by hand"]
    assert snapshot(skills) == before and Change.objects.get(id=change.id).state == "written"


def test_it_undoes_a_file_that_was_deleted_by_hand(skills, project_dir):
    change = write(new_skill(skills), 1)
    (skills / "deploy/SKILL.md").unlink()
    assert undo(change) and not snapshot(project_dir)


def test_it_undoes_changes_to_one_file_newest_first(notes):
    before, first = notes.read_bytes(), write(edit(notes, b"one"), 1)
    second = write(edit(notes, b"two"), 2)
    with pytest.raises(Blocked, match=f"Change {second.id} came later"):
        undo(first)
    assert undo(second) and undo(first) and notes.read_bytes() == before
