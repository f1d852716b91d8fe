"""Turning what the user said in the moment into a sentence that can stand in a skill."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from detection.refinement.statements import gist_of, terms_of, words_of
from detection.safety import code_span, quotation
from ingest.text import lexicon
from ingest.text.notions import ASKING, wants_sooner
from ingest.text.sentences import capitalised, is_order

_SENTENCES = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+|\s[-–—]{1,2}\s")
_LEAD_IN = re.compile(
    r"""(?:(?:no+(?:\ no+)*|nope|whoa|oh|dude|note|reminder|wrong(?:\ again)?|stop|wait|again|ugh|argh|hey|hm+
        |yes|yeah|right|not\ (?:like\ )?that|that's\ wrong)\s*[,.!:]+
      |(?:ok(?:ay)?|good|great|nice|perfect|thanks|thank\ you|looks\ good|lgtm|cool|done|and|but|also|now|then|except
        |ugh|argh|noo+|so|please|pls|plz|just|next\ time|from\ now\ on|going\ forward|in\ (?:the\ )?future
        |wait(?=\ (?:you|why))|note(?=\ (?:that|how|the\ \w+(?:\ \w+)?\ is)\b)(?:\ that|\ how)?
        |actually|next|finally|as\ I\ said|(?:once\ )?again(?!\ with)|remember(?=[,:])|let's|lets
        |go\ ahead\ and|I(?:'ve|\ have)?\ (?:already\ )?(?:told|asked)\ you(?:\ before|\ already)?(?:\ to)?|I\ said
        |I(?:'d|\ would)?\ (?:want|need|like)\ you\ to|(?:can|could|would|will)\ you|can\ we
        |(?:you|we)\ (?:still\ |also\ )?(?:should(?!\ have|\ not)|must(?!\ not)|need\ to|have\ to)
        |you(?:'re|\ are|\ were)\ supposed\ to)(?![\w'-])[,.!:]*
    )\s*""",
    re.IGNORECASE | re.VERBOSE,
)
_MUST = re.compile(r"(?i)^you .*\b(?:must|need to|have to)\s+$")


def _asked_for(found: re.Match[str]) -> str:
    """ "Bullets please" is an order too."""
    words = found[1].lower().split()
    return found[1] if words[0] in _OPENERS or lexicon.FILLER.intersection(words) else f"use {found[1]}"


_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), rewrite)
    for pattern, rewrite in (
        (
            r"^(?:(?:you )?forgot to|you (?:didn't|did not)|why (?:didn't|don't) you|don't forget to|remember to) ",
            "always ",
        ),
        (r"^(?:you )?(?:forgot|missed) (?!to )", "do not forget "),
        (r"^why (?:did|do) you (?:still )?(?!keep)", "do not "),
        (r"^(?:why are you(?: still)?|you(?:'re| are) still|(?:why do )?you keep|stop|quit) (?=\w+ing\b)", "avoid "),
        (r"^(?:(?:you|we) (?:shouldn't|should not|must not|don't)|don'?t) ", "do not "),
        (r"^(?:we|I) (?=(?:always |never |only )?(?:use|prefer|write)\b)", ""),
        (r"^I (?:want(?:ed)?|need|would like) to (?:see|review) ", "show me "),
        (r"^(?:lose|ditch|get rid of|(?:stop|enough|again) with) the ", "leave out the "),
        (r"^(?:take|leave|cut) ((?:the |\w+'s )[^,]+?) (?:out of|out|off)\b ?", r"leave \1 out of "),
        (r" out of ?(?=,|$)", " out"),
        (r" (?:in|on|from|for) (?:here|these|those)(?=,|$)", ""),
        (r"^((?:\w+ ){0,2}\w+),? (?:please|pl[sz])(?=$|,)", _asked_for),
        (r" (?:please|pl[sz]),", ","),
        (r"^make sure (?:to|you) ", "always "),
        (r"^you (?:need|want) (?!to |me )", "use "),
        (r"^(?:the )?([\w.-]+(?: \w+)?) (?:is|are) (?:still )?missing\b.*", r"do not forget the \1"),
        (r"^(?:I |we )?(?:don'?t|do not|never) (?:want|need) (?!to |you )(?:any )?", "leave out "),
        (r"^do not do (?=\w+ \w)", "do not use "),
        (r"^(?:I )?(?:don'?t|do not) care about ", "ignore "),
        (r"(?:,? (?:please|pl[sz]|again|here|thanks|thx|(?:this|next) time|for me|as well|too|though|tho))+$", ""),
        (r",? (?:(?:as|like) I said|like always|as usual|every time|(?:from )?now(?: on)?)$", ""),
    )
]
_OPENERS = lexicon.ORDERS | lexicon.word_set(
    "do always never only no back dump strip shut kill tear lead begin increment export quote warn stay redact mask "
    "say paste refer"
)
# What follows an instruction in its sentence, and is about that day: "use --soft, it wiped the accounts".
_AFTERTHOUGHT = re.compile(
    r"(?i)(?:[,;:] (?:and )?| \(| (?=because|since|bc |cause |otherwise|so (?:I|we) ))"
    r"(?=(?:because|since|bc|cause|otherwise|so|I|ive|its?|that|thats|this|these|those|we|you|they|there|nobody|like"
    r"|same|(?:can|could) you)\b|(?:\w+ ){1,3}(?:is|are|was|were|has|don'?t|doesn'?t|can'?t|won'?t)\b).*"
)
_EVERY = r"(?:every|each|all) (?:\w+ ){1,2}(?:need|get)s?\b"
_NORM = re.compile(
    r"(?i)\b(?:should(?= \w)|shouldn't|must|always|never|needs? (?:to|an?)|ha(?:s|ve) to|belongs?"
    r"|go(?:es)? (?:in|first|last)|first(?=, )|(?<=\w )only$)\b"
    rf"|^[\w -]+, not [\w -]+$|^{_EVERY}"
)
_DESCRIBES = re.compile(
    r"(?i)(?!make|check|ensure|\w+ (?:at )?(?:wh(?:at|o|ich|ere|y|en|ether)|if|how)\b)"
    r"(?:\S+ ){1,2}(?:is|are|was|were|isn't|looks?|has|failed)\b|only (?:see|saw|got|have)\b"
    r"|(?:(?!\b(?:that|if|when|what|which|who|so|it|unless|until|and)\b)[^,;:])+ (?:doesn't|won't|isn't|can't)\b"
)
_REPORTS = re.compile(r"(?i)^\d|^\W*(?:it|that|this|they)\b|\b(?:was|were|have been|\w{3,}ed,|again)(?!\w)")
_POINTS = re.compile(
    r"(?i)\b(?:this|(?<!s )that|these|those|it|them|their|there|ones?(?=$| (?:after|before|first|too)))\b"
    r"|\bv?\d+\.\d+\.\d+"
)
# These lean on something unsaid: "ask me before those", "should be shorter".
_DANGLES = re.compile(
    r"(?i)\b(?:these|those|each|each one)$|\bthe (?:\S+ )?(?:bit|part|stuff)\b|^(?:should|must|ha(?:s|ve) to) be\b"
)
PUTS_RIGHT = re.compile(r"(?i)(?:delete|remove|undo|revert|cancel) the ")  # Says nothing of next time.
_PERSONS = re.compile(r"(?i)\b(?:I|me|my|you|your|ur|u)\b")
_PLACED = re.compile(r"(?i)\b(?:before|after|until) \w")
_ONE_OFF = re.compile(
    r"(?<!\S)[B-H](?!\S)| A$|\b[Oo]ption \d|https?://|#\d|\b\d{4,}|\b[A-Z]{2,}-\d\d|\b[0-9a-f]{7,}\b"
    r"|(?:^|\s)[~/]\S*/|[A-Z]:\\|\[(?:Image|Pasted|redacted)|\b[A-Z][a-z]+'s name"
)
_FLAGS = re.compile(
    r"(`+).*?\1|(?<![\w-])--?[a-zA-Z][\w-]*(?: --?[a-zA-Z][\w-]*)*(?:=\S*\w| \d+\b)?"
    r"|(?<!\S)(?:\.?[\w-]+/)*(?:\.?[\w-]+(?:\.[\w-]+)*\."
    r"(?:md|json|ya?ml|toml|example|[jt]sx?|py|rb|rs|go|sql|sh|txt|lock)|\.[a-z]{2,})(?![\w/])"
)
_FOREIGN = frozenset(("bitte", "nicht", "und", "immer", "pas", "les", "toujours", "por", "para", "siempre", "sempre"))
_LONGEST = 200


def requests_in(text: str) -> list[str]:
    """Its sentences, without "no," "please" and the like, and as instructions where they imply one."""
    found = []
    for sentence in _SENTENCES.split(text[:1000].replace("’", "'")):
        request = plain(sentence)
        if not is_instruction(request):  # "That is the old one, use pnpm."
            tails = (plain(sentence[comma.end() :]) for comma in re.finditer(r"[,;:] ", sentence))
            conditional = words_of(request)[:1] and words_of(request)[0] in lexicon.CONDITIONS | lexicon.PLACING
            request = request if conditional else next((e for e in tails if is_instruction(e) or _is_norm(e)), request)
        trimmed = plain(_AFTERTHOUGHT.sub("", request))
        request = trimmed if is_instruction(trimmed) or _is_norm(trimmed) else request
        if sentence.endswith(("?", "？")) and not is_instruction(request):
            continue
        if is_lasting(request):
            found.append(request)
    return found


def is_lasting(sentence: str) -> bool:
    """It is whole, and holds nothing of one occasion such as a link or a ticket."""
    return 0 < len(sentence) <= _LONGEST and not _ONE_OFF.search(sentence) and not sentence.count('"') % 2


def plain(sentence: str) -> str:
    sentence = sentence.strip()
    while lead_in := _LEAD_IN.match(sentence):
        sentence = sentence[lead_in.end() :]
        if _MUST.search(lead_in[0]) and not (_LEAD_IN.match(sentence) or is_instruction(sentence)):
            sentence = f"always {sentence}"  # Whatever follows "have to" is a verb.
    sentence = sentence.rstrip(".!?。！？ ")
    for pattern, rewrite in _REWRITES:
        sentence = pattern.sub(rewrite, sentence)
    return sentence


def is_instruction(sentence: str) -> bool:
    describes = _DESCRIBES.match(sentence)
    unknown_verb = is_order(sentence) and not re.search(r"\w{3}ed\b", sentence)
    return bool(_OPENERS.intersection(words_of(sentence)[:1]) or unknown_verb) and not describes


def has_afterthought(sentence: str) -> bool:
    return bool(_AFTERTHOUGHT.search(sentence))


def describes(sentence: str) -> bool:
    """It tells how things went, although it opens like an order: "import x doesn't work"."""
    return bool(_OPENERS.intersection(words_of(sentence)[:1]) and _DESCRIBES.match(sentence)) and not _is_norm(sentence)


def is_general_rule(sentence: str) -> bool:
    """An order, or a statement of how things should be, that needs no conversation around it."""
    leans = _POINTS.search(sentence) or _DANGLES.search(sentence)
    return (is_instruction(sentence) or _is_norm(sentence)) and bool(terms_of(sentence)) and not leans


def is_english(sentence: str) -> bool:
    return "".join(filter(str.isalpha, sentence)).isascii() and not _FOREIGN & set(words_of(sentence))


def best_instruction(texts: Sequence[str], done: Collection[str] = ()) -> str:
    """The sentence that says most of what the texts share and least else; empty if none is an instruction.

    `done` are the terms of what the agent then did, each of which counts as said once more.
    """
    counts = Counter([*done, *(term for text in texts for term in gist_of(text))])
    shared = {term for term, count in counts.items() if count > 1}

    def worth(sentence: str) -> tuple[float, int]:
        terms = gist_of(sentence)
        support = min(1.5, sum(counts[term] for term in terms & shared) / len(texts))
        general = bool(re.match(r"(?i)always|never|do not", sentence)) * 0.3 + is_instruction(sentence) * 0.3
        general += 0.2 * any(sentence in text for text in texts)  # Their own sentence beats one made from a question.
        general += 0.6 * bool(_PLACED.search(sentence)) + 0.5 * any(counts[term] >= len(texts) for term in terms)
        personal = 0 if ASKING in terms else len(_PERSONS.findall(sentence))
        vague = (
            len(_POINTS.findall(sentence))
            + bool(re.match(r"(?i)(?:we|i)\b", sentence))
            + bool(PUTS_RIGHT.match(sentence) and not _PLACED.search(sentence)) / 2
            + 0.2 * (personal + (sentence.count(" ") < 2))
        )
        return support + general - vague - 0.06 * min(5, len(terms - shared)), -len(sentence)

    usable = [
        sentence
        for text in texts
        for sentence in requests_in(text)
        if gist_of(sentence) & shared
        and not (lexicon.FOR_NOW.search(sentence) or _DANGLES.search(sentence) or _only_points_out(sentence))
        and (is_instruction(sentence) or _is_norm(sentence) or not is_english(sentence))
    ]
    return max(usable, key=worth, default="")


def _only_points_out(sentence: str) -> bool:
    """ "Look at the log" shows the agent its mistake, unless it says when to look."""
    return bool(re.match(r"(?i)(?:have a )?look at |see ", sentence)) and not wants_sooner(sentence)


def _is_norm(sentence: str) -> bool:
    """It says how things should be, and not how they went."""
    return bool(_NORM.search(sentence)) and not _REPORTS.search(sentence)


def as_sentence(instruction: str) -> str:
    text = quotation(instruction.lower() if instruction.isupper() and instruction.isascii() else instruction)
    text = _FLAGS.sub(lambda found: found[0] if found[1] else code_span(found[0]), text)
    if text.split(" ")[0].replace("'", "").replace("-", "").rstrip(",:").isalpha():
        text = capitalised(text)
    return text.lstrip("#>-*+= ") + ("。" if "\u3040" <= text[-1] <= "\u9fff" else ".")
