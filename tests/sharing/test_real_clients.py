"""Each real client, run against a scripted model, is sent what was accepted for it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ingest import clock
from skilldash.library import catalogue, sharing
from skilldash.writer.undoing import undo
from tests.library import real_client
from tests.library.files import put, put_skill
from tests.shared import shared_path
from tests.sharing.agents import ALL, CLAUDE, CODEX, GEMINI, NAME, OPENCODE, accepted, plan_of, rule, skill, use
from tests.sharing.layouts import AGENTS, LAYOUTS, lay_out

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

PROMPTED = {CODEX: ["exec"], GEMINI: ["-y", "-p"], OPENCODE: ["run"]}


@pytest.fixture(params=ALL)
def agent(request):
    return request.param


def sent_by(agent, work, prompt="A-PROMPT"):
    """The harnesses show the client `work` as its own: `shop`, `home` and `config` are the tests' folders."""
    if agent == CLAUDE:
        real_client.CLIENT or pytest.skip("SKILLDASH_TEST_CLIENT names no Claude Code binary")
        return real_client.sent_with(real_client.run_client(work, [{"turns": [prompt]}]), prompt)
    install = Path(os.environ.get("SKILLDASH_TEST_AGENTS") or pytest.skip("SKILLDASH_TEST_AGENTS is not set"), agent)
    if not (install / "node_modules/.bin" / agent).exists():
        pytest.skip(f"{agent} is not installed in {install}")
    runs = [{"args": [*PROMPTED[agent], prompt], "timeout": 240}]
    scenario = put(work / "scenario.json", json.dumps({"client": agent, "runs": runs}))
    harness = shared_path("other-agents/real-clients/run.py")
    subprocess.run([sys.executable, harness, scenario, work, "--install", install], check=True, timeout=300)
    return real_client.sent_with((work / "out/requests.jsonl").read_text().splitlines(), prompt)


def test_it_sends_the_accepted_skills_and_rules_until_they_are_undone(agent, project_dir, config_dir, tmp_path):
    lay_out(project_dir, {})
    use(project_dir, *ALL)
    put_skill(project_dir / (".codex" if agent == CLAUDE else ".claude"), "deploy-to-staging")
    others = [each for each in ALL if each != agent]
    changes = [
        accepted(skill(project_dir)),
        accepted(skill(project_dir, "sign-release-tags", scope=["user"])),
        accepted(rule(project_dir, "- OUR-RULE\n", "ours")),
        accepted(rule(project_dir, "- MY-RULE\n", "mine", scope=["user"])),
        accepted(rule(project_dir, "- THEIR-RULE\n", "theirs", scope=["user"], client=others)),
        sharing.share(catalogue.find_item(catalogue.load_items(), "deploy-to-staging"), ALL, clock.now()),
    ]
    lessons = [NAME, "sign-release-tags", "OUR-RULE", "MY-RULE"]

    sent = sent_by(agent, tmp_path)
    assert [each for each in (*lessons, "deploy-to-staging") if each not in sent] == []
    assert "THEIR-RULE" not in sent

    for change in changes:
        undo(change)
    sent = sent_by(agent, tmp_path, "AFTER-THE-UNDO")
    assert [each for each in lessons if each in sent] == []


@pytest.mark.parametrize("layout", [each for each in LAYOUTS if each != "nothing"])
def test_it_sends_the_new_rule_with_what_it_read_before(agent, project_dir, tmp_path, layout):
    lay_out(project_dir, LAYOUTS[layout][0])
    use(project_dir, *ALL)
    had_old = any(agent in each.clients and "OLD-WORDS" in each.text for each in catalogue.load_instructions())
    accepted(rule(project_dir))
    sent = sent_by(agent, tmp_path)
    assert ("NEW-RULE" in sent, "OLD-WORDS" in sent) == (True, had_old)


@pytest.mark.parametrize("over", [0, len("E\n")])
def test_codex_cuts_a_rule_off_exactly_when_the_page_says_so(project_dir, tmp_path, over):
    lay_out(project_dir, {AGENTS: "x\n"})
    use(project_dir, CODEX)
    proposal = rule(project_dir)
    room = 32 * 1024 - len(plan_of(proposal).writes[0].after)
    put(project_dir / AGENTS, "x" * (1 + room + over) + "\n")
    is_warned = "would cut this rule off" in " ".join(plan_of(proposal).warnings)
    accepted(proposal)
    assert is_warned == bool(over) == ("NEW-RULE" not in sent_by(CODEX, tmp_path))


@pytest.mark.parametrize("agent", [CODEX, OPENCODE])
def test_it_lists_a_skill_once_that_it_finds_in_two_places(agent, project_dir, tmp_path):
    lay_out(project_dir, {})
    use(project_dir, *ALL)
    put_skill(project_dir / ".codex", NAME)
    sharing.share(catalogue.find_item(catalogue.load_items(), NAME), ALL, clock.now())
    assert max(each.count(f"{NAME}/SKILL.md") for each in sent_by(agent, tmp_path).splitlines()) == 1
