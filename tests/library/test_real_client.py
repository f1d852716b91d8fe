"""Claude Code itself loads what a refinement and an agent proposal write."""

import json
import os
import subprocess
import sys

import pytest

from detection.findings import preload_problem
from ingest.installed import read_installed
from tests.library.files import put, put_skill, text_of
from tests.library.shop import Shop
from tests.shared import shared_path

CLIENT = os.environ.get("SKILLDASH_TEST_CLIENT")


@pytest.mark.skipif(not CLIENT, reason="SKILLDASH_TEST_CLIENT does not name a Claude Code binary")
def test_it_loads_a_refined_skill_and_a_composed_agent_with_its_skills(db, config_dir, tmp_path):
    work = tmp_path / "work"
    shop = Shop(config_dir, work / "shop")
    put_skill(shop.claude, "build", body="BUILD-BODY\n")
    for _ in range(3):
        shop.session().user("ship it").reply("How?").command("release").edit("VERSION").reply("Done.").save()
    shop.correct(*["never use emojis"] * 3)
    shop.use("build", "release")
    shop.accept()
    shop.accept(shop.open("agent"))
    task = {
        "description": "Go",
        "prompt": "AGENT-TASK",
        "subagent_type": "build-then-release",
        "run_in_background": False,
    }
    scenario = {
        "scripts": {
            "USE-SKILL": [[{"tool": "Skill", "input": {"skill": "release"}}], "Done."],
            "USE-AGENT": [[{"tool": "Agent", "input": task}], "Done."],
            "AGENT-TASK": ["Done."],
        },
        "runs": [{"args": ["--permission-mode", "manual"], "turns": ["USE-SKILL", "USE-AGENT"]}],
    }

    harness = [sys.executable, shared_path("real-client/run.py"), put(tmp_path / "scenario.json", json.dumps(scenario))]
    subprocess.run([*harness, work, "--client", CLIENT], check=True, timeout=120)

    requests = (work / "out/requests.jsonl").read_text().splitlines()
    main = next(line for line in requests if "USE-AGENT" in line)
    assert 'Also use when the user says \\"ship it\\".' in main
    assert "- Never use emojis." in main
    agent = next(line for line in requests if "AGENT-TASK" in line and "USE-AGENT" not in line)
    assert all(text in agent for text in ("## Order of work", "BUILD-BODY", "- Never use emojis."))
    assert {tool["name"] for tool in json.loads(agent)["body"]["tools"]} == {"Bash", "Edit", "Read"}


@pytest.mark.skipif(not CLIENT, reason="SKILLDASH_TEST_CLIENT does not name a Claude Code binary")
def test_it_knows_which_skills_the_client_preloads(tmp_path):
    project = tmp_path / "work/shop"
    fields = {f"hidden-{word}": f"disable-model-invocation: {word}" for word in ("true", "yes", "on", "1", "no")}
    fields |= {"plain": "", "scoped": "paths: '*.py'", "untyped": "user-invocable: false"}
    overrides = {f"set-{word}": word for word in ("on", "name-only", "user-invocable-only", "off")}
    for name in (*fields, *overrides):
        put_skill(project / ".claude", name, description=f"Does a job.\n{fields.get(name, '')}")
    put(project / ".claude/settings.local.json", json.dumps({"skillOverrides": overrides}))
    names = [*fields, *overrides, "simplify", "code-review", "verify", "debug", "batch", "compact"]
    put(project / ".claude/agents/all.md", text_of("all", f"Has them all.\nskills: [{', '.join(names)}]"))
    task = {"description": "Go", "prompt": "AGENT-TASK", "subagent_type": "all", "run_in_background": False}
    scenario = {
        "scripts": {"USE-AGENT": [[{"tool": "Agent", "input": task}], "Done."], "AGENT-TASK": ["Done."]},
        "runs": [{"args": ["--permission-mode", "manual"], "turns": ["USE-AGENT"]}],
    }

    harness = [sys.executable, shared_path("real-client/run.py"), put(tmp_path / "scenario.json", json.dumps(scenario))]
    subprocess.run([*harness, project.parent, "--client", CLIENT], check=True, timeout=120)

    requests = (project.parent / "out/requests.jsonl").read_text().splitlines()
    agent = next(line for line in requests if "AGENT-TASK" in line and "USE-AGENT" not in line)
    items = read_installed([str(project)])
    expected = [name for name in names if not preload_problem(name, items, str(project))]
    assert [name for name in names if f"<command-name>{name}</command-name>" in agent] == expected
