"""In these transcripts a record follows the last by 5 s, and a reply has 150 tokens."""

import html
import re

import pytest
from django.core.management import call_command

from detection.models import Proposal
from ingest.models import Project
from skilldash.updating import update
from tests.candidates.habits import ASKS, COMMANDS
from tests.miners.history import History
from tests.sharing.agents import accepted
from tests.usage.test_page import links

pytestmark = pytest.mark.slow
SAID = "No, don't edit the generated protobuf files by hand."


@pytest.fixture
def history(config_dir, db):
    return History(config_dir)


@pytest.fixture
def costs(client, history):
    def card(query=""):
        for transcript in history.transcripts:
            transcript.save()
        update()
        return re.search('id="costs".*?</section>', client.get(f"/usage/{query}").text, re.DOTALL)[0]

    return card


def stumble(history, times, cwd="/code/shop"):
    for _ in range(times):
        session = history.change(cwd).bash("pytest -q", "zsh: command not found: pytest", error=True)
        session.bash("poetry run pytest -q").reply("Done.")


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def link(card, label):
    return html.unescape(re.search(rf'href="([^"]*)">{label}', card)[1])


def test_it_opens_with_what_a_repeated_failure_cost_and_leads_to_its_proposal(history, costs, client):
    stumble(history, 3)
    card = costs()
    assert "3 failed calls in 3 sessions 30 s 450 tokens" in words(card)
    assert link(card, "Review the proposal") == f"/proposals/{Proposal.objects.get().id}/"
    page = client.get("/usage/").text
    assert page.index('id="costs"') < page.index('id="headlines"') < page.index("<figure")


def test_a_theme_stays_once_its_own_rule_covers_it(history, costs, project_dir):
    history.background(4)
    for _ in range(3):
        history.change(project_dir).reply("Done.").user(SAID).edit("api.proto").reply("Mended.")
    costs()
    proposal = Proposal.objects.get()
    accepted(proposal)
    card = costs()
    assert proposal.patterns.get().status == "filtered"
    assert "3 corrections in 3 sessions" in words(card)
    assert link(card, "Accepted: open it") == f"/proposals/{proposal.id}/"


def test_it_charges_a_repeated_correction_with_the_turns_that_it_starts(history, costs, report):
    history.background(4)
    for _ in range(3):
        history.change().reply("Done.").user(SAID).edit("api.proto").reply("Mended.")
    assert "You keep saying it" in costs()
    [theme] = report()["themes"]
    assert (theme["kind"], theme["corrections"], theme["durationMs"], theme["tokens"]) == ("said", 3, 45_000, 900)


def test_it_offers_to_make_a_proposal_of_a_command_that_keeps_being_refused(history, costs, client):
    for _ in range(3):
        history.change().refused("terraform apply")
    card = costs()
    assert "terraform apply" in card and "3 refused calls" in card
    listing = client.get(link(card, "Make a proposal")).text
    made = client.post(re.search(r'action="(/usage/[^"]*)"', listing)[1])
    assert Proposal.objects.get().draft.strip() == "- Ask me before you run `terraform apply`."
    assert made.url == f"/proposals/{Proposal.objects.get().id}/" == link(costs(), "Review the proposal")


def test_it_counts_each_setback_once_in_a_theme_or_outside(history, costs, report):
    stumble(history, 3)
    history.change().bash("cargo build", "error: linker not found", error=True).reply("Stuck.")
    assert "Outside any theme: 1 failed call" in words(costs())
    found = report()
    assert (found["counts"]["failedCalls"], [each["failedCalls"] for each in found["themes"]]) == (4, [3])


def test_it_calls_nothing_repetition_that_happened_in_one_session(history, costs):
    session = history.change()
    for _ in range(4):
        session.bash("pytest -q", "zsh: command not found: pytest", error=True).bash("poetry run pytest -q")
    assert "No failure or correction in this range" in costs()


def test_it_puts_the_most_frequent_theme_first_and_a_dismissed_one_last(history, costs):
    stumble(history, 4)
    for _ in range(3):
        history.change().refused("terraform apply")
    card = costs()
    assert card.index("pytest") < card.index("terraform")
    Proposal.objects.update(state=Proposal.State.DISMISSED)
    card = costs()
    assert card.index("terraform") < card.index("pytest") < card.index("Dismissed: open it")


def test_it_shows_five_themes_and_leads_to_all_of_them(history, costs, client):
    for command in ("apply", "destroy", "import", "taint", "refresh", "init", "plan"):
        for _ in range(3):
            history.change().refused(f"terraform {command}")
    card = costs()
    assert (card.count("<li>"), client.get(link(card, "7 themes")).text.count("3 refused calls")) == (5, 7)


def test_it_follows_a_proposal_from_being_made_to_being_accepted(history, costs, client, project_dir):
    for number in range(4):
        error = f"a{number}.py:{number}:1: S603 subprocess call error"
        session = history.change(project_dir).bash("ruff check", error, error=True)
        session.edit("a.py", "run(args)", "run(args)  # noqa: S603").bash("ruff check")
    assert client.post(f"{link(costs(), 'Make a proposal')}candidate/").status_code == 302
    assert "Review the proposal" in client.get("/usage/").text
    call_command("suggest", "--accept", Proposal.objects.get().id)
    assert "Accepted: open it" in client.get("/usage/").text


def test_it_keeps_to_the_range_and_the_project(history, costs):
    stumble(history, 4)
    history.change("/code/blog").reply("Done.")
    assert "1 failed call in 1 of its 4 sessions" in words(costs("?since=2026-03-07"))
    assert "pytest" not in costs(f"?project={Project.objects.get(name='blog').id}")


def test_it_lists_the_turns_behind_a_cost(history, costs, client):
    stumble(history, 3)
    listing = client.get(link(costs(), "3 failed calls")).text
    assert listing.count("zsh: command not found: pytest</small>") == 3
    assert [url for url in links(listing) if "#turn-" in url] == [
        f"/sessions/{each.id}/#turn-{each.records[0]['uuid']}" for each in reversed(history.transcripts)
    ]


@pytest.mark.django_db(transaction=True)
def test_it_leaves_out_a_forgotten_session_at_once(history, costs, client):
    stumble(history, 4)
    assert "4 failed calls" in costs()
    call_command("forget", "--session", history.transcripts[0].id, "--yes")
    assert "4 failed calls" not in client.get("/usage/").text
    assert "3 failed calls" in costs()


def test_it_survives_an_unknown_theme_and_bad_filters(history, costs, client):
    stumble(history, 3)
    costs()
    assert client.get("/usage/costs/gone/").status_code == 404
    assert client.get("/usage/costs/rest/?page=x&since=soon").status_code == 200


def test_it_sums_up_the_cost_in_the_markdown_report(history, costs, markdown):
    stumble(history, 3)
    costs()
    assert "Repetition cost 30.0 s and 450 tokens: 3 failed calls, in 1 theme." in markdown()


@pytest.mark.parametrize(("requests", "is_blamed"), [(4, True), (12, False)])
def test_a_request_is_blamed_for_corrections_only_beyond_chance(history, costs, requests, is_blamed):
    complaints = ["No, the header is wrong.", "That's wrong, keep the old order.", "No, don't touch the footer."]
    for number in range(requests):
        session = history.session().user(ASKS[number % len(ASKS)]).bash(COMMANDS[0]).bash(COMMANDS[1]).reply("Done.")
        if number < len(complaints):
            session.user(complaints[number]).edit(f"part{number}.py").reply("Mended.")
    assert ("Often corrected" in costs()) == is_blamed


def test_it_says_when_the_range_leaves_earlier_sessions_out(history, costs):
    stumble(history, 3)
    assert "see all time" not in costs()
    history.session(day=200).user("back again").bash("make")
    assert "3 failed calls" in costs(link(costs(), "see all time"))
