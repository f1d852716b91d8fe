"""Corrections whose obvious edit would break the skill."""

import pytest

from tests.library.shipping import refined

pytestmark = pytest.mark.slow


def test_a_new_name_for_a_task_stays_out_of_the_prose(ship):
    body = "Rerun the single test by name.\n\n```sh\ncargo test --workspace\n```\n"
    texts = ["use nextest, not plain cargo test", "nextest is faster for each test", "wrong runner, we use nextest"]

    draft = refined(ship, body, ["cargo test --workspace"], texts, ["cargo nextest run --workspace"])

    assert draft == body.replace("cargo test", "cargo nextest run")


def test_a_command_is_put_right_before_any_sentence_is_given_up(ship):
    body = "    gh pr merge <n> --merge\n\nReply with the resulting commit of the merge.\n"
    texts = ["we squash here", "no merge commits! one commit per PR", "that method is off, --squash"]

    draft = refined(ship, body, ["gh pr merge 9 --merge"], texts, ["gh pr merge 9 --squash"])

    assert draft == body.replace("--merge", "--squash")


def test_one_of_the_skills_steps_lends_no_flags_to_another(ship):
    body = "Retry it with `gh run rerun <id> --failed`. Then read `gh run view <id> --log-failed`.\n"
    texts = ["don't just hit retry, read the log", "no reruns", "I asked what failed, stop restarting jobs"]

    draft = refined(ship, body, ["gh run rerun 71 --failed"], texts, ["gh run view 71 --attempt 1 --log-failed"])

    assert "--attempt" not in draft


def test_an_order_to_say_something_asks_for_no_approval(ship):
    texts = ["14:20 where? use UTC and say so", "that's my local time, not UTC", "convert it to UTC pls"]

    assert "approval" not in refined(ship, "Give the time by `date +%R`.\n", ["date +%R"], texts, ["date -u +%R"])


def test_a_step_that_is_skipped_by_name_and_always_undone_goes(ship):
    body = "```sh\nbuf generate\ngo get -u ./...\n```\n"
    texts = ["don't upgrade deps for a regen", "skip the go get, renovate handles that", "leave the deps alone"]

    draft = refined(ship, body, ["buf generate", "go get -u ./..."], texts, ["git restore go.mod go.sum"])

    assert draft == "```sh\nbuf generate\n```\n"


def test_a_flag_that_was_added_by_amending_goes_into_the_command(ship):
    texts = ["missing the signoff", "DCO will reject that. -s on every commit", "no Signed-off-by again"]

    draft = refined(ship, "- `git commit -m <text>`\n", ["git commit -m fix"], texts, ["git commit --amend -s"])

    assert draft == "- `git commit -s -m <text>`\n"


@pytest.mark.parametrize(
    ("body", "ran", "texts", "then"),
    [
        (
            "- `npm publish`\n",
            ["npm publish"],
            ["prereleases go out with --tag next", "those belong on next, not latest", "latest is for stable only"],
            ["npm dist-tag add sdk next"],
        ),
        (
            "## Fix\n\nMake a small change.\n\n## Verify\n\nRun the test with `rspec spec`.\n",
            ["rspec spec"],
            ["test first, then fix", "I want the test red before the fix", "you jumped to the fix again, test first"],
            [],
        ),
    ],
)
def test_no_edit_is_better_than_a_repair_or_a_misplaced_step(ship, body, ran, texts, then):
    assert refined(ship, body, ran, texts, then) == body


def test_a_command_that_was_run_again_as_it_was_gets_no_flag(ship):
    ran, body = ["cmake -S . -B build", "cmake --build build"], "- `cmake -S . -B build`\n- `cmake --build build`\n"
    texts = ["use ninja, make is slow", "you forgot -G Ninja", "why Makefiles again, I need ninja"]

    draft = refined(ship, body, ran, texts, [f"{ran[0]} -G Ninja", ran[1]])

    assert draft == body.replace("-B build", "-B build -G Ninja")


def test_a_command_that_is_asked_for_by_name_is_added_and_changes_no_other_line(ship):
    body = "Definitions are in `proto/`.\n\n1. Run `buf lint`.\n2. Stage with `git add proto/`.\n"
    texts = ["you didn't regenerate. buf generate and add gen/", "generated code is stale", "forgot the codegen"]

    draft = refined(ship, body, ["buf lint", "git add proto/"], texts, ["buf generate", "git add gen/"])

    assert "`buf generate`" in draft
    assert draft.count("proto/`") == 2


def test_a_complaint_that_something_is_missing_is_no_ban(ship):
    texts = ["no changeset, so this is never released", "yarn changeset before the PR", "you forgot the changeset"]

    draft = refined(ship, "1. `gh pr create`\n", ["gh pr create"], texts, ["yarn changeset"])

    assert "`yarn changeset`" in draft
    assert "No changeset" not in draft


def test_the_question_names_the_one_of_two_commands_that_is_meant(ship):
    body, ran = "Accept them with `insta accept`, then run `cargo test`.\n", ["insta accept", "cargo test"]
    texts = ["show me the diffs first", "don't bless snapshots on your own, ask me", "I want to sign off before accept"]

    assert "approval before you run `insta accept`" in refined(ship, body, ran, texts)


def test_no_flag_is_carried_over_that_the_new_program_was_not_given(ship):
    body, texts = "- `npm install <name> -w core`\n", ["this is a pnpm repo", "use pnpm", "not npm, pnpm add"]

    draft = refined(ship, body, ["npm install clsx -w core"], texts, ["pnpm add clsx --filter core"])

    assert "pnpm add <name> -w" not in draft


def test_a_step_that_goes_back_is_added_with_the_one_that_goes_forward_again(ship):
    body = "- `alembic upgrade head`\n"
    texts = ["did you try the downgrade?", "you only ran it forwards", "I'm tired of broken downgrades"]

    draft = refined(ship, body, ["alembic upgrade head"], texts, ["alembic downgrade -1", "alembic upgrade head"])

    assert draft == body + "- Run `alembic downgrade -1 && alembic upgrade head`.\n"


def test_a_wrapper_keeps_its_words_in_order_where_the_command_has_one_of_them(ship):
    body = "- `bundle exec rspec <file>`\n- `bundle exec rspec --only-failures`\n"
    texts = ["run it in the web container", "prefix it with docker compose exec web", "no, specs run in docker"]

    draft = refined(ship, body, ["bundle exec rspec a.rb"], texts, ["docker compose exec web bundle exec rspec a.rb"])

    assert draft == body.replace("`bundle", "`docker compose exec web bundle")


def test_tools_that_are_named_with_the_old_one_go_with_it(ship):
    ran = ["black src", "isort src", "mypy src"]
    texts = ["we replaced black/isort with ruff", "CI runs ruff, so use ruff", "don't run black! ruff does that now"]

    draft = refined(ship, "```sh\n" + "\n".join(ran) + "\n```\n", ran, texts, ["ruff format src"])

    assert draft == "```sh\nruff format src\nmypy src\n```\n"


def test_a_ban_with_a_condition_removes_no_step(ship):
    body = "1. `gh pr view <n>`\n2. `gh pr merge <n>`\n"
    texts = ["don't merge when CI is red", "never merge on red CI", "CI was failing. no merging then"]

    assert "`gh pr merge <n>`" in refined(ship, body, ["gh pr view 7", "gh pr merge 7"], texts)


def test_the_question_names_what_the_user_wants_to_see(ship):
    texts = ["ask me before updating them", "I decide which are intended", "no. show me the diffs and wait for a yes"]

    draft = refined(ship, "- Refresh them with `shots update`.\n", ["shots update"], texts)

    assert draft == "- Show me the diffs, and wait for my approval. Only then refresh them with `shots update`.\n"


def test_a_flag_is_not_put_on_a_file(ship):
    body = "Write the description to `.git/BODY.md`, then:\n\n```\ngh pr create --body-file .git/BODY.md\n```\n"
    texts = ["should've been a draft", "always open them with --draft", "draft!! not ready for review"]

    draft = refined(ship, body, ["gh pr create --body-file .git/BODY.md"], texts, ["gh pr ready --undo"])

    assert draft == body.replace(".md\n", ".md --draft\n")


def test_a_step_does_not_move_past_one_that_needs_it(ship):
    body = "```sh\ngit tag v<version>\ngit push origin v<version>\ncargo publish\n```\n"
    texts = ["publish first, tag after", "no tagging until cargo publish has gone through", "publish, THEN the tag"]

    draft = refined(ship, body, ["git tag v1", "git push origin v1", "cargo publish"], texts)

    assert draft.index("git tag") < draft.index("git push")


def test_a_sentence_stays_with_the_example_below_it(ship):
    body = "Follow the subject with a body that lists each file as a bullet.\n\n```\nFix it\n\n- a.ts: mended\n```\n"
    texts = ["drop the file list", "subject only, no body", "again with the bullets... keep commits to a single line"]

    assert refined(ship, body, [], texts) == body


def test_a_label_goes_with_its_command(ship):
    rest = "**Flash**\n\n    make flash\n"
    texts = ["don't run make erase, it wipes the calibration", "no erase! just flash over it", "skip the erase"]

    assert refined(ship, "**Erase**\n\n    make erase\n\n" + rest, ["make erase", "make flash"], texts) == rest


def test_one_question_covers_each_place_that_has_the_command(ship):
    body = "- It is from another branch. Run `db reset`.\n- It fails half way: run `db reset`.\n"
    texts = ["ask before you reset", "never reset my db without checking with me", "a reset needs a yes from me"]

    assert "wait for my approval before you run `db reset`" in refined(ship, body, ["db reset"], texts)


def test_steps_do_not_change_places_if_that_took_other_commands(ship):
    body = "- Stamp: `stamp final/ web/`.\n- Resize: `shrink web/`.\n"
    texts = ["resize first, stamp after", "stamp once they are small", "wrong way round again, resize THEN stamp"]

    draft = refined(ship, body, ["stamp final/ web/", "shrink web/"], texts, ["shrink --to web/ final/", "stamp web/"])

    assert not draft.startswith("- Resize: `shrink web/`")


def test_a_check_goes_before_a_step_that_only_reads_its_file(ship):
    body = "- `cad export -o fab/ pcb/<board>.pcb`\n- Zip the folder.\n"
    texts = ["run DRC first, always", "check the design rules before exporting", "no drc again"]

    draft = refined(ship, body, ["cad export -o fab/ pcb/psu.pcb"], texts, ["cad drc pcb/psu.pcb"])

    assert draft.index("cad drc") < draft.index("cad export")


def test_a_short_argument_at_the_end_of_a_path_becomes_the_skills_placeholder(ship):
    texts = ["we use reface, not deface", "deface clipped it, use reface", "wrong tool again, reface"]

    draft = refined(ship, "Run `deface <id>`.\n", ["deface 031"], texts, ["reface 031 out/031"])

    assert draft == "Run `reface <id> out/<id>`.\n"
