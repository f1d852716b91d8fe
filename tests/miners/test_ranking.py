import msgspec
import pytest

from detection.checkouts import checkout_groups
from detection.confidence import confidence, standing
from detection.drafting import draft
from detection.patterns import Action, Kind, Known, Occurrence, Pattern
from detection.ranking import rank
from ingest.clock import DAY
from ingest.config import Config
from tests.miners.history import NOW
from tests.miners.test_requests import deploy
from tests.miners.test_routines import CHECKS, checked


def pattern(kind=Kind.REQUEST, days=(0, 1, 2), steps=3, key="key", own=1):
    seen = [Occurrence(str(index), str(index), 1, "", NOW - day * DAY) for index, day in enumerate(sorted(days)[::-1])]
    return Pattern(kind, key, seen, actions=[Action("step", len(seen))] * steps, features={"own-steps": own})


@pytest.mark.parametrize(
    ("found", "total"),
    [
        (pattern(days=range(9)), 1.0),
        (pattern(days=range(9), steps=2), 0.94),
        (pattern(days=range(9), steps=7), 0.96),
        (pattern(days=range(4, 13)), 0.97),
        (pattern(days=range(40, 49)), 0.925),
        (pattern(Kind.COMMAND, days=(0, 20, 30, 40, 50)), 0.7),
        (pattern(Kind.FILE, days=range(12)), 1.0),
    ],
)
def test_it_works_out_confidence_by_the_formulas(found, total):
    worked_out = confidence(found, NOW)
    assert worked_out.total == pytest.approx(total) == pytest.approx(sum(worked_out.parts.values()))


def test_it_gives_the_standing_of_3_5_and_10_sessions():
    assert [standing(count, Config()) for count in (2, 3, 5, 10)] == [
        "observed",
        "candidate",
        "high confidence",
        "strong",
    ]


@pytest.mark.parametrize("worse", [{"own": 0.6}, {"days": (0, 0, 0)}, {"days": (100, 101, 102)}, {"days": (0, 1)}])
def test_it_ranks_the_specific_spread_and_current_first(worse):
    ranked = rank([pattern(key="a", **worse), pattern(key="b")], Config(), NOW)
    assert [each.key for each in ranked] == ["b", "a"]


def test_it_says_why_a_pattern_is_no_candidate():
    assert (
        rank([pattern(days=(0, 1))], Config(), NOW)[0].left_out == "It was seen in 2 sessions, and a candidate needs 3."
    )
    assert not rank([pattern(days=(0, 1))], Config(threshold=2), NOW)[0].left_out


def test_it_gives_patterns_that_survive_being_stored(history):
    for _ in range(4):
        deploy(checked(history), "deploy to staging", 100)
    patterns = history.patterns()
    assert msgspec.json.decode(msgspec.json.encode(patterns), type=list[Pattern]) == patterns == history.patterns()


@pytest.mark.parametrize("name", ["", "anything"])
def test_it_leaves_out_what_claude_md_or_a_skill_says(history, name):
    for _ in range(4):
        checked(history)
    (routine,) = history.patterns(Kind.ROUTINE, known=[Known(name, "/code/shop/CLAUDE.md", "\n".join(CHECKS))])
    assert routine.left_out.endswith("already says this.")


def test_it_keeps_what_extends_a_skill_for_a_refinement(history):
    for _ in range(4):
        checked(history)
    (routine,) = history.patterns(Kind.ROUTINE, known=[Known("verify", "SKILL.md", "\n".join(CHECKS[:2]))])
    assert "refinement" in routine.left_out
    assert routine.overlaps[0].missing == ["just test"]


def test_it_leaves_out_a_request_that_a_skill_has_the_name_of(history):
    history.background()
    for _ in range(4):
        deploy(history.change(), "deploy to staging", 100)
    assert history.candidates(Kind.REQUEST, known=[Known("staging-deploy", "SKILL.md", "Ask Sam.")]) == []


def test_it_leaves_out_the_steps_of_a_skill_in_use(history):
    for _ in range(4):
        history.change().skill("finish").bash("just fmt").bash("just test")
    assert history.candidates() == []
    assert history.patterns(Kind.ROUTINE)[0].left_out == "It is done as part of the finish skill."


def test_it_keeps_steps_that_the_skill_in_use_does_not_mention(history):
    for _ in range(4):
        history.change().skill("house-style").bash("just fmt").bash("just test")
    assert (
        history.only_held(known=[Known("house-style", "SKILL.md", "Prefer short functions.")])[0].kind == Kind.ROUTINE
    )


def test_it_offers_what_projects_share_at_user_level_without_their_detail(history):
    for project in ("/code/shop", "/code/blog") * 2:
        name = project.rpartition("/")[2]
        for _ in range(3):
            history.change(project)
        session = history.change(project).user(f"review the PR comments for {name}")
        session.bash("gh pr view --json number").bash(f"gh api repos/acme/{name}/pulls/12/comments --paginate")
    [request] = [each for each in history.patterns(Kind.REQUEST) if each.scope == "user"]
    text = draft(request).text
    assert (request.scope, request.sessions, len(request.project_ids)) == ("user", 4, 2)
    assert "repos/{owner}/{repo}/pulls/<number>/comments" in text
    assert not any(detail in text for detail in ("shop", "blog", "acme", "src", "review the PR"))


def test_it_strips_project_detail_when_the_scope_is_changed(history):
    for _ in range(4):
        checked(history, ["just fmt", "cargo test -p shop --manifest-path crates/core/Cargo.toml"])
    text = draft(history.only_held()[0], scope="user").text
    assert "cargo test -p <project> --manifest-path <path>" in text


def test_it_writes_no_step_for_edits_whose_files_are_stripped():
    found = pattern()
    found.name, found.actions = "bump", [Action("edit a/VERSION", 3, files=["a/VERSION"]), Action("make", 3, "make")]
    assert draft(found, scope="user").text.endswith("# Bump\n\n1. Build: `make`\n")


def test_it_offers_no_rule_for_all_projects_that_holds_in_only_one(history):
    for project, command in (("/code/shop", "pnpm --filter web exec tsc"), ("/code/blog", "tsc")) * 3:
        history.change(project).bash(command)
    assert not [each for each in history.patterns() if each.scope == "user" and "--filter" in draft(each).text]
    assert history.candidates() == []


def test_it_joins_checkouts_of_one_repository_and_no_others():
    shop = {f"src/billing/{name}.py" for name in ("ledger", "refund", "dunning", "vat")}
    usual = {"src/app/page.tsx", "src/app/layout.tsx", "src/lib/utils.ts", "src/app/globals.css", "README.md"}
    assert checkout_groups({1: shop | usual, 2: usual, 3: shop, 4: usual, 5: set()}) == [[1, 3], [2], [4], [5]]
