"""Edits to files that exist obey the guardrails on refinement."""

import pytest

from ingest import clock
from ingest.errors import UserError
from skilldash.review import decisions
from skilldash.review.choices import Choices, saved_choices
from skilldash.review.planners import plan_for
from skilldash.updating import update
from skilldash.writer.undoing import undo

pytestmark = pytest.mark.slow
FILLER = "".join(f"- Convention number {n} holds throughout the shop.\n" for n in range(14))
WORDY = "- Run `make lint` before you commit.\n- Before you commit, please remember to run the linter first.\n"
SHIP = f"---\nname: ship\ndescription: Ship it.\nallowed-tools: Read\n---\n\n1. `npm install $ARGUMENTS`\n{FILLER}"


@pytest.fixture
def rules(project_dir):
    (path := project_dir / "CLAUDE.md").write_text(
        f"# Shop\n\n- Install with npm.\n{WORDY}- Never push to main.\n{FILLER}"
    )
    return path


@pytest.fixture
def ship(project_dir):
    (path := project_dir / ".claude/skills/ship/SKILL.md").parent.mkdir(parents=True)
    path.write_text(SHIP)
    return path


@pytest.fixture
def edit(shop):
    mended = {"file": "CLAUDE.md", "old": "- Install with npm.", "draft": "- Install with pnpm."}
    return {"name": "mend", "home": "edit", "turns": shop.corrections, **mended}


def accept(proposal):
    return decisions.accept(proposal, saved_choices(proposal), clock.now())


def test_it_follows_its_lines_and_keeps_the_files_endings(take, rules, edit):
    [proposal] = take(edit).kept
    update()
    rules.write_bytes(before := b"\xef\xbb\xbfNew first line.\r\n" + rules.read_bytes().replace(b"\n", b"\r\n"))
    change = accept(proposal)
    assert rules.read_bytes() == before.replace(b"with npm", b"with pnpm")
    undo(change)
    assert rules.read_bytes() == before


def test_it_is_not_written_once_its_lines_are_gone(take, rules, edit):
    [proposal] = take(edit).kept
    rules.write_text(FILLER)
    with pytest.raises(UserError, match="has changed where this edit applies"):
        accept(proposal)


def test_a_skills_whole_file_is_reduced_to_what_changes(shop, take, ship):
    whole = SHIP.replace("ARGUMENTS`\n", "ARGUMENTS`\n2. `pnpm run e2e`\n")
    [proposal] = take({"name": "ship", "home": "edit", "draft": whole, "turns": shop.releases}).kept
    assert (proposal.kind, proposal.draft) == ("refinement", "1. `npm install $ARGUMENTS`\n2. `pnpm run e2e`\n")
    accept(proposal)
    assert ship.read_text() == whole


def test_a_file_is_known_by_the_path_that_the_brief_gives(take, ship, edit):
    given = {"file": ".claude/skills/ship/SKILL.md", "old": "Ship it.", "draft": "Ship a release."}
    accept(take(edit | given).kept[0])
    assert ship.read_text() == SHIP.replace("Ship it.", "Ship a release.")


def test_merging_lines_needs_no_turns_and_shows_what_it_saves(client, take, rules, edit):
    [proposal] = take(edit | {"turns": [], "old": WORDY, "draft": "- Run `make lint` before you commit."}).kept
    assert "It saves about <b>19 tokens</b> in every session" in client.get(f"/proposals/{proposal.id}/").text
    accept(proposal)
    assert "please remember" not in rules.read_text() and "`make lint`" in rules.read_text()


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"turns": []}, "needs 3 turns"),
        ({"turns": [], "old": "- Never push to main.", "draft": "- Push to main."}, "needs 3 turns"),
        ({"turns": [], "old": "npm.\n- Run `make lint` before you commit.", "draft": "npm."}, "needs 3 turns"),
        ({"turns": [], "old": WORDY, "draft": "- Run `make deploy`."}, "needs 3 turns"),
        ({"draft": "- Install with pnpm. " + "Really. " * 40}, "one refinement may change 20%"),
        ({"old": "- Install with yarn."}, "are not in CLAUDE.md"),
        ({"old": "holds throughout the shop."}, "more than once"),
        ({"draft": "- Install with `sudo pnpm`."}, "runs as root"),
        ({"draft": "- Install with TOKEN=[redacted]"}, "over a secret"),
        ({"file": "../CLAUDE.md"}, "none of this project's"),
        ({"file": ".claude/settings.json"}, "none of this project's"),
        ({"file": "ship", "old": "allowed-tools: Read", "draft": "allowed-tools: Bash"}, "could grant something"),
    ],
)
def test_it_is_dropped_where_a_guardrail_or_a_check_fails(take, rules, ship, edit, change, why):
    intake = take(edit | change)
    assert not intake.kept and why in intake.dropped[0].why


@pytest.mark.parametrize(
    ("old", "true", "false"),
    [
        (
            "Never push to main. Run the linter on every one of the files.",
            "Never push to main. Run the linter on all files.",
            "Push to main; never run the linter on files.",
        ),
        (
            "Please do not push to main, and do not ever deploy on Fridays.",
            "Never push to main or deploy on Fridays.",
            "Do not push to main. Fridays: deploy.",
        ),
        (
            "You must run the linter before you commit.",
            "Run the linter before a commit.",
            "Run the linter after a commit.",
        ),
        ("You should push only when you are asked to.", "Push only when asked.", "Push when asked."),
        (
            "Please keep all of the lines under 120 columns.",
            "Keep lines under 120 columns.",
            "Keep lines under 12 columns.",
        ),
    ],
)
def test_shortening_needs_no_evidence_only_while_the_sense_stays(take, rules, edit, old, true, false):
    rules.write_text(f"{FILLER}- {old}\n")
    shortening = edit | {"turns": [], "old": f"- {old}"}
    assert "needs 3 turns" in take(shortening | {"draft": f"- {false}"}).dropped[0].why
    assert take(shortening | {"draft": f"- {true}"}).kept


def test_the_users_own_file_for_all_projects_is_never_edited(take, config_dir, edit):
    (own := config_dir / "CLAUDE.md").write_text(f"- Install with npm.\n{FILLER}")
    assert "none of this project's" in take(edit | {"file": str(own)}).dropped[0].why


def test_the_cooldown_and_the_size_hold_when_it_is_accepted(take, rules, edit):
    [first] = take(edit).kept
    [second] = take(edit | {"turns": [], "old": WORDY, "draft": "- Run `make lint` before you commit."}).kept
    assert "may change 20%" in plan_for(first, Choices("- More. " * 40), clock.now()).obstacle
    accept(first)
    with pytest.raises(UserError, match="cooldown ends in 7 days"):
        accept(second)
    assert "cooldown" in take(edit | {"old": "# Shop", "draft": "# The shop"}).dropped[0].why


def test_three_turns_of_one_session_are_not_enough(shop, take, rules, edit):
    turns = [shop.corrections[3], shop.releases[3], shop.one_off]
    assert "rests on 1 session" in take(edit | {"turns": turns, "draft": "- Make it green."}).dropped[0].why


def test_an_accepted_rule_can_be_shortened_later(shop, take, rules, edit):
    wordy = "- Whenever you install packages, install those packages with pnpm, not with npm."
    accept(take(shop.rule(draft=wordy)).kept[0])
    assert take(edit | {"turns": [], "old": wordy, "draft": "- Install packages with pnpm, not npm."}).kept
