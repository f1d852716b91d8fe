"""What was forgotten, decided and archived, after the database is damaged or lost."""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from filelock import FileLock

from ingest import clock
from ingest.pipeline import ingest
from ingest.privacy import tombstones
from skilldash.doctor.salvage import salvage
from tests.hooks.events import leave_note, payload
from tests.privacy.traces import traces
from tests.transcripts import Transcript

PAGE = 16384


@pytest.fixture
def database(data_dir):
    return data_dir / "skilldash.sqlite3"


@pytest.fixture
def archive(config_dir, skilldash):
    """Twenty sessions of 50 calls, whose transcripts are gone."""
    for day in range(20):
        session = Transcript(config_dir, day=day).user(f"Task {day}")
        for number in range(50):
            session.bash(f"make target-{day}-{number} {'x' * 100}")
        session.save()
    skilldash("ingest")
    shutil.rmtree(config_dir / "projects")


def said(skilldash):
    skilldash("ingest")
    return sorted(each["text"] for each in json.loads(skilldash("messages", "--json").stdout))


def calls(skilldash):
    return json.loads(skilldash("status", "--json").stdout)["toolCalls"]


def query(database, sql):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(sql).fetchall()


def wipe_table(database, table):
    [(root,)] = query(database, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    with database.open("r+b") as file:
        file.seek((root - 1) * PAGE)
        file.write(bytes(PAGE))


@pytest.mark.parametrize("fate", ["emptied", "replaced by an old copy"])
def test_nothing_forgotten_or_opted_out_comes_back(skilldash, config_dir, data_dir, database, fate):
    Transcript(config_dir, day=-9).user("zanzibar long ago").save()
    forgotten, private = (Transcript(config_dir, day=day).user("zanzibar").save() for day in (0, 1))
    forgotten.fork(config_dir).user("kept").save()
    skilldash("ingest")
    old = database.read_bytes()
    leave_note(data_dir, payload("SessionStart", private.id), SKILLDASH_HOOK_PROFILE="minimal")
    skilldash("forget", "--session", forgotten.id)
    skilldash("forget", "--before", "2026-02-28")
    shutil.rmtree(data_dir / "backups")
    database.write_bytes(b"" if fate == "emptied" else old)
    assert said(skilldash) == ["kept"]
    assert traces(data_dir, "zanzibar", forgotten.id, private.id) == []


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("left", [0, 5, 21])
def test_a_ledger_that_is_missing_or_cut_short_is_written_again(data_dir, left):
    tombstones.bury_sessions({"a": 0, "b": 7})
    tombstones.raise_horizon(clock.DAY)
    whole = (ledger := data_dir / "forgotten.ledger").read_bytes()
    os.truncate(ledger, left)
    ingest()
    assert sorted(ledger.read_bytes()) == sorted(whole)
    assert tombstones.is_in_step()


@pytest.mark.parametrize("fate", [os.unlink, lambda path: os.truncate(path, 0)], ids=["deleted", "emptied"])
def test_the_backup_brings_back_the_archive_and_the_latest_decision(archive, skilldash, config_dir, database, fate):
    for day in range(4):
        Transcript(config_dir, day=day + 30).user("Always use pnpm, not npm, in this repo").bash("pnpm i").save()
    proposal = json.loads(skilldash("discover", "--json").stdout)["candidates"][0]["id"]
    skilldash("suggest", "--dismiss", proposal)
    skilldash("ingest")
    fate(database)
    done = skilldash("suggest", "--all", "--json")
    assert "its backup of" in done.stderr
    assert {each["id"]: each["state"] for each in json.loads(done.stdout)}[proposal] == "dismissed"
    assert (calls(skilldash), query(database, "PRAGMA journal_mode")) == (1004, [("wal",)])


def test_forgetting_leaves_a_backup_without_what_was_forgotten(skilldash, config_dir, data_dir):
    session = Transcript(config_dir).user("zanzibar").save()
    Transcript(config_dir, day=1).user("timbuktu").save()
    skilldash("ingest")
    assert traces(data_dir / "backups", "zanzibar")
    skilldash("forget", "--session", session.id)
    assert [text for _, text in traces(data_dir / "backups", "zanzibar", "timbuktu")] == ["timbuktu"]


def test_a_damaged_database_does_not_replace_the_backup(archive, skilldash, data_dir, database):
    [backup] = (data_dir / "backups").iterdir()
    os.utime(backup, (0, 0))
    sound = backup.read_bytes()
    wipe_table(database, "ingest_call")
    skilldash("ingest")
    assert backup.read_bytes() == sound
    assert "doctor --repair" in skilldash("doctor", check=False).stdout


@pytest.mark.parametrize("backed_up", [True, False])
def test_repair_saves_what_is_readable_of_a_file_that_was_cut_short(archive, skilldash, data_dir, database, backed_up):
    if not backed_up:
        shutil.rmtree(data_dir / "backups")
    os.truncate(database, database.stat().st_size - PAGE)
    damaged = database.read_bytes()
    assert "doctor --repair" in skilldash("status", check=False).stderr
    assert "is sound" in skilldash("doctor", "--repair").stdout
    assert calls(skilldash) >= (1000 if backed_up else 950)
    assert [path.read_bytes() for path in data_dir.glob("backups/damaged-*.sqlite3")] == [damaged]


@pytest.mark.parametrize("table", ["ingest_session", "ingest_project", "django_migrations"])
def test_repair_keeps_the_calls_when_a_whole_table_is_lost(archive, skilldash, data_dir, database, table):
    shutil.rmtree(data_dir / "backups")
    wipe_table(database, table)
    skilldash("doctor", "--repair")
    assert (calls(skilldash), query(database, "PRAGMA foreign_key_check")) == (1000, [])


def test_repair_falls_back_on_the_backup_when_nothing_is_readable(archive, skilldash, database):
    database.write_bytes(b"damaged" * 1000)
    assert "20 sessions and 1,000 calls from the backup" in skilldash("doctor", "--repair").stdout


def test_repair_touches_no_sound_database_and_none_that_a_dashboard_has_open(skilldash, data_dir, database):
    skilldash("status")
    assert "nothing was repaired" in skilldash("doctor", "--repair").stdout
    database.write_bytes(b"damaged" * 1000)
    with FileLock(data_dir / "serve.lock"):
        assert "Stop it" in skilldash("doctor", "--repair", check=False).stderr
    assert database.read_bytes() == b"damaged" * 1000


@pytest.mark.parametrize("keys", [range(1, 4001), range(-(2**62), 2**62, 2**63 // 4000)], ids=["counted", "hashed"])
@pytest.mark.parametrize("seed", range(5))
def test_salvage_loses_only_the_rows_of_a_damaged_page(tmp_path, keys, seed):
    with closing(sqlite3.connect(path := tmp_path / "damaged")) as database, database:
        database.executescript("PRAGMA page_size=4096; CREATE TABLE t (key INTEGER PRIMARY KEY, text)")
        database.executemany("INSERT INTO t VALUES (?, ?)", [(key, "marker" * 16) for key in keys])
    content, start = bytearray(path.read_bytes()), 4096 * (random.Random(seed).randrange(3, 100) if seed else 2)
    on_page = content[start : start + 4096].count(b"marker" * 16)
    content[start : start + 4096] = bytes(4096)
    path.write_bytes(content)
    with closing(sqlite3.connect(path)) as damaged, closing(sqlite3.connect(":memory:")) as new:
        assert salvage(damaged, None, new) == ["t"]
        assert len(keys) > new.execute("SELECT count(*) FROM t").fetchone()[0] >= len(keys) - on_page - 2


def test_forgetting_leaves_the_backup_of_a_damaged_database(archive, database, data_dir, skilldash):
    session = json.loads(skilldash("sessions", "--json").stdout)[0]["sessionId"]
    content = bytearray(database.read_bytes())
    start = content.index(b"make target-10-25") // PAGE * PAGE
    content[start : start + PAGE] = bytes(PAGE)
    database.write_bytes(content)

    refused = skilldash("forget", "--session", session, check=False)

    assert (refused.returncode, "doctor --repair" in refused.stderr) == (1, True)
    assert traces(data_dir / "backups", "make target-10-25")
