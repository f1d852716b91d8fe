import pytest

from detection.models import Proposal
from ingest.models import Project
from skilldash.models import Change
from skilldash.writer.retiring import retire
from skilldash.writer.writing import write
from tests.review.proposals import press, propose
from tests.writer.plans import edit, new_skill

MARKUP = '<img src=x onerror="alert(1)"></textarea>'


def names(response):
    return [proposal.name for proposal in response.context["page"]]


def test_it_says_where_it_looked_when_there_is_no_history(client, config_dir):
    page = client.get("/").text
    assert str(config_dir / "projects") in page and "CLAUDE_CONFIG_DIR" in page


def test_it_lists_the_most_useful_first_with_their_evidence(client, project_dir):
    propose(project_dir, "lesser", usefulness=1)
    propose(project_dir, "better", usefulness=2)
    response = client.get("/")
    assert names(response) == ["better", "lesser"]
    assert all(fact in response.text for fact in ("<b>4</b> sessions", "<b>3</b> days", "last seen 2 days ago"))


def test_it_filters_by_kind_project_words_and_state(client, project_dir, tmp_path):
    propose(project_dir, "deploy-shop")
    elsewhere = propose(tmp_path / "blog", "mend-links", kind="refinement")
    propose(project_dir, "later", state="deferred")
    assert names(client.get("/", {"kind": "refinement"})) == ["mend-links"]
    assert names(client.get("/", {"project": elsewhere.project_id})) == ["mend-links"]
    assert names(client.get("/", {"q": "SHOP deploy"})) == ["deploy-shop"]
    assert names(client.get("/", {"state": "deferred"})) == ["later"]
    assert "Nothing matches" in client.get("/", {"q": "absent"}).text


@pytest.mark.parametrize("value", ["", "-1", "²", "9" * 40, "\x00", MARKUP])
def test_it_survives_any_query(client, project_dir, value):
    propose(project_dir)
    response = client.get("/", dict.fromkeys(["state", "kind", "project", "q", "page"], value))
    assert response.status_code == 200 and MARKUP not in response.text


def test_it_hides_the_proposals_of_an_excluded_project(client, project_dir):
    propose(project_dir)
    Project.objects.update(excluded=True)
    assert not names(client.get("/"))


def test_it_dismisses_several_and_offers_to_undo_that(client, project_dir):
    for name in ("one", "two", "three"):
        propose(project_dir, name)
    response = client.post("/inbox/dismiss/", {"id": ["one", "two"]}, follow=True)
    (toast,) = response.context["messages"]
    assert (names(response), toast.message) == (["three"], "Dismissed 2 proposals.")
    assert len(names(client.post(toast.extra_tags, follow=True))) == 3


def test_it_shows_markup_as_text(client, project_dir):
    proposal = propose(project_dir, summary=MARKUP, draft=MARKUP)
    Project.objects.update(name=MARKUP)
    pages = [client.get("/"), client.get("/proposals/run-checks/")]
    Proposal.objects.update(name=MARKUP)
    pages += [press(client, proposal, "dismiss", reason=MARKUP), client.get("/proposals/run-checks/")]
    pages.append(client.get("/?state=dismissed"))
    assert all("&lt;img" in page.text and MARKUP not in page.text for page in pages)


def test_it_shows_a_proposal_whose_text_was_forgotten(client, project_dir):
    propose(project_dir, state="deferred", draft="", summary="")
    assert "removed along with the sessions" in client.get("/proposals/run-checks/").text


@pytest.mark.parametrize("path", ["/", "/history/"])
def test_it_lists_with_a_fixed_number_of_queries(client, project_dir, django_assert_max_num_queries, path):
    for number in range(30):
        proposal = propose(project_dir / str(number), f"skill-{number}")
        if number % 2:
            write(new_skill(project_dir, proposal.name), number, proposal)
    with django_assert_max_num_queries(16):
        client.get(path)


def test_it_lists_every_change_with_its_diff_and_undo(client, project_dir):
    added = write(new_skill(project_dir), 1)
    write(edit(project_dir / "deploy/SKILL.md", b"skill API_KEY=hunter2hunter2\n"), 2)
    retire(project_dir / "deploy", project_dir, 3)
    page = client.get("/history/").text
    assert all(title in page for title in ("Added deploy", "Edited deploy", "Retired deploy", "notes.md"))
    assert f"/history/{added.id}/undo/" in page
    assert "[redacted]" in page and "hunter2" not in page


def test_it_shows_the_hand_edit_that_stops_an_undo(client, project_dir):
    change = write(new_skill(project_dir), 1)
    (project_dir / "deploy/SKILL.md").write_text("skill\nadded by hand\n")
    page = client.post(f"/history/{change.id}/undo/", follow=True).text
    assert "Edited since" in page and "added by hand" in page
    assert Change.objects.get(id=change.id).state == "written"
