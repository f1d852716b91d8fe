"""The usual form of a command: what stays the same is kept, and what varies becomes a placeholder."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, pairwise

_TOKEN = re.compile(r"""(?:"\$\(cat <<.*|"(?:\\.|[^"\\])*"?|'[^']*'?|\$\([^)]*\)?|\\\s|[^\s"'])+""", re.DOTALL)
_NUMBER = re.compile(r"(?:^#?|(?<=/))\d{2,}(?=/|$)")
_HASH = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{7,40}\b")
_ABSOLUTE = re.compile(r"""["']?(?:/(?!dev/null)\w|~|[A-Za-z]:[/\\])""")
_FILE = re.compile(r"\w\.[A-Za-z]\w{0,4}[\"']?$")
_FLAG_VALUES = {
    "-m": "message",
    "-am": "message",
    "-b": "branch",
    "--head": "branch",
    "--fixup": "commit",
    "-k": "pattern",
    "-run": "pattern",
}
_TAKES_A_BRANCH = re.compile(r"git (?:checkout|switch|push|branch|rebase|merge)\b")
_PROSE_FLAGS = ("-m", "-am", "--message", "--title", "--body", "--notes")
_QUERY_FLAGS = ("--json", "--jq", "--format", "--template", "--fields", "--query")
_USUAL = 0.4  # The share of sessions from which a word belongs to the command.
_SAMPLE = 400


@lru_cache(maxsize=1 << 14)
def tokens_of(command: str) -> tuple[str, ...]:
    tokens = [token for token in _TOKEN.findall(command) if token.strip("\\ \t\n")]
    return tuple(_without_ids(token, before) for token, before in zip(tokens, ["", *tokens], strict=False))


def _without_ids(token: str, before: str) -> str:
    if before in _PROSE_FLAGS and token[0] in "\"'":
        return f'"<{_FLAG_VALUES.get(before, before.lstrip("-"))}>"'
    if before.startswith("-") and token.isdigit():
        return token
    return _HASH.sub("<commit>", _NUMBER.sub("<number>", token))


def usual_command(runs: Iterable[tuple[str, str]]) -> str:
    """`runs` are (unit, command). The result is one of them, so its words are known to go together."""
    commands = [(unit, tokens_of(text)) for unit, text in dict.fromkeys(runs)][-_SAMPLE:]
    units = len({unit for unit, _ in commands})
    if not units:
        return ""
    support = _support((unit, form) for unit, tokens in commands for token in tokens for form in _forms(token))
    needed = min(units, max(2, _USUAL * units))
    stable = {form for form, count in support.items() if count >= needed}
    commands = _with_usual_queries(commands)
    stable |= {token for _, tokens in commands for flag, token in pairwise(tokens) if flag in _QUERY_FLAGS}
    templates = [(unit, _template(tokens, stable)) for unit, tokens in commands]
    shares = _support((unit, token) for unit, template in templates for token in template)
    whole = _support((unit, " ".join(template)) for unit, template in templates)

    def typicality(template: tuple[str, ...]) -> tuple[float, str]:
        words = sum(shares[token] / units - (0.6 if token.startswith("<") else 0.45) for token in set(template))
        repeats = len(template) - len(set(template))
        return words + whole[" ".join(template)] / units - 0.01 * repeats, " ".join(template)

    return max(typicality(template) for template in {template for _, template in templates})[1]


def _with_usual_queries(commands: list[tuple[str, tuple[str, ...]]]) -> list[tuple[str, tuple[str, ...]]]:
    """A list of fields is never quite the same twice, and a blank would be no help: take the most typical."""
    values = defaultdict(list)
    for unit, tokens in commands:
        for flag, token in pairwise(tokens):
            if flag in _QUERY_FLAGS:
                values[flag].append((unit, token))
    usual = {flag: _most_typical(seen) for flag, seen in values.items()}
    return [
        (unit, tuple(usual.get(flag, token) for flag, token in pairwise(("", *tokens)))) for unit, tokens in commands
    ]


def _most_typical(values: list[tuple[str, str]]) -> str:
    units = len({unit for unit, _ in values})
    shares = _support((unit, word) for unit, value in values for word in re.findall(r"\w+", value))
    return max(
        sorted({value for _, value in values}),
        key=lambda value: sum(shares[word] / units - 0.45 for word in set(re.findall(r"\w+", value))),
    )


def _support(seen: Iterable[tuple[str, str]]) -> Counter[str]:
    return Counter(item for _, item in set(seen))


@lru_cache(maxsize=1 << 14)
def _forms(token: str) -> tuple[str, ...]:
    """A token, and then ever more general ways to write it."""
    if token.startswith("-") and "=" in token:
        return token, f"{token.partition('=')[0]}=<value>"
    if _ABSOLUTE.match(token):
        return (f"<path>/{token.strip(chr(34) + chr(39)).replace(chr(92), '/').rpartition('/')[2]}",)
    if token.lstrip("\"'").startswith("$"):
        return ()  # A variable that was set somewhere else.
    if "/" not in token or token[0] in "\"'":
        return (token,)
    folder, _, name = token.rstrip("/").rpartition("/")
    forms = [token]
    if _FILE.search(name):
        forms += [f"{folder}/{name[: cut.end()]}<name>.{name.rpartition('.')[2]}" for cut in re.finditer("[_-]", name)][
            ::-1
        ]
    return *forms, f"{folder}/<{'file' if _FILE.search(name) else 'name'}>"


def _template(tokens: tuple[str, ...], stable: set[str]) -> tuple[str, ...]:
    template: list[str] = []
    for token in tokens:
        form = next((form for form in _forms(token) if form in stable), None)
        if form and "/<" in form and (template[-1:] == ["--head"] or _TAKES_A_BRANCH.match(" ".join(template))):
            form = None  # `fix/<name>` is only the commonest kind of branch.
        template.append(form or (token if token.startswith("-") else _placeholder(token, template)))
    return tuple(token for token, _ in groupby(template))


def _placeholder(token: str, before: list[str]) -> str:
    flag = before[-1] if before else ""
    if "<" in token and token.strip('"').startswith("<"):
        return token
    if flag in _FLAG_VALUES:
        return f"<{_FLAG_VALUES[flag]}>"
    if _TAKES_A_BRANCH.match(" ".join(before)) and not _FILE.search(token):
        return "<branch>"
    if before[:2] == ["git", "add"] or before[1:3] == ["git", "add"]:
        return "<files>"
    if _FILE.search(token) or "/" in token or "\\" in token:
        return "<path>"
    if flag.startswith("--") and len(flag) > 2:
        return f"<{flag[2:].partition('=')[0]}>"
    return "<id>" if any(character.isdigit() for character in token) else "<name>"


def usual_folder(runs: Iterable[tuple[str, str]]) -> str:
    """`runs` are (unit, folder). A `cd` lasts, so a folder named in many of the sessions is the usual one."""
    units = defaultdict(set)
    for unit, folder in runs:
        units[folder].add(unit)
    total = len(set().union(*units.values()))
    inside = [folder for folder in units if folder not in ("", ".") and not re.match(r"[/~$]|\.\.|\w:", folder)]
    folder = max(sorted(inside), key=lambda each: len(units[each]), default="")
    return folder if folder and len(units[folder]) >= max(0.4 * total, len(units["."])) else ""
