"""Undo knows a change again after it has been reshaped or moved, and says where it could not take it out."""

import pytest

from ingest.folders import config_folder
from skilldash.library.editing import save_text
from skilldash.library.versions import versions_of
from skilldash.models import Change
from skilldash.writer.undoing import EditedSince, describe_undone, undo
from tests.library.files import put
from tests.library.shop import RELEASE
from tests.writer.plans import snapshot
from tests.writer.workshop import append, swap

MINE = "# Shop\n\n## Standing rules\n\n- Never touch production.\n"
FIRST = "Write `@shop/www`, as in `pnpm --filter @shop/www test`."
SECOND = "With `@apps/www` or `shop-www` it fails with `No projects matched the filters in this workspace`."
RULE = f"- {FIRST} {SECOND}\n"
WRAPPED = RULE.replace("- Write", "* Write").replace(" as in ", "\n  as in ").replace(" it fails", " \nit fails")
OTHER = "- Deploy on Fridays.\n"


@pytest.fixture
def change(shop):
    put(shop.rules, MINE)
    return shop.rule(RULE)


def assert_it_stops_and_keeps(shop, change, path):
    before = path.read_bytes()
    with pytest.raises(EditedSince):
        undo(change)
    undo(change, anyway=True)
    assert path.read_bytes() == before
    assert "your edit" in describe_undone(change) and str(path) in describe_undone(change)
    assert "found" not in describe_undone(change)


@pytest.mark.parametrize(
    "now", [WRAPPED, f"- {FIRST}\n", f"+ {SECOND}\n", f"{FIRST}\n{SECOND}\n", f"1. {FIRST[:-1]}\n"]
)
def test_a_rule_goes_however_it_is_laid_out_or_cut_short(shop, change, now):
    put(shop.rules, MINE + now + OTHER)
    undo(change)
    assert shop.rules.read_text() == MINE + OTHER


@pytest.mark.parametrize("now", [RULE, WRAPPED])
def test_a_rule_that_was_written_on_several_lines_goes_too(shop, now):
    change = shop.rule(f"- {FIRST}\n  {SECOND}\n")
    put(shop.rules, now + OTHER)
    undo(change)
    assert shop.rules.read_text() == OTHER


def test_a_rewrapped_refinement_gives_way_to_the_old_line(shop):
    change = shop.refine("- Add a Co-Authored-By trailer.", "- Add no trailer of any kind.")
    swap(shop.skill, "- Add no trailer of", "* Add no\n  trailer of")
    undo(change)
    assert shop.skill.read_text() == RELEASE


@pytest.mark.parametrize(
    "now",
    [
        "- Filter pnpm by the workspace.\n",
        "- Only pnpm!\n",
        f"- {FIRST} Ask Ann why.\n",
        f"- {FIRST}\n  Ask Ann why.\n",
        f"- {FIRST}\n- {SECOND}\n",
        WRAPPED.replace("fails", "breaks"),
        f"{RULE}  - Except in CI.\n",
        f"{WRAPPED}\n\t1. Except in CI.\n",
    ],
)
def test_the_users_words_in_or_beneath_a_rule_stop_it(shop, change, now):
    put(shop.rules, MINE + now)
    assert_it_stops_and_keeps(shop, change, shop.rules)


def test_a_line_that_comes_back_takes_no_sub_bullet_from_the_one_above(shop):
    put(shop.rules, MINE + OTHER)
    change = shop.rewrite(Change.Kind.EDIT, shop.rules, MINE.encode())
    append(shop.rules, "  - Except in a drill.\n")
    assert undo(change) and shop.rules.read_text() == f"{MINE}  - Except in a drill.\n{OTHER}"


def test_the_users_other_lines_do_not_stop_it_when_the_rule_was_deleted(shop, change):
    put(shop.rules, mine := f"{MINE}  - Except in a drill.\n{OTHER}")
    assert undo(change) and shop.rules.read_text() == mine


@pytest.mark.parametrize("importing", [False, True])
@pytest.mark.parametrize("name", ["AGENTS.md", "GEMINI.md", ".claude/CLAUDE.md", "web/CLAUDE.md"])
def test_it_follows_a_file_that_was_renamed(shop, change, name, importing):
    later = shop.rule(OTHER)
    moved = put(shop.folder / name, shop.rules.read_text())
    put(shop.rules, f"@{name}\n") if importing else shop.rules.unlink()

    undo(change)

    assert moved.read_text() == MINE + OTHER
    assert change.outcome == f"took it out of {moved} (where it had been moved)"
    assert undo(later) and moved.read_text() == MINE


@pytest.mark.parametrize("for_all_projects", [False, True])
def test_it_follows_a_rule_into_another_file(shop, change, for_all_projects):
    other = put((config_folder() if for_all_projects else shop.folder / ".claude") / "rules/web.md", WRAPPED + OTHER)
    put(shop.rules, MINE)
    undo(change)
    assert (shop.rules.read_text(), other.read_text()) == (MINE, OTHER)


def test_it_follows_a_rule_that_was_moved_in_the_dashboards_editor(shop, change):
    put(shop.personal, OTHER)
    for path, text in ((shop.rules, MINE), (shop.personal, OTHER + RULE)):
        save_text(shop.item(path), text, shop.item(path).digest, 2)
    undo(change)
    assert shop.personal.read_text() == OTHER


def test_no_version_of_the_renamed_file_brings_the_rule_back(shop, change):
    shop.rules.rename(shop.agents)
    shop.rule(OTHER)
    undo(change)
    assert [each.content.decode() for each in versions_of(shop.item(shop.agents))] == [MINE, MINE + OTHER]


@pytest.mark.parametrize("now", [RULE.replace("fails", "breaks"), f"{RULE}  - Except in CI.\n"])
def test_an_edit_in_the_other_file_stops_it_too(shop, change, now):
    shop.rules.unlink()
    assert_it_stops_and_keeps(shop, change, put(shop.agents, MINE + now))


def test_a_copy_in_another_file_is_the_users_while_the_rule_stands(shop, change):
    put(shop.personal, RULE)
    append(shop.rules, OTHER)
    assert undo(change) and shop.personal.read_text() == RULE


@pytest.mark.parametrize("theirs", [RULE, WRAPPED, RULE.replace("fails", "breaks")])
@pytest.mark.parametrize("name", ["CLAUDE.local.md", "GEMINI.md"])
def test_what_another_file_said_before_is_never_taken_for_the_rule(shop, theirs, name):
    put(shop.personal, theirs)
    change = shop.rule(RULE)
    shop.rules.unlink()
    shop.personal.rename(shop.folder / name)
    before = snapshot(shop.folder)
    assert undo(change) and snapshot(shop.folder) == before


def test_the_same_rule_accepted_into_another_file_stays(shop, change):
    put(shop.rules, MINE)
    shop.rule(RULE, personal=True)
    assert undo(change) and shop.personal.read_text() == RULE


def test_it_asks_about_another_file_where_the_journal_does_not_know_what_that_held(shop, change):
    Change.objects.update(lookalikes=None)
    assert_it_stops_and_keeps(shop, change, shop.rules.rename(shop.agents))


def test_it_follows_a_refinement_into_a_renamed_skill(shop):
    change = shop.refine("`npm install`", "`pnpm install`")
    folder = shop.skill.parent.rename(shop.skill.parent.with_name("ship"))
    undo(change)
    assert (folder / "SKILL.md").read_text() == RELEASE


def test_a_new_skill_that_was_renamed_is_not_reported_gone(shop):
    change, skills = shop.new_skill("deploy"), shop.skill.parents[1]
    assert_it_stops_and_keeps(shop, change, (skills / "deploy").rename(skills / "ship") / "SKILL.md")


@pytest.mark.parametrize("kept", ["", "1. Run `pnpm install` so that the lock file is honoured.\n"])
def test_a_copy_of_a_skill_is_left_alone_when_the_skill_is_then_rewritten(shop, kept):
    change = shop.refine("`npm install`", "`pnpm install`")
    copy = put(shop.skill.parent.with_name("release-old") / "SKILL.md", refined := shop.skill.read_text())
    put(shop.skill, f"---\nname: release\ndescription: The new way.\n---\n{kept}")
    undo(change, anyway=True)
    assert copy.read_text() == refined


@pytest.mark.parametrize("name", ["CLAUDE.md", "CLAUDE.local.md"])
def test_a_sentence_of_the_rule_in_another_passage_is_the_users(shop, change, name):
    put(shop.rules, MINE)
    path = put(shop.folder / name, f"{MINE}\n## Release\n\n1. Bump the version.\n2. {FIRST}\n")
    assert_it_stops_and_keeps(shop, change, path)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("To check:\n\n```\npnpm test\n```\n", ""),
        ("## Testing\n", ""),
        ("", "```\npnpm test\n```\n\nThat checks it.\n"),
        ("", "## Testing\n<!-- Ask Ann. -->\n"),
    ],
)
def test_the_other_file_keeps_its_own_heading_and_code(shop, earlier, later):
    put(shop.rules, MINE)
    put(shop.personal, earlier)
    change = shop.rule(f"## Testing\n\n{RULE}\n```\npnpm test\n```\n")
    put(shop.rules, MINE)
    append(shop.personal, later + RULE)
    undo(change)
    assert shop.personal.read_text() == earlier + later


def test_a_heading_and_code_that_were_moved_with_the_rule_go_with_it(shop):
    put(shop.rules, MINE)
    change = shop.rule(passage := f"## Testing\n\n{RULE}\n```\npnpm test\n```\n")
    put(shop.rules, MINE)
    put(shop.personal, f"{OTHER}\n{passage}")
    undo(change)
    assert shop.personal.read_text().strip() == OTHER.strip()
