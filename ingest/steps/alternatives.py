"""Commands and switches that stand in for each other, and commands that only mend what another did."""

import re
from collections.abc import Collection

from ingest.steps.purposes import purpose_of

_INSTALLERS = frozenset(("pip", "pip3", "pipx", "uv", "uvx", "poetry", "pipenv", "pdm", "conda", "mamba"))
_FETCHERS = frozenset(("npx", "pnpx", "bunx"))
_PEERS = [
    frozenset(group.split())
    for group in (
        "npm pnpm yarn bun deno npx pnpx bunx",
        " ".join(_INSTALLERS),
        "docker podman nerdctl docker-compose",
        "make just task mise rake",
        "terraform tofu terragrunt",
        "mvn ./mvnw",
        "gradle ./gradlew",
    )
]
# Switches that people ask for by their bare word, as in "open it as a draft". Those in one group exclude each other.
SWITCHES: dict[str, list[tuple[str, ...]]] = {
    "gh pr create": [("--draft",)],
    "glab mr create": [("--draft",)],
    "gh pr merge": [("--squash", "--rebase", "--merge")],
    "gh release create": [("--draft",), ("--prerelease",)],
    "git commit": [("--signoff",)],
    "git merge": [("--squash",)],
    "git tag": [("--sign",)],
    "git pull": [("--rebase",)],
}
# These run every task that they are given, one after another.
SEVERAL_TASKS = frozenset(("make", "mvn", "mvnw", "gradle", "gradlew", "rake", "rails", "sbt", "idf.py"))
_MENDS = re.compile(
    r"--(?:amend|undo|abort)\b|^(?:rm|rmdir|mv|sed -i)\b|\b(?:uninstall|rollback|undo|\w?cancel)\b"
    r"| --(?:delete-last|remove-\w+)\b|un(?:resolve|assign|publish|share|delete)|^git push .*--delete\b"
    r"|^git (?:stash pop|restore|reset|revert|mv|rm|reflog|branch -[mMdD]|tag -d|checkout (?:\S+ )?--(?!\S))"
    r"|^(?:gh|glab) \w+ (?:edit|update|close|reopen|delete)\b"
)
_ANOTHER_JOB = re.compile(
    r"git (?:(?:push|fetch)\b.* --tags|(?:push|branch|tag)\b.* (?:--delete|-[dD])|add (?:-A|--all)$)\b"
)


def is_another_job(command: str) -> bool:
    """With this flag, it does not do what it does without."""
    return bool(_ANOTHER_JOB.match(command))


def can_stand_in(wrong: str, right: str) -> bool:
    """Whether a command is still whole with the one put for the other. Python's installers share no subcommands."""
    return len(right.split()) >= len(wrong.split()) and not {wrong, right} <= _INSTALLERS


def survives(command: str, program: str, proven: Collection[str]) -> bool:
    """Whether a command still works with another program. `proven` are the words that this one has been run with."""
    own, *words = command.split()
    if not any({own, program} <= peers for peers in _PEERS):
        same_task = bool(words) and words[0].isalpha() and words[0] in proven
        return same_task or all(word in proven for word in words if word.startswith("-"))
    adds = words[:1] == ["install"] and any(not word.startswith("-") for word in words[1:])
    return words[:1] != ["ci"] and not (adds and program == "yarn")


def mends(command: str) -> bool:
    return bool(_MENDS.search(command))


def alters(step: str) -> bool:
    """It changes a setting of what another has made."""
    return step.endswith((" set", " edit", " update"))


def do_one_job(one: str, other: str) -> bool:
    """Both are names of steps. `gh pr merge` and `gh pr checks` do not, although they look alike."""
    (program, _, task), (other_program, _, other_task) = one.partition(" "), other.partition(" ")
    if one == other or (task and task == other_task):
        return True
    if program != other_program and any({program, other_program} <= peers for peers in _PEERS):
        # `npx` runs some other program, which is no script of the project's.
        return not (_FETCHERS & {program, other_program} and "run" in (*task.split(), *other_task.split()))
    if {one, other} == {"git merge", "git rebase"}:
        return True
    return purpose_of(one).slug == purpose_of(other).slug != ""


def goes_back(command: str) -> bool:
    """It reverses another, so all depends on whether it is run before that or after."""
    return bool(re.search(r"[ :](?:down(?:grade)?|revert|rollback|destroy)\b", command))


def are_peers(one: str, other: str) -> bool:
    """Both are programs, with much the same subcommands."""
    return any({one, other} <= peers for peers in _PEERS if peers != _INSTALLERS) and not _FETCHERS & {one, other}


def undoes(command: str, other: str) -> bool:
    """`--remove-label` after `--add-label`, and `unlock` after `lock`."""
    opposites = (word.removeprefix("un").replace("--remove-", "--add-") for word in command.split())
    return bool(set(opposites).difference(command.split()).intersection(other.split()))
