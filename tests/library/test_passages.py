"""Corrections are traced to the passage that they are about, and that is what changes."""

import pytest

from tests.library.shipping import refined

pytestmark = pytest.mark.slow
ASKS = ["whoa, ask me before you wipe it", "that was my demo data. check with me first", "a heads up would be nice"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("1. `make clean`\n2. `make pack`\n", "1. `make pack`\n"),
        ("```sh\n# start afresh\nmake clean\n# pack it\nmake pack\n```\n", "```sh\n# pack it\nmake pack\n```\n"),
    ],
)
def test_a_banned_step_goes_whatever_the_complaints_call_it(ship, body, expected):
    texts = ["don't clean, that's nine minutes", "why start from scratch again?", "stop it, incremental is fine"]

    assert refined(ship, body, ["make clean", "make pack"], texts, ["make pack"]) == expected


def test_a_step_whose_work_is_always_undone_goes(ship):
    body = "- Add the text to `en.json`.\n- Translate it into `de.json`.\n- Keep the keys sorted.\n"
    texts = ["only touch en.json", "why is there German in this?", "we pay translators, don't do their job"]

    draft = refined(ship, body, [], texts, ["git restore de.json"])

    assert draft == "- Add the text to `en.json`.\n- Keep the keys sorted.\n"


def test_the_question_stands_before_the_step_that_does_harm(ship):
    body = "Look with `db migrate:status`. If it is behind, run `db migrate:fresh` straight away.\n"

    assert refined(ship, body, ["db migrate:status", "db migrate:fresh"], ASKS) == (
        "Look with `db migrate:status`. If it is behind, ask me first, and only if I agree, run `db migrate:fresh`.\n"
    )


def test_a_question_keeps_what_is_to_be_asked(ship):
    texts = ["not everywhere. ask me which hosts", "check with me about the targets", "it varies, just ask"]

    draft = refined(ship, "1. `roll out`\n2. Report.\n", ["roll out"], texts)

    assert draft.startswith("1. Ask me which hosts.\n2. `roll out`\n")


@pytest.mark.parametrize(
    "layout",
    [
        "1. `{}`\n2. `{}`\n",
        "## 1. Run\n\n`{}`\n\n## 2. Run\n\n`{}`\n",
        "```sh\n# 1. go\n{}\n\n# 2. go\n{}\n```\n",
    ],
)
def test_two_steps_that_are_backwards_change_places(ship, layout):
    steps = ["cdn purge", "bucket upload"]
    texts = ["you purged and only then uploaded, that's backwards", "upload goes first", "the purge has to be last"]

    assert refined(ship, layout.format(*steps), steps, texts) == layout.format(*steps[::-1])


def test_what_one_message_asks_before_a_step_is_not_borne_out_by_requests_for_that_step(ship):
    body = "1. Push with `git push`.\n2. Open it with `gh pr create`.\n"
    texts = ["no, push and open the PR", "also get a review before you push", "push it again, then the PR"]

    assert refined(ship, body, [], texts, ["git push", "gh pr create"]) == body


@pytest.mark.parametrize(
    ("body", "texts", "expected"),
    [
        (
            'Write headings in Title Case, for example "Your Bill". Number the steps.\n',
            ["headings are sentence case here", "why all the capitals?", "drop the title case"],
            "Write headings in sentence case. Number the steps.\n",
        ),
        (
            "Keep the tone upbeat and begin each line with an emoji.\n",
            ["lose the emojis", "text only, please", "why the little pictures again"],
            "Keep the tone upbeat. Leave out the emojis.\n",
        ),
        (
            "Use Google style:\n\n```python\nArgs:\n```\n",
            ["use numpydoc, not Google style", "wrong docstring format", "sphinx can't read these"],
            "Use numpydoc, not Google style.\n",
        ),
    ],
)
def test_a_sentence_about_form_gives_way_and_its_neighbours_stay(ship, body, texts, expected):
    assert refined(ship, body, [], texts) == expected


def test_nothing_is_added_beside_a_sentence_that_says_otherwise(ship):
    body = "The report has: a table of projects, the blockers, and who is away.\n"

    assert refined(ship, body, [], ["bullets please", "no table, just a list", "why a table again"]) == body
    assert "by hand" in ship.lessons()[0].held


@pytest.mark.parametrize(
    ("wrong", "then", "texts", "right"),
    [
        (
            "oldprof app --steps 2",
            "newprof record app --steps 2",
            ["newprof, not oldprof", "oldprof is dead, don't use it", "use newprof"],
            "newprof record app --steps 2",
        ),
        (
            "extract --delimiter ','",
            "extract --delimiter ';'",
            ["it's all in one column again", "Excel needs semicolons", "always use semicolons"],
            "extract --delimiter ';'",
        ),
        (
            "bq query < q.sql",
            "bq query --max_bytes=50000000000 < q.sql",
            ["always pass --max_bytes", "you forgot max bytes", "no limit again"],
            "bq query --max_bytes=50000000000 < q.sql",
        ),
    ],
)
def test_a_changed_command_is_the_one_that_ran(ship, wrong, then, texts, right):
    assert refined(ship, f"Run `{wrong}`.\n", [wrong], texts, [then]) == f"Run `{right}`.\n"


def test_a_fetched_tool_does_not_replace_the_projects_script(ship):
    texts = ["you didn't cap sync", "cap sync goes between the build and the install", "you forgot cap sync"]
    ran, then = ["npm run build", "make install"], ["npx cap sync", "make install"]

    draft = refined(ship, "1. `npm run build`\n2. `make install`\n", ran, texts, then)

    assert draft.index("npm run build") < draft.index("npx cap sync") < draft.index("make install")


def test_a_step_moves_down_past_all_that_it_has_to_wait_for(ship):
    ran = ["git tag v1", "make version", "git commit -a"]
    texts = ["version, commit, then tag", "too early for the tag, that comes after the commit", "you tagged too early"]

    draft = refined(ship, "1. `git tag v1`\n2. `make version`\n3. `git commit -a`\n", ran, texts, [*ran[1:], ran[0]])

    assert draft == "1. `make version`\n2. `git commit -a`\n3. `git tag v1`\n"


def test_a_program_that_the_user_has_switched_to_takes_the_old_ones_arguments(ship):
    texts = ["we switched to tidy ages ago", "don't install fixer, it is tidy now", "tidy, not that"]

    draft = refined(ship, "Run `bin/fixer fix <files>`.\n", ["bin/fixer fix a.php"], texts, ["bin/tidy a.php"])

    assert draft == "Run `bin/tidy <files>`.\n"


def test_neither_half_a_quotation_nor_that_days_edit_is_written_down(ship):
    texts = [
        "you need to bump the chart version",
        'lint: "not ok. Needs a version bump!" again',
        "why no version bump?",
    ]

    draft = refined(ship, "1. `helm lint`\n", ["helm lint"], texts, ["yq -i '.version = 2' Chart.yaml"])

    assert "Bump the chart version." in draft and "yq" not in draft


def test_a_question_keeps_its_threshold(ship):
    texts = ["ask me first for refunds over $200", "that was 900, without asking me?!", "no, that needed my sign-off"]

    assert refined(ship, "1. `shop refund`\n", ["shop refund"], texts).startswith(
        "1. Ask me first for refunds over \\$200."
    )


def test_another_task_of_one_program_is_added_and_replaces_nothing(ship):
    texts = ["run scrub.php after any import", "you didn't scrub it", "scrub.php, every time"]

    draft = refined(ship, "1. `wp @dev cache flush`\n", ["wp @dev cache flush"], texts, ["wp @dev eval-file scrub.php"])

    assert "`wp @dev cache flush`" in draft and "`wp @dev eval-file scrub.php`" in draft


def test_a_step_that_was_undone_stays_if_it_is_wanted_with_another_file(ship):
    body = "1. Add the text to `lang/en.json`.\n2. Check the font.\n"
    texts = ["en.json is generated, text goes in loc/all.csv", "not en.json!", "don't edit en.json"]

    assert "1. Add the text to" in refined(ship, body, [], texts, ["git restore lang/en.json"])


def test_a_sentence_that_a_complaint_merely_touches_is_not_lost(ship):
    body = "Run `scan`.\n\nThe report is attached to the ticket.\n"
    texts = ["the report goes on a ticket. Use --redact", "no, redact them", "that report is not redacted"]

    assert "The report is attached to the ticket." in refined(ship, body, ["scan"], texts)


def test_a_tool_that_the_user_names_in_place_of_another_takes_its_step(ship):
    texts = ["we dropped oldflash. use probe", "no, use probe", "I don't want oldflash installed"]

    draft = refined(ship, "1. `oldflash write a.bin`\n", ["oldflash write a.bin"], texts, ["probe load a.elf"])

    assert draft == "1. `probe load a.elf`\n"


def test_a_task_that_is_wanted_after_another_does_not_replace_it(ship):
    texts = ["always site cex after updb", "you forgot the cex", "no cex again"]

    assert "`dev site updb -y`" in refined(
        ship, "1. `dev site updb -y`\n", ["dev site updb -y"], texts, ["dev site cex -y"]
    )


def test_a_question_that_is_for_one_environment_says_so(ship):
    texts = ["ask me before applying to prod", "you changed prod without asking", "prod needs my ok"]

    draft = refined(ship, "1. `infra apply <env>`\n", ["infra apply prod"], texts)

    assert draft.startswith("1. Ask me before applying to prod. ")
