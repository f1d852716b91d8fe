import json

from tests.shared import shared_path
from tests.transcripts import Transcript


def test_it_counts_nothing_on_a_first_run(skilldash):
    assert json.loads(skilldash("status", "--json").stdout) == {
        "sessions": 0,
        "projects": 0,
        "toolCalls": 0,
        "subagentToolCalls": 0,
        "skippedLines": 0,
        "hooksInstalled": False,
    }


def test_it_counts_skipped_lines(skilldash, config_dir):
    session = Transcript(config_dir).user("go").bash("make").save()
    session.path.write_text(session.text() + "broken\n")
    skilldash("ingest")
    assert "Lines skipped       1\n" in skilldash("status").stdout


def test_it_counts_the_captured_calls_once(skilldash):
    env = {"CLAUDE_CONFIG_DIR": str(shared_path("data/captures"))}
    for _ in range(2):
        skilldash("ingest", env=env)
        figures = json.loads(skilldash("status", "--json", env=env).stdout)
        assert (figures["sessions"], figures["toolCalls"], figures["subagentToolCalls"]) == (23, 53, 9)


def test_a_refused_path_does_not_hide_what_was_read(skilldash, config_dir, tmp_path):
    good = Transcript(config_dir).user("go").save().path
    (bad := tmp_path / "notes.txt").write_text("not a transcript\n")
    done = skilldash("ingest", good, bad, check=False)
    assert done.stderr.startswith(f"Error: {bad}")
    assert done.stderr.endswith("Other files read: 1.\n")
