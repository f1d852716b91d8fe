"""From the agents' histories to their files."""

import pytest

from detection.agents_in_use import written_for
from detection.asking.project_files import ProjectFiles
from detection.models import Proposal
from ingest import clock
from skilldash.forgetting import Selection, forget
from skilldash.library import catalogue, sharing
from skilldash.updating import update
from tests.clients.test_evidence import corrected_in_each
from tests.library.files import put, put_skill
from tests.library.shop import EMOJI, Shop
from tests.sharing.agents import ALL, NAME, accepted, holding, skill, use
from tests.sharing.layouts import AGENTS, CLAUDE_MD, GEMINI_MD, OLD
from tests.transcripts import Transcript

pytestmark = pytest.mark.django_db

SAID = "- Use pnpm instead of npm.\n"


@pytest.mark.parametrize(
    ("told", "written"),
    [([], {AGENTS, GEMINI_MD}), ([AGENTS], {GEMINI_MD}), ([GEMINI_MD], {AGENTS}), ([AGENTS, GEMINI_MD], set())],
)
def test_a_correction_reaches_the_agents_that_have_not_been_told(scratch_home, project_dir, told, written):
    for name in told:
        put(project_dir / name, SAID)
    corrected_in_each(scratch_home, project_dir)
    update()
    parts = [part for rule in Proposal.objects.filter(kind="candidate") for part in accepted(rule).with_parts()]
    assert {each.path for each in parts} == {str(project_dir / name) for name in written}
    assert holding(project_dir, "pnpm") == {AGENTS, GEMINI_MD}


def test_what_only_claude_code_was_told_is_proposed_for_the_others(client, scratch_home, config_dir, project_dir):
    put(project_dir / CLAUDE_MD, SAID)
    put(project_dir / AGENTS, OLD)
    Transcript(config_dir, project_dir).user("add the basket").edit("a.py").reply("Done.").save()
    corrected_in_each(scratch_home, project_dir)
    update()
    rule = Proposal.objects.get(kind="candidate")
    assert "The instructions of Claude Code say this already." in client.get(f"/proposals/{rule.id}/").text
    assert {each.path for each in accepted(rule).with_parts()} == {
        str(project_dir / each) for each in (AGENTS, GEMINI_MD)
    }


@pytest.mark.parametrize("is_linked_for_claude", [False, True])
def test_a_shared_skill_is_refined_once_for_all(config_dir, project_dir, is_linked_for_claude):
    shop = Shop(config_dir, project_dir)
    use(project_dir, *ALL)
    if is_linked_for_claude:
        shop.claude.rename(project_dir / ".agents")
    sharing.share(catalogue.find_item(catalogue.load_items(), "release"), ALL, clock.now())
    shop.correct(*EMOJI)
    accepted(Proposal.objects.get(kind="refinement"))
    assert all(
        "emoji" in (project_dir / root / "skills/release/SKILL.md").read_text() for root in (".agents", ".claude")
    )
    assert len(holding(project_dir, "emoji")) == 1


def test_ask_claude_sees_what_the_projects_other_agents_load(project_dir):
    use(project_dir, *ALL)
    accepted(skill(project_dir))
    put_skill(project_dir / ".codex", "sign-tags")
    put(project_dir / GEMINI_MD, OLD)
    files = ProjectFiles(str(project_dir), [])
    assert [files.name_of(each.path) for each in (*files.installed, *files.instructions)] == [
        f".agents/skills/{NAME}/SKILL.md",
        ".codex/skills/sign-tags/SKILL.md",
        GEMINI_MD,
    ]


@pytest.mark.django_db(transaction=True)
def test_a_lesson_keeps_its_agents_when_one_of_its_sessions_is_forgotten(scratch_home, project_dir):
    corrected_in_each(scratch_home, project_dir)
    update()
    accepted(rule := Proposal.objects.get(kind="candidate"))
    forget(Selection(session=rule.session_ids[0]))
    rule.refresh_from_db()
    assert (rule.draft, written_for(rule)) == ("", ["codex", "gemini", "opencode"])
