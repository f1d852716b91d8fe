import json

import pytest

from detection.models import Proposal, StoredPattern
from ingest import clock
from skilldash.review import decisions
from skilldash.updating import update
from tests.browser import assert_accessible
from tests.candidates.habits import OTHER_WORK
from tests.transcripts import Transcript


def commit_often(config_dir, project_dir, days=range(6)):
    for day in days:
        session = Transcript(config_dir, project_dir, day=day).user(OTHER_WORK[day]).edit(f"src/part{day}.py")
        session.bash("just fmt").bash("just test").reply("Done.").user("commit <b>and</b> push")
        session.bash("git add -A").bash(f"git commit -m 'x{day}'").bash("git push").save()


@pytest.fixture
def held(db, config_dir, project_dir):
    commit_often(config_dir, project_dir)
    update()
    return StoredPattern.objects.get(status="held", kind="request")


def test_the_inbox_folds_it_away_by_theme_and_in_the_users_words(client, held):
    page = client.get("/").text
    assert not Proposal.objects.exists()
    assert "Nothing is ready to accept" in page
    assert '<details class="held" id="held">' in page
    assert page.index("What you keep asking for") < page.index("“commit &lt;b&gt;and") < page.index("does by itself")
    assert "is not ready" not in client.get("/?q=elsewhere").text + client.get("/?state=dismissed").text


@pytest.mark.parametrize("home", ["rule", "skill"])
def test_one_click_makes_a_candidate_that_keeps_its_home(client, held, home, config_dir, project_dir):
    client.post(f"/patterns/{held.id}/candidate/", {"as": home})
    commit_often(config_dir, project_dir, [6])
    update()
    made = Proposal.objects.get()
    assert (made.home, made.occurrences, made.draft.startswith("---")) == (home, 7, home == "skill")
    assert "What you keep asking for" not in client.get("/").text


def test_one_click_leads_to_what_claude_would_be_sent(client, held):
    assert client.post(f"/patterns/{held.id}/candidate/", {"as": "ask"}).url == f"/proposals/{held.id}/rewrite/"


def test_what_was_dismissed_does_not_come_back_among_it(client, held):
    client.post(f"/patterns/{held.id}/candidate/")
    decisions.dismiss([held.id], clock.now(), "")
    Proposal.objects.update(pinned=False)  # As an older release offered it.
    update()
    assert "What you keep asking for" not in client.get("/").text
    assert StoredPattern.objects.get(id=held.id).reason.endswith("which you dismissed.")


def test_the_patterns_page_opens_with_what_repeats(client, held):
    assert {row.status for row in client.get("/patterns/").context["page"]} == {"held"}
    assert len(client.get("/patterns/?status=all").context["page"]) > 5


def test_discover_lists_it_only_when_asked(skilldash, config_dir, project_dir):
    commit_often(config_dir, project_dir)
    assert "discover --all" in skilldash("discover").stdout
    assert json.loads(skilldash("discover", "--json").stdout)["candidates"] == []
    assert "just fmt → just test" in skilldash("discover", "--all").stdout
    [routine] = json.loads(skilldash("discover", "--all", "--json", "--kind", "routine").stdout)["candidates"]
    assert routine["heldBack"] and "unasked" in routine["heldBecause"]
    assert "`just fmt`" in skilldash("suggest", "--show", routine["id"]).stdout


def test_a_person_unfolds_it_and_starts_a_rule(page, config_dir, project_dir):
    commit_often(config_dir, project_dir)
    update()
    page.goto("/")
    page.get_by_text("Repeats, but is not ready").click()
    assert_accessible(page)
    page.get_by_role("button", name="Make a rule").first.click()
    page.get_by_role("button", name="Accept").wait_for()
    assert Proposal.objects.get().home == "rule"
