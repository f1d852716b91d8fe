"""“All my projects” is offered only where the lesson survives it."""

import msgspec
import pytest

from detection.patterns import Action, FileGroup, Kind, Occurrence, Pattern, Recovery, Rule
from tests.review.proposals import press, propose, state_of

LESSONS = {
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
