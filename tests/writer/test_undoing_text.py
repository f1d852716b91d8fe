"""Undo takes out a change's own lines, in files that the user keeps editing."""

from itertools import permutations

import pytest

from detection.refinement.proposals import allowance_at
from ingest.clock import DAY
from ingest.config import load_config
from ingest.errors import UserError
from skilldash.library.editing import save_text
from skilldash.library.versions import roll_back, versions_of
from skilldash.models import Change
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.undoing import BuiltOn, EditedSince, describe_undone, find_change, undo
from tests.library.files import put
from tests.library.shop import RELEASE
from tests.review.proposals import state_of
from tests.writer.plans import snapshot
from tests.writer.workshop import append, swap

MINE = "# Shop\n\nBe brief.\n"
HEADED = f"{MINE}\n## Standing rules\n\n"
PNPM, TESTS = "- Use pnpm, not npm.\n", "- Run the tests before you commit.\n"


def text(path):
    return path.read_bytes().decode()


def test_only_its_lines_go_and_the_heading_stays_for_the_next_rule(shop):
    put(shop.rules, MINE)
    first, second = shop.rule(PNPM), shop.rule(TESTS)
    append(shop.rules, "- Mine.\n")

    undo(first)

    assert text(shop.rules) == f"{HEADED}{TESTS}- Mine.\n"
    assert (state_of(first.proposal), state_of(second.proposal)) == ("pending", "accepted")
    assert f"took it out of {shop.rules} and kept the rest" in describe_undone(first)
    undo(second)
    assert text(shop.rules) == f"{HEADED}- Mine.\n"


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("personal", [False, True])
@pytest.mark.parametrize(
    "start",
    [None, b"", b"No newline", b"\xef\xbb\xbf# T\r\n\r\n\xff", b"# T\n\n## Standing rules\n\n- Old.\n\n## End\n"],
)
def test_rules_undone_in_any_order_leave_the_exact_bytes(shop, start, personal, order):
    if start is not None:
        (shop.personal if personal else shop.rules).write_bytes(start)
    before = snapshot(shop.folder)
    changes = [shop.rule(rule, personal) for rule in (PNPM, "A paragraph.", "- Build:\n\n  ```sh\n  make\n  ```")]

    for number in order:
        assert ("/CLAUDE.local.md" in text(shop.exclude)) == personal
        undo(changes[number])

    assert snapshot(shop.folder) == before


@pytest.mark.parametrize(
    ("edited", "left"),
    [
        (f"# Shop\n\n{PNPM}\nBe brief.\n\n## Standing rules\n\n", "# Shop\n\n\nBe brief.\n"),
        (f"Intro.\n\n{HEADED}{PNPM}\n## Mine\n\nText.\n", f"Intro.\n\n{MINE}\n## Mine\n\nText.\n"),
        (f"{HEADED}*  Use pnpm, not npm.  \n", MINE),
        (f"Intro.\n{HEADED}{PNPM}".replace("\n", "\r\n"), f"Intro.\n{MINE}".replace("\n", "\r\n")),
        (f"{HEADED}{PNPM}".rstrip(), MINE),
        (f"{HEADED}{PNPM}- Mine.", f"{HEADED}- Mine."),
        (f"{HEADED}{PNPM}{PNPM}", f"{HEADED}{PNPM}"),
        (f"{HEADED}{PNPM}<!-- tool:start -->\nText.\n", f"{MINE}\n<!-- tool:start -->\nText.\n"),
        (HEADED, MINE),
    ],
)
def test_it_finds_the_rule_wherever_it_now_stands(shop, edited, left):
    put(shop.rules, MINE)
    change = shop.rule(PNPM)
    put(shop.rules, edited)
    undo(change)
    assert text(shop.rules) == left


def test_it_reads_a_file_that_was_saved_as_utf_16(shop):
    put(shop.rules, MINE)
    change = shop.rule(PNPM)
    shop.rules.write_bytes(f"Intro.\n{text(shop.rules)}".encode("utf-16"))
    undo(change)
    assert shop.rules.read_bytes() == f"Intro.\n{MINE}".encode("utf-16")


@pytest.mark.parametrize(("left", "said"), [(MINE, "found nothing of it left in"), (None, "already gone")])
def test_what_was_deleted_by_hand_counts_as_undone(shop, left, said):
    put(shop.rules, MINE)
    change = shop.rule(PNPM)
    put(shop.rules, left) if left else shop.rules.unlink()
    before = snapshot(shop.folder)

    assert undo(change)

    assert (snapshot(shop.folder), state_of(change.proposal)) == (before, "pending")
    assert said in describe_undone(change)


def test_it_keeps_the_users_own_copy_of_a_line_and_their_own_fences(shop):
    put(shop.rules, mine := "Build:\n\n```sh\nmake\n```\n")
    change = shop.rule("Check:\n\n```sh\nmake\n```")
    put(shop.rules, f"{mine}\nMore:\n\n```sh\nls\n```\n")
    before = text(shop.rules)
    undo(change)
    assert text(shop.rules) == before


def test_it_leaves_the_same_line_that_a_later_rule_wrote_again(shop):
    put(shop.rules, MINE)
    first = shop.rule(PNPM)
    swap(shop.rules, PNPM, "")
    shop.rule(PNPM)
    undo(first)
    assert text(shop.rules) == HEADED + PNPM


def test_a_like_rule_is_not_taken_for_a_rewording(shop):
    first, _ = shop.rule(PNPM), shop.rule("- Use pnpx, not npx.\n")
    swap(shop.rules, PNPM, "")
    assert undo(first) and text(shop.rules) == "- Use pnpx, not npx.\n"


def test_it_finds_a_rule_that_was_on_another_branch_meanwhile(shop):
    put(shop.rules, MINE)
    first = shop.rule(PNPM)
    put(shop.rules, MINE)
    shop.rule(TESTS)
    append(shop.rules, PNPM)
    undo(first)
    assert text(shop.rules) == HEADED + TESTS


def test_a_reworded_rule_stops_it_and_is_never_taken_out(shop):
    change = shop.rule(PNPM, personal=True)
    swap(shop.personal, "not npm", "never npm or yarn")
    before = snapshot(shop.folder)
    with pytest.raises(EditedSince):
        undo(change)
    assert state_of(change.proposal) == "accepted"

    undo(change, anyway=True)

    assert (snapshot(shop.folder), state_of(change.proposal)) == (before, "pending")
    assert f"left your edit in {shop.personal}" in describe_undone(change)


def test_it_names_the_change_that_reworded_the_rule(shop):
    first = shop.rule(PNPM)
    item = shop.item(shop.rules)
    edit = save_text(item, "- Use pnpm, never npm.\n", item.digest, 2)
    shop.rule(TESTS)
    with pytest.raises(BuiltOn, match=f"Change {edit.id} "):
        undo(first)
    assert undo(edit) and undo(first) and text(shop.rules) == TESTS


def test_undoing_an_edit_does_not_bring_back_a_rule_that_has_been_undone(shop):
    put(shop.rules, "Mine.\n")
    first = shop.rule(PNPM)
    item = shop.item(shop.rules)
    edit = save_text(item, "Other.\n\nMine.\n", item.digest, 2)
    assert undo(first) and undo(edit) and text(shop.rules) == "Mine.\n"


def test_only_its_line_leaves_the_exclude_list(shop):
    change = shop.rule(PNPM, personal=True)
    append(shop.exclude, "/notes.txt\n")
    undo(change)
    assert text(shop.exclude) == "# Patterns of my own\n*.swp\n/notes.txt\n" and not shop.personal.exists()


def test_a_personal_file_that_keeps_the_users_lines_stays_out_of_git(shop):
    first = shop.rule(PNPM, personal=True)
    append(shop.personal, "- Mine.\n")
    second = shop.rule(TESTS, personal=True)
    assert undo(first) and undo(second)
    assert text(shop.personal) == "- Mine.\n" and "/CLAUDE.local.md" in text(shop.exclude)


@pytest.mark.parametrize("start", [None, "Mine.\n"])
def test_the_import_stays_until_the_last_rule_goes(shop, start):
    if start:
        put(shop.rules, start)
    before = snapshot(shop.folder)
    first = shop.rewrite(Change.Kind.RULE, shop.rules, f"@AGENTS.md\n\n{start or ''}{PNPM}".encode())
    second = shop.rewrite(Change.Kind.RULE, shop.rules, shop.rules.read_bytes() + TESTS.encode())
    undo(first)
    assert text(shop.rules) == f"@AGENTS.md\n\n{start or ''}{TESTS}"
    undo(second)
    assert snapshot(shop.folder) == before


def test_the_import_stays_for_the_users_line_in_a_file_that_the_rule_made(shop):
    change = shop.rewrite(Change.Kind.RULE, shop.rules, f"@AGENTS.md\n\n{PNPM}".encode())
    append(shop.rules, "- Mine.\n")
    undo(change)
    assert text(shop.rules) == "@AGENTS.md\n\n- Mine.\n"


def test_the_import_stays_for_a_rule_in_the_personal_file(shop):
    first = shop.rewrite(Change.Kind.RULE, shop.rules, f"@AGENTS.md\n\n{PNPM}".encode())
    second = shop.rewrite(Change.Kind.RULE, shop.personal, TESTS.encode())
    undo(first)
    assert text(shop.rules) == "@AGENTS.md\n"
    undo(second)
    assert not shop.rules.exists() and not shop.personal.exists()


def test_it_puts_back_what_a_refinement_replaced_in_the_files_new_line_endings(shop):
    change = shop.refine("`npm install`", "`pnpm install`")
    put(shop.skill, f"{text(shop.skill)}Mine.\n".replace("\n", "\r\n"))
    undo(change)
    assert text(shop.skill) == f"{RELEASE}Mine.\n".replace("\n", "\r\n")


def test_it_gives_back_the_numbers_of_steps(shop):
    change = shop.refine("4. Commit", "4. Sign the bundle.\n5. Commit")
    append(shop.skill, "Mine.\n")
    undo(change)
    assert text(shop.skill) == f"{RELEASE}Mine.\n"


def test_it_puts_back_a_deleted_line_once_and_in_its_place(shop):
    line = "- Add a Co-Authored-By trailer.\n"
    change = shop.refine(line, "")
    put(shop.skill, text(shop.skill).replace("# Release\n", "# Releases\n\nMine.\n"))
    undo(change)
    mine = RELEASE.replace("# Release\n", "# Releases\n\nMine.\n")
    assert text(shop.skill) == mine

    change = shop.refine(line, "")
    put(shop.skill, mine + "More.\n")
    undo(change)
    assert text(shop.skill) == mine + "More.\n"


def test_a_line_that_replaces_the_refinements_own_is_an_edit(shop):
    change = shop.refine("- Add a Co-Authored-By trailer.", "- Add no trailer.")
    swap(shop.skill, "- Add no trailer.", "- Sign with your key.")
    with pytest.raises(EditedSince):
        undo(change)


def test_undoing_an_earlier_refinement_gives_back_only_its_own_budget(shop):
    first = shop.refine("## Rules\n\n", "## Rules\n\n- Use no emoji in the notes.\n")
    shop.now += 7 * DAY
    shop.refine("## Examples\n\n", "## Examples\n\nSee the tags.\n")

    undo(first)

    allowance = allowance_at(shop.skill, text(shop.skill), load_config())
    assert (allowance.baseline, allowance.spent) == (RELEASE, len("See the tags.\n"))
    assert allowance.cooldown_until == shop.now + 7 * DAY
    assert [each.label for each in versions_of(shop.item(shop.skill))] == ["As found", "Refined"]
    roll_back(shop.item(shop.skill), "1")
    assert text(shop.skill) == RELEASE


def test_undoing_a_rollback_cannot_get_round_the_cooldown(shop):
    shop.refine("## Rules\n\n", "## Rules\n\n- Use no emoji.\n")
    roll_back(shop.item(shop.skill), "1")
    rollback, later = find_change(None), shop.refine("## Examples\n\n", "## Examples\n\nSee the tags.\n")
    with pytest.raises(BuiltOn, match=f"Change {later.id} "):
        undo(rollback)


def test_rolling_back_a_personal_rule_makes_it_pending(shop):
    put(shop.personal, MINE)
    change = shop.rule(PNPM, personal=True)
    roll_back(shop.item(shop.personal), "1")
    assert (text(shop.personal), state_of(change.proposal)) == (MINE, "pending")


def test_a_change_to_several_files_is_undone_in_all_or_in_none(shop):
    paths = [put(shop.folder / f"{name}.md", "Body.\n") for name in "abc"]
    writes = tuple(FileWrite(path, b"Body.\n", b"name: mended\nBody.\n") for path in paths)
    change = shop.accept(Plan(Change.Kind.REPAIR, shop.folder, writes))
    append(paths[0], "Mine.\n")
    swap(paths[2], "mended", "mended-by-me")
    before = snapshot(shop.folder)
    with pytest.raises(EditedSince, match=r"c\.md"):
        undo(change)
    assert snapshot(shop.folder) == before

    undo(change, anyway=True)

    assert [text(path) for path in paths] == ["Body.\nMine.\n", "Body.\n", "name: mended-by-me\nBody.\n"]


@pytest.fixture
def moved(shop):
    old, new = (
        put(shop.folder / ".claude/skills/deploy.md", "Deploy.\n"),
        shop.folder / ".claude/skills/deploy/SKILL.md",
    )
    writes = (FileWrite(new, None, b"Deploy.\n"), FileWrite(old, b"Deploy.\n", b"", removed=True))
    return shop.accept(Plan(Change.Kind.REPAIR, shop.folder, writes)), old, new


def test_a_moved_file_goes_back_with_the_users_edit(moved):
    change, old, new = moved
    append(new, "Mine.\n")
    undo(change)
    assert text(old) == "Deploy.\nMine.\n" and not new.parent.exists()


def test_a_moved_file_replaces_nothing_on_its_way_back(moved):
    change, old, new = moved
    put(old, "Another.\n")
    with pytest.raises(EditedSince):
        undo(change)
    assert (text(old), text(new)) == ("Another.\n", "Deploy.\n")


def test_a_moved_file_that_the_user_deleted_stays_deleted(moved):
    change, old, new = moved
    new.unlink()
    assert undo(change) and not old.exists() and "already gone" in describe_undone(change)


def test_a_file_that_cannot_be_written_leaves_the_whole_change_standing(shop, monkeypatch):
    change = shop.rule(PNPM, personal=True)
    before = snapshot(shop.folder)
    monkeypatch.setattr("os.access", lambda path, mode: False)
    with pytest.raises((OSError, UserError), match="read-only"):
        undo(change)
    assert (snapshot(shop.folder), state_of(change.proposal)) == (before, "accepted")


def test_a_later_refinement_of_the_next_line_is_not_in_the_way(shop):
    first = shop.refine(line := "- Add a Co-Authored-By trailer.\n", "- Sign nothing.\n")
    swap(shop.skill, "- Sign nothing.\n", "")
    shop.now += 7 * DAY
    shop.refine("the operators", "those on duty")
    assert undo(first) and line in text(shop.skill) and "those on duty" in text(shop.skill)


def test_the_last_copy_of_a_shared_line_stays_for_the_later_rule(shop):
    put(shop.rules, "- Mine.\n")
    first, second = shop.rule(PNPM + TESTS), shop.rule(TESTS + "- Run ruff.\n")
    swap(shop.rules, TESTS, "")

    undo(first)
    assert text(shop.rules) == f"- Mine.\n{TESTS}- Run ruff.\n"
    undo(second)
    assert text(shop.rules) == "- Mine.\n"


def test_a_repair_s_import_stays_while_a_rule_stands_in_agents_md(shop):
    agents = put(shop.folder / "AGENTS.md", MINE)
    put(shop.rules, "Notes.\n")
    repair, rule = shop.rewrite(Change.Kind.REPAIR, shop.rules, b"Notes.\n\n@AGENTS.md\n"), shop.rule(PNPM)

    undo(repair)
    assert ("@AGENTS.md" in text(shop.rules), PNPM in text(agents)) == (True, True)
    undo(rule)
    assert (text(shop.rules), text(agents)) == ("Notes.\n", MINE)


def test_a_file_that_has_become_a_link_still_leads_somewhere(shop):
    rule = shop.rule(PNPM)
    shop.rules.rename(shop.folder / "AGENTS.md")
    shop.rules.symlink_to("AGENTS.md")

    undo(rule)

    assert (shop.rules.is_symlink(), text(shop.rules)) == (True, "")
