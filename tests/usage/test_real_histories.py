"""The report against figures that were not made by skilldash."""

import json
import re
import tarfile
from collections import Counter

import pytest

from tests.shared import shared_path

pytestmark = pytest.mark.slow


def by_key(rows):
    return {row.get("key") or row["agent"]: row for row in rows}


def test_it_agrees_with_the_true_counts_of_the_captures(report, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(shared_path("data/captures")))
    found = report()
    counts = found["counts"]
    assert (counts["sessions"], counts["toolCalls"], counts["subagentToolCalls"]) == (23, 53, 9)
    assert (counts["agentEvents"], counts["agentPairs"]) == (20, 10)
    skills, commands, agents = by_key(found["skillStats"]), by_key(found["commandStats"]), by_key(found["agentStats"])
    assert skills["run-tests"]["routes"] == {"typed": 3, "model": 2, "agent": 7}
    assert skills["audit"]["routes"] == {"typed": 1, "model": 1, "agent": 0}
    assert not skills.keys() & {"no-such-skill", "nope", "context", "inline-write", "model-only"}
    assert [each["key"] for each in found["wantedSkills"]] == ["no-such-skill"]
    assert [commands[key]["count"] for key in ("/run-tests", "/clear", "/compact", "/ship")] == [3, 2, 2, 1]
    assert "/nope" not in commands
    ends = {end: sum(each[end] for each in agents.values()) for end in ("failed", "turnLimit", "interrupted")}
    assert ends == {"failed": 2, "turnLimit": 1, "interrupted": 1}
    assert [agents["reviewer"][key] for key in ("completed", "background", "parallel")] == [4, 3, 2]


def simple_count(folder):
    """Skill calls that were not answered with an error, and typed skills, each id once. It shares no product code."""
    calls, errors, typed = {}, set(), {}
    for path in folder.rglob("*.jsonl"):
        for line in path.read_text(encoding="utf-8").split("\n"):
            record = json.loads(line) if line.strip() else {}
            content = (record.get("message") or {}).get("content") or []
            if isinstance(content, str):
                if content.startswith("<command-message>"):
                    typed[record["uuid"]] = re.search("<command-name>/(.*?)<", content)[1]
                continue
            calls |= {block["id"]: block["input"]["skill"] for block in content if block.get("name") == "Skill"}
            errors |= {block["tool_use_id"] for block in content if block.get("is_error")}
    loaded = Counter(skill for id, skill in calls.items() if id not in errors) + Counter(typed.values())
    return loaded, Counter(skill for id, skill in calls.items() if id in errors)


@pytest.mark.parametrize("history", ["oh-my-posh", "context-evaluator"])
def test_it_agrees_with_a_simple_count_of_skills(report, config_dir, history):
    with tarfile.open(shared_path(f"data/histories/{history}.tar.xz")) as archive:
        for member in archive:
            if member.isfile() and member.name.endswith(".jsonl"):
                path = config_dir / "projects" / member.name.partition("projects/")[2]
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(archive.extractfile(member).read())
    loaded, failed = simple_count(config_dir)
    found = report()
    assert loaded or failed
    assert {each["key"]: each["count"] for each in found["skillStats"]} == loaded
    wanted = {each["key"]: each["count"] for each in found["wantedSkills"]}
    assert wanted == {skill: count for skill, count in failed.items() if skill not in loaded}
