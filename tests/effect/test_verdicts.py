"""From transcripts, through a real acceptance, to the pages."""

import re

import pytest

from detection.effect.results import Verdict
from detection.models import Effect, Proposal
from ingest.installed.item import item_id
from skilldash.updating import update
from skilldash.usage.effects import answers
from skilldash.writer.undoing import undo
from tests.browser import assert_accessible
from tests.candidates.habits import COMMANDS, the_candidate
from tests.effect.acceptance import accepted, request, since, the_answer

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

BEFORE, AFTER = range(12), since(12)


@pytest.fixture
def skill(work):
    work(BEFORE, request(searches=8))
    return accepted(the_candidate())


def test_it_says_too_early_just_after_an_acceptance(client, skill):
    assert "are being counted" in client.get("/").text
    answer = the_answer()
    assert "Too early to tell" in client.get("/").text
    assert (answer.verdict, answer.comparison.calls.before.sessions, answer.remedies) == (Verdict.TOO_EARLY, 12, [])


def test_it_shows_on_every_page_that_a_skill_saved_calls(client, work, skill):
    work(AFTER, request(searches=0, skill=skill.subject))
    answer = the_answer()
    assert (answer.verdict, answer.comparison.loading.after.hits) == (Verdict.HELPED, 12)
    for url in ("/", "/usage/effects/", f"/library/{item_id(skill.path)}/"):
        page = client.get(url).text
        assert (
            "Helped" in page
            and "not an experiment" in page
            and "about 11 calls before (12 sessions), and 3 calls since" in page
        ), url
    assert "12 of 12 turns, in 12 of 12 sessions" in page


def test_it_offers_remedies_for_a_skill_that_never_loads(client, work, skill):
    work(AFTER, request(searches=8))
    answer = the_answer()
    assert (answer.verdict, answer.headline) == (Verdict.NEVER_LOADS, "It loaded in none of 12 matching sessions.")
    assert re.search("refine", answer.remedies[0].label, re.IGNORECASE) and answer.remedies[1].label == "Roll it back"
    assert all(client.get(remedy.url).status_code == 200 for remedy in answer.remedies)
    assert client.get(f"/turns/{answer.comparison.missed_turns[0]}/").status_code == 302


def test_it_offers_a_roll_back_when_things_got_worse(work, skill):
    work(AFTER, request(searches=25, skill=skill.subject))
    answer = the_answer()
    assert (answer.verdict, answer.remedies[-1].url) == (Verdict.WORSE, f"/history/{skill.id}/")


def test_it_counts_a_typed_skill_as_an_opportunity(work, skill):
    work(AFTER, lambda session, day: session.command(skill.subject).bash(COMMANDS[0]))
    assert the_answer().comparison.loading.after.hits == 12


def test_it_ignores_headless_sessions_and_other_projects(work, skill):
    work(AFTER, request(searches=0), entrypoint="sdk-cli", promptSource="sdk")
    work(AFTER, request(searches=0), cwd="/code/blog")
    assert the_answer().comparison.calls.after.sessions == 0


def test_it_forgets_the_verdict_of_what_was_undone(skill):
    the_answer()
    undo(skill)
    assert answers() == []
    update()
    assert not Effect.objects.exists()


def test_it_sees_a_refinement_end_a_correction(work, deploy_skill):
    def deploy(session, day):
        return session.user("ship it to staging").skill("deploy").bash("./deploy.sh")

    work(BEFORE, lambda *each: deploy(*each).reply("Done.").user("no, never deploy without a backup").bash("./backup"))
    update()
    accepted(Proposal.objects.get(kind="refinement"))
    work(AFTER, lambda *each: deploy(*each).bash("./backup"))
    answer = the_answer()
    assert (answer.verdict, answer.comparison.recurrence.after.opportunities) == (Verdict.HELPED, 12)
    assert answer.sentence.startswith("You had to say “no, never deploy without a backup” in 12 of 12 sessions before")


@pytest.fixture
def deploy_skill(project_dir):
    path = project_dir / ".claude" / "skills" / "deploy" / "SKILL.md"
    path.parent.mkdir(parents=True)
    steps = "".join(f"- Check part {number} of the release before going on to the next one.\n" for number in range(12))
    path.write_text(
        f"---\nname: deploy\ndescription: Deploys the shop.\n---\n\n## Steps\n\n- Run `make check`.\n{steps}"
    )


@pytest.mark.parametrize("mended", [True, False])
def test_it_sees_whether_a_refinement_ended_a_drift(work, deploy_skill, mended):
    def stumble(session, day):
        session.user("ship it to staging").skill("deploy")
        return session.bash("make check", "make: *** No rule to make target 'check'.", error=True).bash("just verify")

    def succeed(session, day):
        return session.user("ship it to staging").skill("deploy").bash("just verify")

    work(BEFORE, stumble)
    update()
    accepted(Proposal.objects.get(kind="refinement"))
    work(AFTER, succeed if mended else stumble)
    answer = the_answer()
    assert (answer.verdict == Verdict.HELPED, answer.comparison.recurrence.after.opportunities) == (mended, 12)


@pytest.mark.parametrize("mended", [True, False])
def test_it_sees_whether_a_refinement_made_the_skill_trigger(work, deploy_skill, mended):
    def typed(session, day):
        return session.user("roll out the new build").reply("How?").command("deploy").edit("VERSION")

    def chosen(session, day):
        return session.user("roll out the new build").skill("deploy").edit("VERSION")

    work(BEFORE, typed)
    update()
    accepted(Proposal.objects.get(kind="refinement"))
    work(AFTER, chosen if mended else typed)
    assert (the_answer().verdict == Verdict.HELPED) == mended


@pytest.mark.django_db(transaction=True)
def test_it_is_accessible(page, work, skill):
    work(AFTER, request(searches=25, skill=skill.subject))
    update()
    page.goto("/")
    page.get_by_role("link", name="The figures").click()
    assert_accessible(page)
