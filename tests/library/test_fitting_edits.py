"""An edit fits the skill's own layout, names and placeholders, and leaves nothing in it that says otherwise."""

import pytest

from tests.library.shipping import refined

pytestmark = pytest.mark.slow


def test_a_banned_step_goes_from_a_table(ship):
    head = "| Step | Command |\n|---|---|\n"
    rows = ["| Erase | `dev -p usb erase-flash` |\n", "| Flash | `dev -p usb flash` |\n"]
    texts = ["skip the erase", "you wiped my calibration, don't erase", "no erase, just flash"]

    draft = refined(ship, head + "".join(rows), ["dev -p usb erase-flash"], texts, ["dev -p usb flash"])

    assert draft == head + rows[1]


def test_a_block_whose_work_is_always_undone_goes_with_its_heading(ship):
    rest = "## Change\n\nRun `make spec`.\n"
    body = "## Prepare\n\nClear the tapes:\n\n```sh\nrm -rf spec/tapes/<carrier>\n```\n\n" + rest
    texts = ["why did you delete the tapes?", "no rm, leave the tapes alone", "stop, the tapes have to stay"]

    assert refined(ship, body, ["rm -rf spec/tapes/gls"], texts, ["git restore spec/tapes/gls"]) == rest


def test_a_command_that_already_runs_as_root_can_be_corrected(ship):
    body = "1. Test: `sudo nginx -t`\n2. Apply: `sudo systemctl restart nginx`\n"
    texts = ["reload, don't restart", "a restart drops everyone, it only needs a reload", "use systemctl reload"]

    draft = refined(ship, body, ["sudo systemctl restart nginx"], texts, ["sudo systemctl reload nginx"])

    assert draft == body.replace("restart", "reload")


def test_another_task_of_one_program_is_a_new_step_with_the_skills_placeholder(ship):
    body = "```sh\ncad pcb export -o fab/ <board>.pcb\n```\n"
    texts = ["run the drc before you export", "drc first", "you exported without the drc again"]

    draft = refined(ship, body, ["cad pcb export -o fab/ probe.pcb"], texts, ["cad pcb drc --strict probe.pcb"])

    assert draft == "Run the drc before you export: `cad pcb drc --strict <board>.pcb`.\n\n" + body


def test_a_last_step_follows_the_commands_and_not_the_advice_below_them(ship):
    advice = "\n## When something fails\n\nStop and report it.\n"
    texts = ["you need queue:restart at the end", "restart the queue", "you forgot to restart the queue again"]

    draft = refined(ship, "```sh\napp deploy\n```\n" + advice, ["app deploy"], texts, ["app queue:restart"])

    assert draft.endswith("\napp queue:restart\n```\n" + advice)


def test_a_step_that_has_to_come_last_moves_down_past_the_others(ship):
    steps = ["bin/search alias", "bin/search import", "bin/search verify"]
    texts = ["flip the alias at the end!", "import, verify, and only then alias", "don't alias before you verify"]

    draft = refined(ship, "".join(f"- `{each}`\n" for each in steps), steps, texts, [steps[0], steps[2], steps[0]])

    assert draft == "".join(f"- `{each}`\n" for each in (*steps[1:], steps[0]))


def test_a_file_that_is_always_restored_gives_way_to_the_one_that_is_named(ship):
    body = "Describe the option in `doc/help.txt` under its heading.\n"
    texts = [
        "doc/help.txt is generated, use docs/manual.md",
        "never touch the .txt, it's docs/manual.md",
        "not help.txt",
    ]

    draft = refined(ship, body, [], texts, ["git restore doc/help.txt"])

    assert draft == body.replace("doc/help.txt", "docs/manual.md")


def test_banned_emoji_go_from_the_examples_too(ship):
    body = "```markdown\n## ✨ New\n```\n\nBegin each bullet with an emoji, then say what changed.\n"
    texts = ["lose the emoji", "no emojis though, I delete them by hand", "again with the emojis"]

    draft = refined(ship, body, [], texts)

    assert draft == "```markdown\n## New\n```\n\nLeave out the emoji. Say what changed.\n"


def test_an_example_that_is_too_long_to_remove_becomes_a_warning(ship):
    block = '\n```python\n"""Smooth.\n\nArgs:\n' + "    signal: The intensities, in order.\n" * 12 + '"""\n```\n'
    texts = ["we use numpydoc", "wrong docstring style again", "not google style, sphinx mangles it"]

    draft = refined(ship, "Use Google style:\n" + block, [], texts)

    assert draft == "Use numpydoc. Do not write it like this:\n" + block


@pytest.mark.parametrize(
    ("line", "texts", "expected"),
    [
        (
            "Put an inline comment above each step of the function.",
            [
                "Too many comments. Only comment when the why is unclear.",
                "too many inline comments",
                "why is there a comment on every step?",
            ],
            "Only comment when the why is unclear.",
        ),
        (
            "Write the subject in the past tense, for example `Added a retry to the sender`.",
            ["No. We write subjects in the imperative.", "no past tense in titles", "should be imperative"],
            "Write subjects in the imperative.",
        ),
    ],
)
def test_the_sentence_that_prescribes_otherwise_gives_way(ship, line, texts, expected):
    assert refined(ship, f"- {line}\n", [], texts) == f"- {expected}\n"


def test_orders_about_what_the_agent_said_are_a_lesson(ship):
    texts = ["give me file:line for each one", "Every finding needs a line number.", "Put the exact location on each."]

    assert "Every finding needs a line number." in refined(ship, "List the findings.\n", [], texts)


def test_what_the_user_sees_is_no_order(ship):
    texts = ["i'm on the form, only see one zip in out", "you forgot the source zip", "git archive too, for the zip"]

    draft = refined(ship, "- `web-ext build`\n", ["web-ext build"], texts, ["git archive -o out/source.zip HEAD"])

    assert "`git archive -o out/source.zip HEAD`" in draft
    assert "only see" not in draft.lower()
