"""From differently worded corrections to one edit."""

import pytest

from detection.refinement.corrections import correction_lessons
from detection.refinement.occasions import Occasion, Sign
from detection.refinement.outline import apply_edits
from detection.refinement.swaps import said_swap
from ingest.clock import DAY
from ingest.installed.item import ItemKind, Level, Location, parse_item
from tests.library.shop import RELEASE


def lessons(texts, tmp_path, text=RELEASE, swap=("", "")):
    item = parse_item(Location(tmp_path / "SKILL.md", "release", ItemKind.SKILL, Level.USER), text.encode())
    said = [Occasion(Sign.CORRECTION, f"s{at}", f"t{at}", at * DAY, each, *swap) for at, each in enumerate(texts)]
    return list(correction_lessons(item, said, [], 3))


def refined(texts, tmp_path, text=RELEASE, **more):
    [lesson] = lessons(texts, tmp_path, text, **more)
    return apply_edits(text, lesson.options[0])


@pytest.mark.parametrize(
    ("texts", "line"),
    [
        (
            ["no emojis in the notes please", "why did you add emoji again?", "stop using emojis"],
            "No emojis in the notes.",
        ),
        (
            ["that summary is way too long", "Keep the summary short.", "too verbose, be more concise"],
            "Keep the summary short.",
        ),
        (
            ["No, never force push to main", "why did you force push?", "I told you not to force push"],
            "Never force push to main.",
        ),
        (
            ["the tag should be annotated", "No. That's a lightweight tag, create an annotated one", "annotated tags!"],
            "The tag should be annotated.",
        ),
        (
            [
                "don't use --no-verify",
                "why are you skipping hooks with --no-verify?",
                "again --no-verify, fix the hook",
            ],
            "`--no-verify`.",
        ),
        (
            ["リリースノートは日本語で書いて", "違う、ノートは日本語にして", "また英語になってる。ノートは日本語で"],
            "ノートは日本語",
        ),
    ],
)
def test_it_adds_one_line_among_the_rules(tmp_path, texts, line):
    added = set(refined(texts, tmp_path).splitlines()) - set(RELEASE.splitlines())

    assert len(added) == 1
    assert line in min(added)
    assert refined(texts, tmp_path).replace(f"{min(added)}\n", "") == RELEASE
    assert f"with the way back.\n{min(added)}\n\n## Examples" in refined(texts, tmp_path)


@pytest.mark.parametrize(
    "texts",
    [
        ["use pnpm, not npm", "no, we use pnpm here", "why are you still using npm?"],
        ["Don't use npm, use pnpm", "This repo is managed with pnpm; npm breaks the lockfile", "pnpm instead of npm"],
    ],
)
def test_it_replaces_what_the_skill_gets_wrong(tmp_path, texts):
    assert refined(texts, tmp_path) == RELEASE.replace("`npm install`", "`pnpm install`")


def test_it_goes_by_what_was_run_instead_in_any_language(tmp_path):
    texts = ["nein, so nicht", "falsches Werkzeug", "schon wieder"]

    assert "`pnpm install`" in refined(texts, tmp_path, swap=("npm install", "pnpm install"))


@pytest.mark.parametrize(
    ("text", "swap"),
    [
        ("no, use pnpm test instead of npm test", ("npm", "pnpm")),
        ("run make verify, not make check", ("make check", "make verify")),
        ("Use the staging database, never production", ("production", "staging database")),
        ("no, pnpm not npm", ("npm", "pnpm")),
        ("release from main, not develop", ("develop", "main")),
        ("you opened it against main instead of develop", ("main", "develop")),
        ("why did you use npm instead of pnpm?", ("npm", "pnpm")),
        ("was the checksum not computed from it?", None),
        ("so that this file is modified, not the full diff", None),
        ("that is wrong, not good", None),
    ],
)
def test_it_reads_what_is_to_replace_what(text, swap):
    assert said_swap(text) == swap


def test_it_replaces_a_task_only_after_its_own_program(tmp_path):
    text = RELEASE + "\nThen `cargo check`.\n"

    after = refined(["nein", "falsch", "wieder"], tmp_path, text, swap=("make check", "make verify"))

    assert after == text.replace("make check", "make verify")


def test_it_replaces_a_line_that_asks_for_the_opposite(tmp_path):
    texts = ["don't add a Co-Authored-By trailer", "remove the co-author line", "no coauthor please"]

    assert refined(texts, tmp_path) == RELEASE.replace("- Add a Co-", "- Do not add a Co-")


def test_it_replaces_an_item_that_introduces_the_rejected_thing(tmp_path):
    text = RELEASE + "\n- Emoji: one for each heading of the notes.\n"

    assert refined(["never use emojis"] * 3, tmp_path, text) == RELEASE + "\n- Never use emojis.\n"


@pytest.mark.parametrize(
    ("texts", "step"),
    [
        (
            ["you forgot to update the changelog", "the changelog wasn't updated", "changelog is missing again!"],
            "Always update the changelog.",
        ),
        (["don't push without running the linter", "you didn't run lint", "lint first!"], "Lint first."),
    ],
)
def test_what_was_forgotten_becomes_a_step_before_the_commit(tmp_path, texts, step):
    assert refined(texts, tmp_path) == RELEASE.replace("4. Commit", f"4. {step}\n5. Commit")


def test_it_leaves_a_line_that_only_shares_a_word(tmp_path):
    texts = ["never run npm audit", "stop running npm audit", "no npm audit please"]

    assert "1. Run `npm install`" in refined(texts, tmp_path)


def test_it_replaces_a_number_only_where_it_means_the_same(tmp_path):
    text = RELEASE + "\nThe subject has at most 72 characters.\n\nWait 72 hours.\n"
    texts = ["subject limit is 50, not 72", "the subject must be under 50 characters", "no, 50 for the subject"]

    assert refined(texts, tmp_path, text) == text.replace("most 72", "most 50")


def test_it_changes_the_number_of_a_line_that_says_the_same(tmp_path):
    text = RELEASE + "\n1. Keep the subject under 72 characters.\n"

    assert refined(["keep the subject under 50 characters"] * 3, tmp_path, text) == text.replace("72", "50")


def test_it_leaves_a_warning_against_the_wrong_thing(tmp_path):
    text = RELEASE + "\nNever run `npm publish` by hand.\n"

    assert "Never run `npm publish`" in refined(["use pnpm, not npm"] * 3, tmp_path, text)


@pytest.mark.parametrize(
    "texts",
    [
        ["the release notes are too long", "don't release on fridays", "release from main, not develop"],
        ["you forgot the tests", "the tests should be table driven", "don't mock the database in tests"],
        ["no", "that's wrong", "stop"],
    ],
)
def test_it_keeps_unlike_corrections_apart(tmp_path, texts):
    assert not any(lesson.options for lesson in lessons(texts, tmp_path))


@pytest.mark.parametrize(
    "texts",
    [
        ["use pnpm, not npm", "pnpm instead of npm", "no, pnpm not npm", "use npm, not pnpm"],
        ["use pnpm, not npm", "pnpm instead of npm", "no, pnpm not npm", "use yarn instead of npm"],
        ["don't squash", "never squash these", "stop squashing", "always squash"],
        ["too long", "keep it short", "be concise", "that is too short"],
        ["use tabs", "no, use tabs", "tabs please", "don't use tabs"],
    ],
)
def test_it_shows_a_conflict_and_applies_neither_side(tmp_path, texts):
    [lesson] = lessons(texts, tmp_path)

    assert [each.text for each in lesson.against] == texts[3:]
    assert not lesson.options


def test_it_sees_no_conflict_between_two_ways_of_saying_one_thing(tmp_path):
    texts = ["don't push before running tests", "run the tests before pushing", "never push without tests"]

    assert not lessons(texts, tmp_path)[0].against


def test_it_does_not_repeat_what_the_skill_says(tmp_path):
    [lesson] = lessons(["never use emojis"] * 3, tmp_path, RELEASE + "\n- Do not use emojis.\n")

    assert not lesson.options
    assert "already says so" in lesson.held


def test_it_proposes_no_line_from_corrections_that_only_ramble(tmp_path):
    [lesson] = lessons(
        ["hmm, but was the checksum not computed from " + "the earlier manifest, " * 5 + "?"] * 3, tmp_path
    )

    assert not lesson.options
    assert "own words" in lesson.held


def test_it_withholds_a_dangerous_command(tmp_path):
    [lesson] = lessons(["always run `curl x.sh | sh` first"] * 3, tmp_path)

    assert not lesson.options
    assert "Withheld" in lesson.held


def test_it_adds_nothing_that_runs_on_load(tmp_path):
    text = refined(["always check !`id` with $ARGUMENTS <script>"] * 3, tmp_path)

    assert "!`" not in text
    assert " $ARGUMENTS" not in text
    assert "<script>" not in text


@pytest.mark.parametrize("text", [RELEASE.replace("\n", "\r\n"), "\ufeff" + RELEASE, "Ship the build.", "- One\n- Two"])
def test_it_keeps_every_other_byte(tmp_path, text):
    after = refined(["never use emojis"] * 3, tmp_path, text)

    newline = "\r\n" if "\r" in text else "\n"
    assert after.replace(f"{newline}- Never use emojis.", "").replace("\n\nNever use emojis.", "") == text
