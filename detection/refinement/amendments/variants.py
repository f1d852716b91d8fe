"""A command of the skill's in the other form in which it was run, and what several such forms agree on."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

from detection.refinement.document.commands import (
    Command,
    Words,
    aligned,
    fills,
    is_blank,
    step_name,
    words_in,
)
from detection.refinement.readings import Reading
from detection.refinement.statements import parts_of
from detection.safety import code_span
from ingest.steps.alternatives import are_peers

# They only let a command run a second time.
FORCING = ("-y", "-f", "-C", "-B", "--force", "--yes", "--overwrite", "-overwrite")


@dataclass(frozen=True)
class Variant:
    command: Command
    items: tuple[int | str, ...]  # A number is the place of one of the command's own words.
    answer: str = ""  # The run that shows it.

    @cached_property
    def added(self) -> list[str]:
        return [each for each in self.items if isinstance(each, str)]

    @cached_property
    def removed(self) -> list[str]:
        return [word for at, word in enumerate(self.command.words) if at not in self.items]

    @cached_property
    def marks(self) -> set[str]:
        """By which like ones are known. `--tag beta` and `--tag=beta` are alike."""
        old = halves(self.command.words)
        new = {
            f"{self.command.step} <name>" if _is_an_argument(each, self) else each for each in halves(self.added) - old
        }
        return (halves(self.added) - old) | new or {f"no {each}" for each in self.removed}

    @cached_property
    def new_terms(self) -> frozenset[str]:
        return frozenset(parts_of(" ".join(self.added)) - parts_of(self.command.text))

    @property
    def mined(self) -> tuple[str, ...]:
        return (code_span(" ".join(self.added)),) if self.added else ()

    @property
    def only_forces(self) -> bool:
        return bool(self.added) and set(self.added) <= set(FORCING)

    @property
    def step(self) -> str:
        return step_name(self.answer) if self.answer else self.command.step

    @property
    def gist(self) -> tuple[frozenset[str], frozenset[str]]:
        """A change of package manager is one edit, whichever command shows it."""
        old, new = self.command.words[:1], self.words[:1]
        peers = old != new and are_peers(*old, *new)
        return frozenset(new if peers else halves(self.added)), frozenset(old if peers else self.removed)

    @cached_property
    def kept(self) -> float:
        """The share of both forms that they have in common."""
        return (len(self.items) - len(self.added)) / (len(self.command.words) + len(self.added))

    @cached_property
    def words(self) -> Words:
        return tuple(each if isinstance(each, str) else self.command.words[each] for each in self.items)


def spliced(command: Command, start: int, end: int, words: Sequence[str] = ()) -> Variant:
    """Its words from `start` up to `end` give way to others."""
    return Variant(command, (*range(start), *words, *range(end, len(command.words))))


def _is_an_argument(word: str, variant: Variant) -> bool:
    """In the place of a flag, as in `git add -A`."""
    return (
        bool(variant.removed)
        and all(each[0] == "-" for each in variant.removed)
        and word[0] != "-"
        and 0 in variant.items
    )


def halves(words: Collection[str]) -> set[str]:
    return {half for word in words for half in word.split("=", 1) if half}


def variants_of(reading: Reading) -> Iterator[Variant]:
    """Each new command as a form of each of the skill's that had been run."""
    for answer in reading.fresh:
        unseen = [each for each in reading.skill.commands_for(answer) if each not in reading.places]
        for command in (*reading.places, *unseen * (not reading.places)):
            ran = words_in(reading.ran[reading.places[command]]) if command in reading.places else command.words
            variant = Variant(command, _items(command.words, ran, words_in(answer), reading), answer)
            if variant.marks:
                yield variant


def _items(named: Words, ran: Words, answer: Words, reading: Reading) -> tuple[int | str, ...]:
    """Without the arguments of that one occasion."""
    places = aligned(named, ran)
    matched = (word if index is None else places.get(index) for word, index in _matched(answer, ran))
    items = [each for each in matched if each is not None]
    for at, item in enumerate(items):
        if isinstance(item, str):
            items[at] = _own_word(item, at, items, named, reading)
    if items[:1] == [0]:  # What the agent had left out was not corrected.
        for place in [each for each in range(len(named)) if each not in places.values() and each not in items]:
            _put_back(place, items)
    return tuple(items)


def _own_word(word: str, at: int, items: list[int | str], named: Words, reading: Reading) -> int | str:
    """The place of the skill's word that a new one stands for, or else the new one with the skill's placeholders."""
    general, follows = reading.with_blanks(word), items[at - 1] if at else -1
    for place in (each for each in range(len(named)) if each not in items):
        in_place = follows == place - 1 or not is_blank(named[place])
        filled = general == word and items[0] == 0 and in_place and fills(word, named[place])
        if filled or named[place].strip("\"'") == general.strip("\"'"):
            return place
    return general


def _matched(answer: Words, ran: Words) -> Iterator[tuple[str, int | None]]:
    """Each word with its place in the earlier run. A word may have moved, or may be there twice."""
    blocks = SequenceMatcher(None, answer, ran, autojunk=False).get_matching_blocks()
    in_order = {each.a + at: each.b + at for each in blocks for at in range(each.size)}
    free = [index for index in range(len(ran)) if index not in in_order.values()]
    for at, word in enumerate(answer):
        index = in_order.get(at, next((index for index in free if ran[index] == word), None))
        free = [each for each in free if each != index]
        yield word, index


def agreed(variant: Variant, others: Sequence[Variant], spoken: Collection[str]) -> Variant:
    """Without the differences that it alone has, and that the user did not speak of. `others` include it."""
    if len(others) < 2:
        return variant
    added = Counter(half for each in others for half in halves(each.added))
    removed = Counter(word for each in others for word in set(each.removed))
    items: list[int | str] = []
    forcing = _forcing(variant, spoken)
    for before, item in pairwise(("", *variant.items)):
        if not isinstance(item, str):
            items.append(item)
        elif item not in forcing:
            follows_a_flag = items[-1:] == [before] and _is_a_value(item, before, others)
            items += _agreed_word(item, variant.command, added, spoken if follows_a_flag else None)
    for at, word in enumerate(variant.command.words if 0 in variant.items else ()):
        if at not in items and (removed[word] * 2 <= len(others) or word in map(str.lower, forcing)):
            _put_back(at, items)
    return Variant(variant.command, tuple(items), variant.answer)


def _forcing(variant: Variant, spoken: Collection[str]) -> list[str]:
    """Those that came along with a real change, and that nobody asked for."""
    alone = [item for item, after in pairwise((*variant.items, 0)) if not isinstance(after, str)]
    unasked = [each for each in FORCING if each in alone and not parts_of(each) & set(spoken)]
    return unasked if variant.added[1:] and 0 in variant.items else []


def _agreed_word(word: str, command: Command, added: Counter[str], spoken: Collection[str] | None) -> list[str]:
    """Itself, a placeholder for it, or nothing. `spoken` is given for the value of a flag that stays."""
    flag, _, value = word.partition("=")
    new = [value] if value and flag in halves(command.words) else halves([word])
    if min((added[half] for half in new), default=0) > 1:
        return [word]
    if word[0] == "-" and added[flag] > 1 and flag not in halves(command.words):
        return [f"{flag}={placeholder(value, added)}"]
    if spoken is None:
        return []
    return [word if parts_of(word) and parts_of(word) <= set(spoken) else placeholder(word, added)]


def _put_back(place: int, items: list[int | str]) -> None:
    """After the word that it followed, or else at the end."""
    items.insert(next((at + 1 for at, item in enumerate(items) if item == place - 1), len(items)), place)


def _is_a_value(item: str, before: int | str, others: Sequence[Variant]) -> bool:
    """The word before it was followed by something new more than once."""
    following = (
        [new for old, new in pairwise(each.items) if old == before and isinstance(new, str)] for each in others
    )
    return item[0] != "-" and sum(map(bool, following)) > 1


def written(variant: Variant, text: str) -> tuple[int, int, str]:
    """Where it goes, and with the line breaks that the command had."""
    spans, parts = variant.command.spans, []
    for item, word in zip(variant.items, variant.words, strict=True):
        gap = text[spans[item - 1][1] : spans[item][0]] if isinstance(item, int) and item else " "
        parts += [gap, word]
    return variant.command.start, variant.command.end, "".join(parts[1:])


def with_changes(text: str, changes: Collection[tuple[int, int, str]]) -> str:
    reached = len(text)
    for start, end, new in sorted(changes, reverse=True):
        if end <= reached:
            text, reached = text[:start] + new + text[end:], start
    return text


def whole_word(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w./@-]){re.escape(word)}(?![\w@-]|[.:/]\w)")


def placeholder(value: str, others: Collection[str]) -> str:
    """For a value that differs each time. Its quotes stay, and its folder and ending if another has them too."""
    if value[:1] in ("'", '"'):
        return '"<text>"'
    found = re.fullmatch(r"((?:[a-z_.]+/)*).*?((?:\.[a-z]+)?[+*]?)", value)
    folder, ending = found.groups() if found else ("", "")
    rest = [
        each for each in others if each != value and bool(re.search("[./]", each)) == bool(re.search("[./]", value))
    ]
    if (folder or ending) and sum(each.startswith(folder) and each.endswith(ending) for each in rest) * 2 <= len(rest):
        return "<path>"
    return f"{folder}<{'number' if value.isdigit() else 'name'}>{ending}"
