"""What users stored with any release opens whole. The archives are never changed."""

import json
import tarfile
from pathlib import Path

import pytest

from tests.formats.make import row_counts


@pytest.fixture(params=[1, 2])
def expected(request, tmp_path):
    with tarfile.open(Path(__file__).with_name(f"format-{request.param}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return json.loads((tmp_path / "expected.json").read_text())


def holds(found, wanted):
    """Later versions may add keys."""
    if isinstance(wanted, dict):
        return all(key in found and holds(found[key], value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(holds, found, wanted))
    return found == wanted


def test_no_row_is_lost(expected, skilldash, data_dir):
    skilldash("status")
    counts = row_counts(data_dir / "skilldash.sqlite3")
    assert [table for table, count in expected["rows"].items() if counts.get(table, 0) < count] == []
    assert counts["skilldash_change"] > 0


def test_observations_and_decisions_read_as_they_did(expected, skilldash):
    decided = [each for each in expected["lookups"].pop("suggest --all") if each["state"] != "pending"]
    assert {each["state"] for each in decided} == {"accepted", "deferred", "dismissed"}
    states = {each["id"]: each["state"] for each in json.loads(skilldash("suggest", "--all", "--json").stdout)}
    assert holds(states, {each["id"]: each["state"] for each in decided})
    for lookup, wanted in expected["lookups"].items():
        assert holds(json.loads(skilldash(lookup, "--json").stdout), wanted), lookup


def test_a_waiting_note_is_still_understood(expected, skilldash):
    skilldash("ingest")
    sessions = json.loads(skilldash("sessions", "--json").stdout)
    assert [each["sessionId"] for each in sessions if each["reason"] == "logout"] == [expected["spooled"]]
