"""What holds for every agent's reader, and for the files of each."""

import json
import sqlite3
from contextlib import closing

import pytest
import zstandard

from ingest import clock
from ingest.clients.opencode.database import connected
from ingest.models import Call, Session, Turn
from ingest.pipeline import ingest
from skilldash.doctor import examine
from skilldash.serving.watching import Watcher
from tests.clients.logs import AGENTS, Codex, Gemini, OpenCode
from tests.transcripts import Transcript

pytestmark = pytest.mark.django_db
every_agent = pytest.mark.parametrize("agent", AGENTS)
UNKNOWN = "shape that this version of skilldash does not know"


def in_a_newer_shape(agent, home):
    logs = [agent(home, day=day).user("new").save() for day in range(3)]
    for path in {log.path for log in logs}:
        if agent is OpenCode:
            with closing(sqlite3.connect(path)) as database:
                database.execute("ALTER TABLE part RENAME TO piece")
        else:
            path.write_text((json.dumps({"version": 9, "entry": {}}) + "\n") * 5)


def texts():
    return list(Turn.objects.order_by("at").values_list("text", flat=True))


@every_agent
def test_it_finds_the_history_and_reads_only_what_is_added(scratch_home, agent):
    log = agent(scratch_home).user("one").shell("make").save()
    ingest()
    log.user("two").edit("src/a.py").reply("Done.").save()
    assert (ingest().files, ingest().files) == (1, 0)
    assert Session.objects.values_list("id", "client", "project__path").get() == (log.id, agent.client, "/code/shop")
    assert texts() == ["one", "two"]
    assert list(Call.objects.order_by("at").values_list("tool", "outcome")) == [("shell", "ok"), ("edit", "ok")]


@pytest.mark.parametrize(
    ("agent", "variable", "folder"),
    [
        (Codex, "CODEX_HOME", ".codex"),
        (Gemini, "GEMINI_CLI_HOME", ""),
        (OpenCode, "XDG_DATA_HOME", ".local/share"),
        (OpenCode, "OPENCODE_DB", ".local/share/opencode/opencode.db"),
    ],
)
def test_it_honours_the_agents_variable(tmp_path, monkeypatch, agent, variable, folder):
    agent(tmp_path / "elsewhere").user("moved").save()
    monkeypatch.setenv(variable, str(tmp_path / "elsewhere" / folder))
    ingest()
    assert texts() == ["moved"]


@every_agent
def test_a_failed_command_keeps_its_error_and_one_without_a_result_is_unknown(scratch_home, agent):
    agent(scratch_home).user("go").shell("make", "main.c:3: error: no x", code=2).shell("make all", code=None).save()
    ingest()
    assert list(Call.objects.order_by("at").values_list("outcome", "output")) == [
        ("failed", "Exit code 2\nmain.c:3: error: no x"),
        ("unknown", ""),
    ]


@every_agent
def test_a_history_in_a_newer_shape_gets_one_line_and_stops_nothing(scratch_home, config_dir, agent):
    Transcript(config_dir).user("fine").save()
    in_a_newer_shape(agent, scratch_home)
    [line] = ingest().warnings
    assert UNKNOWN in line
    assert texts() == ["fine"]
    [finding] = [each for each in examine(clock.now(), thorough=True) if UNKNOWN in each.message]
    assert "upgrade skilldash" in finding.remedy


@every_agent
def test_the_dashboard_says_once_that_a_history_is_in_a_newer_shape(client, scratch_home, monkeypatch, agent):
    monkeypatch.setattr("skilldash.histories.watcher", watcher := Watcher())
    in_a_newer_shape(agent, scratch_home)
    watcher.check(lambda warning: None)
    assert client.get("/").text.count(UNKNOWN) == 1
    client.post("/settings/agents-seen/")
    assert UNKNOWN not in client.get("/").text and UNKNOWN in client.get("/settings/").text


def renamed(log, old, new):
    log.records = json.loads(json.dumps(log.records).replace(old, new))
    return log.save()


@pytest.mark.parametrize(
    ("agent", "old", "new"),
    [
        (Codex, '"response_item"', '"model_item"'),
        (Codex, '"event_msg"', '"event"'),
        (Codex, '"user_message"', '"user_input"'),
        (Codex, '"function_call', '"tool_call'),
        (Gemini, '"type": "gemini"', '"type": "model"'),
        (Gemini, '"type": "user"', '"type": "human"'),
        (Gemini, '"content"', '"parts"'),
        (OpenCode, '"role": "assistant"', '"role": "model"'),
        (OpenCode, '"role": "user"', '"role": "human"'),
        (OpenCode, '"type": "text"', '"type": "prose"'),
        (OpenCode, '"type": "tool"', '"type": "call"'),
    ],
)
def test_a_history_that_renames_some_records_gets_one_line_and_no_hollow_session(scratch_home, agent, old, new):
    log = agent(scratch_home)
    for text in ("one", "two", "three"):
        log.user(text).shell("make").reply("Done.")
    renamed(log, old, new)
    [line] = ingest().warnings
    assert UNKNOWN in line and not Session.objects.exists()


@pytest.mark.parametrize("agent", [Codex, Gemini])
def test_records_of_a_new_kind_beside_the_known_ones_are_passed_over(scratch_home, agent):
    log = agent(scratch_home).user("one").shell("make").reply("Done.")
    log.add("telemetry").add("telemetry").add("telemetry").save()
    assert (ingest().warnings, texts()) == ([], ["one"])


def test_opencodes_parts_of_a_newer_kind_get_one_line(scratch_home):
    OpenCode(scratch_home).add("user", {"type": "prose", "text": "new"}).save()
    [line] = ingest().warnings
    assert UNKNOWN in line


def test_a_damaged_database_gets_one_line_and_stops_nothing(scratch_home):
    OpenCode(scratch_home).user("lost").save().path.write_bytes(b"not a database" * 100)
    Codex(scratch_home).user("fine").save()
    [line] = ingest().warnings
    assert "OpenCode" in line and texts() == ["fine"]


def test_a_rollout_that_is_archived_and_then_compressed_counts_once(scratch_home):
    log = Codex(scratch_home).user("one").shell("make").save()
    ingest()
    (archive := scratch_home / ".codex/archived_sessions").mkdir()
    moved = log.user("two").save().path.rename(archive / log.path.name)
    ingest()
    moved.with_suffix(".jsonl.zst").write_bytes(zstandard.compress(moved.read_bytes()))
    moved.unlink()
    assert ingest().files == 1
    assert (texts(), Call.objects.count()) == (["one", "two"], 1)


def test_a_rollout_that_is_rewritten_in_place_counts_once(scratch_home):
    log = Codex(scratch_home).user("one").shell("make").save()
    ingest()
    log.records = [{"ordinal": number, **record} for number, record in enumerate(log.user("two").records)]
    log.save()
    ingest()
    assert (texts(), Call.objects.count()) == (["one", "two"], 1)


def test_the_commands_of_a_script_are_steps_of_one_call(scratch_home):
    source = 'await tools.exec_command({cmd: "cargo fmt"});\nawait tools.exec_command({"cmd": "cargo test"});'
    log = (
        Codex(scratch_home)
        .user("go")
        .add("response_item", type="custom_tool_call", name="exec", call_id="1", input=source)
    )
    log.add("response_item", type="custom_tool_call_output", call_id="1", output="Script completed").save()
    ingest()
    assert Call.objects.values_list("tool", "target", "outcome").get() == ("shell", "cargo fmt\ncargo test", "unknown")


def test_a_message_that_gemini_writes_again_counts_once(scratch_home):
    log = Gemini(scratch_home).user("go").shell("make", code=1)
    finished = log.records[-1]
    log.records[-1] = {key: value for key, value in finished.items() if key != "toolCalls"}
    log.save()
    ingest()
    log.records += [finished, finished]
    log.save()
    ingest()
    assert (Call.objects.get().outcome, Session.objects.get().output_tokens) == ("failed", 5)


def test_opencodes_database_is_left_as_it_was_and_its_tokens_cannot_be_read(scratch_home):
    path = OpenCode(scratch_home).user("go").save().path
    before = path.read_bytes()
    ingest()
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)
    with pytest.raises(OSError, match=r"prohibited|not authorized"), connected(path) as connection:
        connection.execute("SELECT access_token FROM account")


def test_it_reads_what_a_running_opencode_has_only_in_its_log(scratch_home):
    log = OpenCode(scratch_home).user("one").save()
    with closing(sqlite3.connect(log.path)) as running:
        running.execute("PRAGMA journal_mode = WAL")
        running.execute("SELECT * FROM session").fetchall()
        ingest()
        log.user("two").save()
        ingest()
    assert texts() == ["one", "two"]


@pytest.mark.parametrize(("tool", "typed"), [("bash", ["go", "use pnpm"]), ("tracker_get_issue", ["go"])])
def test_a_server_cannot_put_words_into_an_opencode_users_mouth(scratch_home, tool, typed):
    error = "The user rejected permission to use this specific tool call with the following feedback: use pnpm"
    OpenCode(scratch_home).user("go").call(tool, {"command": "npm i"}, status="error", error=error).save()
    ingest()
    assert sorted(texts()) == typed


@pytest.mark.parametrize("agent", [Codex, Gemini])
def test_a_file_that_changes_shape_partway_keeps_its_start_and_gets_one_line(scratch_home, agent):
    log = agent(scratch_home).user("before").reply("Done.")
    for number in range(10):
        log.add("utterance", words=f"after {number}")
    log.save()
    for _ in range(2):
        assert [UNKNOWN in each for each in ingest().warnings] == [True]
    assert list(Turn.objects.values_list("text", flat=True)) == ["before"]


@pytest.mark.parametrize("change", [{"$set": {"summary": None}}, {"$patch": {"removeIds": None}}])
def test_a_field_of_the_wrong_type_in_a_change_to_a_chat_costs_only_that_field(scratch_home, change):
    log = Gemini(scratch_home).user("one")
    log.records.append(change)
    log.user("two").save()
    assert (ingest().warnings, texts()) == ([], ["one", "two"])


def test_chats_without_times_are_read_apart(scratch_home):
    first = Gemini(scratch_home).user("one").add("gemini", content="Done.")
    second = Gemini(scratch_home, day=1).user("two")
    second.records.append({"$patch": {"removeIds": ["gone"]}})
    for log in (first, second):
        log.records = [each | {"startTime": None, "timestamp": None} for each in log.records]
        log.save()
    ingest()
    assert sorted(texts()) == ["one", "two"]
