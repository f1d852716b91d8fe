"""`ask`, against a stand-in for the client."""

import json
import os

import pytest

from tests.asking.shop import RULE, answering, reply


def written(skilldash):
    return [each["name"] for each in json.loads(skilldash("suggest", "--json").stdout) if each["author"] == "claude"]


def configure(data_dir, line):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "config.yaml").write_text(line)


def test_it_sends_the_printed_brief_with_no_tools_and_reports_the_cost(skilldash, transcripts, claude, data_dir):
    claude.prints(answering(reply(transcripts.rule(), transcripts.skill(turns=["deadbeef"]))))
    brief = skilldash("ask", "--brief").stdout
    done = skilldash("ask", "--yes")
    [call] = claude.calls
    assert call["brief"] == brief and "@" not in call["prompt"]
    arguments = call["arguments"]
    assert {"--safe-mode", "--no-session-persistence", "--strict-mcp-config"} <= set(arguments)
    assert [arguments[arguments.index(flag) + 1] for flag in ("--tools", "--max-budget-usd")] == ["", "2"]
    assert (call["folder"], call["profile"], list((data_dir / "asking").iterdir())) == ([], "minimal", [])
    assert "through your own Claude Code, with a cap of $2.00" in done.stderr
    assert "Kept 1 proposal and dropped 1. It cost $0.25." in done.stdout
    assert "Dropped cut-release: None of the turns" in done.stdout
    best = json.loads(skilldash("discover", "--json").stdout)["candidates"][0]
    assert (best["author"], best["draft"], best["occurrences"]) == ("claude", RULE, 3)
    assert best["evidence"]["sessionIds"] == [each.id for each in transcripts.sessions[:3]]


def test_any_other_models_reply_is_taken_from_standard_input(skilldash, transcripts, project_dir):
    given = json.dumps(reply(transcripts.rule()))
    done = skilldash("ask", "--project", project_dir, "--reply", "-", "--json", input=given)
    assert [each["name"] for each in json.loads(done.stdout)["kept"]] == written(skilldash) == ["use-pnpm"]
    assert "written by Claude" in skilldash("suggest", "--show", "use-pnpm").stdout


def test_nothing_is_sent_unasked(skilldash, transcripts, claude, data_dir):
    claude.prints(answering(reply()))
    for command in ("ingest", "discover", "suggest", "doctor"):
        skilldash(command, check=False)
    assert "confirm with --yes" in skilldash("ask", input="y\n", check=False).stderr
    assert "Only a person" in skilldash("ask", "--yes", env={"CLAUDECODE": "1"}, check=False).stderr
    configure(data_dir, "ask_enabled: false")
    for arguments in (["--yes"], ["--brief"]):
        assert "switched off" in skilldash("ask", *arguments, check=False).stderr
    assert claude.calls == []


FAILED = {"subtype": "success", "is_error": True}


@pytest.mark.parametrize(
    ("printed", "message"),
    [
        (None, "Claude Code was not found"),
        ({"output": "", "errors": "error: unknown option '--safe-mode'", "status": 1}, "too old"),
        ({"output": FAILED | {"result": "Not logged in · Please run /login"}, "status": 1}, "signed out"),
        ({"output": FAILED | {"subtype": "error_max_budget_usd", "total_cost_usd": 2.1}}, "cap of $2.00"),
        ({"output": FAILED | {"result": "API Error: 529 \x1b[2JOverloaded"}, "status": 1}, "API Error: 529 Overloaded"),
        ({"output": {"subtype": "success", "is_error": False, "result": "Over budget?"}}, "not answer in the shape"),
        ({"output": answering({"rules": []})}, "not in the shape"),
        ({"output": "Segmentation fault", "status": 139}, "failed: Segmentation fault"),
    ],
)
def test_a_client_that_fails_gets_one_sentence_and_changes_nothing(skilldash, transcripts, claude, printed, message):
    if printed:
        claude.prints(**printed)
    done = skilldash("ask", "--yes", check=False)
    assert done.returncode == 1 and message in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr
    assert written(skilldash) == []


def test_a_slow_client_is_stopped(skilldash, transcripts, claude, data_dir):
    claude.prints(answering(reply(transcripts.rule())))
    claude.wait.touch()
    configure(data_dir, "ask_timeout_seconds: 2")
    assert "no answer in 2 s" in skilldash("ask", "--yes", check=False).stderr
    for call in claude.calls:
        with pytest.raises(ProcessLookupError):
            os.kill(call["pid"], 0)
