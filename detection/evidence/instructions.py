"""What a message tells the agent about how to work, clause by clause."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from detection.evidence.corpus import Episode
from detection.evidence.messages import one_off_details, without_details
from ingest.text import lexicon
from ingest.text.sentences import as_order, clauses, first_word, is_order, sentences
from ingest.text.terms import words_of
from ingest.text.tokens import is_unspaced, split_words
from ingest.timeline import SessionData
from ingest.vocabulary import Tier

_LONGEST = 240  # Characters. More is a description of one task.
_CONVERSATION = 800  # A longer message is a specification, in which "always" is about the program.
_MEANS = re.compile(r"(?i)(?<!\w)(?:use|using) (?:the |your |an? )?([\w/@:.-]+(?: [\w-]+){0,2})")
_NOT_TOLD_TO = re.compile(
    r"(?i)\b(?:not|n'?t|never|stop|without|of|is|are|was|were|we|i|it|they|why|that|to) (?:\w+ )?$"
)
_LEAD = re.compile(
    r"(?i)^(?:similarly|first(?=,)|finally|lastly|important|note|btw|i said|i told you|wrong(?: again)?)\b[\s,:!-]*"
)
_STANDING = re.compile(r"(?i)(?:if|when|use|no|we (?:use|prefer))\b")
_REMARK = re.compile(r"(?i)(?:i|it|this|that|there|the)\b")
_HALF = re.compile(r"(?i)\b(?:not|n't) (?:just|only)\b")
_COMPLETION = re.compile(r"(?i)(?:not|instead|except|unless|only)\b")
_RIGHT, _WRONG = (rf"(?P<{side}>[\w`./@:-]+?)" for side in ("right", "wrong"))
_HERE = r"(?: here| in this \w+)?"
_CONTRASTS = [
    re.compile(rf"(?i){form}{_HERE}")
    for form in (
        rf"(?:don'?t|do not|never|stop|not?) (?:use |using )?{_WRONG}{_HERE}[,;:] (?:we )?use {_RIGHT}(?: instead)?",
        rf"(?:(?:we |this \w+ )?uses? |it's )?{_RIGHT}{_HERE},? (?:not|never|instead of) {_WRONG}",
    )
]
_SUBJECT = re.compile(r"(?i)^(?:we|you)(?: should| must)? (?=always|never|don'?t|do not)")


class Form(StrEnum):
    LASTING = "lasting"  # "always…", "from now on…"
    BAN = "ban"  # "don't…", "use this, not that"
    MEANS = "means"  # "use the browser", "using subagents"
    ORDER = "order"


@dataclass(eq=False, slots=True)
class Instruction:
    episode: Episode
    text: str  # As an order, without courtesy.
    form: Form
    terms: frozenset[str]
    position: int  # In its message.

    @property
    def forbids(self) -> bool:
        return bool(lexicon.BAN.search(self.text))

    @property
    def stands_alone(self) -> bool:
        """Whether it can be understood away from the conversation."""
        words = [word.lower() for word in split_words(self.text)]
        pointing = {*words[:2], *words[-1:], *(word for word in words[:4] if word != "that")} & lexicon.POINTERS
        return not pointing and not lexicon.FOR_NOW.search(self.text) and len(self.terms) > 1


def teaches(session: SessionData) -> bool:
    """A session that is otherwise too slight to count does if the user spent it on a lesson."""
    if session.tier != Tier.EPHEMERAL:
        return False
    said = (as_order(sentence) for turn in session.turns for sentence in sentences(turn.own_words))
    cues = (lexicon.FROM_NOW_ON, lexicon.ALWAYS, lexicon.CONTRAST, lexicon.BAN)
    return any(cue.search(_as_contrast(order)) for order in said for cue in cues)


def retyped_sentences(episodes: Iterable[Episode]) -> set[str]:
    """Long ones that were typed word for word in three sessions. They are taken whole."""
    typed = {(episode.unit, sentence) for episode in episodes for sentence in sentences(episode.turn.own_words)}
    counts = Counter(sentence for _, sentence in typed)
    return {sentence for sentence, count in counts.items() if count >= 3 and len(words_of(sentence)) >= 4}


def instructions_of(episode: Episode, retyped: Collection[str] = ()) -> Iterator[Instruction]:
    said, position = sentences(episode.turn.own_words), 0
    for sentence, following in zip(said, (*said[1:], ""), strict=False):
        found = list(_read(sentence, following, len(episode.turn.own_words) <= _CONVERSATION))
        if sentence in retyped and found and found[0][1] != Form.LASTING:
            found = [(as_order(_LEAD.sub("", sentence)), Form.BAN if found[0][1] == Form.BAN else Form.ORDER)]
        for text, form in found:
            terms = means_terms(text) if form == Form.MEANS else frozenset(words_of(text))
            if terms and len(text) <= _LONGEST and one_off_details(without_details(text)) <= 2:
                yield Instruction(episode, text, form, terms, position := position + 1)


def means_terms(text: str) -> frozenset[str]:
    """A tool's name is spelt in many ways, and is no word to be stemmed."""
    return frozenset([re.sub(r"[\W_]+|s?(?: ?(?:tool|skill|cli))?s?$", "", text.lower().removeprefix("use "))])


def _read(sentence: str, following: str, conversation: bool) -> Iterator[tuple[str, Form]]:
    order = _as_contrast(as_order(_LEAD.sub("", as_order(sentence))))
    asks = sentence.endswith(("?", "？")) and not is_order(order) and not lexicon.ALWAYS.search(order)
    if conversation and not asks and (lasting := _lasting(order, following)):
        yield lasting, Form.LASTING
    elif lexicon.CONTRAST.search(order) and not asks:
        yield order, Form.BAN
    else:
        for clause in map(as_order, clauses(order)):
            if lexicon.BAN.search(clause) or lexicon.ALWAYS.search(clause):
                yield _SUBJECT.sub("", clause), Form.BAN
            elif _orders(clause, asks) and first_word(clause) not in ("use", "using"):
                yield clause, Form.ORDER
        yield from ((f"use {means}", Form.MEANS) for means in _means(sentence))


def _as_contrast(order: str) -> str:
    """There are many ways to say "use pnpm, not npm", and they have to be counted together."""
    found = next(filter(None, (each.fullmatch(order) for each in _CONTRASTS)), None)
    if not found or not lexicon.FUNCTION_WORDS.isdisjoint((found["right"].lower(), found["wrong"].lower())):
        return order
    return f"use {found['right']}, not {found['wrong']}"


def _orders(clause: str, asks: bool) -> bool:
    """In a script without spaces an order cannot be told by its first word, and only its recurring shows it."""
    return is_order(clause) or (not asks and (is_unspaced(clause) or first_word(clause).endswith("ing")))


def _lasting(order: str, following: str) -> str:
    """ "Do not just X" is half an instruction, and a sentence that opens with "not" completes one."""
    rest = as_order(lexicon.FROM_NOW_ON.sub("", order))
    worded = is_order(rest) or _STANDING.match(rest) or lexicon.INSTRUCTION.search(rest)
    instructs = worded or not (lexicon.MERELY_LOOKS_AHEAD.match(order) or _REMARK.match(rest))
    if not (lexicon.ALWAYS.search(rest) or (rest != order and instructs and not rest.endswith("たい"))):
        return ""
    joint = ". " if following and _HALF.search(rest) else ", " if _COMPLETION.match(following) else ""
    return _SUBJECT.sub("", f"{rest}{joint}{following}" if joint else rest)


def _means(sentence: str) -> Iterator[str]:
    for found in _MEANS.finditer(sentence):
        if _NOT_TOLD_TO.search(sentence, 0, found.start()):
            continue
        name: list[str] = []
        for word in found[1].split():
            if word.lower() in lexicon.FUNCTION_WORDS or (
                name and (word.lower() in lexicon.ORDERS or name[-1][-1] in ".:")
            ):
                break
            name.append(word)
        if name:
            yield " ".join(name).rstrip(".:")


def withdraws(later: Episode, instruction: Instruction) -> bool:
    """It takes the instruction back, or gives the opposite one."""
    subject = set(words_of(instruction.text))
    for sentence in sentences(later.turn.own_words):
        shared = len(subject & words_of(sentence).keys())
        if shared < min(2, len(subject)) or shared < len(subject) / 2:
            continue
        order = as_order(lexicon.FROM_NOW_ON.sub("", as_order(sentence)))
        if lexicon.CONTRAST.search(order) and lexicon.CONTRAST.search(instruction.text):
            if next(iter(words_of(order))) != next(iter(words_of(instruction.text))):
                return True
        elif lexicon.BAN.search(order):
            if not instruction.forbids and not lexicon.CONTRAST.search(instruction.text) and shared == len(subject):
                return True
        elif lexicon.WITHDRAWAL.search(sentence) or (lexicon.ALWAYS.search(order) and _differs(order, instruction)):
            return True
    return False


def _differs(order: str, instruction: Instruction) -> bool:
    """ "Always use tabs" after "never use tabs", or after "always use spaces"."""
    terms = words_of(order).keys()
    return instruction.forbids or bool(terms - instruction.terms and instruction.terms - terms)
