"""Whole processes, killed and given broken surroundings."""

import json
import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.transcripts import Transcript

# Dies without any clean-up at the Nth statement that changes the database, as a power cut would.
DYING_INGEST = """
import os, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
django.setup()
from django.core.management import call_command
from django.db import connection
from ingest import reading
from ingest.transcripts import lines
reading.PIECE_BYTES = lines.PIECE_BYTES = 3000
writes = 0
def count(execute, sql, *arguments):
    global writes
    writes += not sql.lstrip().startswith("SELECT")
    if writes == int(sys.argv[1]):
        os._exit(9)
    return execute(sql, *arguments)
with connection.execute_wrapper(count):
    call_command("ingest")
print(writes)
"""
# No file may grow past the given size, which to SQLite is a disk without room.
CRAMPED = """
import resource, signal, sys
from skilldash.cli import main
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
size = int(sys.argv.pop(1))
resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
main()
"""


@pytest.fixture
def history(config_dir):
    for day in range(4):
        session = Transcript(config_dir, day=day).user("ship it").command("ship").edit("a.py").agent("reviewer")
        session.bash("make", "boom", error=True).user("no, use just").bash("just build").reply("Done.").save()
        session.fork(config_dir).user("another way").bash("just test").save()


def python(script, *arguments, **env):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, input="", env=os.environ | env)


def conclusions(skilldash, home):
    env = {"SKILLDASH_HOME": str(home)}
    skilldash("ingest", env=env)
    report = json.loads(skilldash("observability", "--json", env=env).stdout) | {"generatedAt": None}
    return report, *(skilldash(command, "--json", env=env).stdout for command in ("sessions", "messages"))


def assert_one_sentence(done, *words):
    assert done.returncode == 1
    assert len(done.stderr.strip().splitlines()) == 1, done.stderr
    assert all(word in done.stderr for word in words), done.stderr


@pytest.mark.parametrize("seed", range(int(os.environ.get("SKILLDASH_TEST_KILLS", 3))))
def test_the_run_after_a_kill_reaches_the_result_of_a_clean_one(history, skilldash, tmp_path, seed):
    writes = int(python(DYING_INGEST, -1, SKILLDASH_HOME=str(tmp_path / "clean")).stdout.split()[-1])
    chance = random.Random(seed)
    first = python(DYING_INGEST, chance.randint(1, writes), SKILLDASH_HOME=str(tmp_path / "killed"))
    assert first.returncode == 9, first.stderr
    python(DYING_INGEST, chance.randint(1, writes // 4), SKILLDASH_HOME=str(tmp_path / "killed"))
    assert conclusions(skilldash, tmp_path / "killed") == conclusions(skilldash, tmp_path / "clean")


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
def test_a_full_disk_gets_a_clear_message_and_loses_nothing(history, skilldash, config_dir, data_dir, tmp_path):
    skilldash("ingest")
    session = Transcript(config_dir, day=9)
    for number in range(200):
        session.user(f"message {number} " * 100)
    session.save()
    assert_one_sentence(python(CRAMPED, 40_000, "ingest"), "disk is full")
    assert conclusions(skilldash, data_dir) == conclusions(skilldash, tmp_path / "clean")


def test_a_data_folder_that_cannot_be_made_gets_a_clear_message(skilldash, tmp_path):
    (tmp_path / "file").write_text("")
    home = str(tmp_path / "file" / "data")
    assert_one_sentence(skilldash("status", check=False, env={"SKILLDASH_HOME": home}), home)


def test_a_read_only_database_gets_a_clear_message(history, skilldash, config_dir, data_dir):
    skilldash("status")
    # File permissions do not bind root, but a "write version" above 2 in the header binds everyone.
    with (data_dir / "skilldash.sqlite3").open("r+b") as file:
        file.seek(18)
        file.write(b"\3")
    assert_one_sentence(skilldash("ingest", config_dir, check=False), "writable")


def test_a_corrupt_database_is_named_and_left_alone(skilldash, data_dir):
    data_dir.mkdir()
    (database := data_dir / "skilldash.sqlite3").write_bytes(b"not a database" * 100)
    assert_one_sentence(skilldash("status", check=False), "damaged", str(database))
    assert database.read_bytes() == b"not a database" * 100


def test_a_database_from_a_newer_version_is_left_alone(skilldash, data_dir):
    skilldash("status")
    with closing(sqlite3.connect(database := data_dir / "skilldash.sqlite3")) as connection, connection:
        connection.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('ingest', '9999_later', '')")
    before = database.read_bytes()
    assert_one_sentence(skilldash("ingest", check=False), "newer skilldash")
    assert database.read_bytes() == before


def test_it_backs_the_database_up_before_a_migration(history, skilldash, data_dir):
    skilldash("ingest")
    assert not list(data_dir.glob("backups/*.sqlite3"))
    skilldash("migrate", "skilldash", "zero")
    assert json.loads(skilldash("status", "--json").stdout)["sessions"] == 8
    [backup] = data_dir.glob("backups/*.sqlite3")
    with closing(sqlite3.connect(backup)) as connection:
        assert connection.execute("SELECT count(*) FROM ingest_session").fetchone() == (8,)
        assert not connection.execute("SELECT 1 FROM django_migrations WHERE app = 'skilldash'").fetchall()


def schema(database):
    """Each table's columns and constraints, and each index, in no particular order."""
    with closing(sqlite3.connect(database)) as connection:
        rows = connection.execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL").fetchall()
        recorded = set(connection.execute("SELECT app, name FROM django_migrations"))
    return {name: set(sql.partition("(")[2].removesuffix(")").split(", ")) for name, sql in rows}, recorded


def test_a_new_database_is_what_the_migrations_would_make(skilldash, data_dir, tmp_path):
    skilldash("status")
    (migrated := tmp_path / "migrated").mkdir()
    skilldash("migrate", env={"SKILLDASH_HOME": str(migrated)})
    assert schema(data_dir / "skilldash.sqlite3") == schema(migrated / "skilldash.sqlite3")


def test_it_closes_the_database_whole(history, skilldash, data_dir):
    skilldash("ingest")
    assert [path.name for path in data_dir.glob("*.sqlite3*")] == ["skilldash.sqlite3"]
