"""The list of proposals, and deciding on several."""

import re

import pytest
from playwright.sync_api import expect

from detection.models import Proposal
from ingest import clock
from skilldash.models import Change
from skilldash.review import decisions
from skilldash.review.inbox import Filters, place_of
from tests.browser import assert_accessible
from tests.review.proposals import propose, state_of


def rule(folder, name, **fields):
    return propose(folder, name, home="rule", draft=f"- Always mind {name}.\n", **fields)


def test_a_key_decides_on_every_ticked_row(page, project_dir):
    proposals = [propose(project_dir, name, usefulness=-rank) for rank, name in enumerate("abcd")]
    page.goto("/")

    page.keyboard.type("jsjsjsd")

    expect(page.get_by_role("status")).to_contain_text("Deferred 3 proposals.")
    assert list(map(state_of, proposals)) == ["deferred"] * 3 + ["pending"]


def test_a_reason_stays_with_the_ticked_rows(page, project_dir):
    ticked, other = propose(project_dir, "ticked"), propose(project_dir, "other")
    page.goto("/")
    page.get_by_label("Select ticked").check()
    page.get_by_label("Reason for dismissing").fill("too broad")

    page.get_by_role("button", name="Dismiss other").click()

    expect(page.get_by_role("status")).to_contain_text("Dismissed other.")
    assert (state_of(ticked), state_of(other), other.reason) == ("pending", "dismissed", "")


def test_a_dismissal_under_deferred_is_undone_to_deferred(page, project_dir):
    proposal = propose(project_dir)
    decisions.defer([proposal.id], clock.now())
    until = Proposal.objects.get().deferred_until
    page.goto("/?state=deferred")

    page.keyboard.type("jx")
    expect(page.get_by_role("status")).to_contain_text("Dismissed run-checks.")
    page.get_by_role("status").get_by_role("button", name="Undo").click()

    expect(page.get_by_role("link", name="run-checks")).to_be_visible()
    assert (state_of(proposal), proposal.deferred_until) == ("deferred", until)


@pytest.fixture
def two_projects(db, project_dir):
    other = project_dir.with_name("billing")
    other.mkdir()
    places = (project_dir, other, project_dir, other)
    return [
        rule(folder, name, usefulness=-rank) for rank, (folder, name) in enumerate(zip(places, "wxyz", strict=True))
    ]


def test_several_projects_are_grouped_with_the_best_first(client, project_dir, two_projects):
    page = client.get("/").text

    assert re.findall(r'id="open-(\w)"', page) == list("wyxz")
    assert page.count('class="inbox-group"') == 2
    assert 'class="inbox-group"' not in client.get(f"/?project={two_projects[0].project_id}").text
    assert place_of(two_projects[0]).next == "y"
    assert place_of(two_projects[2], Filters(project=str(two_projects[2].project_id))).onward == "w"


def test_the_filter_outlasts_a_decision(page, two_projects):
    project = two_projects[1].project_id
    page.goto(f"/?project={project}")
    page.get_by_role("link", name="z", exact=True).click()

    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("x")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("status")).to_contain_text("Accepted x.")
    page.get_by_role("link", name="← Inbox").click()

    expect(page).to_have_url(re.compile(rf"/\?project={project}$"))


def test_several_rules_are_one_diff_and_come_back_together(page, project_dir):
    notes = project_dir / "CLAUDE.md"
    notes.write_text("# Shop\n")
    proposals = [rule(project_dir, "one"), rule(project_dir, "two"), propose(project_dir, "a-skill")]
    page.goto("/")
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Review the rules together").click()
    expect(page.get_by_role("main")).to_contain_text("Left out: a-skill. Only new rules")
    assert_accessible(page)

    page.get_by_role("button", name="Accept them all").click()
    expect(page.get_by_role("status")).to_contain_text("Accepted 2 rules.")
    assert notes.read_text() == "# Shop\n\n## Standing rules\n\n- Always mind one.\n- Always mind two.\n"
    assert Change.objects.listed().count() == 2

    page.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(page.get_by_role("status")).to_contain_text("Took back 2 rules.")
    assert (notes.read_text(), set(map(state_of, proposals))) == ("# Shop\n", {"pending"})


def test_no_rule_is_written_if_a_file_has_changed_since_the_diff(client, project_dir, two_projects):
    address = "?id=w&id=x&id=y"
    shown = re.search(r'name="shown" value="(\w+)"', client.get(f"/inbox/rules/{address}").text)[1]
    (project_dir / "CLAUDE.md").write_text("Mine.\n")

    page = client.post(f"/inbox/rules/accept/{address}", {"shown": shown}, follow=True).text

    assert "nothing was written" in page
    assert not Change.objects.exists()
