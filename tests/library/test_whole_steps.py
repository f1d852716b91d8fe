"""A step is taken out, put in or moved as a whole, in prose as in a list."""

import pytest

from tests.library.shipping import refined

pytestmark = pytest.mark.slow

NO_BUMP = ["don't bump the version", "no version bump, the bot does that", "stop bumping the version"]
BUMP = "ump the version with `make bump`."


@pytest.mark.parametrize(
    ("body", "left"),
    [
        (f"Run `make test`. B{BUMP} Commit the fix.\n", "Run `make test`. Commit the fix.\n"),
        (f"Run `make test`. Then b{BUMP}\n", "Run `make test`.\n"),
        (f"B{BUMP} Then run `make test`.\n", "Run `make test`.\n"),
        (f"First, b{BUMP}\n\nThen run `make test`.\n", "Run `make test`.\n"),
        ("- Bump the version:\n  `make bump`\n- Test:\n  `make test`\n", "- Test:\n  `make test`\n"),
    ],
)
def test_a_banned_step_goes_from_among_its_sentences(ship, body, left):
    assert refined(ship, body, ["make test", "make bump"], NO_BUMP) == left


def test_it_stays_where_the_next_sentence_speaks_of_it(ship):
    body = f"B{BUMP} It also writes the notes, which you then proofread.\n"
    assert refined(ship, body, ["make bump"], NO_BUMP) == body


def test_a_ban_that_names_a_command_takes_out_that_one_and_no_other(ship):
    steps = ["- Extract the template: `babel extract -o a.pot`\n", "- Merge it: `babel release -i a.pot`\n"]
    texts = ["only the pot", "don't run babel release", "again: extract the template and leave the rest"]
    ran = ["babel extract -o a.pot", "babel release -i a.pot"]
    assert refined(ship, "".join(steps), ran, texts, ["git restore 'locale/*.po'"]) == steps[0]


def test_taking_a_step_back_is_no_new_step(ship):
    body = "Reply with `bin/review reply <id>`. Then resolve the thread with `bin/review resolve <id>`.\n"
    texts = ["don't resolve threads", "stop resolving the threads", "no, never resolve a thread"]
    draft = refined(ship, body, ["bin/review reply 7", "bin/review resolve 7"], texts, ["bin/review unresolve 7"])
    assert draft == "Reply with `bin/review reply <id>`.\n"


def test_a_removal_that_is_wanted_first_is_a_step(ship):
    texts = ["wipe dist and build first", "there are leftovers, clean before building", "rm -rf dist BEFORE you start"]
    draft = refined(ship, "1. `tox -e wheel`\n", ["tox -e wheel"], texts, ["rm -rf dist", "tox -e wheel"])
    assert draft.endswith("`rm -rf dist`.\n2. `tox -e wheel`\n")


def test_a_step_of_two_commands_waits_as_a_whole(ship):
    step = "git tag v1 && git push"
    steps = [f"- Tag it: `{step}`\n", "- Verify the package: `crate verify`\n"]
    texts = ["verify the package before you tag", "verify first, then tag", "backwards again, verify before tagging"]
    draft = refined(ship, "".join(steps), [*step.split(" && "), "crate verify"], texts)
    assert draft == "".join(reversed(steps))


def test_a_flag_that_an_amended_commit_was_given_is_added_whatever_else_was_run(ship):
    texts = ["needs a sign-off, -s", "you forgot Signed-off-by", "every commit has to be signed off"]
    ran, then = ["git commit -m 'a'", "git push"], ["git commit --amend -s --no-edit", "git push --force-with-lease"]
    assert "git commit -s -m" in refined(ship, '- Commit with `git commit -m "<summary>"`.\n', ran, texts, then)


def test_no_step_is_added_beside_a_command_that_was_each_time_run_otherwise(ship):
    body = "- Commit the formula.\n- Publish with `git push origin main`.\n"
    texts = ["not straight to main, it needs a PR", "you're meant to open a pull request", "branch + PR. every time"]
    draft = refined(ship, body, ["git push origin main"], texts, ["git push origin snip-1.6", "gh pr create --fill"])
    assert "origin main" not in draft or draft == body


def test_a_template_stays_although_one_of_its_lines_has_the_wrong_form(ship):
    body = "Use this template:\n\n```\nStatus: <state>\nStarted: <2:15 PM Pacific>\nImpact: <what users see>\n```\n"
    draft = refined(ship, body, ["ops show"], ["use UTC", "wrong again, use UTC, not local time", "no, use UTC"])
    assert "Impact: <what users see>" in draft and "Do not write it like this" not in draft


def test_two_spellings_that_differ_only_in_case_are_about_case(ship):
    texts = ["headings in sentence case please", "'First hook', not 'First Hook'", "Stop Capitalising Every Word"]
    draft = refined(ship, "- Write Headings In Title Case.\n", ["mkdocs build"], texts)
    assert draft == "- Write headings in sentence case.\n"


def test_a_step_waits_for_one_that_is_not_its_neighbour(ship):
    steps = ["- Tag: `git tag v1`\n", "- Date the notes: `bin/notes date`\n", "- Commit: `git commit -am a`\n"]
    last, ran = "- Build: `hatch build`\n", ["git tag v1", "git commit -am a", "hatch build"]
    texts = ["wrong commit. commit first, then tag", "you tagged before committing again", "no, tag after the commit"]
    assert refined(ship, "".join(steps) + last, ran, texts, ["git tag -f v1"]) == "".join(steps[1:] + steps[:1]) + last


def test_a_ban_is_not_added_beside_the_step_that_each_correction_followed(ship):
    body = "1. Branch: `git switch -c a`\n2. Publish it: `git push -u origin HEAD`\n"
    texts = ["don't push an empty branch", "no, keep it local", "why is this on origin? I'll push later"]
    draft = refined(ship, body, ["git switch -c a", "git push -u origin HEAD"], texts, ["git push origin --delete a"])
    assert draft == body or "git push" not in draft


def test_no_line_gives_way_for_one_word_in_common(ship):
    hook = "If a hook fails, fix the cause and commit again.\n"
    texts = ["we don't do the fix(...) prefix thing", "nobody uses conventional commits", "no chore: no feat: again"]
    assert hook in refined(
        ship, f"Write it in Conventional Commits form:\n\n    feat: a\n\n{hook}", ["git commit"], texts
    )


def test_corrections_that_one_repair_answers_do_not_contradict_each_other(ship):
    steps = ["- Fix: `ruff check --fix`\n", "- Reformat: `ruff format`\n"]
    texts = ["don't run the formatter, just fix the lint", "skip ruff format", "no reformat. leave formatting alone"]
    ran = ["ruff check --fix", "ruff format"]
    assert refined(ship, "".join(steps), ran, texts, ["git restore .", ran[0]]) == steps[0]


def test_an_opening_that_is_objected_to_gives_way(ship):
    texts = ["why the apology? answer first", "cut the apology", "an apology again. lead with the answer"]
    draft = refined(ship, "Greet them. Open with an apology and thank them. Then explain.\n", ["desk show 1"], texts)
    assert draft == "Greet them. Lead with the answer. Then explain.\n"


def test_a_step_that_says_it_opens_is_not_moved_down(ship):
    body = "1. Greet them.\n2. Open with an apology and thank them.\n3. Give the answer or the fix.\n"
    texts = ["cut the apology, just answer her", "lead with the fix", "two lines of apologising. answer goes first"]
    assert "3. Open with" not in refined(ship, body, ["desk show 1"], texts)


def test_nothing_comes_between_a_step_and_the_one_that_goes_on_with_it(ship):
    body = "1. Write a request spec.\n2. Run it: `rspec spec/api`\n"
    texts = ["you didn't regenerate the swagger file", "swaggerize after any change", "swagger is stale again"]

    assert refined(ship, body, ["rspec spec/api"], texts, ["rake swaggerize"]).startswith(body)


def test_a_step_gives_way_to_the_tool_that_was_run_in_its_place(ship):
    old = "protoc -I proto --go_out=gen"
    texts = ["don't call protoc, buf generate has the plugins", "generate with buf", "raw protoc again? we have buf"]

    draft = refined(ship, f"1. Edit it.\n2. Generate code with `{old}`.\n", [old], texts, ["buf generate"])

    assert draft == "1. Edit it.\n2. Generate code with `buf generate`.\n"


def test_steps_of_one_program_change_places(ship):
    ran = ["bin/db create", "bin/db seed", "bin/db migrate"]
    texts = ["migrate before you seed", "last two are backwards", "same column error. seeding goes last!"]

    draft = refined(ship, "```sh\n" + "\n".join(ran) + "\n```\n", ran, texts, ran[:0:-1])

    assert draft == "```sh\nbin/db create\nbin/db migrate\nbin/db seed\n```\n"


def test_a_new_step_keeps_the_skills_own_placeholder(ship):
    texts = ["clamscan the folder before bagging", "you didn't run clamscan", "clamscan first, every time"]

    draft = refined(ship, "1. Run `bagit in/<id>`.\n", ["bagit in/a-14"], texts, ["clamscan -r in/a-14"])

    assert "`clamscan -r in/<id>`" in draft.partition("2. Run `bagit")[0]


def test_two_commands_that_take_the_place_of_one_stay_together(ship):
    texts = ["use probe-rs, st-flash is too old", "we dropped st-flash. probe-rs download", "not st-flash!! probe-rs"]
    then = ["probe-rs download a.elf", "probe-rs reset"]

    draft = refined(ship, "    st-flash write a.bin\n", ["st-flash write a.bin"], texts, then)

    assert draft == f"    {' && '.join(then)}\n"
