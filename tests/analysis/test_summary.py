from datetime import timedelta
from pathlib import Path
from unittest.mock import Mock

import pytest

from ingest import clock, digest, reading
from ingest.analysis.anomalies import find_anomalies
from ingest.analysis.tiers import evidence_units, tier_score
from ingest.history import load_sessions
from ingest.models import Project, Session
from ingest.pipeline import ingest
from tests.transcripts import Transcript

CAPTURES = Path(__file__).parents[3] / "shared/data/captures"


def built_in(transcript, name):
    return transcript.user(f"<command-name>/{name}</command-name>\n<command-args></command-args>")


def lifecycle(transcript):
    return Session.objects.values_list("source", "reason").get(id=transcript.id)


def test_it_counts_the_six_metrics_and_ranks_the_top_lists(analysed, talk):
    talk.user("Fix the cart").read("src/api/a.ts").read("src/api/a.ts").edit("src/database/b.ts")
    talk.bash("npm test", error=True).bash("git add . && npm test").refused("git push", "not yet").reply("Done.")
    summary = analysed(talk).summary
    assert summary["metrics"] == {
        "userMessages": 1,
        "assistantMessages": 7,
        "toolCalls": 6,
        "uniqueFilesRead": 1,
        "uniqueFilesWritten": 1,
        "uniqueCommandsRun": 2,
    }
    assert summary["topCommands"] == ["npm test", "git add"]
    assert summary["topFiles"] == ["src/api/a.ts", "src/database/b.ts"]
    assert summary["topTools"] == ["Bash", "Read", "Edit"]
    assert summary["problemDomains"] == ["api", "database"]
    assert summary["successIndicators"]["successRate"] == 0.8


def test_it_keeps_subagent_work_apart(analysed, talk):
    talk.user("Look around").agent("Explore")
    talk.fields |= {"isSidechain": True, "agentId": "a1"}
    summary = analysed(talk.read("src/a.ts").bash("make", error=True)).summary
    assert (summary["metrics"]["toolCalls"], summary["topFiles"]) == (1, [])
    assert (summary["subagents"]["toolCalls"], summary["subagents"]["failedCalls"]) == (2, 1)


@pytest.mark.skipif(not CAPTURES.is_dir(), reason="needs the client's captures")
def test_it_agrees_with_the_true_counts_of_the_captures(db):
    ingest([CAPTURES])
    metrics = [session.summary["metrics"] for session in Session.objects.listed()]
    totals = [sum(each[name] for each in metrics) for name in ("userMessages", "assistantMessages", "toolCalls")]
    assert (len(metrics), *totals) == (23, 57, 117, 53)
    sources = {session.id[-4:]: session.source for session in Session.objects.exclude(source="startup")}
    assert sources == {"0052": "fork", "0053": "fork", "ba78": "fork", "c998": "clear", "26d1": "clear"}


@pytest.mark.parametrize(
    ("summary", "score"),
    [
        ({}, 0),
        ({"metrics": {"toolCalls": 1}}, 30),
        ({"metrics": {"uniqueFilesRead": 1}, "topFiles": ["a"]}, 35),
        ({"durationMinutes": 2, "metrics": {"userMessages": 3}}, 15),
        ({"durationMinutes": 5, "metrics": {"userMessages": 5}}, 35),
    ],
)
def test_it_scores_a_tier(summary, score):
    assert tier_score(summary) == score


def test_it_counts_squashed_ephemeral_sessions_as_one(db, config_dir):
    def chat(day, cwd):
        transcript = Transcript(config_dir, cwd, day=day).user("What is a monad?")
        transcript.time += timedelta(minutes=1)
        return transcript.reply("A burrito.").save().id

    slight = [chat(day, "/code/shop") for day in range(3)]
    alone = chat(4, "/code/blog")
    busy = Transcript(config_dir, day=5).user("Build").bash("make").save().id
    ingest()
    units = evidence_units(load_sessions(Session.objects.all()))
    assert Session.objects.listed().filter(tier="ephemeral").count() == 4
    assert len({units[session] for session in slight}) == 1
    assert (alone not in units, units[busy]) == (True, busy)


def test_it_tells_how_a_session_began_and_ended(db, config_dir):
    first = Transcript(config_dir).user("Build").bash("make").save()
    cleared = built_in(Transcript(config_dir, start=first.time), "clear").user("Test").bash("make test")
    built_in(cleared, "exit").save()
    fork = first.fork(config_dir).user("Again").reply("Done.").save()
    ingest()
    assert lifecycle(first) == ("startup", "clear")
    assert lifecycle(cleared) == ("clear", "prompt_input_exit")
    assert lifecycle(fork) == ("fork", "unknown")


def test_it_prefers_what_the_hooks_reported(analysed, talk):
    analysed(talk.user("Build").bash("make"))
    Session.objects.update(hook_source="resume", hook_reason="logout")
    analysed(built_in(talk, "exit"))
    assert lifecycle(talk) == ("resume", "logout")


def test_it_keeps_an_imported_summary_and_warns_of_its_duration(db):
    summary = {"imported": True, "durationMinutes": 47, "metrics": {"toolCalls": 9}, "topFiles": ["src/api/a.ts"]}
    project = Project.objects.create(path="/code/shop", name="shop")
    times = {"started_at": clock.DAY, "ended_at": clock.DAY + 10 * clock.MINUTE}
    Session.objects.create(id="old", project=project, origin="import", source="resume", summary=summary, **times)
    warnings = ingest().warnings
    session = Session.objects.get()
    assert (session.source, session.tier, session.summary["metrics"]["toolCalls"]) == ("resume", "persistent", 9)
    assert session.summary["problemDomains"] == ["api"]
    assert warnings == ["Session old: Its imported duration is 47 minutes, but its times give 10."]


def test_it_reports_impossible_times_and_keeps_the_sessions(db, config_dir):
    twins = [Transcript(config_dir).user("Build").bash("make").save() for _ in range(2)]
    future = Transcript(config_dir, day=40_000).user("Build").save()
    backwards = Transcript(config_dir, day=1).user("Build").save()
    twins[0].fork(config_dir).save()
    ingest()
    Session.objects.filter(id=backwards.id).update(ended_at=1)
    found = find_anomalies(Session.objects.all(), clock.now())
    assert found[twins[1].id] == ["An unrelated session has the same start time."]
    assert found[future.id] == ["It has a time in the future."]
    assert found[backwards.id] == ["It ends before it starts."]


def test_it_sees_no_anomaly_in_a_fork(db, config_dir):
    Transcript(config_dir).user("Build").bash("make").save().fork(config_dir).save()
    assert ingest().warnings == []


@pytest.mark.parametrize("names", ["abc", "acb", "bac", "bca", "cab", "cba"])
def test_a_clear_ends_only_the_last_busy_session_in_whatever_order_they_are_read(db, config_dir, monkeypatch, names):
    monkeypatch.setattr(reading, "PIECE_BYTES", 1)
    earlier = Transcript(config_dir).user("Build").bash("make")
    last = Transcript(config_dir, start=earlier.time).user("Lint").bash("make lint")
    cleared = built_in(Transcript(config_dir, start=last.time), "clear").user("Test").bash("make test")
    sessions = dict(zip("abc", (earlier.save(), last.save(), cleared.save()), strict=True))
    unrelated = [Transcript(config_dir, "/code/other", day=day).user("Hello").save() for day in (5, 6)]
    ordered = [sessions[names[0]], sessions[names[1]], *unrelated, sessions[names[2]]]
    ingest([each.path for each in ordered])
    assert [lifecycle(each)[1] for each in (earlier, last)] == ["unknown", "clear"]


def test_a_clear_is_marked_although_the_first_reading_was_interrupted(db, config_dir, monkeypatch):
    monkeypatch.setattr(reading, "PIECE_BYTES", 1)
    first = Transcript(config_dir).user("Build").bash("make").save()
    cleared = built_in(Transcript(config_dir, start=first.time), "clear").user("Test").bash("make test").save()
    other = Transcript(config_dir, "/code/other", day=5).user("Hello").save()
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(digest, "mark_cleared", Mock(side_effect=KeyboardInterrupt))
        ingest([first.path, cleared.path, other.path])
    ingest()
    assert lifecycle(first)[1] == "clear"
