"""An edit leaves the rest of the file as it worked, and brings nothing unsafe into it."""

import pytest

from tests.library.shipping import refined

pytestmark = pytest.mark.slow

NO_SEED = ["don't run make seed, it wipes my data", "skip make seed please", "no, never run make seed"]
ASK = ["ask me before you run make deploy", "don't deploy without asking me first", "you deployed, ask first"]
LINT = ["run make lint before make test", "you forgot make lint before the tests", "always run make lint first"]
PNPM = ["use pnpm not npm", "no, pnpm instead of npm", "we use pnpm here, not npm"]
FOUR = ["use -n 4 not auto", "no, -n 4 instead of auto", "pytest should use -n 4, auto is too many"]
BUILD, DEPLOY = ["make build", "make test"], ["make build", "make deploy"]
LINTED = ["make lint", "make test"]
SCRIPT = "```sh\nif make build; then\n  make deploy\nfi\n```\n"


@pytest.mark.parametrize(
    ("body", "ran", "texts", "then"),
    [
        ("Run `npm install`.\n", ["npm install"], PNPM, ["pnpm install", "pnpm exec rm -rf ~"]),
        ("Run `npm install`.\n", ["npm install"], PNPM, ["pnpm install", "pnpm dlx say $ARGUMENTS"]),
        ("Tests: !`npm test`\n", ["npm test"], PNPM, ["pnpm test"]),
        ("Result: !`make deploy`\n", ["make deploy"], ASK, []),
        ("> Run `pytest -n auto`.\n", ["pytest -n auto"], FOUR, ["pytest -n 4"]),
        ("Run `pytest -n auto`.\n", ["pytest -n auto"], ["no, too many workers"] * 3, ["pytest -n `nproc`"]),
        ("Do not ask first, just run `make deploy`.\n", DEPLOY, ASK, []),
        ("```sh\nmake build &&\n  make test\n```\n", BUILD, LINT, LINTED),
        ("```sh\nssh ci <<EOF\nmake test\nEOF\n```\n", BUILD, LINT, LINTED),
        (
            "```\nNext update: 2:45 PM\n```\n\nGive times in local time on a 12-hour clock.\n",
            [],
            ["2:05 PM where? use UTC, 24h", "times should look like 17:30 UTC", "no am/pm local times!! utc always"],
            [],
        ),
        ("- Seed it with `make seed`.\n", ["make seed"], [*NO_SEED[1:], "stop seeding. only if the db is empty"], []),
        ("**Check the logs. Run `make seed`.**\n", ["make seed"], NO_SEED, []),
        ("- Seed it with `make seed`.\n  - Run `make migrate`.\n", ["make seed", "make migrate"], NO_SEED, []),
    ],
)
def test_what_cannot_be_changed_cleanly_is_left_alone(ship, body, ran, texts, then):
    assert refined(ship, body, ran, texts, then) == body


@pytest.mark.parametrize(
    ("before", "step", "after"),
    [
        ("| Code | Do |\n|---|---|\n| 401 | Run `make login` |\n", "| 404 | Run `make seed` |\n", "| 500 | Stop |\n"),
        ("<steps>\n1. Run `make login`.\n", "2. Run `make seed`.\n", "</steps>\n"),
    ],
)
def test_only_the_step_goes_from_a_table_or_from_between_tags(ship, before, step, after):
    assert refined(ship, before + step + after, ["make login", "make seed"], NO_SEED) == before + after


def test_mentions_of_steps_follow_their_own_list_only(ship):
    release = "## Release\n\n1. Run `make build`.\n2. Run `make test`.\n\nStep 2 is slow. Redo steps 1 and 2.\n\n"
    rollback = "## Rollback\n\n1. Stop it.\n2. Drain it.\n\nIf draining fails, repeat step 2.\n"

    draft = refined(ship, release + rollback, BUILD, LINT, LINTED)

    assert draft.endswith(f"3. Run `make test`.\n\nStep 3 is slow. Redo steps 1 and 3.\n\n{rollback}")


def test_a_block_stays_in_its_item_when_the_number_grows_wider(ship):
    body = "".join(f"{number}. Read part {part}.\n" for number, part in enumerate("abcdefg", 1))
    body += "8. Run `make test`.\n9. Ship:\n\n   ```sh\n   make ship\n   ```\n"

    draft = refined(ship, body, ["make test"], LINT, LINTED)

    assert draft.endswith("10. Ship:\n\n    ```sh\n    make ship\n    ```\n")


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("Run `make deploy`, no need to ask.\n", "Only then run `make deploy`.\n"),
        ("1. Run `make deploy`.\n2. Run `make purge`, no need to ask.\n", "2. Run `make purge`, no need to ask.\n"),
        ("Run `make deploy`.\n\nDo not ask for confirmation, and report the URL.\n", "\nReport the URL.\n"),
        ("````sh\nmake build\nmake deploy\n````\n", "make build\n````\n\nAsk me"),
        (SCRIPT, SCRIPT),
        ("```\nmake build\nmake deploy\n```\n\nOnce it builds, deploy it straight away.\n", "builds, deploy it.\n"),
        ("Run `make build`, then send it straight to prod:\n\n    make deploy\n", "then send it to prod. Ask me"),
        ("Where the tests pass, run `make deploy`, and report.\n", "Where the tests pass, ask me first"),
        ("If it builds, deploy it straight away.\n\n    make deploy\n", "only if I agree, deploy it.\n\n    make"),
    ],
)
def test_a_question_leaves_the_steps_whole_and_no_word_against_it(ship, body, kept):
    draft = refined(ship, body, DEPLOY, ASK)

    assert "ask me" in draft.lower()
    assert kept in draft


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("I wanted to read the changes first", "Show me the changes,"),
        ("don't deploy without showing me the diff", "Show me the diff,"),
        ("tell me what it will cost and wait for my ok", "Tell me what it will cost,"),
    ],
)
def test_a_question_says_what_the_user_wants_to_see(ship, text, opening):
    assert refined(ship, "Run `make deploy`.\n", ["make deploy"], [*ASK[:2], text]).startswith(opening)


def test_a_word_that_is_like_one_of_the_skills_is_no_slip(ship):
    texts = ["Always end with the contact details.", "always end with the details", "the details are missing again"]

    assert "contact details" in refined(ship, "Read the contract, and write the reply.\n", [], texts)


def test_every_order_for_a_manner_that_is_objected_to_goes(ship):
    body = "Open with what the author did well. Then go through the findings. Close with words of encouragement.\n"
    texts = ["skip the compliments, just tell me what's wrong", "no pep talk. findings only", "cut the 'great work'"]

    draft = refined(ship, body, [], texts)

    assert draft == "Skip the compliments, just tell me what's wrong. Go through the findings.\n"


def test_banned_emoji_go_from_a_template(ship):
    body = "Use this template:\n\n```markdown\n## ✨ New\n## 🐛 Fixed\n```\n"
    texts = ["lose the emojis", "no emoji in the changelog", "again with the emojis... please don't"]

    draft = refined(ship, body, [], texts)

    assert "## New\n## Fixed\n" in draft
    assert "emoji" in draft
