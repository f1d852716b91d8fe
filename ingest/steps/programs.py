"""What is commonly known about programs, and the name that a command line goes by."""

import re
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SEARCHES = _words("grep egrep fgrep rg ag ack ugrep findstr Select-String sls")
READS = _words("cat head tail less more bat nl sed Get-Content gc type")
LISTINGS = _words("ls find fd tree du df stat file Get-ChildItem gci dir Get-Item Test-Path")
FILTERS = (
    SEARCHES
    | READS
    | _words("wc sort uniq cut tr awk tee jq column paste rev tac xxd od base64 fold true")
    | _words("Select-Object Where-Object ForEach-Object Sort-Object Measure-Object Format-Table Format-List")
    | _words("Out-String Out-Null select")
)
_LOOKS = (
    FILTERS
    | LISTINGS
    | _words("echo printf pwd which whoami date sleep test [ diff basename dirname realpath readlink ps env")
    | _words("seq uname where nproc hostname id Join-Path Resolve-Path Get-Process Get-Date Group-Object")
    | _words("false exit Write-Host Write-Output Start-Sleep Get-Command Get-Location")
)
_GIT_LOOKS = _words("status diff log show branch rev-parse ls-files ls-tree blame grep remote cat-file") | _words(
    "check-ignore rev-list merge-base ls-remote reflog for-each-ref shortlog describe"
)
CHANGES_FOLDER = _words("cd pushd Set-Location Push-Location")
SHELL_STATE = _words("set export unset local declare popd Pop-Location shift read wait trap continue break :")

# They run the rest of the line as it is; the value is the options that take an argument.
_WRAPPERS = {
    "time": (),
    "env": ("-u", "-C"),
    "command": (),
    "exec": (),
    "nohup": (),
    "nice": ("-n",),
    "timeout": ("-k", "-s"),
    "gtimeout": ("-k", "-s"),
    "stdbuf": (),
    "sudo": ("-u",),
    "xargs": ("-n", "-I", "-P"),
}
_INTERPRETERS = _words("python node bash sh zsh ruby perl php tsx ts-node pwsh powershell source .")
_LAUNCHERS = _words("npx bunx pnpx uvx")
_TAKE_OPERANDS = _LOOKS | _words(
    "rm cp mv mkdir rmdir touch chmod chown ln kill pkill killall pgrep lsof open curl wget ssh scp rsync tar "
    "zip unzip gcc g++ cc clang pytest mypy eslint prettier gofmt black tsc sqlite3 psql mysql man"
)
TOOLCHAINS = (
    _INTERPRETERS
    | _LAUNCHERS
    | _words("git gh npm pnpm yarn bun deno uv poetry pip cargo go make just mise docker mix dotnet bundle")
)
_GROUPS = {
    "git": _words("stash worktree submodule bisect"),
    "go": _words("mod tool work"),
    "docker": _words("compose buildx image container volume network"),
    "uv": _words("pip tool"),
}
_NOUN_THEN_VERB = _words("gh glab aws az gcloud kubectl")
_RUNS_NEXT = _words("run run-script exec x dlx task")
_RUNNERS = (TOOLCHAINS - {"docker", "cargo"}) | _words("pipenv pdm hatch rye pixi conda composer nx turbo lerna")
_SCRIPT_RUNNERS = _words("npm pnpm yarn bun mise")  # What follows the script's name is its arguments.
_TAKE_A_VALUE = _words(
    "-C -c -f -R --repo --git-dir --prefix --cwd --dir --directory --project --filter -F -w --workspace "
    "--with --python --extra --group -n --namespace --context --profile --config"
)
_SUBCOMMAND = re.compile(r"[A-Za-z@:][\w:@.-]{0,39}(?<![.:])")
_FILE_NAME = re.compile(
    r"[\w./\\:~@-]+\.(?:py|[cm]?[jt]sx?|sh|rb|pl|php|ps1|go|exs|rs|java|cpp|swift|proto|tex|ipynb"
    r"|md|json|ya?ml|toml|txt|[ct]sv|html|css|xml|pdf|png|jpe?g|svg)"
)
_PYTHON = re.compile(r"python[\d.]*|py")
_ASSIGNMENT = re.compile(r"\w+=")


@lru_cache(maxsize=4096)
def is_look(name: str) -> bool:
    """Whether a step only looks around, and so says little about the job in hand."""
    program, _, rest = name.partition(" ")
    return program in _LOOKS or (program == "git" and rest in _GIT_LOOKS)


def command_name(words: list[str]) -> str:
    """`git -C api commit -m x` goes by `git commit`, and `timeout 60 uv run pytest -x` by `uv run pytest`."""
    words = _unwrapped(words[:24])
    if not words:
        return ""
    program, rest = _program(words[0]), words[1:]
    if program in _TAKE_OPERANDS or not rest:
        return program
    if program in _INTERPRETERS:
        tail = _script(rest)
    elif program in _LAUNCHERS or (rest[0] in TOOLCHAINS and program not in TOOLCHAINS):
        tail = command_name(_from_operand(rest))
    else:
        tail = _subcommand(program, rest)
    return f"{program} {tail}" if tail else program


def _unwrapped(words: list[str]) -> list[str]:
    while words and words[0] in _WRAPPERS:
        valued, rest = _WRAPPERS[words[0]], words[1:]
        if rest[:1] == ["-v"]:
            return ["which"]
        while rest and (rest[0].startswith("-") or rest[0][:1].isdigit() or _ASSIGNMENT.match(rest[0])):
            rest = rest[2 if rest[0] in valued else 1 :]
        if not rest:
            break
        words = rest
    return words


@lru_cache(maxsize=1024)
def _program(word: str) -> str:
    """A script in the project keeps its relative path; anything else goes by its file name."""
    path = word.strip("\"'").replace("\\", "/").removesuffix(".exe")
    if "/" in path and (path[0] in "/~$" or path[1] == ":" or "/.bin/" in path or "venv/" in path):
        path = path.rpartition("/")[2]
    return "python" if _PYTHON.fullmatch(path) else path[:80]


def _from_operand(words: list[str]) -> list[str]:
    index = 0
    while index < len(words) and words[index].startswith(("-", "+")):
        index += 2 if words[index] in _TAKE_A_VALUE else 1
    return words[index:]


def _script(words: list[str]) -> str:
    for index, word in enumerate(words):
        if word == "-m":
            return f"-m {command_name(words[index + 1 :])}".strip()
        if word in ("-c", "-e", "-", "-Command"):
            return word
        if not word.startswith("-"):
            return command_name(words[index:])
    return ""


def _subcommand(program: str, words: list[str]) -> str:
    if program in TOOLCHAINS or program in _NOUN_THEN_VERB:
        words = _from_operand(words)
    if not words or not _SUBCOMMAND.fullmatch(words[0]) or _FILE_NAME.fullmatch(words[0]):
        return ""
    first, rest = words[0], words[1:]
    if program in _NOUN_THEN_VERB or first in _GROUPS.get(program, ()):
        second = "" if first == "api" else _subcommand("", _from_operand(rest) if first == "compose" else rest)
    elif first in _RUNS_NEXT and program in _RUNNERS:
        names_a_script = first in ("run", "run-script") and program in _SCRIPT_RUNNERS
        second = command_name(_from_operand(rest)[: 1 if names_a_script else None])
    else:
        second = ""
    return f"{first} {second}" if second else first
