"""Only a person confirms, whichever agent runs the command."""

import pytest

from skilldash.writer import person


@pytest.mark.parametrize("variable", ["CLAUDECODE", "CODEX_THREAD_ID", "CODEX_CI", "GEMINI_CLI", "OPENCODE"])
def test_no_agent_can_undo_a_change(skilldash, variable):
    assert "Only a person" in skilldash("undo", env={variable: "1"}, check=False).stderr


@pytest.mark.parametrize(
    ("variable", "is_agent"),
    [("CLAUDECODE", False), ("OPENCODE", False), ("CODEX_THREAD_ID", True), ("GEMINI_CLI", True)],
)
def test_a_terminal_proves_nothing_where_the_agent_gives_one(monkeypatch, variable, is_agent):
    monkeypatch.setattr(person, "is_terminal", lambda stream: True)
    monkeypatch.setenv(variable, "1")
    assert person.is_agent() == is_agent


@pytest.mark.parametrize("variable", ["CODEX_HOME", "GEMINI_CLI_HOME", "OPENCODE_DB"])
def test_a_persons_own_settings_do_not_make_them_an_agent(monkeypatch, variable):
    monkeypatch.setenv(variable, "somewhere")
    assert not person.is_agent()
