import re

import pytest

from ingest.config import load_config
from ingest.hooks.registration import hooks_installed
from ingest.models import Project, Session
from ingest.pipeline import ingest
from ingest.privacy.exclusion import AGENT_SHELTER
from skilldash.templatetags.layout import SECTIONS
from tests.transcripts import Transcript

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


@pytest.fixture
def two_projects(config_dir):
    for day, cwd in enumerate(("/code/shop", "/old/shop-clone")):
        Transcript(config_dir, cwd, day=day).user("hello").bash("make").save()
    ingest()
    return Project.objects.get(path="/code/shop"), Project.objects.get(path="/old/shop-clone")


def shown(client, url):
    return re.search(r'name="shown" value="(\w+)"', client.get(url).text)[1]


def test_it_shows_the_change_before_installing_and_removing_the_hooks(client, config_dir):
    assert "SessionEnd" in client.get("/settings/hooks/install/").text
    assert not (config_dir / "settings.json").exists()
    for url, installed in (("/settings/hooks/install/", True), ("/settings/hooks/remove/", False)):
        client.post(url, {"shown": shown(client, url)})
        assert hooks_installed() == installed


def test_it_writes_nothing_if_the_file_changed_since_it_was_shown(client, config_dir):
    seen = shown(client, "/settings/hooks/install/")
    (config_dir / "settings.json").write_text('{"model": "opus"}')
    assert "has changed" in client.post("/settings/hooks/install/", {"shown": seen}, follow=True).text
    assert not hooks_installed()


def test_the_inbox_offers_the_hooks_until_it_is_answered(client):
    assert "between two of your visits is lost" in client.get("/").text
    client.post("/settings/hooks/decline/")
    assert "Keep your history" not in client.get("/").text


def test_it_saves_and_restores_thresholds_and_keeps_comments(client, data_dir):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "config.yaml").write_text("# Mine\nthreshold: 4 # why\n")
    client.post("/settings/thresholds/", {"threshold": "6", "defer_days": "7"})
    assert (data_dir / "config.yaml").read_text() == "# Mine\nthreshold: 6 # why\n"
    client.post("/settings/thresholds/", {"threshold": "6", "reset": ""})
    assert load_config().threshold == 3


def test_it_does_not_loosen_a_guardrail(client):
    assert (
        "refinement_max_change"
        in client.post("/settings/thresholds/", {"refinement_max_change": "0.9"}, follow=True).text
    )
    assert load_config().refinement_max_change == 0.2


def test_it_asks_before_retention_deletes_anything(client, two_projects):
    assert "delete 1 session" in client.post("/settings/retention/", {"max_sessions": "1"}, follow=True).text
    assert Session.objects.count() == 2
    client.post("/settings/retention/", {"max_sessions": "1", "confirmed": ""})
    assert Session.objects.count() == 1


def test_it_adds_and_removes_a_source(client, tmp_path):
    Transcript(tmp_path / "laptop").user("hello").save()
    assert "no folder" in client.post("/settings/sources/", {"add": "/nowhere"}, follow=True).text
    client.post("/settings/sources/", {"add": str(tmp_path / "laptop")})
    assert Session.objects.count() == 1
    client.post("/settings/sources/", {"remove": str(tmp_path / "laptop")})
    assert load_config().sources == ()


def test_it_stops_and_resumes_observing(client):
    for value, enabled in (("false", False), ("true", True)):
        client.post("/settings/observing/", {"enabled": value})
        assert load_config().enabled == enabled


def test_a_merge_takes_later_sessions_along_and_can_be_undone(client, config_dir, two_projects):
    shop, clone = two_projects
    client.post(f"/settings/projects/{clone.id}/merge/", {"into": shop.id})
    Transcript(config_dir, clone.path, day=5).user("again").save()
    ingest()
    assert shop.sessions.count() == 3
    client.post(f"/settings/projects/{clone.id}/separate/")
    assert (shop.sessions.count(), clone.sessions.count()) == (1, 2)


def test_a_new_name_lasts_and_stays_text(client, config_dir, two_projects):
    client.post(f"/settings/projects/{two_projects[0].id}/rename/", {"name": "<b>Shop</b>"})
    Transcript(config_dir, day=5).user("again").save()
    ingest()
    assert "&lt;b&gt;Shop" in client.get("/settings/").text


def test_excluding_covers_the_folders_merged_into_a_project(client, config_dir, two_projects):
    shop, clone = two_projects
    client.post(f"/settings/projects/{clone.id}/merge/", {"into": shop.id})
    client.post("/settings/exclusions/", {"add": shop.path})
    Transcript(config_dir, clone.path, day=5).user("again").save()
    ingest()
    assert (Session.objects.listed().count(), Session.objects.count()) == (0, 2)
    client.post("/settings/exclusions/", {"remove": shop.path})
    assert Session.objects.listed().count() == 3


def test_it_says_what_would_be_forgotten_before_forgetting_it(client, two_projects):
    url = "/settings/forget/?project=/code/shop"
    assert "Forget 1 session?" in client.get(url).text
    assert Session.objects.count() == 2
    client.post(url)
    assert [each.path for each in Project.objects.all()] == ["/old/shop-clone"]


def test_it_still_opens_with_broken_files(client, config_dir, data_dir):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "config.yaml").write_text("treshold: 3")
    (config_dir / "settings.json").write_text("{,}")
    response = client.get("/settings/?thorough")
    assert response.status_code == 200
    assert "treshold is not a setting" in response.text
    assert "not valid JSON" in response.text


def test_its_queries_do_not_grow_with_the_projects(client, two_projects, django_assert_max_num_queries):
    Project.objects.bulk_create(Project(path=f"/code/{number}") for number in range(30))
    with django_assert_max_num_queries(14):
        assert client.get("/settings/").status_code == 200


@pytest.mark.parametrize(
    ("form", "valid", "refused"),
    [
        ("thresholds", "threshold", "refinement_max_change"),
        ("retention", "max_age_days", "max_sessions"),
        ("asking", "ask_timeout_seconds", "ask_budget_usd"),
    ],
)
def test_a_refused_form_keeps_what_was_typed_and_marks_the_fault(client, form, valid, refused):
    page = client.post(f"/settings/{form}/", {valid: "61", refused: "0"}, follow=True).text
    assert f'name="{valid}" value="61"' in page
    assert re.findall(r'name="(\w+)" value="0"[^>]*aria-invalid', page) == [refused]
    assert page.count("aria-invalid") == 1
    assert getattr(load_config(), valid) != 61


def test_a_mistyped_exclusion_is_refused_with_a_guess_and_stays_in_its_field(client, two_projects):
    page = client.post("/settings/exclusions/", {"add": "/code/shpo"}, follow=True).text
    assert "Did you mean /code/shop?" in page
    assert 'name="add" value="/code/shpo"' in page
    assert load_config().exclude_projects == ()


def test_every_page_says_when_observing_is_off(client):
    paths = [*(section.path for section in SECTIONS), "/sessions/not-read-yet/", "/mistyped/"]
    assert [path for path in paths if "Observing is off" in client.get(path).text] == []
    client.post("/settings/observing/", {"enabled": "false"})
    assert [path for path in paths if "Observing is off" in client.get(path).text] == paths


def test_the_project_that_hides_an_agents_sessions_has_no_page(client, two_projects):
    client.post("/settings/agent/", {"agent": "claude-code", "enabled": "false"})
    shelter = Project.objects.get(path__startswith=AGENT_SHELTER)
    assert client.get(f"/settings/projects/{shelter.id}/").status_code == 404
