"""A candidate that the user makes of one turn."""

import pytest

from detection.drafting import draft
from detection.mining import pattern_of_turn
from ingest.errors import UserError

MEMORIZE = "memorize this so it never repeats"


def drafted(history, session, words=MEMORIZE):
    uuid = session.reply("Done.").user(words).last_uuid
    session.write("reports/march.csv").bash("./tools/report.sh march").reply("Noted.")
    return draft(pattern_of_turn(history.sessions()[0], uuid))


def test_what_is_to_be_remembered_is_the_correction_before_it(history):
    session = history.change().reply("Done.").user("no, don't round the amounts before summing").edit("src/sum.rs")
    assert drafted(history, session)[2:] == ("rule", "- Don't round the amounts before summing.\n")


def test_or_the_failure_that_was_just_mended(history):
    session = history.change().bash("pytest -q", "zsh: command not found: pytest", error=True).bash("uv run pytest -q")
    assert drafted(history, session).text.startswith("- Use `uv run pytest`, not `pytest`")


def test_or_what_the_agent_wrote_down(history):
    session = history.change().reply("Done.").user(MEMORIZE)
    uuid = session.last_uuid
    note = "# Exports\n\nThe bank wants semicolons between the columns.\n\n**Why:** commas were refused."
    session.call("Write", {"file_path": "/home/ana/.claude/projects/shop/memory/exports.md", "content": note})
    text = draft(pattern_of_turn(history.sessions()[0], uuid)).text
    assert text == "- The bank wants semicolons between the columns.\n"


def test_it_says_so_when_nothing_shows_what_to_remember(history):
    with pytest.raises(UserError, match="but not what"):
        drafted(history, history.change())


def test_a_lasting_instruction_gives_a_rule_and_not_that_days_steps(history):
    made = drafted(history, history.change(), "From now on, separate the columns with semicolons.")
    assert made[2:] == ("rule", "- Separate the columns with semicolons.\n")


def test_what_is_to_be_remembered_can_stand_beside_the_request(history):
    made = drafted(history, history.change(), f"The fonts came out wrong. Build reports with xelatex. {MEMORIZE}")
    assert made[2:] == ("rule", "- Build reports with xelatex.\n")


def test_that_days_job_is_not_what_is_to_be_remembered(history):
    with pytest.raises(UserError, match="but not what"):
        drafted(history, history.change(), f"Regenerate the March report. {MEMORIZE}")
