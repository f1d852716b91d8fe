"""Whether a sentence is an instruction that is meant to last. One is enough for a rule, so in doubt it is not."""

import re

from ingest.text import lexicon
from ingest.text.sentences import as_order, first_word, is_order, without_setting

_ADVERB = re.compile(
    r"(?i)(?:(?P<who>we|you)(?P<modal> should| must)? |make sure (?:to|you) )?"
    r"(?P<rule>(?:always|never|(?:don'?t|do not) ever) (?P<verb>[a-z][a-z-]*)\b.*)"
)
_CONDITION = re.compile(r"(?i)(?P<word>when|if|before|after|whenever|every time) [^,]{3,80}, (?P<then>.+)")
_AT_LEISURE = re.compile(r"(?i)\w+ you(?:'re| are| get a| have (?:a|time)| can| want| like| feel)")
_OF_THE_PRODUCT = re.compile(r"(?i)(?:show|display|render|hide|redirect) (?!me\b|your\b|the (?:diff|plan))")
_OUR_WAY = re.compile(r"(?i)we (?:use|prefer) ")
_HABITUAL = re.compile(r"(?i)\b(?:before|after|when|whenever|every|each)\b")
_REMARK = re.compile(r"(?i)(?:i|it|this|that|there|the|we(?! use| prefer| should| must))\b")
_HALF = re.compile(r"(?i)\b(?:not|n't) (?:just|only)\b")
_COMPLETION = re.compile(r"(?i)(?:not|instead|except|unless|only|but)\b")
_NO_ORDER = lexicon.word_set("""
    had been seen got get ran went said saw thought knew did done made broke broken wrote written told took happen
    mind forget seem wonder again ever""")
_PLACE = re.compile(r"(?i)(?:in|inside|under|within) (?!th(?:is|at) )")
_PLAIN_VERBS = lexicon.word_set("be do use make keep let try give take go help")


def lasting_instruction(order: str, following: str) -> str:
    """Without the words that only say that it lasts. `following` is the next sentence, which may complete it."""
    rest = as_order(lexicon.TO_THE_END.sub("", opening := lexicon.FROM_NOW_ON.sub("", order)))
    text = _with_adverb(rest) or (rest if _announced(order, opening, rest) else "")
    if not text or lexicon.FOR_NOW.search(order):
        return ""
    if _COMPLETION.match(following):
        return f"{text}, {following[0].lower()}{following[1:]}"
    return f"{text}. {following}" if following and _HALF.search(text) else text


def _with_adverb(text: str) -> str:
    """ "You always forget" is a complaint, and "never had that" a remark: an order has a verb in its plain form."""
    if found := _ADVERB.fullmatch(text):
        verb, who = found["verb"].lower(), "" if found["modal"] else (found["who"] or "").lower()
        inflected = re.search(r"(?:[^e]ed|ing|[^su]s|ly)$", verb) and verb not in lexicon.ORDERS
        plain = not inflected and verb not in _NO_ORDER and (verb not in lexicon.FUNCTION_WORDS or verb in _PLAIN_VERBS)
        plain = plain and not _OF_THE_PRODUCT.match(text, found.start("verb"))
        return found["rule"] if plain and who != "you" and (who != "we" or verb in lexicon.ORDERS | {"import"}) else ""
    if (found := _CONDITION.fullmatch(text)) and not _AT_LEISURE.match(text):
        every = found["word"].lower() in ("whenever", "every time") and is_order(as_order(found["then"]))
        return text if every or _with_adverb(found["then"]) else ""
    if (place := without_setting(text))[0] and _PLACE.match(text):
        return (rule := _with_adverb(place[1])) and f"{rule} {place[0]}"
    return text if lexicon.ALWAYS_ELSEWHERE.search(text) and not lexicon.FAILURE.search(text) else ""


def _announced(order: str, opening: str, rest: str) -> bool:
    """By "from now on" or the like. Some of those open a task or a remark as often as an instruction."""
    lead = order.removesuffix(opening).strip().lower()
    rules = bool(lexicon.BAN.search(rest) or lexicon.CONTRAST.search(rest) or _OUR_WAY.match(rest))
    if not lead:
        return bool(lexicon.TO_THE_END.search(order)) and (rules or is_order(rest))
    if lead.startswith("in this"):
        return rules
    if re.search(r"for (?:later|the future)", lead):
        return rules  # People note a task for later, too.
    if lead == "remember to":
        return bool(_HABITUAL.search(rest))
    if lexicon.MERELY_LOOKS_AHEAD.match(lead):
        conditional = first_word(rest) in ("if", "when") and not lead.startswith("remember")
        return rules or is_order(rest) or conditional
    return not (_REMARK.match(rest) and not lexicon.INSTRUCTION.search(rest)) and not rest.endswith(("たい", "教えて"))
