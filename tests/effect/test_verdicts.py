"""From transcripts, through a real acceptance, to the pages."""

import re
from datetime import timedelta

import pytest

from detection.effect.results import Verdict
from detection.models import Effect, Proposal
from ingest.installed.item import item_id
from skilldash.review.choices import Choices
from skilldash.review.decisions import accept
from skilldash.updating import update
from skilldash.usage.effects import answers
from skilldash.writer.undoing import undo
from tests.browser import assert_accessible
from tests.candidates.habits import ASKS, COMMANDS, OTHER_WORK, the_candidate
from tests.transcripts import START, Transcript

pytestmark = pytest.mark.django_db

BEFORE, AFTER = range(12), range(21, 33)
ACCEPTED_AT = round((START + timedelta(days=20)).timestamp() * 1000)


@pytest.fixture
def work(config_dir, project_dir):
    """One session a day: something unrelated, and then what the function adds."""

    def write(days, add, cwd=project_dir, **fields):
        for day in days:
            session = Transcript(config_dir, cwd, day=day, **fields).user(OTHER_WORK[day % len(OTHER_WORK)])
            session.read(f"src/part{day}.py").edit(f"src/part{day}.py").reply("Done.")
            add(session, day).reply("Done.").save()

    return write


def request(*, searches, skill=""):
    def add(session, day):
        session.user(ASKS[day % len(ASKS)])
        if skill:
            session.skill(skill)
        for _ in range(searches + day % 3):
            session.read("tools/README.md")
        return session.bash(COMMANDS[0]).bash(COMMANDS[1])

    return add


def accepted(proposal):
    return accept(proposal, Choices(proposal.text), ACCEPTED_AT)


def the_answer():
    update()
    (answer,) = answers()
    return answer


@pytest.fixture
def skill(work):
    work(BEFORE, request(searches=8))
    return accepted(the_candidate())


def test_it_says_too_early_just_after_an_acceptance(client, skill):
    assert "Too early to tell" in client.get("/").text
    answer = the_answer()
    assert (answer.verdict, answer.comparison.calls.before.sessions, answer.remedies) == (Verdict.TOO_EARLY, 12, [])


def test_it_shows_on_every_page_that_a_skill_saved_calls(client, work, skill):
    work(AFTER, request(searches=0, skill=skill.subject))
    answer = the_answer()
    assert (answer.verdict, answer.comparison.loading.after.hits) == (Verdict.HELPED, 12)
    for url in ("/", "/usage/effects/", f"/library/{item_id(skill.path)}/"):
        page = client.get(url).text
        assert "Helped" in page and "not an experiment" in page and "Calls needed to finish: 11.0 before" in page, url
    assert "12 of 12 in 12 sessions" in page


def test_it_offers_remedies_for_a_skill_that_never_loads(client, work, skill):
    work(AFTER, request(searches=8))
    answer = the_answer()
    assert answer.verdict == Verdict.NEVER_LOADS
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


def test_it_survives_the_loss_of_its_evidence(skill):
    Proposal.objects.filter(id=skill.proposal_id).update(details={}, session_ids=[], turn_uuids=[])
    assert the_answer().verdict == Verdict.TOO_EARLY


def test_it_sees_a_rule_end_a_failure(work):
    def stumble(session, day):
        session.bash("pnpm run verify", "Error: DATABASE_URL is not set for this workspace", error=True)
        return session.bash("pnpm run verify --local")

    work(BEFORE, stumble)
    update()
    accepted(Proposal.objects.filter(home="rule").order_by("-usefulness")[0])
    work(AFTER, lambda session, day: session.bash("pnpm run verify --local"))
    answer = the_answer()
    assert answer.verdict == Verdict.HELPED
    assert answer.sentence == "The failure came back: 100% (11 of 11) before, 0% (0 of 12) after."
    assert answer.comparison.loading is None


def test_it_sees_a_refinement_end_a_correction(work, deploy_skill):
    def deploy(session, day):
        return session.user("ship it to staging").skill("deploy").bash("./deploy.sh")

    work(BEFORE, lambda *each: deploy(*each).reply("Done.").user("no, never deploy without a backup").bash("./backup"))
    update()
    accepted(Proposal.objects.get(kind="refinement"))
    work(AFTER, lambda *each: deploy(*each).bash("./backup"))
    answer = the_answer()
    assert (answer.verdict, answer.comparison.recurrence.after.opportunities) == (Verdict.HELPED, 12)
    assert answer.sentence.startswith("You had to say it again: 100%")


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
