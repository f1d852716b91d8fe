import pytest

from ingest.history import load_sessions
from ingest.models import Session
from ingest.pipeline import ingest
from tests.transcripts import REFUSAL, Transcript

pytestmark = pytest.mark.django_db


def typed(session):
    session.save()
    ingest()
    [loaded] = load_sessions(Session.objects.all())
    return [(turn.arrival, turn.text) for turn in loaded.turns if turn.typed]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("<task-notification>\n<status>completed</status></task-notification>", {}),
        ("<task-notification></task-notification>\nRead the output file to retrieve the result: /tmp/a1", {}),
        ("<task-notification></task-notification>\nFull transcript available at: /tmp/a1", {}),
        ("/compact", {}),
        ("Build finished", {"origin": {"kind": "task-notification"}}),
        ("<system-reminder>Mind the tests.</system-reminder>", {}),
        ("<user-prompt-submit-hook>ok</user-prompt-submit-hook>", {}),
        ("Operation stopped by hook: busy", {}),
        ("Review the diff with care.", {"isMeta": True}),
        ("The story so far", {"isCompactSummary": True}),
        ("This session is being continued from a previous conversation that ran out", {}),
        ("Implement the following plan:\n\n# Plan: a cart", {}),
        ("[Request interrupted by user for tool use]", {}),
        ("<command-name>/model</command-name>\n<command-args>small one</command-args>", {}),
        ("<local-command-stdout>Bye</local-command-stdout>", {}),
        ("<bash-input>ls</bash-input>", {}),
        ("<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>", {}),
        ("Find the callers", {"isSidechain": True}),
    ],
)
def test_the_clients_text_is_not_the_users(config_dir, text, fields):
    assert typed(Transcript(config_dir).user(text, **fields)) == []


def test_it_takes_the_clients_blocks_out_of_a_message(config_dir):
    blocks = ["<ide_opened_file>a.py</ide_opened_file>", "wrap it in <b>", "<system-reminder>x</system-reminder>"]
    session = Transcript(config_dir).user([{"type": "image"}, *({"type": "text", "text": each} for each in blocks)])
    assert typed(session) == [("prompt", "wrap it in <b>")]


def test_a_commands_arguments_are_typed_words(config_dir):
    assert typed(Transcript(config_dir).command("ship", "the cart")) == [("command", "the cart")]


@pytest.mark.parametrize("fields", [{}, {"userFeedback": "use make"}])
def test_a_refusals_comment_is_one_message(config_dir, fields):
    session = Transcript(config_dir).start_call("Bash", {"command": "gcc"})
    session.result(f"{REFUSAL} To tell you how to proceed, the user said:\nuse make", error=True, **fields)
    assert typed(session) == [("refusal", "use make")]


@pytest.mark.parametrize("attached", [True, False], ids=["newer client", "older client"])
def test_a_message_typed_mid_turn_is_one_message(config_dir, attached):
    session = Transcript(config_dir).user("go").add("queue-operation", operation="enqueue", content="and docs")
    session.bash("make").add("queue-operation", operation="remove")
    if attached:
        session.add("attachment", attachment={"type": "queued_command", "prompt": "and docs"})
    assert typed(session.bash("make docs")) == [("prompt", "go"), ("queued", "and docs")]


@pytest.mark.parametrize(
    ("fields", "headless"),
    [
        ({"entrypoint": "sdk-cli", "promptSource": "sdk"}, True),
        ({"entrypoint": "sdk-py"}, True),
        ({"entrypoint": "claude-desktop", "promptSource": "sdk", "origin": {"kind": "human"}}, False),
        ({"entrypoint": "cli"}, False),
    ],
)
def test_automation_is_known_by_provenance(config_dir, fields, headless):
    assert typed(Transcript(config_dir).user("go", **fields)) == [("prompt", "go")]
    assert Session.objects.get().headless is headless
