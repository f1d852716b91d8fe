"""A command's words, and the placeholders that stand for those that vary."""

import re
from functools import lru_cache
from itertools import groupby

_TOKEN = re.compile(r"""(?:"\$\(cat <<.*|"(?:\\.|[^"\\])*"?|'[^']*'?|\$\([^)]*\)?|\\\s|[^\s"'])+""", re.DOTALL)
_NUMBER = re.compile(r"(?:^#?|(?<=/))\d{2,}(?=/|$)")
_HASH = re.compile(r"\b(?=[a-f]*\d)(?!\d+0000\b)[0-9a-f]{7,40}\b")  # A round number is a limit.
_ABSOLUTE = re.compile(r"""["']?(?:/(?!dev/null)\w|~|[A-Za-z]:[/\\])""")
_FILE = re.compile(r"\w\.[A-Za-z]\w{0,4}[\"']?$")
_FIELD = re.compile(r"([A-Za-z_]\w*)=")
_FLAG_VALUES = {
    "-m": "message",
    "-am": "message",
    "-b": "branch",
    "--head": "branch",
    "--fixup": "commit",
    "--filter": "package",
    "-k": "pattern",
    "-run": "pattern",
}
_TAKES_A_BRANCH = re.compile(r"git (?:checkout|switch|push|branch|rebase|merge)\b")
_PROSE_FLAGS = ("-m", "-am", "--message", "--title", "--body", "--notes")
_TAKE_A_NUMBER = ("view", "diff", "checks", "checkout", "merge", "close", "comment", "edit", "watch", "rerun", "show")
_INLINE_FILTER = re.compile(r" \| (?:python[\d.]*|node|ruby|perl) -[ce] .*", re.DOTALL)
_MESSAGE_FROM_INPUT = re.compile(r"(?<= )(?:-F|--file)(?: -)?$")
_RANGE = re.compile(r"[^.].*[^./]\.\.")


@lru_cache(maxsize=1 << 14)
def tokens_of(command: str) -> tuple[str, ...]:
    command = _INLINE_FILTER.sub("", command)
    if "git commit" in command:
        command = _MESSAGE_FROM_INPUT.sub('-m ""', command)
    tokens = [token for token in _TOKEN.findall(command) if token.strip("\\ \t\n")]
    return tuple(_without_ids(token, before) for token, before in zip(tokens, ["", *tokens], strict=False))


def _without_ids(token: str, before: str) -> str:
    if before in _PROSE_FLAGS and token[0] in "\"'":
        return f'"<{_FLAG_VALUES.get(before, before.lstrip("-"))}>"'
    if token.isdigit() and (before.startswith("-") or before not in _TAKE_A_NUMBER):
        return token  # A limit or a port is the same next time.
    numbered = _NUMBER.sub("<number>", token)
    first, mark, rest = numbered.partition("<number>")
    return _HASH.sub("<commit>", first + mark + re.sub(r"/(\w+)s/<number>", r"/\1s/<\1>", rest))


@lru_cache(maxsize=1 << 14)
def forms_of(token: str) -> tuple[str, ...]:
    """A token, and then ever more general ways to write it."""
    bare = token.strip("\"'")
    if token.startswith("-") and "=" in token:
        option = token.partition("=")[0]
        return token, f"{option}=<{option[2:] if option.startswith('--') else 'value'}>"
    if assigned := _FIELD.match(bare):
        return token, f"{assigned[1]}=<{assigned[1].lower().replace('_', '-')}>"
    if "::" in token:
        return token, f"{bare.partition('::')[0]}::<name>"
    if _ABSOLUTE.match(token):
        return ("<path>/" + re.split(r"[/\\]", bare)[-1],)
    if bare.startswith("$"):
        return ()  # A variable that was set somewhere else.
    if "/" not in token or bare != token or "://" in token:
        return (token,)
    if token.endswith("/..."):
        return token, "./<package>/..."
    folder, _, name = token.rstrip("/").rpartition("/")
    if not _FILE.search(name):
        return token, f"{folder}/<name>"
    extension = name.rpartition(".")[2]
    prefixed = [f"{folder}/{name[: cut.end()]}<name>.{extension}" for cut in re.finditer("[_-]", name)]
    return token, *reversed(prefixed), f"{folder}/<file>"


def template_of(tokens: tuple[str, ...], stable: set[str]) -> tuple[str, ...]:
    template: list[str] = []
    for token in tokens:
        form = next((form for form in forms_of(token) if form in stable), "")
        if form != token and _listed_kind(template):
            form = ""  # `fix/<name>` is only the commonest kind of branch, and `src/<file>` of file.
        template.append(form or (token if token.startswith("-") else _placeholder(token, template)))
    return tuple(token for token, _ in groupby(template))


def _listed_kind(before: list[str]) -> str:
    start = " ".join(before[:3])
    if "git add" in start:
        return "<files>"
    return "<branch>" if before[-1:] == ["--head"] or _TAKES_A_BRANCH.search(start) else ""


def _placeholder(token: str, before: list[str]) -> str:
    flag = before[-1] if before else ""
    if token.strip('"').startswith("<") and token.strip('"').endswith(">"):
        return token
    if flag in _FLAG_VALUES:
        return f"<{_FLAG_VALUES[flag]}>"
    if "git" in before[:2] and _RANGE.match(token):
        return f"<base>{'...' if '...' in token else '..'}HEAD"
    if version := re.fullmatch(r"(v?)\d+\.\d+\.\d[\w.-]*", token):
        return f"{version[1]}<version>"
    if kind := _listed_kind(before):
        return kind
    if "://" in token:
        return "<url>"
    if flag.startswith("--") and len(flag) > 2 and ("@" in token or not _FILE.search(token)):
        return f"<{flag[2:].partition('=')[0]}>"
    if _FILE.search(token) or "/" in token or "\\" in token:
        return "<path>"
    if token.isdigit() or (before[:1] == ["gh"] and len(before) == 3):
        return "<number>"
    return "<id>" if any(character.isdigit() for character in token) else "<name>"
