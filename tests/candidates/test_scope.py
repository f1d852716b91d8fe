"""“All my projects” is offered only where the lesson survives it."""

import msgspec
import pytest

from detection.drafting import draft
from detection.generalising import generaliser
from detection.patterns import Action, FileGroup, Kind, Occurrence, Pattern, Recovery, Rule
from tests.review.proposals import press, propose, state_of

OWN_PACKAGE = Recovery("check", "No", 4, 4, failing="pnpm -F @acme/www check", instead="lint <path>", change="step")
LESSONS = {
    "failure in one package": (Kind.RECOVERY, {"recoveries": [OWN_PACKAGE]}, False),
    "fix in a subfolder": (Kind.RECOVERY, {"recoveries": [Recovery("make", "No", 4, 4, change="folder web")]}, False),
    "rule under a path": (Kind.RULE, {"rules": [Rule("ask first", 4, condition="in src/billing")]}, False),
    "rule with a blank": (Kind.RULE, {"rules": [Rule("never edit db/schema.sql for <ticket>", 4)]}, False),
    "rule about a public package": (Kind.RULE, {"rules": [Rule("use @playwright/test, not jest", 4)]}, True),
    "file group": (Kind.FILE_GROUP, {"file_groups": [FileGroup(["en.json", "de.json"], 4, 4)]}, False),
    "rule about a file": (Kind.RULE, {"rules": [Rule("never edit src/schema.ts by hand", 4)]}, False),
    "own script": (Kind.ROUTINE, {"actions": [Action("seed.sh", 4, "./tools/seed.sh --all")]}, False),
    "fix by a path": (Kind.RECOVERY, {"recoveries": [Recovery("pytest", "No", 4, 4, instead="bin/test -q")]}, False),
    "rule about a tool": (Kind.RULE, {"rules": [Rule("use pnpm, not npm", 4)]}, True),
    "common steps": (Kind.ROUTINE, {"actions": [Action("make lint", 4, "make lint")]}, True),
}


@pytest.mark.parametrize(("kind", "content", "offered"), LESSONS.values(), ids=LESSONS)
def test_it_is_offered_and_taken_only_if_something_is_left(client, project_dir, kind, content, offered):
    pattern = Pattern(
        kind, "key", [Occurrence("one", "one", 1, "", 1)], name="lesson", project_path=str(project_dir), **content
    )
    rule = propose(project_dir, home="rule", draft="- Mine.\n", details={"pattern": msgspec.to_builtins(pattern)})
    assert ("All my projects" in client.get("/proposals/run-checks/").text) == offered
    assert ("nothing of the lesson is left" in press(client, rule, "save", scope="user").text) != offered
    assert (state_of(rule), rule.scope) == ("pending", "user" if offered else "project")


@pytest.mark.parametrize(
    ("own", "general"),
    [
        ("pnpm --filter @acme/www check src/app", "pnpm --filter <package> check <path>"),
        ("pnpm add @shop/ui, then read @docs/ui.md", "pnpm add <package>, then read <path>"),
        ("curl https://acme.test/health", "curl <url>"),
        ("npx @biomejs/biome@1.9.4 check 2>/dev/null", None),
        ("git rebase upstream/main and/or rerun CI/CD", None),
        ("curl -H 'Accept: application/json'", None),
    ],
)
def test_only_a_path_becomes_a_path(own, general):
    assert generaliser(["shop"])(own) == (general or own)


def test_a_skill_leaves_out_a_lesson_that_a_blank_would_make_false():
    rules = [Rule("never edit src/schema.ts by hand", 4), Rule("keep the message short", 4)]
    steps = [Action("make lint", 4, "make lint")]
    seen = [Occurrence("one", "one", 1, "", 1)]
    pattern = Pattern(Kind.ROUTINE, "key", seen, name="lint", actions=steps, rules=rules, recoveries=[OWN_PACKAGE])
    own, general = (draft(pattern, scope=scope, home="skill").text for scope in ("project", "user"))
    assert "by hand" in own and "lint <path>" in own
    assert "the message short" in general and "by hand" not in general and "lint <path>" not in general
