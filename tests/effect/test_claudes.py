"""What Claude wrote has no mined pattern: its aim is read from the turns that it cites."""

import pytest

from detection.asking.intake import take_reply
from detection.effect.results import Verdict
from ingest import clock
from ingest.config import load_config
from ingest.models import Turn
from ingest.projects import find_project
from skilldash.updating import update
from tests.asking.shop import RULE, SKILL, make_shop, reply
from tests.effect.acceptance import accepted, since, the_answer

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


@pytest.fixture
def shop(config_dir, project_dir):
    found = make_shop(config_dir, project_dir)
    update()
    return found


@pytest.fixture
def take(shop, project_dir):
    def accept(proposal):
        [kept] = take_reply(find_project(str(project_dir)), reply(proposal), load_config(), clock.now()).kept
        return accepted(kept)

    return accept


def release(session, day, *, skill=""):
    session.user(f"add the banner {day}").bash(f"pnpm add thing-{day}").edit("src/app.ts").reply("Done.")
    session.user(f"cut a release, 2.{day}.0")
    if skill:
        session.skill(skill)
    session.bash(f"./scripts/bump.sh 2.{day}.0").bash(f"git tag v2.{day}.0")
    return session.bash("pnpm run e2e")


def test_it_counts_the_correction_behind_a_rule(shop, take, work):
    take(shop.rule(draft=RULE))
    work(since(10), release)
    answer = the_answer()
    assert (
        answer.sentence
        == "You had to say “use pnpm, not npm” or `npm` ran in 4 of 4 sessions before, and in none of 10 since."
    )
    assert answer.verdict == Verdict.HELPED


def test_it_counts_the_failure_behind_a_rule(shop, take, work):
    draft = "- Start Postgres with `docker compose up -d postgres` before `pnpm run e2e`.\n"
    take(shop.rule(name="start-postgres", draft=draft, turns=shop.releases))
    work(since(10), release)
    answer = the_answer()
    assert answer.sentence.startswith("`pnpm run e2e` failed with “Error: connect ECONNREFUSED")
    assert (answer.verdict, answer.comparison.recurrence.before.struck) == (Verdict.HELPED, 4)


@pytest.mark.parametrize(("skill", "verdict"), [("cut-release", Verdict.HELPED), ("", Verdict.NEVER_LOADS)])
def test_it_knows_a_skill_s_job_by_how_it_was_asked_for(shop, take, work, skill, verdict):
    take(shop.skill(draft=SKILL))
    work(since(10), lambda session, day: release(session, day, skill=skill))
    answer = the_answer()
    assert (answer.verdict, answer.comparison.calls.before.sessions) == (verdict, 4)


def test_it_says_so_where_nothing_can_be_counted(client, shop, take):
    cited = list(Turn.objects.filter(text__startswith="add the").values_list("uuid", flat=True))
    take(shop.rule(name="small-changes", draft="- Keep each change small and easy to review.\n", turns=cited))
    answer = the_answer()
    assert (answer.verdict, answer.outlook, answer.rows) == (Verdict.NOT_MEASURED, "", [])
    assert "Too early" not in client.get("/usage/effects/").text
