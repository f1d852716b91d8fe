"""A new skill is written once, where every chosen agent finds it."""

import errno
import io
import os
import zipfile
from itertools import count

import pytest

from ingest import clock
from skilldash.library import catalogue, editing
from skilldash.models import Change
from skilldash.review.downloads import download
from skilldash.writer import journal, retiring
from skilldash.writer.undoing import BuiltOn, EditedSince, undo
from skilldash.writer.writing import write
from tests.candidates.test_landing import git
from tests.library.files import put, put_skill
from tests.review.proposals import skill_text, state_of
from tests.sharing.agents import ALL, CLAUDE, CODEX, GEMINI, NAME, OPENCODE, accepted, plan_of, skill, tree, use
from tests.writer import test_killed

pytestmark = pytest.mark.django_db

TEXT = skill_text(NAME)
SHARED = {f".agents/skills/{NAME}/SKILL.md": TEXT}
LINKED = {**SHARED, f".claude/skills/{NAME}": f"-> ../../.agents/skills/{NAME}"}
COPIED = {**SHARED, f".claude/skills/{NAME}/SKILL.md": TEXT}


@pytest.mark.parametrize(
    ("used", "chosen", "expected"),
    [
        ([CLAUDE], [], {f".claude/skills/{NAME}/SKILL.md": TEXT}),
        ([CODEX], [], SHARED),
        ([CODEX, GEMINI, OPENCODE], [], SHARED),
        (ALL, [], LINKED),
        ([CLAUDE], [CLAUDE, GEMINI], LINKED),
        (ALL, [CODEX], {f".codex/skills/{NAME}/SKILL.md": TEXT}),
        (ALL, [GEMINI], {f".gemini/skills/{NAME}/SKILL.md": TEXT}),
        (ALL, [OPENCODE], {f".opencode/skills/{NAME}/SKILL.md": TEXT}),
    ],
)
def test_it_lands_where_the_agents_look_and_undo_leaves_nothing(project_dir, used, chosen, expected):
    use(project_dir, *used)
    change = accepted(proposal := skill(project_dir, client=chosen))
    assert tree(project_dir) == expected
    undo(change)
    assert (tree(project_dir), state_of(proposal)) == ({}, "pending")


def test_another_projects_agents_do_not_count(project_dir, tmp_path):
    use(project_dir, CLAUDE)
    use(tmp_path / "other", CODEX)
    accepted(skill(project_dir))
    assert list(tree(project_dir)) == [f".claude/skills/{NAME}/SKILL.md"]


def test_a_skill_for_all_projects_is_linked_from_the_config_folder(project_dir, config_dir, scratch_home):
    use(project_dir, *ALL)
    change = accepted(skill(project_dir, scope=["user"]))
    assert tree(scratch_home) == SHARED
    assert (config_dir / "skills" / NAME).resolve() == scratch_home / ".agents/skills" / NAME
    undo(change)
    assert tree(scratch_home) == tree(config_dir) == {}


def test_a_skills_folder_that_is_a_link_already_needs_no_other(project_dir):
    use(project_dir, *ALL)
    (project_dir / ".agents/skills").mkdir(parents=True)
    (project_dir / ".claude").mkdir()
    (project_dir / ".claude/skills").symlink_to("../.agents/skills")
    assert len(accepted(skill(project_dir)).with_parts()) == 1
    assert (project_dir / ".claude/skills" / NAME / "SKILL.md").read_text() == TEXT


def test_a_repository_without_links_is_shown_a_copy(project_dir):
    use(project_dir, CLAUDE, CODEX)
    put(project_dir / ".git/config", "[core]\n\tsymlinks = false\n")
    proposal = skill(project_dir)
    assert "Claude Code gets a copy" in " ".join(plan_of(proposal).warnings)
    change = accepted(proposal)
    assert tree(project_dir) == COPIED
    undo(change)
    assert tree(project_dir) == {}


def test_a_disk_that_refuses_the_link_gets_a_copy(project_dir, monkeypatch):
    def symlink(target, path, real=os.symlink, **options):
        if path.is_relative_to(project_dir):
            raise OSError(errno.EPERM, "Operation not permitted")
        real(target, path, **options)

    use(project_dir, CLAUDE, CODEX)
    monkeypatch.setattr(os, "symlink", symlink)
    accepted(proposal := skill(project_dir))
    assert (tree(project_dir), state_of(proposal), Change.objects.listed().count()) == (COPIED, "accepted", 1)


def test_git_sees_nothing_of_a_personal_skill(project_dir):
    use(project_dir, *ALL)
    git(project_dir, "init")
    excluded = (project_dir / ".git/info/exclude").read_text()
    change = accepted(skill(project_dir, personal=["on"]))
    assert LINKED.items() <= tree(project_dir).items() and not git(project_dir, "status", "--porcelain")
    undo(change)
    assert (tree(project_dir), (project_dir / ".git/info/exclude").read_text()) == ({}, excluded)


@pytest.mark.parametrize("root", [".agents", ".claude", ".codex", ".gemini"])
def test_a_name_that_any_agent_has_is_refused(project_dir, root):
    use(project_dir, *ALL)
    put_skill(project_dir / root, NAME)
    assert NAME in plan_of(skill(project_dir)).obstacle


def test_nothing_is_written_through_a_folder_that_leads_out(project_dir, tmp_path):
    use(project_dir, *ALL)
    (outside := tmp_path / "outside").mkdir()
    (project_dir / ".agents").symlink_to(outside)
    assert "leads out of the project" in plan_of(skill(project_dir)).obstacle


def test_undo_keeps_an_edited_skill_with_its_link(project_dir):
    use(project_dir, *ALL)
    change = accepted(skill(project_dir))
    put(project_dir / ".claude/skills" / NAME / "SKILL.md", "Mine.\n")
    with pytest.raises(EditedSince):
        undo(change)
    undo(change, anyway=True)
    assert tree(project_dir) == LINKED | dict.fromkeys(SHARED, "Mine.\n")


def test_undo_leaves_what_the_user_put_in_place_of_the_link(project_dir):
    use(project_dir, *ALL)
    change = accepted(skill(project_dir))
    (project_dir / ".claude/skills" / NAME).unlink()
    put_skill(project_dir / ".claude", NAME, "Mine.\n")
    undo(change)
    assert tree(project_dir) == {f".claude/skills/{NAME}/SKILL.md": "Mine.\n"}


def test_undo_follows_a_renamed_project(project_dir, tmp_path):
    use(project_dir, *ALL)
    change = accepted(skill(project_dir))
    undo(change, moved_to=str(store := project_dir.rename(tmp_path / "store")))
    assert tree(store) == {}


@pytest.mark.parametrize("back", [undo, lambda change: retiring.restore(change, clock.now())])
def test_retiring_takes_the_link_along_and_brings_it_back(project_dir, back):
    use(project_dir, *ALL)
    added = accepted(skill(project_dir))
    retired = editing.retire(catalogue.find_item(catalogue.load_items(), NAME), clock.now())
    assert tree(project_dir) == {f".agents/retired/skills/{NAME}/SKILL.md": TEXT}
    with pytest.raises(BuiltOn):
        undo(added)
    back(retired)
    assert tree(project_dir) == LINKED
    undo(added)
    assert tree(project_dir) == {}


def test_a_killed_accept_or_undo_leaves_the_skill_with_its_link_or_neither(project_dir, monkeypatch):
    use(project_dir, *ALL)
    proposal = skill(project_dir)
    monkeypatch.setattr(test_killed, "STEPS", (*test_killed.STEPS, "symlink"))
    plan = plan_of(proposal)

    def standing():
        journal.recover()
        change = Change.objects.listed().filter(state="written").first()
        assert (tree(project_dir), state_of(proposal)) == ((LINKED, "accepted") if change else ({}, "pending"))
        return change

    for step in count(1):
        change = standing() or write(plan, 1, proposal)
        undo_killed = test_killed.killed_at(step, lambda change=change: undo(change))
        standing()
        undo(change)
        if not test_killed.killed_at(step, lambda: write(plan, 1, proposal)) and not undo_killed:
            break
    assert step > 5 and standing()


def test_a_download_holds_a_copy_for_the_link(project_dir):
    use(project_dir, *ALL)
    _, content = download(plan_of(skill(project_dir)))
    assert set(zipfile.ZipFile(io.BytesIO(content)).namelist()) == set(COPIED)


def test_it_says_who_else_gets_it_and_who_would_miss_it(project_dir):
    use(project_dir, *ALL)
    use(project_dir, GEMINI, cwd=str(project_dir / "web"))
    warnings = " ".join(plan_of(skill(project_dir, client=[CLAUDE, GEMINI])).warnings)
    assert "Codex and OpenCode will get it too" in warnings
    assert "you started 1 of its 2 sessions elsewhere" in warnings


def test_it_warns_of_called_skills_that_an_agent_lacks(project_dir):
    use(project_dir, *ALL)
    put_skill(project_dir / ".claude", "tidy")
    put_skill(project_dir / ".agents", "ship")
    proposal = skill(project_dir)
    proposal.draft += "2. Run the `tidy` skill.\n3. Run the `ship` skill.\n"
    assert plan_of(proposal).warnings == ("It calls skills that are not installed for Codex and Gemini CLI: tidy.",)
