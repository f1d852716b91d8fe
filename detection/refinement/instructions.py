"""Turning what the user said in the moment into a sentence that can stand in a skill."""

import re
from collections import Counter
from collections.abc import Sequence

from detection.refinement.statements import terms_of, words_of
from detection.safety import quotation
from ingest.text import lexicon

_SENTENCES = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+|\s[-–—]{1,2}\s")
_LEAD_IN = re.compile(
    r"""(?:(?:no+|nope|wrong|stop|wait|again|ugh|hey|hm+|yes|yeah|right|not\ (?:like\ )?that|that's\ wrong)\s*[,.!:]+
      |(?:ok(?:ay)?|good|great|nice|perfect|thanks|thank\ you|looks\ good|lgtm|cool|done|and|but|also|now|then
        |so|please|pls|just|actually|next|finally|as\ I\ said|(?:once\ )?again|remember(?=[,:])|let's|lets
        |go\ ahead\ and|I(?:'ve|\ have)?\ (?:already\ )?(?:told|asked)\ you(?:\ before|\ already)?(?:\ to)?|I\ said
        |I(?:'d|\ would)?\ (?:want|need|like)\ you\ to|(?:can|could|would|will)\ you|can\ we
        |(?:you|we)\ (?:still\ |also\ )?(?:should(?!\ have|\ not)|must(?!\ not)|need\ to|have\ to)
        |you(?:'re|\ are|\ were)\ supposed\ to)(?![\w'-])[,.!:]*
    )\s*""",
    re.IGNORECASE | re.VERBOSE,
)
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), rewrite)
    for pattern, rewrite in (
        (r"^(?:you (?:forgot to|didn't|did not)|why (?:didn't|don't) you|don't forget to|remember to) ", "always "),
        (r"^you (?:forgot|missed) ", "do not forget "),
        (r"^why (?:did|do) you (?:still )?(?!keep)", "do not "),
        (r"^(?:why are you(?: still)?|you(?:'re| are) still|(?:why do )?you keep|stop|quit) (?=\w+ing\b)", "avoid "),
        (r"^(?:(?:you|we) (?:shouldn't|should not|must not|don't)|don'?t) ", "do not "),
        (r"^(?:we|I) (?=(?:always |never |only )?(?:use|prefer)\b)", ""),
        (r"^make sure (?:to|you) ", "always "),
        (r"(?:,? (?:please|pls|again|here|thanks|this time|for me|now|as well|too|(?:as|like) I said))+$", ""),
    )
]
_OPENERS = lexicon.ORDERS | {"do", "always", "never", "only", "no"}
_NORM = re.compile(r"\b(?:should|shouldn't|must|always|never|needs? to|ha(?:s|ve) to|belongs?|go(?:es)? in)\b", re.I)
_POINTS = re.compile(r"\b(?:this|that|these|those|it|them|there|I|me|my|you|your)\b", re.IGNORECASE)
_ONE_OFF = re.compile(
    r"(?<!\S)[B-H](?!\S)|\b[Oo]ption \d|https?://|#\d|\b\d{4,}|\b[0-9a-f]{7,}\b"
    r"|(?:^|\s)[~/]\S*/|[A-Z]:\\|\[(?:Image|Pasted|redacted)"
)
_FOREIGN = frozenset(("bitte", "nicht", "und", "immer", "pas", "les", "toujours", "por", "para", "siempre", "sempre"))
_LONGEST = 200


def requests_in(text: str) -> list[str]:
    """Its sentences, without "no," "please" and the like, and as instructions where they imply one."""
    found = []
    for sentence in _SENTENCES.split(text[:1000].replace("’", "'")):
        plain = _plain(sentence)
        if not is_instruction(plain):  # "That is the old one, use pnpm."
            tails = (_plain(sentence[comma.end() :]) for comma in re.finditer(r"[,;:] ", sentence))
            conditional = words_of(plain)[:1] and words_of(plain)[0] in lexicon.CONDITIONS | lexicon.PLACING
            plain = plain if conditional else next(filter(is_instruction, tails), plain)
        if sentence.endswith(("?", "？")) and not is_instruction(plain):
            continue
        if plain and len(plain) <= _LONGEST and not _ONE_OFF.search(plain):
            found.append(plain)
    return found


def _plain(sentence: str) -> str:
    sentence = sentence.strip()
    while lead_in := _LEAD_IN.match(sentence):
        sentence = sentence[lead_in.end() :]
    sentence = sentence.rstrip(".!?。！？ ")
    for pattern, rewrite in _REWRITES:
        sentence = pattern.sub(rewrite, sentence)
    return sentence


def is_instruction(sentence: str) -> bool:
    describes = re.match(
        r"(?i)(?!make|check|ensure)(?:\S+ ){1,2}(?:is|are|was|were|isn't|looks?|has|failed)\b", sentence
    )
    return bool(_OPENERS.intersection(words_of(sentence)[:1])) and not describes


def is_english(sentence: str) -> bool:
    return "".join(filter(str.isalpha, sentence)).isascii() and not _FOREIGN & set(words_of(sentence))


def best_instruction(texts: Sequence[str]) -> str:
    """The sentence that says most of what the texts share and least else; empty if none is an instruction."""
    counts = Counter(term for text in texts for term in terms_of(text))
    shared = {term for term, count in counts.items() if count > 1}

    def worth(sentence: str) -> tuple[float, int]:
        terms = terms_of(sentence)
        support = sum(counts[term] for term in terms & shared) / len(texts)
        general = bool(re.match(r"(?i)always|never|do not", sentence)) * 0.3 + is_instruction(sentence) * 0.3
        general += 0.2 * any(sentence in text for text in texts)  # Their own sentence beats one made from a question.
        vague = len(_POINTS.findall(sentence)) + 0.2 * (sentence.count(" ") < 2)
        return support + general - vague - 0.06 * min(5, len(terms - shared)), -len(sentence)

    usable = [
        sentence
        for text in texts
        for sentence in requests_in(text)
        if terms_of(sentence) & shared
        and (is_instruction(sentence) or _NORM.search(sentence) or not is_english(sentence))
    ]
    return max(usable, key=worth, default="")


def as_sentence(instruction: str) -> str:
    text = quotation(instruction.lower() if instruction.isupper() and instruction.isascii() else instruction)
    if text.split(" ")[0].lower() in _OPENERS | lexicon.FILLER or _NORM.search(text) or not is_english(text):
        text = text[0].upper() + text[1:]
    return text.lstrip("#>-*+= ") + ("。" if "\u3040" <= text[-1] <= "\u9fff" else ".")
