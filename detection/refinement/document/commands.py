"""The commands in a skill, and whether one that was run is one of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import dropwhile

from detection.evidence.placeholders import tokens_of
from ingest.steps.programs import TOOLCHAINS, command_name
from ingest.text.lexicon import ORDERS

_WORD = re.compile(r"""&&|\|\|?|;|(?:"[^"]*"|'[^']*'|\$\([^)]*\)|<\w[\w |/.,-]*>|\\\S|[^\s;|\\])+""")
_JOINS = ("&&", "||", "|", ";")
_OPENERS = ("$", "do", "then")  # The command comes after these.
_ENDS = re.compile(r"#|[\d&]?>|<$|<<|&$")
_BLANK = re.compile(
    r"<[^<>]+>|\[[^\]]+\]|\$\(.*?\)|\$\{?\w+\}?|\{[^}]*\}|\.\.\.$|…|X\.Y\.Z|(?<![\w-])(?!HEAD)[A-Z]{3,}\b(?![=:.])"
)
_PROGRAM = re.compile(r"[a-z./~][\w./+-]*|\$[A-Z_]+|[A-Z_]+=.*|Rscript|\w+\.(?:bat|exe|sh|ps1)")
_CAPITALISED = re.compile(r"[A-Z][a-z]+[A-Z]\w+(?: [a-z]+)? --?[a-z]")  # Only a flag shows it to be a program.
_TASK = re.compile(r"[a-zA-Z][\w:-]*")
_PLAIN = re.compile("[a-z]{3,}")

Words = tuple[str, ...]


@dataclass(frozen=True)
class Command:
    spans: tuple[tuple[int, int], ...]  # Of its words, in the skill.
    words: Words

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    @cached_property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def step(self) -> str:
        return step_name(self.text)


@lru_cache(maxsize=1 << 14)
def step_name(command: str) -> str:
    """A program that is not known may name a thing and then what is done with it: `kicad-cli pcb drc`."""
    words = list(dropwhile(lambda word: re.match(r"\w+=", word), tokens_of(command)))
    name = command_name(words)
    program, first, second, *_ = (*words, "", "", "")
    is_noun = first == "run" or (_PLAIN.fullmatch(first) and first not in ORDERS)
    nested = name == f"{program} {first}" and program not in TOOLCHAINS and is_noun and _PLAIN.fullmatch(second)
    return f"{name} {second}" if nested else name


def task_of(step: str) -> str:
    """The last word of a step's name. Its program may be that of every step."""
    return step.rpartition(" ")[2]


def commands_in(text: str, start: int, end: int) -> Iterator[Command]:
    """Each one of a compound line, without its redirections."""
    spans: list[tuple[int, int]] = []
    ended = False
    for found in [*_WORD.finditer(text, start, end), None]:
        if found is None or found[0] in _JOINS:
            words = tuple(text[slice(*each)] for each in spans)
            if words and (_PROGRAM.fullmatch(words[0]) or _CAPITALISED.match(" ".join(words))):
                yield Command(tuple(spans), words)
            spans, ended = [], False
        elif _ENDS.match(found[0]):
            ended = True
        elif not ended and (spans or found[0] not in _OPENERS):
            spans.append(found.span())


@lru_cache(maxsize=1 << 14)
def words_in(command: str) -> Words:
    return tuple(_WORD.findall(command))


def is_blank(word: str) -> bool:
    """It is nothing but a placeholder."""
    return bool(_BLANK.fullmatch(word.strip("\"'")))


def has_blank(word: str) -> bool:
    return bool(_BLANK.search(word))


@lru_cache(maxsize=1 << 14)
def _pattern(word: str) -> re.Pattern[str]:
    return re.compile("(.*)".join(map(re.escape, _BLANK.split(word.strip("\"'")))), re.DOTALL)


def fills(value: str, word: str) -> bool:
    """A flag fills no placeholder, and any quoted text stands for a quoted example that has one."""
    if value == word or (value[0] in "\"'" and word[0] in "\"'" and " " in value + word and _is_an_example(word)):
        return True
    return value.startswith("-") == word.startswith("-") and bool(_pattern(word).fullmatch(value.strip("\"'")))


def _is_an_example(quoted: str) -> bool:
    return has_blank(quoted) or not re.search(r"\w=\w", quoted)


def fillings(value: str, word: str) -> dict[str, str]:
    """What stands for each of a word's placeholders, and that placeholder."""
    found = _pattern(word).fullmatch(value.strip("\"'"))
    return dict(zip(found.groups(), _BLANK.findall(word), strict=False)) if found else {}


@lru_cache(maxsize=1 << 16)
def aligned(named: Words, run: Words) -> dict[int, int]:
    """For each word of a run, the word of the skill's command that it stands for. Fixed words are placed first."""
    places: dict[int, int] = {}
    for at in sorted(range(len(named)), key=lambda at: has_blank(named[at]) + is_blank(named[at])):
        after = max((index for index, place in places.items() if place < at), default=-1)
        free = [index for index, word in enumerate(run) if index not in places and fills(word, named[at])]
        if found := [index for index in free if index > after] or free * (not is_blank(named[at])):
            places[found[0]] = at
    return places


@lru_cache(maxsize=1 << 16)
def resemblance(named: Words, run: Words) -> float:
    """From 0, for another command, to 1. Further arguments count little against it."""
    places = aligned(named, run)
    fixed = [at for at, word in enumerate(named) if not is_blank(word)]
    lacking = [at for at in fixed if at not in places.values()]
    name = _name_length(named)
    if not fixed or not run or any(at < name for at in lacking) or (0 not in places and "=" not in run[0]):
        return 0.0
    return (
        (len(fixed) - len(lacking)) / len(fixed)
        - 0.03 * min(8, len(run) - len(places))
        - 0.01 * (len(named) - len(places))
    )


def _name_length(words: Sequence[str]) -> int:
    """How many of its words say which command it is: the program, and the tasks after it."""
    tasks = (at for at, word in enumerate(words) if at and (has_blank(word) or not _TASK.fullmatch(word)))
    return min(4, next(tasks, len(words)))
