"""The usual form of a command: what stays the same is kept, and what varies becomes a placeholder."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import pairwise

from detection.evidence.placeholders import forms_of, template_of, tokens_of

_QUERY_FLAGS = ("--json", "--jq", "--format", "--template", "--fields", "--query")
_USUAL = 0.4  # The share of sessions from which a word belongs to the command.
SAMPLE = 24  # The latest sessions say how a command is written now,
_EACH = 4  # and so do the first few of its forms in each.
_LONGEST = 12  # Words of a command that are compared one by one.

Tokens = tuple[str, ...]


def usual_command(runs: Iterable[tuple[str, str]], keep: str = "") -> str:
    """`runs` are (unit, command). The result is one of them, so its words are known to go together.

    The word `keep` never becomes a placeholder.
    """
    by_unit: dict[str, dict[str, None]] = defaultdict(dict)
    for unit, text in runs:
        by_unit[unit][text] = None
    return _usual(tuple(tuple(texts)[:_EACH] for texts in by_unit.values())[-SAMPLE:], keep)


@lru_cache(maxsize=2048)
def _usual(sessions: tuple[tuple[str, ...], ...], keep: str) -> str:
    units = len(sessions)
    commands = [(unit, tokens_of(text)) for unit, texts in enumerate(sessions) for text in texts]
    support = _support((unit, form) for unit, tokens in commands for token in tokens for form in forms_of(token))
    stable = {form for form, count in support.items() if count >= max(min(units, 2 + (units > 3)), _USUAL * units)}
    programs = {token for _, tokens in commands for token in tokens[:1] if token.isalpha()}
    stable = stable - _alternatives(commands, units) | programs | {keep}
    if any(flag in support for flag in (*_QUERY_FLAGS, "-q")):
        commands = _with_usual_queries(commands)
        stable |= {token for _, tokens in commands for flag, token in pairwise(tokens) if flag in _QUERY_FLAGS}
    templates = {tokens: template_of(tokens, stable) for tokens in {tokens for _, tokens in commands}}
    shares = _support((unit, token) for unit, tokens in commands for token in templates[tokens])
    whole = _support((unit, " ".join(templates[tokens])) for unit, tokens in commands)

    def typicality(template: Tokens) -> tuple[float, str]:
        words = sum(
            shares[token] / units - (0.7 if token.startswith("<") else 0.5) for token in dict.fromkeys(template)
        )
        repeats = len(template) - len(set(template))
        return words + whole[" ".join(template)] / units - 0.01 * repeats, " ".join(template)

    return max(map(typicality, set(templates.values())), default=(0, ""))[1]


def _alternatives(commands: list[tuple[int, Tokens]], units: int) -> set[str]:
    """Values between which the same command goes back and forth. To fix the commoner would be wrong for the other."""
    slots: dict[tuple[Tokens, Tokens], dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for unit, tokens in commands:
        for at, token in enumerate(tokens[1:_LONGEST], 1):
            if re.fullmatch(r"\w[\w=-]*", token):
                slots[tokens[:at], tokens[at + 1 :]][token].add(unit)
    usual = ([value for value, seen in values.items() if len(seen) >= max(2, units / 4)] for values in slots.values())
    return {value for values in usual if len(values) > 1 for value in values}


def fits(tokens: Tokens, command: str) -> bool:
    """Whether a run has every word of a usual command, where a placeholder stands for anything."""
    wanted = (re.sub(r"<[\w-]+>", "*", word.replace("[", "[[]")) for word in tokens_of(command))
    return all(any(fnmatchcase(token, word) for token in tokens) for word in wanted)


def _with_usual_queries(commands: list[tuple[int, Tokens]]) -> list[tuple[int, Tokens]]:
    """A list of fields is never quite the same twice, and a blank would be no help: take the most typical."""
    commands = [(unit, _without_filter(tokens)) for unit, tokens in commands]
    values = defaultdict(list)
    for unit, tokens in commands:
        for flag, token in pairwise(tokens):
            if flag in _QUERY_FLAGS:
                values[flag].append((unit, token))
    usual = {flag: _most_typical(seen) for flag, seen in values.items()}
    return [
        (unit, tuple(usual.get(flag, token) for flag, token in pairwise(("", *tokens)))) for unit, tokens in commands
    ]


def _without_filter(tokens: Tokens) -> Tokens:
    """A filter fits only the fields that it was written for, and the fields can be read without it."""
    if tokens[:1] != ("gh",):
        return tokens
    tokens = tuple("--jq" if token == "-q" else token for token in tokens)
    if "--json" in tokens and "--jq" in tokens:
        return tokens[: tokens.index("--jq")] + tokens[tokens.index("--jq") + 2 :]
    return tokens


def _most_typical(values: list[tuple[int, str]]) -> str:
    units = len({unit for unit, _ in values})
    shares = _support((unit, word) for unit, value in values for word in re.findall(r"\w+", value))
    return max(
        sorted({value for _, value in values}),
        key=lambda value: sum(shares[word] / units - 0.45 for word in dict.fromkeys(re.findall(r"\w+", value))),
    )


def _support(seen: Iterable[tuple[int, str]]) -> Counter[str]:
    return Counter(item for _, item in set(seen))


def usual_folder(runs: Iterable[tuple[str, str]]) -> str:
    """`runs` are (unit, folder). A `cd` lasts, so a folder named in many of the sessions is the usual one."""
    units = defaultdict(set)
    for unit, folder in runs:
        units[folder].add(unit)
    total = len(set().union(*units.values()))
    inside = [folder for folder in units if folder not in ("", ".") and not re.match(r"[/~$]|\.\.|\w:", folder)]
    folder = max(sorted(inside), key=lambda each: len(units[each]), default="")
    return folder if folder and len(units[folder]) >= max(0.4 * total, len(units["."])) else ""
