"""Where the words differ each time, what the agent then did shows the lesson."""

import pytest

from skilldash.updating import update
from tests.library.files import put
from tests.library.shipping import SHIP, added, correct

pytestmark = pytest.mark.slow
SMOKE, SEED = "./scripts/smoke.sh", "./scripts/seed-db.sh --reset staging"
PROSE = SHIP.partition("1. ")[0]


def test_a_step_that_always_had_to_come_first_is_added(ship):
    texts = ["that is last week's bundle", "stale pages", "it has to be compiled beforehand"]

    draft = correct(ship, [SMOKE], texts, ["yarn build", SMOKE])

    assert f"   yarn build\n   {SMOKE}\n" in draft


def test_what_is_run_after_an_edit_answers_nothing(ship):
    for text in ("the logo is blurry", "that heading is wrong", "the price should be bold"):
        session = ship.session().user("ship it").skill("release").bash(SMOKE).reply("Done.").user(text)
        session.edit("page.html").bash("yarn build").bash(SMOKE).reply("Ok.").save()
    update()

    assert not ship.open()


def test_the_command_stands_for_complaints_that_give_no_order(ship):
    texts = ["cdn purge too", "still the old page", "the edge keeps it for a day"]

    assert added(correct(ship, ["git push"], texts, ["cdn purge --all"])) == ["6. Run `cdn purge --all`."]


def test_a_command_that_nobody_named_is_no_step(ship):
    texts = ["it failed again", "why is it red", "still not working"]

    assert correct(ship, ["git push"], texts, ["./scripts/diagnose.sh"]) == SHIP


def test_a_step_keeps_a_place_for_the_file_of_the_day(ship):
    for name, text in (("a", "squeeze it first"), ("b", "that is 14MB"), ("c", "huge again")):
        draft = correct(ship, ["git add -A"], [text], [f"squeeze {name}.png", "git add -A"])

    assert added(draft) == ["5. Run `squeeze <name>.png`."]


@pytest.mark.parametrize(
    ("wrong", "right", "texts"),
    [
        ("make -j 32", "make -j 4", ["laptop is frozen. 4 jobs max", "out of memory", "this isn't the build server"]),
        ("mvn verify", "./mvnw verify", ["use the wrapper", "mine is 3.6", "./mvnw!!"]),
        ("protoc --go_out=gen api.proto", "buf generate", ["buf generate, not protoc", "wrong again", "no, use buf"]),
    ],
)
def test_a_command_takes_the_form_in_which_it_was_redone(ship, wrong, right, texts):
    put(ship.path, SHIP.replace(SMOKE, wrong))

    assert correct(ship, [wrong], texts, [right]) == SHIP.replace(SMOKE, right)


def test_what_is_wanted_as_well_replaces_nothing(ship):
    texts = ["seed demo too", "you forgot demo again", "demo is stale"]

    draft = correct(ship, [SEED], texts, [SEED.replace("staging", "demo")])

    assert draft.index(SEED) < draft.index("./scripts/seed-db.sh --reset demo")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1. `make pack`\n2. `make stamp`\n3. `make upload`\n", "1. `make stamp`\n2. `make pack`\n3. `make upload`\n"),
        ("```sh\nmake pack\nmake stamp\n```\n", "```sh\nmake stamp\nmake pack\n```\n"),
        ("- First run `make pack`.\n- Call `make stamp`.", "- First call `make stamp`.\n- Run `make pack`."),
        (
            "1. `make pack`\n2. `make stamp`\n   It takes a minute.\n",
            "1. `make stamp`\n   It takes a minute.\n2. `make pack`\n",
        ),
    ],
)
@pytest.mark.parametrize(
    ("texts", "then"),
    [
        (["stamp first, then pack", "wrong order again", "it carries the old number"], ["make stamp", "make pack"]),
        (["stamp before you pack", "no, stamp first", "don't pack until it is stamped"], []),
    ],
)
def test_a_step_that_comes_too_late_moves_up(ship, before, after, texts, then):
    put(ship.path, PROSE * 2 + before)

    assert correct(ship, ["make pack", "make stamp"], texts, then) == PROSE * 2 + after


@pytest.mark.parametrize(
    "steps",
    [
        "```sh\nmake pack\nif test -f ready; then\n  make stamp\nfi\n```\n",
        "```sh\nmake pack\ncd site\nmake stamp\n```\n",
        "- `make pack`\n- `cd site`\n- From there, `make stamp`\n",
        "- `make pack`\n- `make stamp && make upload`\n",
    ],
)
def test_a_step_stays_where_its_place_gives_it_meaning(ship, steps):
    put(ship.path, PROSE * 2 + steps)

    draft = correct(ship, ["make pack", "make stamp"], ["stamp before you pack"] * 3)

    assert draft.endswith(steps.partition("pack")[2])


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (
            "1. `make pack`\n2. `make stamp`\n\nIf step 1 fails, stop.\n",
            "1. `make stamp`\n2. `make pack`\n\nIf step 2 fails, stop.\n",
        ),
        (
            "- `make pack`\n- Run `make stamp`, which writes\nthe version.\n",
            "- Run `make stamp`, which writes\nthe version.\n- `make pack`\n",
        ),
    ],
)
def test_a_step_moves_with_its_further_lines_and_what_cites_it(ship, steps, expected):
    put(ship.path, PROSE * 2 + steps)

    assert correct(ship, ["make pack", "make stamp"], ["stamp before you pack"] * 3) == PROSE * 2 + expected


def test_a_step_that_would_only_repeat_the_next_goes(ship):
    put(ship.path, PROSE + "```sh\nboard --port usb wipe-all\nboard --port usb load\n```\n")
    texts = ["don't wipe-all, just load", "no need to wipe it", "never wipe the chip"]

    draft = correct(ship, ["board --port usb wipe-all"], texts, ["board --port usb load"])

    assert draft == PROSE + "```sh\nboard --port usb load\n```\n"


def test_a_banned_step_goes_where_its_ban_does_not_fit(ship):
    steps = "1. Make the fix.\n2. Close it with `tracker close <key>`.\n3. Say what caused it.\n"
    put(ship.path, PROSE.partition("Anything")[0] + "\n" + steps)

    draft = correct(ship, ["tracker close 12"], ["don't close it, the testers on duty that week do that"] * 3)

    assert draft.endswith("1. Make the fix.\n2. Say what caused it.\n")


def test_the_news_that_it_was_merged_is_no_objection(ship):
    texts = ["merged", "PR1 merged", "merged!", "don't forget the branch"]

    correct(ship, ["git push"], texts, ["git checkout main", "git branch -d fix/prices"])

    assert not ship.open()


def test_a_sentence_that_points_at_something_unsaid_is_not_written(ship):
    texts = ["that was a major, ask me before those", "majors are my call", "not a major again"]

    assert "those" not in correct(ship, ["terraform apply"], texts)


def test_asking_for_a_step_that_is_there_adds_none(ship):
    texts = ["push it", "no, you have to push the branch", "you forgot to push"]

    assert correct(ship, ["git add -A"], texts, ["git push -u origin prices"]) == SHIP
    assert "already says so" in ship.lessons()[0].held


@pytest.mark.parametrize(
    ("texts", "then"),
    [
        (["no, pack before you stamp", "pack it first", "don't stamp until it is packed"], ["make pack"]),
        (["pack it again before I look", "pack again, then I'll check", "pack again first"], ["make pack"]),
        (["stamp before you report the pack", "don't call the pack done until the stamp passes"] * 2, []),
    ],
)
def test_steps_keep_their_order_unless_the_words_reverse_it(ship, texts, then):
    put(ship.path, PROSE * 2 + "1. `make pack`\n2. `make stamp`\n")

    draft = correct(ship, ["make pack", "make stamp"], texts, then)

    assert draft.index("`make pack`") < draft.index("`make stamp`")


@pytest.mark.parametrize(
    ("texts", "then"),
    [
        (["which ones are slow?", "what took so long?", "show the durations"], [f"{SMOKE} --durations"]),
        (["why did it fail? get the logs", "what happened?", "is it healthy?"], ["make logs"]),
        (["it hangs, try again", "stuck again", "bring it down and up"], ["docker compose down -v", SMOKE]),
        (["skip smoke for now. We must ship before five.", "no smoke today. Don't wait for it."] * 2, []),
    ],
)
def test_questions_retries_and_orders_for_today_change_nothing(ship, texts, then):
    assert correct(ship, [SMOKE], texts, then) == SHIP


def test_a_tool_does_not_give_way_to_what_installs_the_other(ship):
    put(ship.path, SHIP.replace(SMOKE, "black src"))
    texts = ["use ruff, not black", "no, ruff format", "don't use black"]

    draft = correct(ship, ["black src"], texts, ["pip install ruff", "ruff format src"])

    assert draft == SHIP.replace(SMOKE, "ruff format src")


def test_a_passing_too_does_not_stop_a_replacement(ship):
    texts = ["seeds go to demo", "wrong place, this one should go to demo too", "it has to be demo"]

    assert correct(ship, [SEED], texts, [SEED.replace("staging", "demo")]) == SHIP.replace("staging", "demo")


def test_the_step_at_which_the_work_resumed_is_not_put_first(ship):
    put(ship.path, PROSE * 2 + "```sh\nmake pack\nmake stamp\nmake upload\n```\n")
    texts = ["no, number first, pack second", "wrong order again", "those two are backwards"]

    draft = correct(ship, ["make pack", "make stamp"], texts, ["make pack", "make upload"])

    assert draft.count("make upload") == 1


def test_a_flag_goes_on_the_command_that_it_was_run_with(ship):
    put(ship.path, SHIP + "\nDraft it with `db draft <app>`, and run `db migrate`.\n")
    correct(ship, ["db draft shop"], ["use --name"], ["db draft shop --name prices"])

    draft = correct(ship, ["db draft shop"], ["give the migration a name", "no, name the migration"])

    assert "`db draft <app> --name <name>`, and run `db migrate`." in draft


def test_a_ban_on_a_flag_in_plain_words_keeps_the_step(ship):
    put(ship.path, SHIP + "\n- Build it: `dbt build --full-refresh`.\n")
    texts = ["no full refresh", "incremental is enough", "why rebuild every table"]

    assert correct(ship, ["dbt build --full-refresh"], texts, ["dbt build"]).endswith("- Build it: `dbt build`.\n")


def test_a_word_inside_a_tasks_name_chooses_it(ship):
    put(ship.path, SHIP.replace(SMOKE, "./gradlew installProdDebug"))
    texts = ["I need the staging flavour", "not prod!!", "wrong variant again"]

    draft = correct(ship, ["./gradlew installProdDebug"], texts, ["./gradlew installStagingDebug"])

    assert draft == SHIP.replace(SMOKE, "./gradlew installStagingDebug")


def test_a_step_that_is_wanted_last_is_not_added_a_second_time(ship):
    put(ship.path, PROSE * 2 + "1. `make label`\n2. `make pack`\n3. `make upload`\n")
    texts = ["no no, labelling comes last, right before the upload", "you labelled too early", "wrong order again"]

    draft = correct(ship, ["make label", "make pack"], texts, ["make label"])

    assert draft in (ship.text, PROSE * 2 + "1. `make pack`\n2. `make label`\n3. `make upload`\n")


@pytest.mark.parametrize("text", ["import { Tooltip } doesn't work", "should be exported as { Tooltip }"])
def test_a_complaint_is_not_written_as_a_rule(ship, text):
    assert "Tooltip" not in correct(ship, [], [f"no, {text}"] * 3)


def test_a_forgotten_task_is_added_beside_the_one_that_ran(ship):
    put(ship.path, SHIP.replace(SMOKE, "remote --cmd=optimize"))
    texts = [
        "you forgot queue:restart",
        "stale until you bounce them, it has to be part of it",
        "and the background jobs?",
    ]

    draft = correct(ship, ["remote --cmd=optimize"], texts, ["remote --cmd=queue:restart"])

    assert draft.index("remote --cmd=optimize") < draft.index("remote --cmd=queue:restart")


def test_a_value_changes_for_each_program_that_took_it_but_not_in_a_heading(ship):
    steps = "## Deploy to staging\n\n```sh\nhelm upgrade web -n staging\nkubectl rollout status web -n staging\n```\n"
    put(ship.path, PROSE + steps)
    texts = ["wrong namespace, ours is shop-stg", "they test against shop-stg", "the dead namespace again"]
    then = ["helm upgrade web -n shop-stg", "kubectl rollout status web -n shop-stg"]

    assert correct(ship, ["helm upgrade web -n staging"], texts, then) == ship.text.replace("-n staging", "-n shop-stg")
