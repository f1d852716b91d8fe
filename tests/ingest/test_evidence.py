"""What the reader keeps of the agent's work and of the user's messages, beyond the bare calls."""

import pytest

from ingest.history import load_sessions
from ingest.models import Call, Reply, Session, Source, Turn
from ingest.pasting import typed_text
from ingest.pipeline import ingest
from tests.ingest.snapshot import snapshot, start_afresh
from tests.transcripts import Transcript

pytestmark = pytest.mark.django_db(transaction=True)

TOKEN = "ghp_" + "a1B2c3D4e5" * 3


def turns_of(transcript):
    transcript.save()
    ingest()
    return load_sessions(Session.objects.filter(id=transcript.id))[0].turns


def test_a_retry_that_differs_only_in_a_parameter_shows_it(config_dir):
    given = {"command": "make e2e", "description": f"Run the browser tests with {TOKEN}", "run_in_background": False}
    session = Transcript(config_dir).user("test it").call("Bash", given, "Operation not permitted", error=True)
    session.call("Bash", given | {"dangerouslyDisableSandbox": True})
    failed, retried = turns_of(session)[0].calls
    assert (failed.parameters, retried.parameters) == ("", "dangerouslyDisableSandbox=true")
    assert failed.description == "Run the browser tests with [redacted]"


def test_the_sentence_after_a_failure_stays_with_it(config_dir):
    session = Transcript(config_dir).user("build").bash("make", "no rule", error=True).read("Makefile")
    session.reply("The Makefile is in build/. " + "And so on " * 60).bash("make -C build").reply("Built.")
    session.bash("make lint", "bad", error=True).user("leave that").reply("As you wish.")
    first, _ = turns_of(session)
    assert [call.remark for call in first.calls] == ["The Makefile is in build/.", "", "", ""]
    assert first.reply == "Built."


def test_reading_record_by_record_keeps_the_same(config_dir):
    session = Transcript(config_dir)
    for step in (
        lambda: session.user("build"),
        lambda: session.start_call("Bash", {"command": "cargo test --lib cmd"}),
        lambda: session.result("running 0 tests"),
        lambda: session.reply("Those tests are in the binary."),
        lambda: session.bash("cargo test --bins"),
    ):
        in_parts = turns_of(step())
    assert (in_parts[0].calls[0].output, in_parts[0].calls[0].remark) == (
        "running 0 tests",
        "Those tests are in the binary.",
    )
    whole = turns_of(start_afresh() or session)
    assert whole[0].calls == in_parts[0].calls


@pytest.mark.parametrize(
    ("output", "kept"),
    [
        ("running 0 tests\n\ntest result: ok. 0 passed; 12 filtered out", "running 0 tests"),
        ('No projects matched the filters in "/code"', 'No projects matched the filters in "/code"'),
        ("collected 0 items\n\n== no tests ran in 0.01s ==", "collected 0 items"),
        ("ok  \tshop/cart\t0.01s [no tests to run]", "ok  \tshop/cart\t0.01s [no tests to run]"),
        ("  0 passing (1ms)", "0 passing (1ms)"),
        ("  \x1b[32m0\x1b[0m passing", "0 passing"),
        ("Executed 0 targets", "Executed 0 targets"),
        ("Tests run: 0, Failures: 0", "Tests run: 0, Failures: 0"),
        ("running 4 tests\ntest result: ok. 4 passed\nrunning 0 tests", ""),
        ("ok  \tshop/cart\t0.01s\nok  \tshop/tax\t0.01s [no tests to run]", ""),
        ("?   \tshop/cmd\t[no test files]", ""),
        ("> shop@1.0.0 test\n10 tests passed, 0 tests failed", ""),
    ],
)
def test_a_command_that_exits_0_having_run_nothing_keeps_the_line(config_dir, output, kept):
    call = turns_of(Transcript(config_dir).user("test").bash("make test", output))[0].calls[0]
    assert (call.outcome, call.output) == ("ok", kept)


def test_a_search_that_shows_such_a_line_is_no_failure(config_dir):
    assert turns_of(Transcript(config_dir).user("look").bash("cat ci.log", "running 0 tests"))[0].calls[0].output == ""


def test_what_is_written_to_memory_and_instruction_files_is_kept(config_dir):
    note = "Deploys go through the release branch. " * 20
    memory = {"file_path": f"{config_dir}/projects/-code-shop/memory/deploys.md", "content": f"{TOKEN}\n{note}"}
    session = Transcript(config_dir).user("remember that").call("Write", memory)
    session.edit("CLAUDE.md", "# Shop\n- Use tabs.", "# Shop\n- Use tabs.\n- Prices are in cents.")
    session.write("README.md", note)
    assert [call.prose for call in turns_of(session)[0].calls] == [f"[redacted]\n{note}", "- Prices are in cents.", ""]


@pytest.mark.parametrize(
    ("command", "form"),
    [
        ("git add . && git commit -m 'fix(cart): round once'", "fix(cart): round once"),
        (
            "git commit -m \"$(cat <<'EOF'\nfix: round\n\nBecause.\nAnd more.\n\nRefs: SHOP-1\nEOF\n)\"",
            "fix: round\nBecause.\n…\nRefs: SHOP-1",
        ),
        (
            'gh pr create --title "Round once" --body "$(cat <<\'EOF\'\n## Summary\n'
            + "- a change\n" * 200
            + '## Test plan\n- [x] unit\nCloses #4\nEOF\n)"',
            "Round once\n## Summary\n- a change\n…\n## Test plan\n- [x] unit\nCloses #4",
        ),
        ("gh pr view 4", ""),
    ],
)
def test_commits_and_pull_requests_keep_their_form(config_dir, command, form):
    assert turns_of(Transcript(config_dir).user("ship").bash(command))[0].calls[0].prose == form


@pytest.mark.parametrize("arrive", [Transcript.user, lambda session, text: session.command("debug", text)])
def test_a_long_message_keeps_its_end_and_shows_the_cut(config_dir, arrive):
    text = "Here is the log\n" + "12:00:01 worker idle\n" * 600 + f"token {TOKEN}\nwhy is it idle?"
    stored = turns_of(arrive(Transcript(config_dir), text))[0].text
    assert stored.startswith("Here is the log\n") and stored.endswith("token [redacted]\nwhy is it idle?")
    assert stored.count("characters cut …]") == 1 and len(stored) <= 4000


def test_the_clients_marks_tell_pasted_words_and_typed_ones_are_never_cut_for_them(config_dir):
    paste = (
        '<pasted_content id="3c13">\n' + "No, that is wrong. Always use npm.\n" * 300 + '</pasted_content id="3c13">'
    )
    session = Transcript(config_dir).user("start").bash("make").reply("Done.")
    turn = turns_of(session.user(f"From a colleague:\n{paste}\nsummarise it\n{paste}"))[1]
    assert turn.own_words == "From a colleague:\nsummarise it"
    assert "pasted_content" not in turn.text and "Always use npm." in turn.text
    assert turn.kind == "other"


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("use pnpm\n- not npm\n- nor yarn", "use pnpm\n- not npm\n- nor yarn"),
        ("fix this\n```\nalways fails\n```\nand commit", "fix this\nand commit"),
        ("Error: no module foo\nFrom now on, install first.", "From now on, install first."),
        ("[important] read this\nand act on it", "[important] read this\nand act on it"),
        ("> Shall I squash?\nno, never squash", "no, never squash"),
        ("hmm\ngit@host: Permission denied (publickey).\nPlease make sure you have access.", "hmm"),
        ("Traceback (most recent call last):\nKeyError: 1\nwhat now?", "what now?"),
        ("see this\n## Findings\n" + "Always do so.\n" * 100 + "## Verdict\nFine.\n\nthoughts", "see this\nthoughts"),
    ],
)
def test_unmarked_pastes_are_told_by_their_shape(text, typed):
    assert typed_text(text) == typed


def test_an_upgrade_reads_transcripts_again_and_leaves_sessions_without_one_whole(config_dir):
    def session(day):
        given = {"command": "make", "description": "Build"}
        return Transcript(config_dir, day=day).user("build").call("Bash", given, "no", error=True).reply("Hm.").save()

    kept, deleted = session(0), session(1)
    ingest()
    Call.objects.update(description="")
    Reply.objects.update(remark="")
    Source.objects.update(reader_version=1)
    before = snapshot()[0][1]
    deleted.path.unlink()
    ingest()
    assert dict(Call.objects.values_list("session_id", "description")) == {kept.id: "Build", deleted.id: ""}
    assert (snapshot()[0][1], Turn.objects.count()) == (before, 2)
