"""`skilldash skills`."""

import io
import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tests.library.files import put, put_skill, text_of
from tests.library.shop import EMOJI, RELEASE

pytestmark = pytest.mark.slow


def skills(*arguments):
    out = io.StringIO()
    call_command("skills", *arguments, stdout=out)
    return out.getvalue()


@pytest.fixture(autouse=True)
def corrected(shop, monkeypatch):
    monkeypatch.setattr("skilldash.management.base.prepare_database", lambda: None)
    shop.correct(*EMOJI[:2])


def test_it_lists_with_findings_and_the_budget(shop):
    put_skill(shop.config_dir, "odd", text_of("odd", "\x1b[31mHelps"))

    assert "invalid-frontmatter" in skills()
    assert "Skill listing in shop" in skills()
    assert "\x1b" not in skills("odd")
    assert [(each["name"], each["activations"]) for each in json.loads(skills("--json"))] == [
        ("odd", 0),
        ("release", 2),
    ]


def test_it_lists_the_current_folder_although_it_has_no_sessions(tmp_path, monkeypatch):
    put_skill(tmp_path / "new/.claude", "fresh")
    monkeypatch.chdir(tmp_path / "new")

    assert "fresh" in skills()


def test_it_shows_progress():
    assert "2 of 3 corrections" in skills("release")
    assert json.loads(skills("release", "--json"))["lessons"][0]["progress"] == "2 of 3 corrections"


def test_it_edits_compares_and_rolls_back(shop, tmp_path, monkeypatch):
    script = put(tmp_path / "editor.py", "import sys\nopen(sys.argv[1], 'ab').write(b'Mine.')")
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, str(script)]))

    skills("release", "--edit")
    assert "+Mine." in skills("release", "--compare", "1", "2")

    said = skills("release", "--roll-back", "1")
    assert shop.text == RELEASE

    call_command("undo", re.search(r"undo (\d+)", said)[1], stdout=io.StringIO())
    assert shop.text == f"{RELEASE}Mine."


@pytest.mark.parametrize("mishap", ["open(sys.argv[1], 'w').write('Theirs')", "sys.exit(1)"])
def test_it_keeps_an_edit_that_it_cannot_save(shop, tmp_path, monkeypatch, mishap):
    script = put(tmp_path / "editor.py", f"import sys\nopen(sys.argv[2], 'w').write('Mine')\n{mishap}")
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, str(script), str(shop.path)]))

    with pytest.raises(CommandError, match="nothing was written") as failure:
        skills("release", "--edit")

    assert Path(re.search("kept in (.*)[.]", str(failure.value))[1]).read_text() == "Mine"


def test_it_warns_of_retiring_a_skill_that_an_agent_preloads(shop):
    put(shop.claude / "agents/shipper.md", text_of("shipper", "Ships.\nskills: release"))
    warnings = io.StringIO()

    call_command("skills", "release", "--retire", stdout=io.StringIO(), stderr=warnings)

    assert "The agent shipper preloads release" in warnings.getvalue()
    assert "already retired" in skills("release", "--retire")


def test_it_leaves_refinements_to_suggest(shop):
    shop.correct(EMOJI[2])
    out = io.StringIO()

    call_command("suggest", "--show", "release", stdout=out)
    call_command("suggest", "--accept", "release", stdout=out)

    assert all(text in out.getvalue() for text in (EMOJI[0], "+- No emojis in the notes."))
    assert "Cooldown ends in 7 days" in skills("release")


def test_it_retires_and_restores(shop):
    skills("release", "--retire")
    assert "Retired:" in skills()

    skills("release", "--restore")
    assert shop.text == RELEASE


def test_it_changes_nothing_for_an_agent(shop, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")

    with pytest.raises(CommandError, match="Only a person"):
        skills("release", "--retire")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing"], "No skill"),
        (["--retire"], "Name the skill"),
        (["release", "--roll-back", "x"], "no version x"),
        (["release", "--restore"], "Nothing retired"),
    ],
)
def test_it_says_what_is_wrong(arguments, message):
    with pytest.raises(CommandError, match=message):
        skills(*arguments)
