"""What the real clients wrote, against the counts known to be true of it."""

import shutil
import sqlite3
import tarfile
from contextlib import closing

import pytest
from django.db.models import F, Sum

from ingest.models import Activation, Call, Project, Reply, Session, Turn
from ingest.pipeline import ingest
from skilldash.status import status
from tests.ingest.snapshot import snapshot, start_afresh
from tests.shared import shared_path

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

# Sessions, typed messages, calls, calls that failed, skill uses, replies, tokens.
CAPTURES = {
    "codex": (12, 24, 44, 11, 5, 68, 1_363_400),
    "gemini": (8, 15, 27, 9, 3, 36, 721_800),
    "opencode": (8, 16, 31, 11, 3, 42, 842_100),
}
# For each agent: sessions without subagents, typed messages, calls.
HISTORIES = {
    "session-bridge": {"codex": (17, 57, 1508), "gemini": (4, 11, 59), "opencode": (5, 8, 144)},
    "hk": {"codex": (6, 26, 653)},
    "entire-skills": {"codex": (4, 63, 609)},
    "entire-skills-paginated": {"codex": (4, 63, 609)},
    "entirecontext-codex": {"codex": (14, 19, 279)},
    "gatomia": {"opencode": (42, 45, 1492)},
    "biome-config": {"opencode": (3, 6, 17)},
}


def totals():
    figures = status()
    replies = Reply.objects.filter(output_tokens__gt=0)
    tokens = F("input_tokens") + F("output_tokens") + F("cache_read_tokens") + F("cache_write_tokens")
    return (
        figures["sessions"],
        Turn.objects.count(),
        figures["toolCalls"] + figures["subagentToolCalls"],
        Call.objects.exclude(outcome__in=("ok", "unknown")).count(),
        Activation.objects.count(),
        replies.count(),
        replies.aggregate(all=Sum(tokens))["all"],
    )


def capture(name, home):
    shutil.copytree(shared_path(f"other-agents/captures/{name}"), home, dirs_exist_ok=True)


def read_history(name, folder):
    with tarfile.open(shared_path(f"other-agents/histories/{name}.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    ingest([next(folder.rglob("SOURCE.json")).parent])


@pytest.mark.parametrize("name", CAPTURES)
def test_the_captures_give_their_totals_and_a_second_run_reads_nothing(scratch_home, name):
    capture(name, scratch_home)
    assert ingest().warnings == []
    assert totals() == CAPTURES[name]
    assert (ingest().files, totals()) == (0, CAPTURES[name])


@pytest.mark.parametrize("name", CAPTURES)
def test_small_pieces_give_the_same_rows(scratch_home, monkeypatch, name):
    capture(name, scratch_home)
    ingest()
    whole = snapshot()
    start_afresh()
    for module in ("ingest.transcripts.lines", "ingest.clients.opencode.reader"):
        monkeypatch.setattr(f"{module}.PIECE_BYTES", 1)
    ingest()
    assert snapshot() == whole


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_files_that_grow_between_runs_give_the_same_totals(scratch_home, name):
    capture(name, scratch_home)
    files = {path: path.read_bytes() for path in scratch_home.rglob("*.jsonl")}
    for part in range(1, 14):
        for path, content in files.items():
            path.write_bytes(content[: len(content) * part // 13])
        ingest()
    assert totals() == CAPTURES[name]


def test_a_database_that_grows_between_runs_gives_the_same_totals(scratch_home):
    for kept in (1, 2, 4, 7, 1000):
        capture("opencode", scratch_home)
        with closing(sqlite3.connect(next(scratch_home.rglob("opencode.db")))) as database, database:
            numbered = "SELECT id, row_number() OVER (PARTITION BY session_id ORDER BY time_created, id) n FROM message"
            database.execute(f"DELETE FROM message WHERE id IN (SELECT id FROM ({numbered}) WHERE n > ?)", [kept])
            database.execute("DELETE FROM part WHERE message_id NOT IN (SELECT id FROM message)")
        ingest()
    assert totals() == CAPTURES["opencode"]


@pytest.mark.parametrize("name", HISTORIES)
def test_a_published_history_gives_its_counts(tmp_path, name):
    read_history(name, tmp_path / name)
    found = {
        client: (
            Session.objects.listed().filter(client=client).count(),
            Turn.objects.filter(session__client=client).count(),
            Call.objects.filter(session__client=client).count(),
        )
        for client in set(Session.objects.values_list("client", flat=True))
    }
    assert found == HISTORIES[name]


@pytest.mark.parametrize("name", ["session-bridge", "hk"])
def test_one_repository_is_one_project_whatever_the_agent_or_worktree(tmp_path, name):
    read_history(name, tmp_path / name)
    assert Project.objects.filter(merged_into=None).count() == 1


def test_both_shapes_of_one_history_give_the_same_turns_and_calls(tmp_path):
    read = []
    for name in ("entire-skills", "entire-skills-paginated"):
        start_afresh()
        read_history(name, tmp_path / name)
        turns = Turn.objects.values_list("session_id", "text", "kind")
        read.append((sorted(turns), sorted(Call.objects.values_list("session_id", "tool", "target", "outcome"))))
    assert read[0] == read[1]
