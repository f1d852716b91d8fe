"""A proposal of Claude's in the inbox, through decisions, refreshes, forgetting and exclusion."""

import pytest

from detection.candidates.discovery import Query, discover
from detection.models import Proposal
from ingest import clock
from skilldash.forgetting import Selection, forget
from skilldash.preferences import add_folder, remove_folder
from skilldash.review import decisions
from skilldash.review.choices import saved_choices
from skilldash.review.inbox import listed
from skilldash.updating import update
from skilldash.writer.undoing import undo
from tests.asking.shop import RULE, SKILL
from tests.transcripts import Transcript

pytestmark = pytest.mark.slow


def inbox():
    return list(listed().filter(state="pending").values_list("name", flat=True))


def discovered(**query):
    return [each.proposal.name for each in discover(Query(**query), clock.now()).candidates]


def accept(proposal):
    return decisions.accept(proposal, saved_choices(proposal), clock.now())


def mined(word):
    return Proposal.objects.mined().get(draft__contains=word)


def test_they_rank_first_in_the_replys_order_and_outlast_a_refresh(shop, take, config_dir, project_dir):
    take(shop.skill(), shop.rule())
    Transcript(config_dir, project_dir, day=20).user("hello").bash("make").save()
    update()
    assert inbox()[:2] == discovered()[:2] == discovered(threshold=2)[:2] == ["cut-release", "use-pnpm"]
    assert "use-pnpm" not in discovered(threshold=4)


def test_accepting_writes_the_drafts_and_never_hides_a_lone_agents_file(shop, take, project_dir):
    (project_dir / "AGENTS.md").write_text("- Use tabs.\n")
    for proposal in take(shop.skill(), shop.rule()).kept:
        accept(proposal)
    update()
    assert (project_dir / ".claude/skills/cut-release/SKILL.md").read_text() == SKILL
    assert (project_dir / "AGENTS.md").read_text() == f"- Use tabs.\n{RULE}"
    assert not (project_dir / "CLAUDE.md").exists()


def test_a_replaced_candidate_leaves_and_returns_on_undo(shop, take):
    candidate = mined("bump.sh")
    [skill] = take(shop.skill(name="publish", draft=SKILL, replaces=[candidate.name])).kept
    assert candidate.name not in inbox() + discovered() + discovered(threshold=2)
    change = accept(skill)
    update()
    assert candidate.name not in inbox()
    undo(change)
    update()
    assert {candidate.name, "publish"} <= set(inbox())
    accept(skill)
    update()
    assert candidate.name not in inbox()


def test_a_candidate_is_replaced_unnamed_and_returns_on_dismissal(shop, take):
    candidate = mined("bump.sh")
    [skill] = take(shop.skill(name="publish")).kept
    assert candidate.name not in inbox()
    decisions.dismiss([skill.id], clock.now())
    assert candidate.name in inbox()


def test_a_candidate_that_the_user_has_edited_stays(shop, take):
    candidate = mined("bump.sh")
    Proposal.objects.filter(id=candidate.id).update(edited=candidate.draft + "Mine.\n")
    intake = take(shop.skill(name="publish", replaces=[candidate.name]), against=[{"name": candidate.name}])
    assert candidate.name in inbox() and not intake.deferred


def test_advice_against_a_candidate_only_defers_it(shop, take):
    candidate = mined("bump.sh")
    intake = take(against=[{"name": candidate.name, "why": "Generic."}, {"name": "nothing"}, 3])
    assert intake.deferred == [(candidate.name, "Generic.")]
    assert Proposal.objects.get(id=candidate.id).state == "deferred"


@pytest.mark.parametrize("forgotten", [False, True])
def test_what_was_dismissed_stays_dismissed_under_a_new_name(shop, take, forgotten):
    decisions.dismiss([take(shop.rule()).kept[0].id], clock.now())
    if forgotten:
        forget(Selection(session=shop.sessions[0].id))
    again = shop.rule(
        name="package-manager", draft="- Never npm: packages are added with pnpm.", turns=shop.corrections
    )
    intake = take(again)
    assert (intake.kept, intake.dropped[0].why) == ([], "You have dismissed the same before, as use-pnpm.")
    assert take(
        shop.rule(name="commit-lock", draft="- Commit the lockfile with its change.", turns=shop.corrections)
    ).kept


def test_a_dismissed_candidate_does_not_return_in_claudes_words(shop, take):
    decisions.dismiss([mined("bump.sh").id], clock.now())
    assert "You have dismissed the same" in take(shop.skill(name="publish")).dropped[0].why


def test_asking_again_updates_what_waits_unless_the_user_has_edited_it(shop, take):
    [first] = take(shop.rule()).kept
    [second] = take(shop.rule(draft="- Install packages with pnpm, not npm.")).kept
    assert second.id == first.id and Proposal.objects.get(author="claude").draft == second.draft
    Proposal.objects.filter(id=first.id).update(edited="- Install packages with pnpm only.\n")
    assert "You have edited the same" in take(shop.rule()).dropped[0].why


def test_forgetting_its_evidence_removes_it(shop, take):
    cents = {"name": "cents", "home": "rule", "draft": "- Always write prices in cents.", "turns": [shop.cents]}
    take(shop.rule(), cents)
    forget(Selection(session=shop.sessions[3].id))
    assert "use-pnpm" in inbox() and "cents" not in inbox()
    assert not [each for each in Proposal.objects.values() if "in cents" in str(each)]


def test_forgetting_the_only_source_of_a_command_removes_it_although_uncited(shop, take, config_dir, project_dir):
    session = Transcript(config_dir, project_dir, day=9).user("tidy").bash("pnpm store prune --secret-project").save()
    update()
    take(shop.rule(draft="- Use pnpm, then `pnpm store prune --secret-project`."))
    forget(Selection(session=session.id))
    assert "use-pnpm" not in inbox()


def test_forgetting_words_that_it_took_from_an_uncited_session_removes_it(shop, take, config_dir, project_dir):
    session = Transcript(config_dir, project_dir, day=9).user("fyi Zorblax is being acquired by Initech").save()
    update()
    take(shop.rule(draft="- Use pnpm, since Zorblax is being acquired."))
    forget(Selection(session=session.id))
    assert "use-pnpm" not in inbox()


def test_it_cannot_replace_a_candidate_that_is_about_something_else(shop, take):
    candidate = mined("bump.sh")
    take(shop.rule(draft="- Always write prices in cents.", turns=[shop.cents], replaces=[candidate.name]))
    assert candidate.name in inbox()


def test_excluding_the_project_hides_them_until_it_is_read_again(shop, take, project_dir):
    take(shop.rule())
    add_folder("exclude_projects", str(project_dir))
    assert inbox() == discovered() == []
    remove_folder("exclude_projects", str(project_dir))
    assert inbox()[0] == "use-pnpm"


def test_a_repeat_of_one_that_was_joined_to_another_is_not_reported_as_kept(shop, take):
    other = shop.rule(name="commit-lock", draft="- Commit the lockfile with its change.", turns=shop.corrections)
    first, second = take(shop.rule(), other).kept
    Proposal.objects.filter(id=first.id).update(joined_to=second)

    assert take(shop.rule()).kept == []
