"""From transcripts to a refinement in the inbox."""

import json
from datetime import timedelta

import pytest
from django.core.management import call_command

from detection.models import Proposal, StoredOccasion
from detection.refresh import refresh
from ingest import clock
from ingest.analysis.labels import relabel
from ingest.models import Session, Turn
from skilldash.library.assigning import assign
from skilldash.review.decisions import dismiss
from skilldash.updating import update
from tests.library.files import put, put_plugin, put_skill
from tests.library.shop import EMOJI, RELEASE, TAGS

pytestmark = pytest.mark.slow


def test_it_needs_three_corrections(shop):
    shop.correct(*EMOJI[:2])
    assert not shop.open()

    shop.correct(EMOJI[2])

    assert "- No emojis in the notes.\n" in shop.open().draft
    assert shop.open().details["reason"] == "From 3 corrections."
    assert shop.text == RELEASE


def test_it_ignores_corrections_made_while_it_was_not_active(shop):
    for text in EMOJI:
        shop.released().user("what next?").edit("a.py").reply("Done.").interrupt().user(text).reply("Ok.").save()
    update()

    assert not shop.open()


def test_it_counts_a_mild_remark_that_says_the_same_unless_it_is_relabelled(shop):
    for text in ("changelog?", "the changelog", "what about the weather in the basket page"):
        shop.released().user(text).reply("Ok.").save()
    shop.correct("no, you forgot to update the changelog")
    assert "4. Always update the changelog." in shop.open().draft

    relabel(Turn.objects.get(text="changelog?").uuid, "other")
    update()

    assert not shop.open()


def test_it_counts_a_forked_correction_once(shop):
    session = shop.released().interrupt().user(EMOJI[0]).reply("Ok.").save()
    for _ in range(2):
        session.fork(shop.config_dir).user("thanks").reply("Ok.").save()
    update()

    assert [len(lesson.evidence) for lesson in shop.lessons()] == [1]


def test_it_learns_nothing_from_headless_sessions(shop):
    for text in EMOJI:
        shop.released(entrypoint="sdk-cli").interrupt().user(text).reply("Ok.").save()
    update()

    assert not shop.lessons()


def test_it_refines_an_agent(shop):
    path = put(shop.claude / "agents/notes.md", RELEASE.replace("name: release", "name: notes"))
    for text in EMOJI:
        shop.session().user("write notes").agent("notes").reply("Done.").interrupt().user(text).reply("Ok.").save()
    update()

    assert (shop.open().target, shop.open().home) == (str(path), "agent")


def test_it_does_not_blame_an_agent_for_the_work_that_followed_it(shop):
    put(shop.claude / "agents/notes.md", RELEASE.replace("name: release", "name: notes"))
    for text in EMOJI:
        shop.session().user("go").agent("notes").edit("a.md").interrupt().user(text).reply("Ok.").save()
    update()

    assert not shop.open()


def test_it_never_refines_a_plugin(shop):
    shop.path.unlink()
    put_skill(put_plugin(shop.config_dir, "tools"), "release", RELEASE)

    shop.correct(*EMOJI)

    assert not shop.open()


def drift(shop, wrong, error, right):
    shop.released().bash(wrong, error, error=True).bash("ls").bash(right).reply("Done.").save()


@pytest.mark.parametrize(
    ("wrong", "error", "right", "old", "new"),
    [
        ("make check", "make: *** No rule to make target 'check'.", "just verify", "`make check`", "`just verify`"),
        ("cd web && npm install", "npm error Unsupported URL Type", "pnpm install", "`npm install`", "`pnpm install`"),
        (
            "./scripts/bundle.sh --target web",
            "bash: ./scripts/bundle.sh: No such file or directory",
            "./tools/bundle.sh --target web",
            "./scripts/bundle.sh --target <name>",
            "./tools/bundle.sh --target <name>",
        ),
    ],
)
def test_it_replaces_a_command_that_has_drifted(shop, wrong, error, right, old, new):
    for _ in range(3):
        drift(shop, wrong, error, right)
    update()

    assert shop.open().draft == RELEASE.replace(old, new)


def test_one_of_two_commands_that_drifted_together_can_be_rejected(shop):
    for _ in range(3):
        session = shop.released().bash("make check", "No rule to make target", error=True).bash("just check")
        session.bash("npm install", "npm error Unsupported URL Type", error=True).bash("pnpm install").save()
    update()

    one, other = shop.lessons()

    assert set(one.marks).isdisjoint(other.marks)


def test_the_inbox_sets_a_refinements_commands_as_code(client, shop):
    for _ in range(3):
        drift(shop, "make check", "No rule to make target 'check'", "just verify")
    update()

    assert "<code>just verify</code> instead of <code>make check</code>" in client.get("/").text


def test_it_sees_no_drift_once_the_command_works_again(shop):
    for _ in range(3):
        drift(shop, "make check", "No rule to make target 'check'", "just verify")
    shop.released().bash("make check").save()
    update()

    assert not shop.open()


def test_it_does_not_take_a_fix_for_a_replacement(shop):
    for _ in range(3):
        shop.released().bash("make check", "2 failed", error=True).bash("make check-fix").bash("make check").save()
        drift(shop, "make check", "2 failed", "git commit -m wip")
    update()

    assert not shop.open()


def test_it_adds_the_step_that_is_always_asked_for_next(shop):
    for text in ("now open a PR", "great, can you open the pull request?", "ok create a pr please"):
        shop.released().user(text).bash("git push").bash("gh pr create --fill").reply("Opened.").save()
    update()

    step = "5. Open a PR (`git push`, `gh pr create --fill`).\n"
    assert shop.open().draft == RELEASE.replace("version number.\n\n## Rules", f"version number.\n{step}\n## Rules")


@pytest.mark.parametrize("text", ["yes", "go ahead", "merged", "continue", "fix it", "what changed?"])
def test_it_takes_no_answer_for_a_step(shop, text):
    for _ in range(3):
        shop.released().user(text).bash("git push").reply("Done.").save()
    update()

    assert not shop.open()


def test_it_adds_the_words_that_failed_to_trigger_it(shop):
    for text in ("ship it", "can you ship it?", "roll out the new build"):
        shop.session().user(text).reply("How?").command("release").edit("VERSION").reply("Done.").save()
    update()

    added = ' Also use when the user says "ship it" or "roll out the new build".'
    assert shop.open().draft == RELEASE.replace("asked to release.", f"asked to release.{added}")


def test_it_adds_the_words_of_turns_that_did_its_steps_without_it(shop):
    for text in ("publish a version", "please publish the shop", "publish a version"):
        session = shop.session().user(text).bash("npm install").bash("make check")
        session.bash("./scripts/bundle.sh --target web").reply("Done.").save()
    update()

    assert 'when the user says "publish a version"' in shop.open().draft


def test_it_does_not_take_the_task_before_a_typed_skill_for_its_trigger(shop):
    for text in ("add a basket page", "fix the login", "rename the column"):
        shop.session().user(text).edit("a.py").reply("Done.").command("release").edit("VERSION").reply("Done.").save()
    update()

    assert not shop.open()


def test_it_keeps_its_id_as_the_evidence_grows(shop):
    shop.correct(*EMOJI)
    first = shop.open()

    shop.correct("no emoji!", *TAGS)

    assert (shop.open().id, len(shop.open().details["hunks"])) == (first.id, 2)


def test_it_stays_dismissed_but_other_lessons_still_come(shop):
    shop.correct(*EMOJI)
    dismiss([shop.open().id], clock.now())

    shop.correct("never use emoji", "no emojis", "remove the emojis")
    assert not shop.open()

    shop.correct(*TAGS)
    assert "emoji" not in shop.open().draft
    assert "gpg" in shop.open().draft


def test_it_waits_for_the_cooldown_and_says_so(shop):
    shop.correct(*EMOJI)
    shop.accept()

    shop.correct(*TAGS)
    assert not shop.open()
    assert [each.held for each in shop.lessons(clock.now() + 3 * clock.DAY)] == [
        "Ready, but the cooldown ends in 4 days."
    ]

    refresh(clock.now() + 7 * clock.DAY)
    assert "gpg" in shop.open().draft


def test_it_cuts_a_change_to_what_fits(shop):
    put(shop.path, "## Rules\n\n" + "- Release from a clean checkout.\n" * 4)
    shop.correct(*EMOJI, "no emoji!", *["never sign tags with gpg"] * 3)

    assert shop.open().draft == shop.text + "- No emojis in the notes.\n"
    assert "does not fit beside" in shop.open().details["left_out"][0]["why"]


def test_it_explains_a_lesson_that_is_too_large_for_the_file(shop):
    put(shop.path, "Tag it.\n")
    shop.correct(*EMOJI)

    assert not shop.open()
    assert "may change 20%. Your own edits are not limited." in shop.lessons()[0].held


def test_it_counts_an_assigned_correction_and_not_a_detached_one(shop):
    shop.session().user("write notes").edit("a.md").reply("Done.").interrupt().user(EMOJI[0]).reply("Ok.").save()
    shop.correct(*EMOJI[1:])

    assign(Turn.objects.get(text=EMOJI[0]), [str(shop.path)], clock.now())
    assert shop.open()

    assign(Turn.objects.get(text=EMOJI[1]), [], clock.now())
    assert not shop.open()


def test_it_stays_in_the_inbox_when_retention_deletes_its_sessions(shop):
    shop.correct(*EMOJI)

    Session.objects.order_by("started_at").first().delete()
    refresh(clock.now())

    assert shop.open()


def test_it_learns_from_imported_corrections(shop):
    rows = [
        {"ts": 1_770_000_000_000 + day * clock.DAY, "type": "correction", "ctx": {"skill": "release"}}
        | {"before": f"npm {job}", "after": f"pnpm {job}"}
        for day, job in enumerate(("install", "test", "publish"))
    ]
    file = put(shop.folder / ".planning/patterns/sessions.jsonl", "\n".join(map(json.dumps, rows)) + "\n")

    call_command("ingest", str(file))
    refresh(clock.now())

    assert shop.open().draft == RELEASE.replace("`npm", "`pnpm")


def test_it_keeps_nothing_of_a_forgotten_part_of_a_session(shop, transactional_db):
    session = shop.released().interrupt().user(EMOJI[0]).reply("Ok.")
    session.time += timedelta(days=30)
    session.user("add a page").reply("Done.").save()
    update()

    call_command("forget", "--before", "2026-03-20", "--yes")

    assert not StoredOccasion.objects.exists()


def test_it_goes_when_its_file_does(shop):
    shop.correct(*EMOJI)

    shop.path.unlink()
    update()

    assert not Proposal.objects.filter(kind="refinement").exists()


def test_it_reads_only_the_sessions_that_changed(shop, monkeypatch):
    from detection.refinement import scanning

    shop.correct(*EMOJI)
    seen, find = [], scanning.find_occasions
    monkeypatch.setattr(scanning, "find_occasions", lambda session, *rest: seen.append(session) or find(session, *rest))

    shop.correct(TAGS[0])

    assert len(seen) == 1
