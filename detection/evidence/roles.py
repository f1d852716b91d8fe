"""What a step is for, and how little of it an agent could guess."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from detection.evidence.words import words_of
from ingest.steps import Step
from ingest.steps.programs import TOOLCHAINS, is_look

BUILT = "<binary>"  # A program that the session has just compiled, under whatever name.


class Sort(Enum):
    """Steps of different sorts are different jobs, even when one turn has both."""

    CHECK = auto()
    VERSION_CONTROL = auto()
    TRIAL = auto()
    MCP = auto()
    OTHER = auto()


class Role(NamedTuple):
    slug: str  # For names.
    phrase: str  # For sentences.
    check: bool = False  # It says whether the work is sound.


def _task(words: str) -> str:
    return rf"(?:^|[ :/._-])(?:{words})(?:$|[ :._-])"


_ROLES = [
    (re.compile(pattern, re.IGNORECASE), Role(*role))
    for pattern, *role in (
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
        ("^gh ", "", ""),
        ("^(?:gh|glab) issue (?:view|list)", "read-issue", "read the issue"),
        ("^(?:gh|glab) issue create", "open-issue", "open an issue"),
        ("^git ", "", ""),
        (_task("fmt|format|prettier|black|gofmt|rustfmt|spotlessApply"), "format", "format", True),
        (_task(r"\w*lint\w*|clippy|ruff|rubocop|vet|flake8|credo|biome|phpstan"), "lint", "lint", True),
        (_task("type-?check|tsc|mypy|pyright"), "typecheck", "check the types", True),
        (_task("tests?|specs?|pytest|jest|vitest|rspec|phpunit|ctest|e2e|tox"), "test", "run the tests", True),
        (_task("build|compile|assemble|cmake") + "|^make$", "build", "build", True),
        (_task("check|verify|validate|ci|pre-?commit"), "check", "run the checks", True),
        (_task("install"), "install", "install"),
        (_task("migrate|makemigrations"), "migrate", "migrate"),
        (_task("gen|generate|codegen"), "generate", "regenerate"),
        (_task("deploy"), "deploy", "deploy"),
        (_task("release|publish"), "release", "release"),
    )
]
_CHORES = re.compile(
    r"(?:rm|cp|mv|mkdir|rmdir|touch|chmod|ln|kill|pkill|killall|pgrep|lsof|jobs|mktemp|open|curl|wget|ssh|scp|tar|unzip"
    r"|Remove-Item|New-Item|Copy-Item|Move-Item|Set-Content|git (?:config|init|stash.*|restore|rm|mv))$"
    r"|(?:python|node|ruby|perl|bash|sh|zsh|pwsh|powershell|source|\.)(?: -[ce]?| -Command)?$|.* (?:-c|-e|-)$|.*[$(]"
    r"|(?:npm|npx|pnpm|yarn|bun|git|gh)$|gh auth|gh api$|git tag -l|\S+ (?:version|help|env|doc)$"
)
_PROJECT_TASK = re.compile(
    r"(?:npm|bun|deno|mise|composer) (?:run|task) |(?:pnpm|yarn) (?!install|add|remove|test$)|(?:make|just|task|rake) "
    r"|.*\w/\w|\./|.*\.(?:sh|py|ps1|[cm]?[jt]s|rb)\b"
)
_ADDS_A_PACKAGE = re.compile(r"(?:npm|pnpm|yarn|bun|uv|poetry|pip3?|cargo|go|bundle) (?:add|install|get|remove)")
_HISTORY_EDITS = ("git commit --amend", "git rebase", "git cherry-pick", "git tag", "git worktree add")
_RANGE = re.compile(r"\w\.\.\.?(?:\w|\s|$)")
_VARIANTS = {
    "git checkout": {"-b": "-b", "-B": "-b"},
    "git switch": {"-c": "-c"},
    "git branch": {"-d": "-d", "-D": "-d", "--delete": "-d"},
    "git commit": {"--amend": "--amend", "--fixup": "--amend", "--squash": "--amend"},
    "git tag": {"-l": "-l", "--list": "-l", "--sort": "-l", "--contains": "-l"},
    "git push": {"--delete": "--delete"},
}


@lru_cache(maxsize=8192)
def role_of(name: str) -> Role:
    if name.startswith(("gh api ", "glab api ")):
        subject = name.rpartition(" ")[2]
        return Role(f"fetch-{subject}", "query the API" if subject == "graphql" else f"fetch the {subject}")
    if name.startswith(BUILT):
        return Role(f"try-{name.partition(' ')[2]}".rstrip("-"), "try the change with it")
    if name.endswith(" -o"):
        return Role("build", "build a scratch binary")
    if not is_command(name) or name.startswith("mcp__"):
        return Role("", "")
    return next((role for pattern, role in _ROLES if pattern.search(name)), Role("", ""))


@lru_cache(maxsize=8192)
def step_specificity(name: str) -> float:
    """From 0, for looking around and chores, to 1, for a task or a script of the project's own."""
    if is_look(name) or _CHORES.match(name) or name in ("delegate Explore", "delegate Plan"):
        return 0
    if name.startswith("git "):
        return 0.45 if name in _HISTORY_EDITS else 0.15
    if _ADDS_A_PACKAGE.fullmatch(name):
        return 0.2
    if name.startswith(("gh ", "glab ")):
        return 0.6 if " api" in name else 0.35
    if _PROJECT_TASK.match(name) or name.startswith(BUILT):
        return 1
    if name.endswith(" -o"):
        return 0.7
    return 0.45 if name.partition(" ")[0] in TOOLCHAINS or role_of(name).check else 0.7


@lru_cache(maxsize=8192)
def step_terms(name: str) -> frozenset[str]:
    """The words with which a user would ask for a step by name."""
    return frozenset(words_of(f"{name} {role_of(name).slug}")) - {"git", "gh", "run", "add", "edit", "writ"}


@lru_cache(maxsize=8192)
def sort_of(name: str) -> Sort:
    if name.startswith(("git ", "gh ", "glab ")):
        return Sort.VERSION_CONTROL
    if name.startswith(BUILT) or name.endswith(" -o"):
        return Sort.TRIAL
    if name.startswith("mcp__"):
        return Sort.MCP
    return Sort.CHECK if role_of(name).check else Sort.OTHER


def is_command(name: str) -> bool:
    """A shell command or an MCP call, and not an edit or a delegation."""
    return name != "edit" and not name.startswith(("edit ", "write ", "delegate "))


@lru_cache(maxsize=1 << 14)
def job_name(step: Step) -> str:
    """A step's name without a proxy in front of it, and with the argument that makes it another job."""
    name = step.name
    program, _, rest = name.partition(" ")
    if program not in TOOLCHAINS and rest.partition(" ")[0] in ("git", "gh"):
        name = rest
    if name in _VARIANTS:
        flag = next(
            (_VARIANTS[name][word] for word in re.split(r"[\s=]", step.text)[:8] if word in _VARIANTS[name]), ""
        )
        return f"{name} {flag}".strip()
    if name in ("git diff", "git log") and _RANGE.search(step.text):
        return f"{name} .."
    if name == "gh api" and " graphql" in step.text:
        return "gh api graphql"
    if name in ("gh api", "glab api") and (found := re.findall(r"/([a-z_-]+)(?=[\s\"'?]|/\d+(?:\s|$)|$)", step.text)):
        return f"{name} {found[0]}"
    return name
