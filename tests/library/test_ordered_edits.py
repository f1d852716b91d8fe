"""A step that is added or moved stays after what it needs."""

import pytest

from tests.library.shipping import refined

pytestmark = pytest.mark.slow


def order_of(draft, commands):
    return sorted(commands, key=draft.index)


def test_a_commit_stays_before_its_tag(ship):
    commit, tag, test = ran = ["git commit -am Release", "git tag v1", "cargo test"]
    texts = ["tests go before the commit and tag", "test first, then commit and tag", "you haven't tested yet"]

    draft = refined(ship, "".join(f"- `{each}`\n" for each in ran), ran, texts, [test, commit, tag])

    assert order_of(draft, ran) == [test, commit, tag]


def test_a_check_of_a_file_comes_after_the_step_that_writes_it(ship):
    build, check = "pandoc book.md -o book.epub", "epubcheck book.epub"
    texts = ["run epubcheck on it before it goes in release", "did you validate?", "you keep skipping epubcheck"]

    draft = refined(ship, f"```\n{build}\n```\n\nThen copy the result to `release/`.\n", [build], texts, [check])

    assert order_of(draft, [check, build]) == [build, check]


def test_starting_over_is_no_new_step_and_a_loop_can_move(ship):
    mark, resize = ran = ["for f in *.jpg; do stamp $f; done", "mogrify -resize 2048 *.jpg"]
    texts = ["resize first, then stamp", "the stamp goes on after the resize", "you did those two backwards again"]

    draft = refined(
        ship, f"1. Stamp: `{mark}`\n2. Resize: `{resize}`\n", ran, texts, ["cp ../full/a.jpg .", resize, mark]
    )

    assert draft == f"1. Resize: `{resize}`\n2. Stamp: `{mark}`\n"


def test_a_setting_that_is_wanted_with_another_value_is_not_just_dropped(ship):
    run = "sbatch --partition=general job.sh"
    for text, answer in (
        ("use the gpu partition", "sbatch --partition=gpu job.sh"),
        ("wrong queue", "scontrol update Partition=gpu"),
        ("-p gpu. please remember", "sbatch -p gpu job.sh"),
    ):
        draft = refined(ship, f"Run `{run}`.\n", [run], [text], [answer])

    assert draft == "Run `sbatch --partition=gpu job.sh`.\n"


def test_a_command_that_is_nothing_without_its_text_is_not_added(ship):
    for number, text in enumerate(["back up the db first", "no backup again", "always back up before writing"]):
        draft = refined(
            ship, "1. `reprice --commit`\n", ["reprice --commit"], [text], [f"sqlite3 a.db '.backup {number}'"]
        )

    assert "<text>" not in draft
    assert "`reprice --commit`" in draft


def test_an_edit_whose_files_are_put_back_every_time_goes(ship):
    steps = ["1. Add the key to `en.json`.\n", "2. Translate it into `de.json` and `fr.json`.\n"]
    texts = ["only touch en.json", "the other languages come from the translators", "you translated it again"]

    draft = refined(ship, "".join(steps), [], texts, ["git restore de.json fr.json"])

    assert steps[0] in draft
    assert "de.json" not in draft


def test_two_files_of_a_new_command_never_become_one(ship):
    texts = {"a1": "we switched to fastp", "b2": "not trim, use fastp", "c3": "wrong trimmer again, fastp"}
    for name, text in texts.items():
        answer = f"fastp -o out/{name}_1.gz -O out/{name}_2.gz"
        draft = refined(ship, "Run `trim --all`.\n", ["trim --all"], [text], [answer])

    assert draft.count("<name>") < 2
