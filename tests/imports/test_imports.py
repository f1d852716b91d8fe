import hashlib
import json
import sqlite3
from contextlib import closing

import pytest

from ingest.config_file import save_config
from ingest.errors import UserError
from ingest.history import load_sessions
from ingest.models import Activation, AgentRun, Call, Event, Project, Session, Turn
from ingest.pipeline import ingest
from skilldash.forgetting import Selection, forget
from tests.transcripts import START, Transcript

pytestmark = pytest.mark.django_db

AT = int(START.timestamp() * 1000)
TS = "2026-03-02T09:00:10Z"
SUMMARY = {
    "sessionId": "é",
    "startTime": AT,
    "endTime": AT + 47 * 60_000,
    "durationMinutes": 47,
    "source": "resume",
    "reason": "logout",
    "metrics": {"userMessages": 12, "toolCalls": 89},
    "topCommands": ["vitest"],
    "topFiles": ["src/api/a.ts"],
}


def write(path, *rows, encoding="utf-8", gap="\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((gap.join(json.dumps(row) for row in rows) + gap).encode(encoding))
    return path


def envelope(data):
    checksum = hashlib.sha256(json.dumps(data, separators=(",", ":"), ensure_ascii=False).encode()).hexdigest()
    return {"timestamp": AT, "category": "sessions", "data": data, "_checksum": checksum}


def database(path, *events):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA journal_mode=WAL")
        db.execute(
            "CREATE TABLE events (id, session_id, project_path, tool_name, tool_input, tool_response, success, "
            "timestamp, agent_id)"
        )
        for number, (session, command, success) in enumerate(events):
            given, at = json.dumps({"command": command}), f"2026-03-02 09:0{2 * number}:00"
            row = (number, session, "/code/shop", "Bash", given, "error: no", success, at, "claude-code")
            db.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    return path


def everything():
    records = [sorted(model.objects.values_list("session_id", "key")) for model in (Turn, Call, Event)]
    sessions = Session.objects.order_by("id").values_list("id", "origin", "started_at", "ended_at", "source", "summary")
    return list(sessions), records, list(Project.objects.values_list("path")), Activation.objects.count()


@pytest.mark.parametrize("row", [SUMMARY, envelope(SUMMARY)], ids=["bare", "envelope"])
@pytest.mark.parametrize("saved", [{}, {"encoding": "utf-8-sig", "gap": "\r\n\r\n"}, {"encoding": "utf-16"}])
def test_it_reads_a_summary_whatever_the_file_is_called(project_dir, row, saved):
    assert ingest([write(project_dir / ".planning/patterns/export.txt", row, **saved)]).warnings == []
    session = Session.objects.get()
    assert (session.id, session.source, session.reason, session.tier) == ("é", "resume", "logout", "persistent")
    assert (session.started_at, session.project.path) == (AT, str(project_dir))
    assert (session.summary["metrics"]["toolCalls"], session.summary["topCommands"]) == (89, ["vitest"])


def test_it_checks_the_checksum_and_reports_what_it_skips(tmp_path):
    data = {"sessionId": "é", "durationMinutes": 47, "topCommands": ["vitest"]}
    good = {**envelope(data), "_checksum": "085f957ae351d4fdf68af52b8678a704555a1c2e63556dd722e405dcd8999122"}
    tampered = {**good, "data": {**data, "sessionId": "b"}}
    rows = [good, tampered, {"ts": TS, "type": "mood", "ctx": {}}, {**SUMMARY, "startTime": "noon"}, 5]
    report = ingest([write(tmp_path / "a.jsonl", *rows)])
    assert (Session.objects.get().id, report.skipped_lines) == ("é", 4)
    assert "a wrong checksum: line 2" in report.warnings[0]
    assert "a bad `startTime`" in report.warnings[2]


def test_it_takes_keywords_in_any_case_and_drops_unknown_ones(tmp_path):
    ingest([write(tmp_path / "a.jsonl", {**SUMMARY, "source": " Clear ", "reason": "<b>", "tier": "EPHEMERAL"})])
    assert Session.objects.values_list("source", "reason", "tier").get() == ("clear", "unknown", "ephemeral")


def test_it_warns_of_a_duration_that_does_not_fit_and_keeps_it(tmp_path):
    report = ingest([write(tmp_path / "a.jsonl", {**SUMMARY, "durationMinutes": 5})])
    assert "duration" in report.warnings[0]
    assert Session.objects.get().summary["durationMinutes"] == 5


def test_it_reads_sequences_corrections_and_touched_files(tmp_path):
    rows = [
        {"ts": TS, "type": "tool-seq", "seq": ["grep", "bash:npm test"], "ctx": {}},
        {"ts": AT + 20_000, "type": "correction", "before": "npm i", "after": "pnpm i", "ctx": {"skill": "setup"}},
        {"ts": AT + 30_000, "type": "file-touch", "files": ["a.ts"], "ctx": None},
    ]
    ingest([write(tmp_path / "a.jsonl", *rows)])
    [session] = load_sessions(Session.objects.all())
    steps = [[step.name for call in turn.calls for step in call.steps] for turn in session.turns]
    assert steps == [["search", "npm test"], [], ["edit *.ts"]]
    turn = session.turns[1]
    assert (turn.kind, turn.before, turn.after, turn.active_skills) == ("correction", "npm i", "pnpm i", ["setup"])


def observability(project, session="s"):
    folder = project / ".claude/observability"
    write(folder / "skill-loads.jsonl", {"ts": TS, "skill": "ship", "trigger": "auto"}, {"ts": TS, "skill": "unknown"})
    write(folder / "command-invocations.jsonl", {"ts": TS, "command": "/gsd:plan-phase 3", "session": session})
    agent = {"agent": "tester", "session": session}
    events = [
        {"ts": AT, "event": "start", **agent},
        {"ts": AT + 1000, "event": "start", **agent, "agent": "docs"},
        {"ts": AT + 4000, "event": "stop", "exit": "error", **agent},
        {"ts": AT + 5000, "event": "start", **agent},
        {"ts": AT + 7000, "event": "stop", **agent},
    ]
    return write(folder / "agent-events.jsonl", *events)


def test_it_finds_worclaudes_files_in_a_project(project_dir):
    observability(project_dir)
    ingest([project_dir])
    assert [each.skill for each in Activation.objects.all()] == ["ship"]
    assert Event.objects.get(kind="command").name == "gsd:plan-phase"
    runs = list(AgentRun.objects.order_by("at").values_list("agent_type", "outcome", "duration_ms"))
    assert runs == [("tester", "failed", 4000), ("docs", "unfinished", None), ("tester", "completed", 2000)]


def test_a_summary_keeps_its_times_beside_another_tools_rows(project_dir):
    observability(project_dir, "é")
    write(project_dir / ".planning/patterns/sessions.jsonl", SUMMARY)
    ingest([project_dir])
    assert Session.objects.get(id="é").ended_at == SUMMARY["endTime"]


def test_a_later_import_ends_a_run_that_was_open(project_dir):
    file = observability(project_dir)
    ingest([file])
    with file.open("a") as more:
        more.write(json.dumps({"ts": AT + 9000, "event": "stop", "agent": "docs", "session": "s"}))
    ingest([file])
    assert AgentRun.objects.get(agent_type="docs").duration_ms == 8000


def test_it_reads_auto_skills_database_without_touching_it(config_dir):
    path = database(config_dir / "auto-skill/index.db", ("s", "mysql -pHunter2Secret db", 0), ("s", "make", 1))
    content = path.read_bytes()
    ingest([config_dir])
    [session] = load_sessions(Session.objects.all())
    assert [[call.outcome for call in turn.calls] for turn in session.turns] == [["failed"], ["ok"]]
    assert "Hunter2Secret" not in str(list(Call.objects.values()))
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], content)


@pytest.mark.parametrize("import_first", [True, False])
def test_a_session_also_known_from_its_transcript_adds_nothing(config_dir, project_dir, tmp_path, import_first):
    session = Transcript(config_dir).user("ship it").skill("ship").bash("make").save()
    observability(project_dir, session.id)
    write(project_dir / ".planning/patterns/.ephemeral.jsonl", {**SUMMARY, "sessionId": session.id})
    paths = [project_dir, database(tmp_path / "copy.db", (session.id, "make", 1))]
    ingest()
    expected = everything()
    if import_first:
        Project.objects.all().delete()
        session.path.touch()
        session.path = session.path.rename(session.path.parent.parent / session.path.name)
    ingest(paths)
    ingest()
    assert everything() == expected


def test_importing_twice_adds_nothing(project_dir, tmp_path):
    observability(project_dir)
    paths = [project_dir, write(tmp_path / "a.jsonl", SUMMARY), database(tmp_path / "b.db", ("t", "make", 1))]
    ingest(paths)
    expected = everything()
    assert ingest(paths).sessions == 0
    assert everything() == expected


@pytest.mark.django_db(transaction=True)
def test_what_was_forgotten_is_not_imported_again(project_dir, tmp_path):
    observability(project_dir)
    paths = [project_dir, write(tmp_path / "a.jsonl", SUMMARY)]
    ingest(paths)
    forget(Selection(everything=True))
    ingest(paths)
    assert not Session.objects.exists()


@pytest.mark.parametrize(
    "content", [b"name,age\na,1\n", b'{"name": "a"}\n', b"\x89PNG\0\xff", b"[1]", b"SQLite format 3\0x"]
)
def test_it_says_so_when_a_file_is_none_of_these_and_reads_the_rest(tmp_path, content):
    (tmp_path / "odd.jsonl").write_bytes(content)
    with pytest.raises(UserError, match=r"odd\.jsonl is neither|Cannot read the database"):
        ingest([tmp_path / "odd.jsonl", write(tmp_path / "a.jsonl", SUMMARY)])
    assert Session.objects.count() == 1


def test_it_says_so_when_a_folder_holds_nothing_to_read(project_dir):
    with pytest.raises(UserError, match="Nothing in"):
        ingest([project_dir])


def test_a_copy_of_a_config_folder_adds_only_its_own_sessions(config_dir, tmp_path):
    shared = Transcript(config_dir).user("both").bash("make").save()
    shared.path = tmp_path / "laptop" / shared.path.relative_to(config_dir)
    shared.save()
    Transcript(tmp_path / "laptop", day=1).user("only there").save()
    (tmp_path / "laptop/history.jsonl").write_text('{"display": "both"}\n')
    assert ingest([config_dir, tmp_path / "laptop"]).warnings == []
    Transcript(tmp_path / "laptop", day=2).user("later").save()
    save_config({"sources": [str(tmp_path / "laptop")]})
    assert ingest().files == 1
    assert (Turn.objects.count(), Call.objects.count()) == (3, 1)


def test_it_keeps_no_secret_as_a_source_or_reason(tmp_path):
    secret = "ghp_planted0secret1value"
    ingest([write(tmp_path / "sessions.jsonl", SUMMARY | {"source": secret, "reason": secret})])
    assert secret not in str(Session.objects.values().get())


@pytest.mark.parametrize("minutes", [1e308, float("inf"), float("nan")])
def test_it_skips_a_summary_whose_duration_is_impossible(tmp_path, minutes):
    rows = SUMMARY, SUMMARY | {"sessionId": "odd", "durationMinutes": minutes}
    assert ingest([write(tmp_path / "sessions.jsonl", *rows)]).warnings
    assert Session.objects.get().id == "é"
