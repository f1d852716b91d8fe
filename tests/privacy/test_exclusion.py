import os
import subprocess

import pytest

from ingest import clock
from ingest.config_file import save_config
from ingest.errors import UserError
from ingest.models import Project, Session, Turn
from ingest.pipeline import ingest
from ingest.privacy.exclusion import is_excluded
from ingest.projects import merge_projects, separate_project
from skilldash.doctor import examine
from skilldash.forgetting import Selection, forget
from tests.transcripts import Transcript

pytestmark = pytest.mark.django_db(transaction=True)


def exclude(*folders):
    save_config({"exclude_projects": list(map(str, folders))})
    return ingest().warnings


def shown():
    turns = Turn.objects.filter(session__in=Session.objects.listed())
    return dict(turns.values_list("text", "session__project__path"))


def project(path):
    return Project.objects.get(path=path)


def move(session, cwd):
    session.cwd = cwd
    return session.user("there").bash("cat plans").save()


@pytest.fixture
def clones(config_dir):
    for day, name in enumerate(("shop", "clone")):
        Transcript(config_dir, f"/code/{name}", day=day).user(name).skill(f"{name}-deploy").save()
    ingest()


@pytest.mark.parametrize(
    ("entry", "inside", "outside"),
    [
        ("/code/client-*", "/code/client-a/api", "/code/clients/a"),
        ("/code/*/secret", "/code/a/secret", "/code/a/b/secret"),
        ("/code/**/secret", "/code/secret/api", "/code/a/secrets"),
        ("/code/clients/**", "/code/clients/a/b", "/code/clients-b"),
        ("/code/v?", "/code/v1", "/code/v10"),
        ("/code/[id]", "/code/[id]/a", "/code/i"),
        ("c:\\Code\\Secret", "C:/code/SECRET/api", "C:/code/secrets"),
        ("/code/caf\u00e9", "/code/cafe\u0301", "/code/cafe"),
        ("/", "/code", ""),
    ],
)
def test_an_entry_covers_what_it_seems_to(entry, inside, outside):
    assert (is_excluded(inside, [entry]), is_excluded(outside, [entry])) == (True, False)


def test_letter_case_matters_only_where_it_does_to_the_disk(project_dir, monkeypatch):
    typed, stat = str(project_dir.with_name("SHOP")), os.stat
    if not os.path.exists(typed):
        assert not is_excluded(f"{project_dir}/api", [typed])
    monkeypatch.setattr(os, "stat", lambda path, **how: stat(str(path).lower(), **how))
    monkeypatch.setattr(os.path, "exists", lambda path: os.access(str(path).lower(), os.F_OK))
    assert is_excluded(f"{project_dir}/api", [typed])


def test_an_entry_that_matches_nothing_is_reported(config_dir, project_dir):
    for day, cwd in enumerate(("/code/shop", "/code/client-a")):
        Transcript(config_dir, cwd, day=day).user(cwd).save()
    [warning] = exclude("/code/shpo", "/code/client-*", project_dir)
    assert "/code/shpo matches no folder" in warning
    assert warning in [each.message for each in examine(clock.now(), thorough=False)]
    assert list(Turn.objects.values_list("text", flat=True)) == ["/code/shop"]


def test_a_session_that_moves_into_the_folder_is_not_stored(config_dir):
    session = move(Transcript(config_dir).user("here"), "/code/secret/api")
    agent = Transcript(config_dir, id=session.id, isSidechain=True).user("job").bash("ls")
    agent.path = session.path.with_suffix("") / "subagents" / "agent-a1.jsonl"
    agent.save()
    exclude("/code/secret")
    assert not Session.objects.exists()


@pytest.mark.parametrize("moves_first", [True, False])
def test_a_stored_session_that_moves_there_is_hidden_until_the_folder_is_included(config_dir, moves_first):
    session = Transcript(config_dir).user("here").save()
    Transcript(config_dir, day=1).user("other").save()
    if moves_first:
        move(session, "/code/secret/api")
    ingest()
    exclude("/code/secret")
    if not moves_first:
        move(session, "/code/secret/api")
        ingest()
    assert (list(shown()), Turn.objects.filter(text="there").exists()) == (["other"], moves_first)
    exclude()
    assert shown() == dict.fromkeys(("here", "there", "other"), "/code/shop")
    assert Project.objects.count() == 1


def test_excluding_a_subfolder_hides_the_sessions_that_began_in_it(config_dir):
    for day, cwd in enumerate(("/code/shop", "/code/shop/secret")):
        Transcript(config_dir, cwd, day=day).user(cwd).save()
    ingest()
    exclude("/code/shop/secret")
    assert list(shown()) == ["/code/shop"]
    exclude()
    assert list(shown().values()) == ["/code/shop"] * 2


@pytest.mark.parametrize("merged_first", [True, False])
def test_a_merged_project_is_hidden_for_as_long_as_it_is_excluded(config_dir, clones, merged_first):
    exclude(*([] if merged_first else ["/code/clone"]))
    merge_projects(project("/code/clone"), into=project("/code/shop"))
    Transcript(config_dir, "/code/clone", day=5).user("later").save()
    exclude("/code/clone")
    assert list(shown()) == ["shop"]
    exclude()
    assert shown() == dict.fromkeys(("shop", "clone", "later"), "/code/shop")


def test_forgetting_a_session_spares_the_hidden_ones_that_were_merged_with_it(clones):
    merge_projects(project("/code/clone"), into=project("/code/shop"))
    exclude("/code/clone")
    forget(Selection(session=Session.objects.listed().get().id))
    assert list(Turn.objects.values_list("text", flat=True)) == ["clone"]


def test_a_merge_that_would_include_other_folders_is_refused(clones):
    merge_projects(project("/code/clone"), into=project("/code/shop"))
    exclude("/code/shop")
    with pytest.raises(UserError, match="excluded through"):
        merge_projects(project("/code/shop"), into=Project.objects.create(path="/code/third"))


def test_what_is_separated_from_an_excluded_project_is_read_again(config_dir, clones):
    merge_projects(project("/code/clone"), into=project("/code/shop"))
    Transcript(config_dir, "/code/clone", day=5).user("later").save()
    exclude("/code/shop")
    separate_project(project("/code/clone"))
    ingest()
    assert shown() == dict.fromkeys(("clone", "later"), "/code/clone")


def test_its_skills_leave_the_filter_of_the_sessions_page(client, clones):
    exclude("/code/clone")
    page = client.get("/sessions/").text
    assert ("shop-deploy" in page, "clone-deploy" in page) == (True, False)


def test_forgetting_an_excluded_folder_takes_its_visitors_and_spares_its_repository(config_dir, project_dir):
    (project_dir / "clients").mkdir()
    subprocess.run(["git", "init", "-q"], cwd=project_dir, check=True)
    exclude(project_dir / "clients")
    Transcript(config_dir, project_dir).user("elsewhere").save()
    Transcript(config_dir, project_dir / "clients", day=1).user("inside").save()
    move(Transcript(config_dir, project_dir, day=2).user("passing"), str(project_dir / "clients"))

    forget(Selection(project=str(project_dir / "clients")))
    exclude()

    assert list(shown()) == ["elsewhere"]
