import json
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingest.errors import UserError
from ingest.hooks.registration import EVENTS, hook_command, hooked_events, is_outdated, with_hooks, without_hooks

PATH = Path("settings.json")
THEIRS = {"hooks": [{"type": "command", "command": "echo é"}], "matcher": "startup"}
SETTINGS = {"model": "opus", "hooks": {"SessionStart": [THEIRS], "Stop": [THEIRS]}, "env": {"A": "}"}}
LAYOUTS = {
    "two spaces": json.dumps(SETTINGS, indent=2) + "\n",
    "tabs": json.dumps(SETTINGS, indent="\t", ensure_ascii=False),
    "one line": json.dumps(SETTINGS, separators=(",", ":")),
    "bom and crlf": "\ufeff" + json.dumps(SETTINGS, indent=4).replace("\n", "\r\n") + "\r\n",
    "by hand": '{\n  "n" : 1.50,\n\n  "permissions": { "allow": ["Bash(ls)",\n     "Read"] }\n}\n\n',
    "nothing": "{}\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_adds_two_events_and_takes_them_away_to_the_byte(layout):
    before = LAYOUTS[layout].encode()
    after = with_hooks(before, PATH)
    assert hooked_events(json.loads(after)) == set(EVENTS)
    assert with_hooks(after, PATH) == after
    assert without_hooks(after, PATH) == before


def test_it_follows_the_files_indentation_and_line_endings():
    after = with_hooks(LAYOUTS["bom and crlf"].encode(), PATH).decode("utf-8-sig")
    assert after == json.dumps(json.loads(after), indent=4).replace("\n", "\r\n") + "\r\n"


def test_every_entry_has_its_inner_list():
    entry = {"hooks": [{"type": "command", "command": hook_command(), "timeout": 10}]}
    assert json.loads(with_hooks(b"", PATH)) == {"hooks": {"SessionStart": [entry], "SessionEnd": [entry]}}


def test_it_replaces_the_entries_of_an_earlier_installation(monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", "/old/python")
        old = with_hooks(b"{}", PATH)
    assert is_outdated(json.loads(old))
    assert with_hooks(old, PATH) == with_hooks(b"{}", PATH)


def test_it_leaves_a_hook_that_the_user_put_beside_ours():
    mixed = json.loads(with_hooks(b"{}", PATH))
    mixed["hooks"]["SessionEnd"][0]["hooks"] += THEIRS["hooks"]
    left = json.loads(without_hooks(json.dumps(mixed).encode(), PATH))
    assert left == {"hooks": {"SessionEnd": [{"hooks": THEIRS["hooks"]}]}}


def test_it_recognises_an_ingest_registered_by_hand():
    hook = {"type": "command", "command": "python /src/manage.py ingest"}
    assert hooked_events({"hooks": {"Stop": [{"hooks": [hook]}], "SessionEnd": [hook]}}) == {"Stop"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n  "a": 1,\n}', "trailing comma on line 2"),
        (b'{\n  // note\n  "a": 1}', "comment on line 2"),
        (b'{"hooks": []}', "maps each event to a list"),
        (b'{"hooks": {"SessionEnd": {}}}', "maps each event to a list"),
        (b"[]", "must be an object"),
        ("{}".encode("utf-16"), "UTF-8"),
        pytest.param(b"[" * 10**6, "nested too deeply", id="deep"),
        pytest.param(b'{"a": ' + b"1" * 5000 + b"}", "too long a number", id="long"),
    ],
)
def test_it_refuses_a_broken_file(content, message):
    with pytest.raises(UserError, match=message):
        with_hooks(content, PATH)


VALUES = st.recursive(st.none() | st.integers() | st.text(), lambda v: st.lists(v) | st.dictionaries(st.text(), v))


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(st.text(max_size=4), VALUES, max_size=3), st.sampled_from([None, 0, 2, "\t"]))
def test_it_changes_nothing_else_in_any_file(others, indent):
    before = json.dumps(others, indent=indent, ensure_ascii=False).encode()
    assert without_hooks(with_hooks(before, PATH), PATH) == before
