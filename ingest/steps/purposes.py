"""The one table of what commands are for, in any stack."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from ingest.steps.programs import is_look


class Purpose(NamedTuple):
    slug: str  # For names.
    phrase: str  # For sentences.
    check: bool = False  # It says whether the work is sound.


def _task(words: str) -> str:
    return rf"(?:^|[ :/._-])(?:{'|'.join(words.split())})(?:$|[ :._-])"


_TESTS = "tests? specs? pytest unittest tox nox jest vitest mocha ava cypress playwright rspec phpunit pest ctest"
_LINTERS = r"\w*lint\w* clippy ruff rubocop vet flake8 credo biome phpstan"
_BUILDS = "build compile assemble cmake ninja gcc clang javac xcodebuild msbuild"
# The first row that matches a step's name counts. One with no slug keeps the rows below it from matching.
_TABLE: tuple[tuple[Any, ...], ...] = (
    ("^git add", "stage", "stage the changed files"),
    ("^git commit --amend", "amend", "fold the change into the commit that it belongs to"),
    ("^git commit", "commit", "commit"),
    ("^git push --delete", "delete-branch", "delete the remote branch"),
    ("^git push", "push", "push"),
    ("^git pull", "pull", "pull the latest changes"),
    ("^git fetch", "fetch", "fetch from the remote"),
    ("^git rebase", "rebase", "rebase"),
    ("^git merge", "merge", "merge"),
    ("^git tag", "tag", "tag"),
    ("^git (?:checkout -b|switch -c)", "branch", "create a branch"),
    ("^git (?:checkout|switch)", "switch", "switch branches"),
    ("^git branch -d", "delete-branch", "delete the local branch"),
    (r"^git diff \.\.", "diff", "read the branch's diff"),
    (r"^git log \.\.", "log", "list the branch's commits"),
    ("^git (?:diff|show)", "diff", "read the changes"),
    ("^git log", "log", "read the recent commits"),
    ("^git status", "status", "see what has changed"),
    ("^(?:gh pr|glab mr) create", "open-pr", "open a pull request"),
    ("^(?:gh pr|glab mr) merge", "merge-pr", "merge the pull request"),
    ("^(?:gh pr|glab mr) diff", "read-pr", "read the pull request's diff"),
    ("^(?:gh pr|glab mr) (?:view|list)", "view-pr", "look up the pull request"),
    ("^gh pr checks", "check-ci", "look at the pull request's checks"),
    ("^(?:gh run|glab ci)", "check-ci", "read the CI run"),
    ("^(?:gh pr|gh issue) comment", "comment", "post a comment"),
    ("^gh release create", "release", "publish the release"),
    ("^(?:gh|glab) issue (?:view|list)", "read-issue", "read the issue"),
    ("^(?:gh|glab) issue create", "open-issue", "open an issue"),
    ("^(?:git|gh|glab) ", "", ""),
    (_task("fmt format prettier black gofmt rustfmt spotlessApply"), "format", "format", True),
    (_task(_LINTERS), "lint", "lint", True),
    (_task("type-?check tsc mypy pyright"), "typecheck", "check the types", True),
    (_task(f"{_TESTS} nextest gotestsum bats e2e pester"), "test", "run the tests", True),
    (_task(_BUILDS), "build", "build", True),
    (r"^(?:\./)?(?:make|mvnw?|gradlew?)(?: (?:all|package|install|clean|jar))?$", "build", "build", True),
    (_task("check verify validate ci pre-?commit prek lefthook"), "check", "run the checks", True),
    (_task("install"), "install", "install"),
    (_task("migrate makemigrations"), "migrate", "migrate"),
    (_task("gen generate codegen"), "generate", "regenerate"),
    (_task("deploy"), "deploy", "deploy"),
    (_task("release publish"), "release", "release"),
)
_PURPOSES = [(re.compile(pattern, re.IGNORECASE), Purpose(*purpose)) for pattern, *purpose in _TABLE]
UNKNOWN = Purpose("", "")


@lru_cache(maxsize=8192)
def purpose_of(name: str) -> Purpose:
    """`name` is a step's."""
    if is_look(name) and not name.startswith("git "):
        return UNKNOWN
    return next((purpose for pattern, purpose in _PURPOSES if pattern.search(name)), UNKNOWN)
