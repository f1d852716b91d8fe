"""What a step is for, and how little of it an agent could guess."""

import re
from enum import Enum, auto
from functools import lru_cache

from detection.safety.commands import effects
from ingest.steps import Step
from ingest.steps.programs import TOOLCHAINS, is_look
from ingest.steps.purposes import Purpose, purpose_of
from ingest.text.terms import words_of
from ingest.vocabulary import MCP_PREFIX

BUILT = "<binary>"  # A program that the session has just compiled, under whatever name.
REMOTE = ("ssh", "scp", "curl")  # Mostly chores. Where a request always prompts them, they are the job.
SPECIFIC = 0.3  # Above this specificity, a step is more than a chore, everyday git or adding a package.


class Sort(Enum):
    """Steps of different sorts are different jobs, even when one turn has both."""

    CHECK = auto()
    VERSION_CONTROL = auto()
    TRIAL = auto()
    MCP = auto()
    OTHER = auto()


Role = Purpose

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
_RESOURCE = re.compile(r"/([a-z_-]+)(?=[\s\"'?]|/\d+(?:\s|$)|$)")
_NAMED_BY_THE_USER = re.compile(r"(/(?:refs|branches|labels|contents|environments))/\S+")
_METHOD = re.compile(r"""(?i) (?:-X|--method)[ =]?["']?(PATCH|PUT|DELETE)\b""")
_API_VERBS = {"": "fetch", "POST": "post", "PATCH": "update", "PUT": "update", "DELETE": "delete"}
_ACTIONS = ("merge", "rebase", "approve", "cancel", "rerun", "retry", "lock")  # An address may end in a verb.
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
        call, _, method = name.partition(" -X ")
        verb, subject = _API_VERBS.get(method, "post"), call.rpartition(" ")[2]
        if method and subject in _ACTIONS:
            return Role(subject, f"{subject} it")
        graphql = "post the change" if method else "query the API"
        return Role(f"{verb}-{subject}", graphql if subject == "graphql" else f"{verb} the {subject}")
    if name.startswith(BUILT):
        return Role(f"try-{name.partition(' ')[2]}".rstrip("-"), "try the change with it")
    if name.endswith(" -o"):
        return Role("build", "build a scratch binary")
    if not is_command(name) or name.startswith(MCP_PREFIX):
        return Role("", "")
    return purpose_of(name)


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
    if name.startswith(MCP_PREFIX):
        return Sort.MCP
    return Sort.CHECK if role_of(name).check else Sort.OTHER


def is_edit(name: str) -> bool:
    return name == "edit" or name.startswith(("edit ", "write "))


def is_command(name: str) -> bool:
    """A shell command or an MCP call, and not an edit or a delegation."""
    return not is_edit(name) and not name.startswith("delegate ")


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
    return _api_call(name, step.text) if name in ("gh api", "glab api") else name


def _api_call(name: str, text: str) -> str:
    """By the last word of its address, and how it writes. One thing of many is named in the singular."""
    address = _NAMED_BY_THE_USER.sub(r"\1/1", text.partition(" -f ")[0])
    found = ["graphql"] if " graphql" in text else _RESOURCE.findall(address)
    if found and (method := _METHOD.search(text)):
        one = re.search(rf"/{found[-1]}/[^/\s]", text)
        return f"{name} {re.sub('(?<=ch)es$|s$', '', found[-1]) if one else found[-1]} -X {method[1].upper()}"
    return f"{name} {found[-1]}{' -X POST' * ('posts' in effects(text))}" if found else name
