"""A refinement says what the user meant, whatever the agent ran next."""

import pytest

from detection.models import Proposal
from ingest.models import Turn
from skilldash.updating import update
from tests.library.files import put, put_skill
from tests.library.shipping import SHIP, added, correct
from tests.library.shop import RELEASE

pytestmark = pytest.mark.slow


def test_what_has_to_come_first_is_a_step_before(ship):
    texts = ["don't merge before CI is green", "wait for the checks before merging", "no, CI has to pass first"]

    draft = correct(ship, ["gh pr merge --squash"], texts, ["gh pr checks --watch"])

    assert (
        "2. Wait for the checks before merging: `gh pr checks --watch`.\n3. Merge with `gh pr merge --squash`." in draft
    )
    assert [line[0] for line in draft.splitlines() if line[1:2] == "."] == list("123456")


@pytest.mark.parametrize(
    "texts",
    [
        ["show me the plan before you apply", "no, plan first and then apply", "don't apply without a plan"],
        ["show me the plan before you apply", "don't apply, show me the plan", "I wanted to see the plan"],
    ],
)
def test_a_rehearsal_does_not_replace_the_real_thing(ship, texts):
    draft = correct(ship, ["terraform apply"], texts, ["terraform plan"])

    assert [(line[:3], line.rpartition(": ")[2]) for line in added(draft)] == [("3. ", "`terraform plan`.")]
    assert "4. Bring the infrastructure into line with `terraform apply`." in draft


@pytest.mark.parametrize("repair", ["gh pr ready --undo", "gh pr ready 12 --undo"])
def test_a_repair_is_not_a_replacement(ship, repair):
    texts = ["always open PRs as draft", "that PR should have been a draft", "no, draft PRs only, it is not ready"]

    assert correct(ship, ["gh pr create --fill"], texts, [repair]) == SHIP.replace("--fill", "--fill --draft")


@pytest.mark.parametrize("then", [[], ["./scripts/seed-db.sh --soft staging", "./scripts/smoke.sh"]])
def test_a_flag_in_a_code_block_is_replaced(ship, then):
    texts = [
        "no, use --soft instead of --reset, it wipes the QA accounts",
        "don't use --reset on seed-db, use --soft",
        "wrong again: seed-db needs --soft, not --reset",
    ]

    draft = correct(ship, ["./scripts/seed-db.sh --reset staging", "./scripts/smoke.sh"], texts, then)

    assert draft == SHIP.replace("--reset", "--soft")


def test_a_flag_is_added_although_only_one_message_spells_it_out(ship):
    texts = ["smoke.sh needs --strict", "those warnings should fail the run", "too lenient again"]

    draft = correct(ship, ["./scripts/smoke.sh"], texts, ["./scripts/smoke.sh --strict"])

    assert draft == SHIP.replace("smoke.sh", "smoke.sh --strict")


def test_what_was_merely_run_next_changes_no_command(ship):
    texts = ["never mention customers by name", "no customer names please", "don't name the customers"]

    draft = correct(ship, ["./scripts/smoke.sh"], texts, ["./scripts/smoke.sh --quick"])

    assert added(draft) == ["No customer names."]


def test_a_sentence_that_asks_for_the_opposite_gives_way(ship):
    texts = ["lose the emojis", "no emoji in the changelog", "again with the emojis... please don't"]

    assert added(correct(ship, [], texts)) == ["No emoji in the changelog. Entries are for the operators."]


def test_no_ban_is_added_below_a_command_that_stays(ship):
    put(ship.path, SHIP.replace("./scripts/smoke.sh", "make build && make upload"))

    correct(ship, ["make upload"], ["never upload from a laptop", "don't upload", "stop uploading"])

    assert not ship.open()
    assert "by hand" in ship.lessons()[0].held


def test_a_ban_until_something_is_done_is_no_conflict(ship):
    texts = [
        "look at what's running before starting anything",
        "don't start it blindly, check what is running first",
        "always check what is running before you start",
    ]

    correct(ship, [], texts)

    assert [(len(lesson.evidence), lesson.against) for lesson in ship.lessons()] == [(3, [])]


def test_a_follow_up_keeps_its_flags(ship):
    draft = correct(
        ship, ["git push"], ["now push the tags", "and push the tags", "push tags too"], ["git push --tags"]
    )

    assert added(draft) == ["6. Push the tags (`git push --tags`)."]


def test_a_commit_at_the_end_does_not_make_it_the_agent_for_commits(shop):
    text = "---\nname: designer\ndescription: Designs screens. Use when a page needs a layout.\n---\n"
    put(shop.claude / "agents/designer.md", text + "Sketch the page, and build it.\n" * 20 + "\nThen `git commit`.\n")
    for _ in range(5):
        shop.session().user("commit this").bash("git commit -m 'add a page'").reply("Done.").save()
    update()

    assert not Proposal.objects.filter(kind="refinement").exists()


COMMIT = "---\nname: conventional-commit\ndescription: Writes commits.\n---\n" + "Stage, then `git commit`.\n" * 20


@pytest.mark.parametrize(
    ("text", "path", "command", "counted"),
    [
        ("no, the gradient is too strong on small segments", "color.go", "go test ./...", False),
        ("why are you still using vale?", "", "", False),
        ("no, that scope is wrong", "", "git commit --amend -m 'fix(color): x'", True),
        ("don't put everything in one commit", "", "", True),
    ],
)
def test_a_complaint_about_the_work_before_it_is_not_about_the_skill(shop, text, path, command, counted):
    shop.path = put_skill(shop.claude, "conventional-commit", COMMIT)
    session = shop.session().user("add gradients").edit("color.go").skill("conventional-commit")
    session.bash("git commit -m 'feat: gradients'").reply("Done.").interrupt().user(text)
    session = session.edit(path) if path else session
    (session.bash(command) if command else session).reply("Ok.").save()
    update()

    assert bool(shop.lessons()) == counted


def test_the_user_can_assign_any_message_and_call_several_one_lesson(client, shop):
    texts = ["say who is affected", "the operators will ask whom this hits", "and the audience?"]
    for text in texts:
        shop.session().user("what next?").reply("Notes.").user(text).reply("Ok.").save()
    update()
    turns = list(Turn.objects.filter(text__in=texts).order_by("at"))
    assert f"/library/corrections/{turns[2].uuid}/" in client.get(f"/sessions/{turns[2].session_id}/").text

    client.post(f"/library/{shop.item.id}/join/", {"turn": [turn.uuid for turn in turns]})
    assert shop.open().draft == RELEASE.replace("way back.\n", "way back.\n- Say who is affected.\n")

    client.post(f"/library/corrections/{turns[0].uuid}/separate/")
    assert not shop.open()


def test_one_message_cannot_be_joined(client, shop):
    shop.correct("no emojis")

    client.post(f"/library/{shop.item.id}/join/", {"turn": Turn.objects.get(text="no emojis").uuid})

    assert not any(each.lesson for lesson in shop.lessons() for each in lesson.evidence)


def test_the_page_counts_remarks_apart_from_corrections(client, shop):
    for text in ("changelog?", "the changelog"):
        shop.released().user(text).reply("Ok.").save()
    shop.correct("no, you forgot to update the changelog")

    page = client.get(f"/library/{shop.item.id}/").text

    assert "3 of 3: 1 correction and 2 like remarks" in page
    assert shop.open().details["reason"] == "From 1 correction and 2 like remarks."


@pytest.mark.parametrize("text", ["yes", "proceed with phase 2", "yes, but not the notes"])
def test_what_is_run_after_a_go_ahead_corrects_nothing(ship, text):
    assert correct(ship, ["git push", "git status"], [text] * 4, ["git status --short", "make bundle"]) == SHIP


def test_corrections_of_one_days_task_are_no_rule(shop):
    for text in ("no, put the picture above the title", "wrong, the picture goes above the title") * 2:
        shop.day = 0
        shop.correct(text)

    assert not shop.open()
    assert "that task alone" in shop.lessons()[0].held


def test_a_banned_flag_goes_and_its_command_stays(ship):
    texts = ["never use --reset on seed-db", "don't reset the QA accounts", "stop resetting those accounts"]

    assert correct(ship, [], texts) == SHIP.replace(" --reset", "")


def test_the_form_that_ran_spells_what_was_said(ship):
    put(ship.path, SHIP.replace("terraform apply", "mvn verify"))

    draft = correct(ship, ["mvn verify"], ["mvnw not mvn", "use the wrapper", "no, mvnw"], ["./mvnw verify"])

    assert "`./mvnw verify`" in draft


def test_one_of_several_rivals_replaces_the_other(ship):
    put(ship.path, SHIP + "\nAttach the chart as `charts/<name>.png`.\n")

    draft = correct(ship, [], ["no, save charts as pdf", "charts should be PDFs", "wrong again, charts as pdf please"])

    assert draft == ship.text.replace(".png", ".pdf")


@pytest.mark.parametrize(
    ("line", "texts", "right"),
    [
        (
            "git push --force",
            ["never plain --force. use --force-with-lease", "no, push with lease", "don't force, I want a lease"],
            "git push --force-with-lease",
        ),
        ("git push origin --delete <name>", ["no push --delete, ever", "don't use --delete"] * 2, ""),
        ("pip install -e .", ["we use poetry, not pip install", "no more pip, just poetry"] * 2, ""),
    ],
)
def test_a_command_is_never_left_broken(ship, line, texts, right):
    put(ship.path, SHIP.replace("./scripts/smoke.sh", line))

    draft = correct(ship, [], texts)

    assert f"   {right or line}\n" in draft
    assert "and push with `git push`" in draft


def test_what_comes_before_a_commit_comes_before_its_staging(ship):
    put(ship.path, SHIP + "\n```sh\nmake notes\ngit add notes\ngit commit\n```\n")
    texts = ["strip the outputs before committing", "no, strip outputs first", "you forgot to strip the outputs"]

    assert "nbstripout notes\ngit add notes" in correct(ship, ["git commit"], texts, ["nbstripout notes"])


@pytest.mark.parametrize(
    ("steps", "ran", "texts", "wrong", "right"),
    [
        (
            "`git push --force`, then `git worktree remove x`. \n- `git worktree prune --force`",
            "git push --force",
            ["use --force-with-lease, not --force"] * 3,
            "push --force",
            "push --force-with-lease",
        ),
        (
            "`./fill.sh --wipe local`\n- `./fill.sh --wipe demo`",
            "./fill.sh --wipe demo",
            ["demo needs --keep, not --wipe"] * 3,
            "--wipe demo",
            "--keep demo",
        ),
        ("`npm ci`\n- `npm test`", "npm test", ["use yarn, not npm"] * 3, "npm test", "yarn test"),
        ("`grep -rn x`\n- `grep y`", "grep y", ["use rg, not grep"] * 3, "grep y", "rg y"),
        (
            "`git switch master`\n- Load the master key.",
            "git switch master",
            ["main, not master"] * 3,
            "h master",
            "h main",
        ),
        (
            "`make upload`",
            "make upload",
            ["don't upload yet", "no, don't upload today", "wait, don't upload yet"],
            "",
            "",
        ),
    ],
)
def test_a_change_goes_only_where_it_is_meant_and_works(ship, steps, ran, texts, wrong, right):
    put(ship.path, f"{SHIP}\n- {steps}\n")

    assert correct(ship, [ran], texts) == ship.text.replace(wrong, right)


def test_a_step_stays_out_of_a_table(ship):
    table = "| Step | Command |\n|---|---|\n| Upload | `make upload` |\n"
    put(ship.path, f"{SHIP}\n{table}")

    assert correct(ship, ["make upload"], ["ask me before you upload"] * 3).endswith(f"`make upload`.\n\n{table}")


def test_a_program_is_not_replaced_in_a_files_name(ship):
    put(ship.path, f"{SHIP}\nRun `php artisan test`, and list it in `routes/api.php`.\n")

    draft = correct(ship, ["php artisan test"], ["use sail, not php"] * 3, ["./sail artisan test"])

    assert draft == ship.text.replace("php artisan", "./sail artisan")
