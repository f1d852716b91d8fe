import pytest

from detection import mining
from detection.models import LastRefresh, MinedProject, Proposal, StoredPattern
from detection.refresh import refresh
from ingest import clock
from ingest.analysis.labels import relabel
from ingest.models import Session
from ingest.progress import no_progress
from skilldash.serving import refreshing
from skilldash.updating import read_new, update
from tests.candidates.habits import regenerate_fixtures, the_candidate
from tests.transcripts import Transcript

pytestmark = [pytest.mark.django_db, pytest.mark.slow]


@pytest.fixture
def sessions(config_dir, project_dir):
    Transcript(config_dir, "/code/blog").user("draft a post").bash("hugo").save()
    made = regenerate_fixtures(config_dir, project_dir, range(4))
    update()
    return made


@pytest.fixture
def mined(sessions, monkeypatch):
    """The projects that are mined from now on."""
    paths, mine_project = [], mining.mine_project

    def spy(sessions, *arguments):
        paths.append(sessions[0].project_path)
        return mine_project(sessions, *arguments)

    monkeypatch.setattr(mining, "mine_project", spy)
    return paths


def test_it_only_looks_when_nothing_has_changed(mined, django_assert_max_num_queries):
    with django_assert_max_num_queries(8):
        refresh(clock.now())
    assert mined == []


def test_it_mines_only_the_project_with_a_new_session(mined, config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, [5])
    assert the_candidate().occurrences == 5
    assert mined == [str(project_dir)]


def test_a_new_day_ranks_again_without_mining(mined):
    refresh(Session.objects.latest("ended_at").ended_at)
    fresh = Proposal.objects.latest("usefulness").confidence
    refresh(clock.now() + 400 * clock.DAY)
    assert Proposal.objects.latest("usefulness").confidence < fresh
    assert mined == []


def test_it_notices_a_relabelled_message(sessions, mined, project_dir):
    relabel(sessions[0].request_uuid, "correction")
    update()
    assert mined == [str(project_dir)]


def test_it_notices_a_changed_setting(sessions, data_dir):
    (data_dir / "config.yaml").write_text("threshold: 9\n")
    update()
    assert not Proposal.objects.exists()


def test_a_candidate_leaves_once_an_installed_skill_covers_it(sessions, project_dir):
    candidate = the_candidate()
    skill = project_dir / ".claude" / "skills" / "mine" / "SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text(candidate.draft)
    update()
    assert not Proposal.objects.filter(id=candidate.id).exists()


def test_nothing_is_kept_of_deleted_sessions(sessions):
    Session.objects.all().delete()
    refresh(clock.now())
    assert not (Proposal.objects.exists() or StoredPattern.objects.exists() or MinedProject.objects.exists())


def test_mining_afresh_keeps_the_ids(mined):
    ids = set(Proposal.objects.values_list("id"))
    for model in (LastRefresh, MinedProject, StoredPattern):
        model.objects.all().delete()
    refresh(clock.now())
    assert len(mined) == 2
    assert set(Proposal.objects.values_list("id")) == ids


def test_a_habit_that_is_only_a_dangerous_command_is_filtered_out(config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(4), ["sudo ./tools/fixtures.sh"])
    update()
    assert not Proposal.objects.filter(draft__contains="fixtures.sh").exists()
    assert StoredPattern.objects.filter(status="filtered", reason__contains="runs as root").exists()


def test_what_is_forgotten_during_mining_is_not_stored(sessions, config_dir, project_dir, monkeypatch):
    mine_project = mining.mine_project

    def mine_and_lose_them(*arguments):
        Session.objects.all().delete()
        return mine_project(*arguments)

    monkeypatch.setattr(mining, "mine_project", mine_and_lose_them)
    regenerate_fixtures(config_dir, project_dir, [5])
    update()
    assert not (Proposal.objects.exists() or StoredPattern.objects.exists() or MinedProject.objects.exists())


def test_a_session_that_arrives_during_mining_is_mined_next_time(sessions, config_dir, project_dir, monkeypatch):
    mine_project = mining.mine_project

    def mine_while_reading(*arguments):
        monkeypatch.setattr(mining, "mine_project", mine_project)
        regenerate_fixtures(config_dir, project_dir, [6])
        read_new()
        return mine_project(*arguments)

    monkeypatch.setattr(mining, "mine_project", mine_while_reading)
    regenerate_fixtures(config_dir, project_dir, [5])
    assert [the_candidate().occurrences, the_candidate().occurrences] == [5, 6]


def test_the_server_leaves_a_large_refresh_to_a_process_and_then_rests(mined, config_dir, project_dir, monkeypatch):
    monkeypatch.setattr(refreshing, "MANY_SESSIONS", 1)
    regenerate_fixtures(config_dir, project_dir, [5])
    read_new()
    refresher, now = refreshing.Refresher(), clock.now()
    refresher.refresh(now, no_progress)
    assert refresher.child.wait() == 0
    for _ in range(2):
        refresher.refresh(now, no_progress)
    assert (refresher.child, mined) == (None, [])
