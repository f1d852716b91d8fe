"""What corrections only touch is neither lost nor moved."""

import pytest

from tests.library.shipping import refined

pytestmark = pytest.mark.slow
RAN = ["prettier --write .", "npm test", "npm run build", "npm run migrate", "fly deploy", "git push --tags"]
STEPS = "".join(f"{number}. `{command}`\n" for number, command in enumerate(RAN, 1)) + "7. Commit the result.\n"


@pytest.mark.parametrize(
    ("texts", "then"),
    [
        (["never force push", "don't force push", "no force pushing please"], []),
        (["don't push to main", "never push to main directly", "you pushed to main again, don't"], []),
        (["don't deploy if the tests fail", "never deploy with failing tests", "don't deploy when tests are red"], []),
        (["don't edit old migrations", "never change an applied migration", "don't touch existing migrations"], []),
        (["don't skip the tests", "never skip the tests", "you skipped the tests again"], []),
        (["never deploy on fridays", "don't deploy on a friday!", "we don't deploy on fridays"], []),
        (["don't commit the .env file", "never commit .env", "you committed .env again"], []),
        (["don't format vendor", "prettier touched vendor again", "leave vendor alone"], ["git restore vendor/"]),
        (["migrations must be backwards compatible with the last build"] * 3, []),
        (["run the tests again after the build", "test once more after building"] * 2, ["npm run build", "npm test"]),
    ],
)
def test_a_lesson_that_narrows_a_step_leaves_every_step_in_its_place(ship, texts, then):
    draft = refined(ship, STEPS, RAN, texts, then)

    places = [draft.index(each) for each in (*RAN, "Commit the result.")]
    assert places == sorted(places)


@pytest.mark.parametrize(
    "texts",
    [
        ["don't ask me before deploying, just do it", "stop asking me", "no need to check with me, just deploy"],
        ["show me the logs", "can you show me the release notes?", "show me the diff"],
        ["go ahead and close the ticket", "go ahead and update the readme", "go ahead and tell the team"],
        ["just for today, ask me before you deploy", "this time check with me first", "for now ask me first"],
    ],
)
def test_no_question_is_added_unless_one_is_wanted_for_good(ship, texts):
    assert "my approval" not in refined(ship, STEPS, RAN, texts)


def test_a_skill_that_asks_already_is_left_alone(ship):
    body = "1. `fly deploy`\n2. Never deploy without asking.\n"

    assert refined(ship, body, ["fly deploy"], ["ask me before you deploy"] * 3) == body
    assert "already says so" in ship.lessons()[0].held


def test_the_words_say_which_step_waits_and_not_the_last_command(ship):
    draft = refined(ship, STEPS, RAN, ["ask me which region to deploy to", "ask which region first"] * 2)

    assert "5. Ask me which region to deploy to.\n6. `fly deploy`\n" in draft


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        ("Query the orders table.", ["use bullets, not paragraphs", "bullets please", "use bullets instead of prose"]),
        ("Check the user's role.", ["don't mention people by name", "never blame individuals", "no blame please"]),
        ("Give times in UTC.", ["the Eastern region is missing", "you forgot Eastern Europe", "Eastern is wrong"]),
        ("Save the report as PDF.", ["also send me a png", "can you make a png too", "I need the chart as png"]),
    ],
)
def test_a_sentence_with_a_word_of_the_same_family_stays(ship, line, texts):
    assert line in refined(ship, f"{line}\n", [], texts)


def test_remarks_that_share_only_a_step_teach_nothing(ship):
    texts = ["the deploy didn't pick up my env var", "why did the deploy take so long?", "deploy url is missing"]

    assert refined(ship, STEPS, RAN, texts) == STEPS


@pytest.mark.parametrize(
    ("step", "ran", "then", "texts"),
    [
        ("npm i <name> -w <app>", "npm i zod -w web", "pnpm --filter web i zod", ["use pnpm, not npm"] * 3),
        ("conv --to srt -o <name>.srt", "conv --to srt -o a.srt", "conv --to vtt -o a.vtt", ["no, vtt please"] * 3),
    ],
)
def test_no_command_is_written_that_differs_from_all_that_were_run(ship, step, ran, then, texts):
    draft = refined(ship, f"Run `{step}`.\n", [ran], texts, [then])

    assert draft in ("Run `pnpm --filter <app> i <name>`.\n", "Run `conv --to vtt -o <name>.vtt`.\n")


def test_an_outcry_is_no_program(ship):
    texts = ["we're on pnpm", "nooo not npm. pnpm add", "not npm!"]

    assert (
        refined(ship, "`npm install <name>`\n", ["npm install zod"], texts, ["pnpm add zod"]) == "`pnpm add <name>`\n"
    )


def test_what_has_to_be_done_before_calling_it_done_comes_last(ship):
    texts = ["run the downgrade before you call it done", "you didn't try the downgrade", "downgrade too, always"]

    draft = refined(
        ship, "1. `db upgrade`\n2. Edit.\n3. `db upgrade`\n", ["db upgrade"], texts, ["db downgrade", "db upgrade"]
    )

    assert draft.index("db downgrade") > draft.rindex("`db upgrade`")
