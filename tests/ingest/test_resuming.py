import json
import shutil
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingest import pipeline, reading
from ingest.models import Call, Session, Source, Turn
from ingest.pipeline import ingest
from ingest.transcripts import lines, parallel
from tests.ingest.snapshot import snapshot, start_afresh
from tests.transcripts import Transcript

pytestmark = [pytest.mark.django_db, pytest.mark.slow]


def busy(config_dir):
    session = Transcript(config_dir).user("fix the cart 🛒").reply("Looking.", id="msg_1")
    session.assistant({"type": "tool_use", "id": "t1", "name": "Bash", "input": {"command": "make | tail"}}, id="msg_1")
    session.call_id = "t1"
    session.result("error: no rule").edit("cart.py").refused("git push", "not yet").command("ship", "1.2")
    session.add("queue-operation", operation="enqueue", content="and the docs").add(
        "queue-operation", operation="remove"
    )
    return session.agent("reviewer").bash("make", "boom", error=True).interrupt().user("stop").reply("Stopped.")


def texts():
    return list(Turn.objects.order_by("at").values_list("text", flat=True))


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(cuts=st.lists(st.floats(0, 1), max_size=8))
def test_any_split_into_appends_gives_the_same_result(config_dir, cuts):
    start_afresh()
    shutil.rmtree(config_dir)
    session = busy(config_dir).save()
    ingest()
    at_once, whole = snapshot(), session.path.read_bytes()
    start_afresh()
    for cut in sorted([*cuts, 1]):
        session.path.write_bytes(whole[: int(cut * len(whole))])
        assert ingest().skipped_lines == 0
    assert snapshot() == at_once


def test_it_reads_nothing_twice(config_dir):
    busy(config_dir).save()
    ingest()
    before = snapshot()
    assert ingest().files == 0
    assert snapshot() == before


def test_it_completes_a_call_whose_result_comes_later(config_dir):
    session = Transcript(config_dir).user("go").start_call("Bash", {"command": "make"}).save()
    ingest()
    assert Call.objects.get().outcome == "pending"
    session.result("Exit code 2\nno rule", error=True).save()
    ingest()
    assert Call.objects.values_list("outcome", "output").get() == ("failed", "Exit code 2\nno rule")


@pytest.mark.parametrize("length", [1, 3])
def test_it_reads_a_replaced_file_afresh_and_keeps_what_it_had(config_dir, length):
    first = Transcript(config_dir).user("old").bash("make").save()
    ingest()
    second = Transcript(config_dir, id=first.id, day=1)
    for _ in range(length):
        second.user("new" * 100)
    second.save()
    ingest()
    assert texts() == ["old"] + ["new" * 100] * length


def test_it_does_not_double_what_a_shortened_file_regains(config_dir):
    session = busy(config_dir).save()
    ingest()
    before = snapshot()
    session.path.write_text(session.text()[:900])
    ingest()
    session.save()
    ingest()
    assert snapshot() == before


def test_observations_outlive_their_transcript(config_dir):
    session = busy(config_dir).save()
    ingest()
    before = snapshot()
    session.path.unlink()
    ingest()
    assert snapshot() == before


def test_a_newer_reader_reads_again_what_still_exists(config_dir, monkeypatch):
    Transcript(config_dir).user("kept").save()
    gone = Transcript(config_dir, day=1).user("gone").save()
    ingest()
    gone.path.unlink()
    Turn.objects.update(text="misread")
    for module in (pipeline, lines):
        monkeypatch.setattr(module, "READER_VERSION", module.READER_VERSION + 1)
    ingest()
    assert texts() == ["kept", "misread"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\n\n  \n"),
        lambda text: text.replace("\n", "", 1),
        lambda text: text.rstrip("\n"),
        lambda text: '{"type":"new-kind","message":5,"content":{"a":1}}\n' + text,
        lambda text: text.replace('"isSidechain":false', '"isSidechain":null,"origin":"later","n":NaN'),
    ],
    ids=["bom", "crlf", "blank lines", "two on a line", "no final newline", "unknown type", "unexpected types"],
)
def test_it_reads_an_untidy_file_like_a_clean_one(config_dir, damage):
    session = Transcript(config_dir).user("one").user("two").save()
    session.path.write_bytes(damage(session.text()).encode())
    assert ingest().skipped_lines == 0
    assert texts() == ["one", "two"]


def test_it_replaces_a_lone_surrogate(config_dir):
    Transcript(config_dir).user("a\udcb2b").bash("ls \udcb2", "bad \udcb2", error=True).save()
    ingest()
    assert texts() == ["a\ufffdb"]
    assert Call.objects.values_list("target", "output").get() == ("ls \ufffd", "Exit code 1\nbad \ufffd")


def test_it_counts_reports_and_skips_broken_lines(config_dir):
    session = Transcript(config_dir).user("one").user("two").save()
    first, second = session.text().splitlines()
    session.path.write_text(f"{first}\nnot json\n[1]\n{'[' * 5000}\n{first[:50]}{second}\n")
    report = ingest()
    assert texts() == ["one", "two"]
    assert report.skipped_lines == Source.objects.get().skipped_lines == 4
    assert str(session.path) in report.warnings[0]


def test_it_passes_over_a_huge_line_without_holding_it(config_dir, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE", 2**16)
    Transcript(config_dir).user("warm up").save()
    ingest()
    Transcript(config_dir, day=1).user("x" * 2**24).user("after").save()
    tracemalloc.start()
    report = ingest()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (report.skipped_lines, texts()) == (1, ["warm up", "after"])
    assert peak < 2**22


def test_it_stores_an_excerpt_of_a_large_output(config_dir):
    Transcript(config_dir).user("go").bash("make", "ok\n" * 10**6 + "main.c:3: error: no x\nStop.", error=True).save()
    ingest()
    assert Call.objects.get().output == "Exit code 1\nmain.c:3: error: no x\nStop."


def test_one_unreadable_file_does_not_stop_the_rest(config_dir):
    good = Transcript(config_dir).user("fine").save()
    (good.path.parent / "0-dangling.jsonl").symlink_to(config_dir / "nowhere")
    (good.path.parent / "empty.jsonl").write_text("")
    (good.path.parent / "summary.jsonl").write_text(json.dumps({"type": "summary", "summary": "x"}))
    report = ingest()
    assert list(Session.objects.values_list("id", flat=True)) == [good.id]
    assert "0-dangling.jsonl" in report.warnings[0]


def test_a_file_that_fails_to_open_is_tried_again(config_dir, monkeypatch):
    Transcript(config_dir).user("fine").save()

    def denied(*arguments):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patched:
        patched.setattr(lines, "_read_piece", denied)
        assert "Permission denied" in ingest().warnings[0]
    ingest()
    assert (texts(), Source.objects.get().error) == (["fine"], "")


def test_helper_processes_and_small_pieces_give_the_same_result(config_dir, monkeypatch):
    for _ in range(3):
        busy(config_dir).save().fork(config_dir).user("more").save()
    ingest()
    alone = snapshot()
    for module, name in ((parallel, "MIN_BACKLOG"), (lines, "PIECE_BYTES"), (reading, "PIECE_BYTES")):
        start_afresh()
        with monkeypatch.context() as patched:
            patched.setattr(module, name, 1)
            ingest()
        assert snapshot() == alone


@pytest.mark.parametrize("interpreter", ["no-such-python", shutil.which("false") or "no-such-python"])
def test_it_reads_by_itself_when_its_helpers_fail(config_dir, monkeypatch, interpreter):
    Transcript(config_dir).user("fine").save()
    monkeypatch.setattr(parallel, "MIN_BACKLOG", 1)
    monkeypatch.setattr(parallel.sys, "executable", interpreter)
    ingest()
    assert texts() == ["fine"]


def test_a_config_folder_may_lie_under_a_folder_named_subagents(tmp_path):
    session = Transcript(tmp_path / "subagents" / "config").user("go").save()
    ingest([tmp_path / "subagents" / "config"])
    assert Turn.objects.values_list("session_id", "text").get() == (session.id, "go")
