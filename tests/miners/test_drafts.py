import json
import re

import pytest
import yaml
from skills_ref import validate

from detection.drafting import draft
from detection.evidence.commands import usual_command
from tests.miners.test_requests import deploy
from tests.miners.test_routines import checked

HOSTILE = 'deploy to staging: "now" <b>\n---\nname: evil'


@pytest.fixture
def varied(history):
    for number in range(4):
        session = checked(history).bash("pytest", "pytest: command not found", error=True).bash("uv run pytest")
        session.edit("a/order.go").edit("b/order.ts").user("Never edit generated protobuf files.").reply("Yes.")
        deploy(session, HOSTILE if number else "deploy to staging", 100 + number)
    return history


def test_it_drafts_a_valid_skill_of_any_pattern_in_any_form(varied, tmp_path):
    patterns = varied.patterns()
    assert len({each.kind for each in patterns}) == 9
    for index, pattern in enumerate(patterns):
        for form in ({}, {"scope": "user"}, {"quotations": False}):
            drafted = draft(pattern, home="skill", **form)
            folder = tmp_path / str(index) / drafted.name
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "SKILL.md").write_text(drafted.text, encoding="utf-8")
            assert validate(folder) == []
            assert not re.search(r"\n\n\n|## [^\n]+\n\n##", drafted.text)
            assert re.fullmatch(r"(?:- \S.*\n)+", draft(pattern, home="rule", **form).text)


def test_it_writes_frontmatter_that_parses_back(varied):
    request = next(each for each in varied.candidates() if each.kind == "request")
    drafted = draft(request, name="ship", frontmatter={"argument-hint": "[build]"})
    header = yaml.safe_load(drafted.text.split("\n---\n")[0])
    assert (header["name"], header["description"], header["argument-hint"]) == ("ship", drafted.description, "[build]")
    assert all(isinstance(value, str) for value in header["metadata"].values())
    assert len(drafted.description) <= 250


def test_it_leaves_the_quotations_out_when_asked(varied):
    request = next(each for each in varied.candidates() if each.kind == "request")
    assert "deploy to staging" in draft(request).text
    assert "deploy to staging" not in draft(request, quotations=False).text.lower()


@pytest.mark.parametrize(
    ("runs", "usual"),
    [
        (["git checkout -b fix/a", "git checkout -b fix/b", "git checkout -b fix/c"], "git checkout -b <branch>"),
        (["git add a.py b.py", "git add c.py", "git add src/d.py src/e.py"], "git add <files>"),
        (["git commit -m 'a'", "git commit -m \"$(cat <<'EOF'\nb\nEOF\n)\""], 'git commit -m "<message>"'),
        (["gh run view 123 --log-failed", "gh run view 456 --log-failed"], "gh run view <number> --log-failed"),
        (["git diff v1..HEAD", "git diff v2..HEAD", "git diff v3..HEAD"], "git diff <base>..HEAD"),
        (["tox -e py -v", "tox -e py", "tox -e py"], "tox -e py"),
    ],
)
def test_it_writes_a_command_in_its_usual_form(runs, usual):
    assert usual_command((str(index), run) for index, run in enumerate(runs)) == usual


def test_it_gives_the_same_output_whatever_the_hash_seed(varied, skilldash, tmp_path):
    varied.sessions()
    outputs = []
    for seed in ("1", "2"):
        found = skilldash("discover", "--json", env={"PYTHONHASHSEED": seed, "SKILLDASH_HOME": str(tmp_path / seed)})
        outputs.append([each["draft"] for each in json.loads(found.stdout)["candidates"]])
    assert outputs[0] == outputs[1] != []
