"""What a message tells the agent about how to work, clause by clause."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from detection.evidence.corpus import Episode
from detection.evidence.lasting import lasting_instruction
from detection.evidence.messages import one_off_details, without_details
from ingest.text import lexicon
from ingest.text.sentences import as_order, clauses, first_word, is_order, sentences, without_setting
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
    r"(?i)^(?:similarly|first(?=,)|finally|lastly|important|note|btw|i said|i told you|actually"
    r"|(?:that's )?wrong(?: again)?)\b[\s,:!-]*|^(?:我?[说說][过過]了|不[对對]|[错錯]了)[，,] ?"
)
_COMPLAINT = re.compile(r"(?i)(?:you|we) (?:always|never) ")
_OF_THE_CONVERSATION = re.compile(
    r"(?i)\bthe (?:first|second|third|last|other)\b|\bif (?:(?:so|not)(?:,|$)|(?:that|this|it)\b)"
)
_INTRODUCES = re.compile(r"(?i)(?:when|if|for|in|on|while)\b.{3,60}")
_RULES_FOLLOW = re.compile(r"(?i)\b(?:rules?|conventions?|guidelines?|important|notes?)\b")
_RIGHT, _WRONG = (rf"(?P<{side}>[\w`./@:-]+?)" for side in ("right", "wrong"))
_HERE = r"(?: here| in this \w+)?"
_CONTRASTS = [
    re.compile(rf"(?i){form}{_HERE}")
    for form in (
        rf"(?:don'?t|do not|never|stop|not?) (?:use |using )?{_WRONG}{_HERE}[,;:] (?:we )?use {_RIGHT}(?: instead)?",
        rf"(?:(?:we |this \w+ )?uses? |it's )?{_RIGHT}(?: please)?{_HERE},? (?:not|never|instead of) {_WRONG}",
    )
]
_USE, _DONT_USE = "(?:以[后後])?[都请請改要]*使?用 ?", "[请請]?(?:不要|别|別)再?使?用 ?"
# These keep their own words.
_FOREIGN_CONTRASTS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?:usa|utilise|nimm|nutze|benutze|используй) {_RIGHT},? (?:no|não|pas|nicht|statt|en vez de|а не|вместо) "
        rf"{_WRONG}",
        rf"{_USE}{_RIGHT} ?[，,] ?{_DONT_USE}{_WRONG}",
        rf"{_DONT_USE}{_WRONG} ?了?[，,] ?{_USE}{_RIGHT}",
        rf"{_WRONG} ?(?:ではなく|じゃなく)て?、? ?{_RIGHT} ?を使(?:って|う)(?:ください|こと)?",
    )
]
_PLACED_CONTRAST = re.compile(r"(?i)(use \S+ not \S+?),? ((?:in|inside|under|within|for) .+)")
_SUBJECT = re.compile(r"(?i)^(?:we|you)(?: should| must)? (?=don'?t|do not)")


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
    setting: str = ""  # The place or occasion that a ban ends with. It is not among the terms.

    @property
    def forbids(self) -> bool:
        return bool(lexicon.BAN.search(self.text))

    @property
    def stands_alone(self) -> bool:
        """Whether it can be understood away from the conversation."""
        words = [word.lower() for word in split_words(self.text)]
        pointing = {*words[:2], *words[-1:], *(word for word in words[:4] if word != "that")} & lexicon.POINTERS
        passing = lexicon.FOR_NOW.search(self.text) or _OF_THE_CONVERSATION.search(self.text)
        return not pointing and not passing and (len(self.terms) > 1 or "use" in words[-2:-1])


def teaches(session: SessionData) -> bool:
    """A session that is otherwise too slight to count does if the user spent it on a lesson."""
    if session.tier != Tier.EPHEMERAL:
        return False
    said = (_order_in(sentence) for turn in session.turns for sentence in sentences(turn.own_words))
    cues = (lexicon.FROM_NOW_ON, lexicon.CONTRAST, lexicon.BAN)
    return any(lasting_instruction(order, "") or any(cue.search(order) for cue in cues) for order in said)


def retyped_sentences(episodes: Iterable[Episode]) -> set[str]:
    """Long ones that were typed word for word in three sessions. They are taken whole."""
    typed = {(episode.unit, sentence) for episode in episodes for sentence in sentences(episode.turn.own_words)}
    counts = Counter(sentence for _, sentence in typed)
    return {sentence for sentence, count in counts.items() if count >= 3 and len(words_of(sentence)) >= 4}


def instructions_of(episode: Episode, retyped: Collection[str] = ()) -> Iterator[Instruction]:
    said, position, heading = sentences(episode.turn.own_words), 0, ""
    conversation = len(episode.turn.own_words) <= _CONVERSATION and "this session" not in episode.turn.own_words
    for sentence, following in zip(said, (*said[1:], ""), strict=False):
        if sentence.endswith((":", "：")):
            heading = sentence[:-1]
            continue
        lasting = _lasting(sentence, following, heading) if conversation else ""
        found = [(lasting, Form.LASTING)] if lasting else list(_read(sentence))
        if sentence in retyped and found and not lasting:
            found = [(_order_in(sentence), Form.BAN if found[0][1] == Form.BAN else Form.ORDER)]
        for text, form in found:
            setting = _setting_at_end(text, sentence) if form == Form.BAN else ""
            terms = means_terms(text) if form == Form.MEANS else frozenset(words_of(text.removesuffix(setting)))
            if terms and len(text) <= _LONGEST and one_off_details(without_details(text)) <= 2:
                yield Instruction(episode, text, form, terms, position := position + 1, setting)


def _setting_at_end(ban: str, sentence: str) -> str:
    setting = without_setting(_order_in(sentence))[0]
    return setting if ban.endswith(f" {setting}") else ""


def sides_of(text: str) -> tuple[str, str] | None:
    """What is wanted and what is not, if the text sets one name against another."""
    found = next(filter(None, (each.fullmatch(text) for each in (*_CONTRASTS, *_FOREIGN_CONTRASTS))), None)
    sides = (found["right"].lower().strip("`"), found["wrong"].lower().strip("`")) if found else None
    return sides if sides and lexicon.FUNCTION_WORDS.isdisjoint(sides) else None


def placed_sides(text: str) -> tuple[object, ...] | None:
    """The same for a contrast that holds in one place, with the terms of that. Elsewhere the opposite may hold."""
    found = _PLACED_CONTRAST.fullmatch(text)
    return (*sides, frozenset(words_of(found[2]))) if found and (sides := sides_of(found[1])) else None


def means_terms(text: str) -> frozenset[str]:
    """A tool's name is spelt in many ways, and is no word to be stemmed."""
    return frozenset([re.sub(r"[\W_]+|s?(?: ?(?:tool|skill|cli))?s?$", "", text.lower().removeprefix("use "))])


def _order_in(sentence: str) -> str:
    """There are many ways to say "use pnpm, not npm", and they have to be counted together."""
    order = as_order(_LEAD.sub("", as_order(sentence)))
    setting, rest = without_setting(order)
    found = next(filter(None, (each.fullmatch(rest) for each in _CONTRASTS)), None)
    if found and sides_of(rest):
        return f"use {found['right']}, not {found['wrong']}{', ' * bool(setting)}{setting}"
    return f"{rest}, {setting}" if setting and lexicon.CONTRAST.search(rest) else order


def _lasting(sentence: str, following: str, heading: str) -> str:
    """`heading` is the line with a colon that it stands under. That gives a condition, or shows it to be quoted."""
    order = _order_in(sentence)
    if sentence.endswith(("?", "？")) and not re.match(r"(?i)(?:can|could|would|will) you", sentence):
        return ""
    if heading and lexicon.FROM_NOW_ON.fullmatch(as_order(heading)):
        return lasting_instruction(f"{as_order(heading)}: {order}", "")
    lasting = lasting_instruction(order, following)
    if lasting and _INTRODUCES.fullmatch(heading):
        return f"{heading}, {lasting[0].lower()}{lasting[1:]}"
    return lasting if not heading or _RULES_FOLLOW.search(heading) else ""


def _read(sentence: str) -> Iterator[tuple[str, Form]]:
    order = _order_in(sentence)
    asks = sentence.endswith(("?", "？")) and not is_order(order)
    if (lexicon.CONTRAST.search(order) or sides_of(order)) and not asks:
        yield order, Form.BAN
        return
    setting = without_setting(order)[0]
    for clause in () if _COMPLAINT.match(order) else map(as_order, clauses(order)):
        if lasting := lasting_instruction(clause, ""):
            # Inside a longer sentence it may be about that task alone, so it has to recur.
            yield f"{lasting} {setting}".strip(), Form.BAN
        elif lexicon.BAN.search(clause) and not clause.lower().startswith("never"):
            yield f"{_SUBJECT.sub('', clause)} {setting}".strip(), Form.BAN
        elif _orders(clause, asks) and first_word(clause) not in ("use", "using"):
            yield clause, Form.ORDER
    yield from ((f"use {means}", Form.MEANS) for means in _means(sentence))


def _orders(clause: str, asks: bool) -> bool:
    """In a script without spaces an order cannot be told by its first word, and only its recurring shows it."""
    return is_order(clause) or (not asks and (is_unspaced(clause) or first_word(clause).endswith("ing")))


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
