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

    assert draft == body.replace("sh\n", "sh\ncad pcb drc --strict <board>.pcb\n")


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
            "Write the subject in the past tense, for example `Added a retry to the sender`.",
            ["No. We write subjects in the imperative.", "no past tense in titles", "should be imperative"],
            "Write the subject in the imperative.",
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


@pytest.mark.parametrize(
    ("body", "texts", "expected"),
    [
        (
            "- 404 when it is missing\n- 400 when validation fails",
            [
                "validation errors are 422 here",
                "validation gives 400 again, the form needs 422",
                "wrong validation code",
            ],
            "- 404 when it is missing\n- 422 when validation fails",
        ),
    ],
)
def test_only_what_is_contradicted_changes_and_whole_sentences_remain(ship, body, texts, expected):
    assert refined(ship, f"{body}\n", [], texts) == f"{expected}\n"


def test_a_new_step_follows_the_later_of_two_commands_that_its_words_fit(ship):
    ran = ["python manage.py makemigrations shop", "python manage.py migrate"]
    body = f"- Generate the migration: `{ran[0]}`\n- Apply it: `{ran[1]}`\n"
    texts = ["run make dump after migrating", "the dump is stale again", "forgot the dump"]

    assert refined(ship, body, ran, texts, ["make dump"]) == body + "- Run `make dump` after migrating.\n"


def test_a_last_step_comes_before_the_report_and_without_the_complaint(ship):
    texts = ["still the old page, you have to purge cdn", "it's not live until the cdn is purged", "purge the cdn!!"]

    draft = refined(ship, "1. `site upload`\n2. Report the pages.\n", ["site upload"], texts, ["cdn purge"])

    assert draft.endswith("`cdn purge`.\n3. Report the pages.\n")
    assert "old page" not in draft


def test_cancelling_what_was_started_unasked_is_no_step(ship):
    texts = [
        "run that by me before submitting",
        "tell me the size, then wait for a yes",
        "don't queue until I sign off",
    ]

    draft = refined(ship, "- Submit: `sbatch train.sh`\n", ["sbatch train.sh"], texts, ["scancel 88213"])

    assert "scancel" not in draft
    assert draft.index("wait for my approval") < draft.index("sbatch")


@pytest.mark.parametrize(
    ("old", "new", "texts", "answered"),
    [
        ("docker-compose up", "docker compose up", ["it's docker compose now", "that's v1", "space, not dash"], True),
        (
            "git push --force",
            "git push --force-with-lease",
            ["use --force-with-lease next time", "never bare force, use the lease", "plain --force again, ugh"],
            False,
        ),
    ],
)
def test_a_command_is_corrected_where_the_words_differ_only_in_spelling(ship, old, new, texts, answered):
    assert refined(ship, f"- `{old}`\n", [old], texts, [new] * answered) == f"- `{new}`\n"


def test_a_program_of_several_words_takes_only_the_task_that_it_was_run_with(ship):
    body = "- `npm install <package>`\n- `npm test`\n"
    texts = ["use npx expo install", "wrong, expo install picks the version", "not npm install again, use expo"]

    draft = refined(ship, body, ["npm install svg"], texts, ["npx expo install svg"])

    assert draft == "- `npx expo install <package>`\n- `npm test`\n"


def test_a_rehearsal_never_takes_the_place_of_the_real_run(ship):
    texts = ["you skipped the dry run. --check before the real thing", "check mode first", "always preview with check"]

    draft = refined(ship, "- `play site.yml`\n", ["play site.yml"], texts, ["play site.yml --check"])

    assert draft.endswith("`play site.yml --check`.\n- `play site.yml`\n")


def test_what_had_to_be_committed_afterwards_is_made_before_the_commit(ship):
    texts = ["you didn't regenerate the types", "run yarn codegen", "the generated types are stale again"]
    ran, then = ["yarn test", "git commit -am field"], ["yarn codegen", "git commit -a --amend --no-edit"]

    draft = refined(ship, "1. Run `yarn test`.\n2. Commit the change.\n", ran, texts, then)

    assert draft.index("`yarn codegen`") < draft.index("3. Commit the change.\n")


def test_a_value_that_was_set_right_afterwards_is_given_from_the_start(ship):
    texts = ["new flags start off", "why is it enabled?? default off", "flip that default again"]
    ran, then = ["bin/flags create beta --default on"], ["bin/flags set beta --default off"]

    draft = refined(ship, "- `bin/flags create <key> --default on`\n", ran, texts, then)

    assert draft == "- `bin/flags create <key> --default off`\n"


def test_an_order_to_delete_what_was_made_does_not_become_a_step(ship):
    rest = "- [ ] Export it from `src/index.ts`\n"
    texts = ["delete the snapshot test, we don't do those", "skip snapshots", "a snapshot test again?"]

    draft = refined(ship, "- [ ] Add a snapshot test in `<Name>.snap.tsx`\n" + rest, [], texts)

    assert draft == rest


def test_a_step_without_a_command_moves_too(ship):
    body = "1. Make the smallest change.\n2. Write a regression test.\n3. Run `go test ./...`.\n"
    texts = ["test first, then fix", "I want the test red before you touch the code", "you wrote the test afterwards"]

    draft = refined(ship, body, ["go test ./..."], texts)

    assert draft == "1. Write a regression test.\n2. Make the smallest change.\n3. Run `go test ./...`.\n"


def test_no_sentence_is_added_against_the_order_that_the_skill_gives(ship):
    body = "Write these sections, in this order:\n\n1. Background\n2. Recommendation\n"
    texts = ["put the call at the top", "you buried the answer", "lead with what we should do"]

    assert refined(ship, body, ["go test ./..."], texts) == body


def test_a_dropped_program_gives_way_to_one_that_does_its_job_too(ship):
    body = "1. Lint with `ruff check --fix <files>`.\n2. Format with `black <files>`.\n"
    texts = ["we dropped black, it's ruff format now", "why black? ruff formats too", "CI formats with ruff, not that"]

    draft = refined(ship, body, ["ruff check --fix a.py", "black a.py"], texts, ["ruff format a.py"])

    assert draft == body.replace("black", "ruff format")


def test_a_flag_stays_where_it_is_all_that_its_sentence_asks_for(ship):
    body = "Then refresh the snapshots with `yarn jest -u`, since old ones are noise.\n"
    texts = ["don't -u, you baked the bug in", "leave the snapshots alone", "no -u, regenerating snapshots is no fix"]

    draft = refined(ship, body, ["yarn jest -u"], texts, ["git restore '*.snap'", "yarn jest"])

    assert "with `yarn jest`" not in draft


def test_a_flag_that_is_blamed_for_lost_data_goes(ship):
    texts = ["the -v wiped my db!! never pass that", "keep the volumes, don't wipe them", "plain down, don't erase it"]

    assert (
        refined(ship, "- `docker compose down -v`\n", ["docker compose down -v"], texts) == "- `docker compose down`\n"
    )


def test_a_step_whose_reason_has_a_not_in_it_can_be_made_to_wait(ship):
    body = "If it shows no errors, run `terraform apply tfplan` so the plan does not go stale.\n"
    texts = ["never apply without me seeing the plan", "I didn't ok that. stop and wait", "ask before applying"]

    draft = refined(ship, body, ["terraform apply tfplan"], texts)

    assert draft == body.replace(", run", ", show me the plan first, and only if I agree, run")


def test_a_reminder_not_to_forget_bans_nothing(ship):
    body = "Apply it with `bin/migrate`.\n\nKeep data changes apart from schema changes.\n"
    texts = ["you forgot make schema", "don't forget make schema", "the schema dump is stale again, run make schema"]

    draft = refined(ship, body, ["bin/migrate"], texts, ["make schema"])

    assert "Keep data changes apart from schema changes." in draft and "`make schema`" in draft


@pytest.mark.parametrize(
    ("old", "new", "texts"),
    [
        ("pdflatex a.tex", "xelatex a.tex", ["it needs xelatex", "no, xelatex", "wrong engine again, xelatex"]),
        ("./gradlew test", "./gradlew testMock", ["no, testMock", "only mock please", "again? just the mock tests"]),
    ],
)
def test_what_is_each_time_run_in_place_of_a_wrong_command_replaces_it(ship, old, new, texts):
    prose = "\nName each test after what it checks.\n"
    assert refined(ship, f"Run `{old}`.\n{prose}", [old], texts, [new]) == f"Run `{new}`.\n{prose}"


def test_a_number_changes_in_the_words_beside_its_command(ship):
    body = "Begin at 25 percent: `flags set a --percent 25`.\n"
    texts = ["25 is too many, we start at 5", "no, the first stage is 5%", "wrong again, use 5"]

    assert refined(ship, body, ["flags set a --percent 25"], texts, ["flags set a --percent 5"]) == body.replace(
        "25", "5"
    )


def test_a_flag_that_only_let_the_command_run_again_is_not_kept(ship):
    texts = ["too quiet, we use -16", "wrong level again, it should be -16", "no, -16"]

    draft = refined(ship, "Run `norm -i a.wav I=-23`.\n", ["norm -i a.wav I=-23"], texts, ["norm -y -i a.wav I=-16"])

    assert draft == "Run `norm -i a.wav I=-16`.\n"


def test_a_new_step_takes_along_no_command_that_posts(ship):
    texts = [
        "that's a dupe. search before you file",
        "we already have one, check first",
        "look at the existing issues!",
    ]
    then = ["gh issue list --search export", "gh issue comment 7 --body-file bug.md"]

    draft = refined(
        ship, "- File it: `gh issue create --body-file bug.md`\n", ["gh issue create --body-file bug.md"], texts, then
    )

    assert "gh issue list" in draft and "gh issue comment" not in draft


def test_the_question_comes_before_the_step_that_cannot_be_taken_back(ship):
    steps = ["git for-each-ref refs/remotes/origin", "git push origin --delete spike"]
    body = f"- List remote branches: `{steps[0]}`.\n- Drop those with no commits: `{steps[1]}`.\n"
    texts = ["ask me first", "wait for a yes before you touch remote ones", "confirm with me first"]

    assert refined(ship, body, steps[1:], texts) == body.replace(
        "Drop", "Ask me, and wait for my approval. Only then drop"
    )


def test_nothing_is_put_first_beside_a_line_that_says_how_to_open(ship):
    body = "- Open with an apology and thank them for waiting.\n- Give the answer.\n"
    texts = ["no, start with the fix", "answer first, please", "the fix is buried again. lead with the fix"]

    draft = refined(ship, body, ["desk show 1"], texts)

    assert draft == body or "apology" not in draft


def test_each_command_of_a_line_follows_a_change_of_program(ship):
    body = "Add with `npm install <pkg>`, and take out with `npm uninstall <pkg>`. Then run `npm test`.\n"
    texts = ["this repo is pnpm", "not npm!! pnpm", "no, use pnpm"]

    assert "`npm" not in refined(ship, body, ["npm install zod", "npm test"], texts, ["pnpm add zod", "pnpm test"])


def test_a_reset_to_another_branch_shows_the_right_base(ship):
    body = "1. Branch: `git switch -c <name> origin/main`.\n"
    texts = ["no, we branch off develop", "wrong, base it on develop", "wrong base again. origin/develop!"]

    draft = refined(ship, body, ["git switch -c a origin/main"], texts, ["git reset --keep origin/develop"])

    assert draft == body.replace("main", "develop")


def test_a_banned_list_of_names_is_not_cut_in_half(ship):
    body = "- Label the parts with `# Arrange`, `# Act` and `# Assert` comments.\n- Mock only the clock.\n"
    texts = ["lose the arrange/act/assert comments", "no arrange or assert comments", "stop writing # Assert comments"]

    draft = refined(ship, body, ["pytest"], texts)

    assert draft == body or "# Arrange" not in draft


def test_a_flag_that_forced_the_second_try_is_not_kept(ship):
    body, texts = (
        "Run `git switch -c <name> origin/main`.\n",
        ["no, off develop", "wrong base, develop", "use develop!"],
    )

    draft = refined(ship, body, ["git switch -c a origin/main"], texts, ["git switch -C a origin/develop"])

    assert draft == body.replace("main", "develop")


def test_nothing_comes_between_a_colon_and_its_command(ship):
    step = "1. Load it:\n   `ogr in.shp`\n"
    texts = ["run bin/grant after loading", "you missed the grant", "you forgot bin/grant again"]

    draft = refined(ship, f"{step}2. Check the count from step 1.\n", ["ogr in.shp"], texts, ["bin/grant"])

    assert draft.startswith(step) and "bin/grant" in draft


def test_a_question_keeps_its_threshold(ship):
    texts = ["anything over 100 hours, ask me first", "100+ hours needs my ok", "you didn't check with me?? 240 hours"]

    assert "over 100 hours" in refined(ship, "Submit with `sbatch train.sh`.\n", ["sbatch train.sh"], texts)


@pytest.mark.parametrize(
    ("line", "texts"),
    [
        (
            "Put an inline comment above each step of the function.",
            ["Only comment when the why is unclear.", "too many inline comments", "why a comment on every step?"],
        ),
        (
            "Below the subject, add a body with a bullet for each file.",
            ["drop the bullet list in the body", "no bodies pls", "stop writing a body under every title"],
        ),
        (
            "Write one bullet per change, naming the classes and functions in it.",
            ["too technical", "no internals", "plain english, lose the function names"],
        ),
    ],
)
def test_a_contrary_line_goes_or_nothing_is_added(ship, line, texts):
    draft = refined(ship, f"- {line}\n", [], texts)

    assert draft == f"- {line}\n" or line not in draft


@pytest.mark.parametrize(
    "texts",
    [
        ["wait for CI before you merge"] * 3,
        ["wait for the checks before merging", "wait for CI first", "you merged too early, wait until CI is green"],
    ],
)
def test_waiting_for_a_machine_is_a_step_and_no_question(ship, texts):
    body = "1. Push with `git push`.\n2. Merge with `gh pr merge --squash`.\n"

    draft = refined(ship, body, ["git push", "gh pr merge --squash"], texts, ["gh pr checks --watch"])

    assert draft.index("gh pr checks --watch") < draft.index("gh pr merge") and "approval" not in draft
