import pytest

from ingest.errors import UserError
from skilldash.writer.retiring import restore, retire, retired
from skilldash.writer.undoing import Blocked, undo
from skilldash.writer.writing import write
from tests.writer.plans import new_skill, snapshot


@pytest.fixture
def added(skills):
    return write(new_skill(skills), 1)


def test_it_moves_a_skill_aside_and_back_once(added, skills, project_dir):
    before, change = snapshot(project_dir), retire(skills / "deploy", skills.parent, 2)
    assert retire(skills / "deploy", skills.parent, 3) == change
    assert (skills.parent / "retired/skills/deploy/SKILL.md").exists() and not (skills / "deploy").exists()
    assert retired() == [change]
    assert restore(change, 4) == restore(change, 5)
    assert snapshot(project_dir) == before and not retired()


def test_it_undoes_a_restoration_and_then_the_retirement(added, skills, project_dir):
    before, retirement = snapshot(project_dir), retire(skills / "deploy", skills.parent, 2)
    restoration = restore(retirement, 3)
    with pytest.raises(Blocked):
        undo(retirement)
    assert undo(restoration) and retired() == [retirement]
    with pytest.raises(Blocked):
        undo(added)
    assert undo(retirement) and snapshot(project_dir) == before


def test_it_keeps_two_retired_skills_of_one_name_and_restores_over_nothing(added, skills):
    first = retire(skills / "deploy", skills.parent, 2)
    write(new_skill(skills), 3)
    with pytest.raises(UserError, match="Something else is now at"):
        restore(first, 4)
    second = retire(skills / "deploy", skills.parent, 5)
    assert retired() == [second, first]


def test_it_retires_nothing_from_outside_the_folder(skills):
    with pytest.raises(UserError, match="outside"):
        retire(skills / "../../src", skills.parent, 1)
