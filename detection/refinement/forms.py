"""A sentence of the skill that prescribes another form for what is written than the user does."""

import re
from collections import Counter
from itertools import count, pairwise

from detection.refinement.cases import Case
from detection.refinement.instructions import as_sentence
from detection.refinement.outline import Edit, is_fence
from detection.refinement.passages import Passage, passages_of
from detection.refinement.readings import Reading
from detection.refinement.statements import gist_of, parts_of, read
from ingest.text.notions import FORMS, notion_words, notions_in
from ingest.text.sentences import clauses
from ingest.text.thesaurus import RIVALS

_EXAMPLE = re.compile(
    r",? (?:such as|like|e\.g\.|for example|as in|so that|where) .*?(?=\.?$)| \([^)]*\)"
    r"|[:,] `[^`]*`(?:,? (?:or )?`[^`]*`)*(?=[.,]|$)"
)
_PRESCRIBES = re.compile(
    r"(?i)(?:^|^then |\band |\bas |\bhas:? )(?:write|use|give|start|begin|open|describe|name|follow|list|format"
    r"|present|group|put|make|refer|order|sort|prefix|save|an?|the|one)\b"
)
_PLACE = re.compile(r"(?i)^(?:after|before|below|above|under|in|at|on) [^,`]+, ")  # No sentence by itself.
_NUMBER = re.compile(r"(?<![\w.:-])\d{2,}(?![\w:-]|\.\d)")
_CHOOSES = re.compile(r"(?i)^use |, not |\binstead\b|\brather than\b")
_EMOJI = re.compile(r" {0}(?=\s*$)|{0} ?".format(r"[\u2600-\u27bf\U0001f300-\U0001faff][\ufe0f\u200d]*"))
_OPENS = re.compile(r"(?:Open|Begin|Start|Lead) with [^,]*$")
_AS_WELL = re.compile(r"(?i)\b(?:also|too|as well)\b")
_OF_A_WHOLE = frozenset(("layout", "docstring", "exporting"))  # Forms that a whole text has, and no part of it.
_SEVERAL = re.compile(r", (?!\w+ing |in the order |\w+est first)| then |: ")


def at_odds(passage: Passage, said: str) -> frozenset[str]:
    """The matters of form on which they differ."""
    if passage.forbids or passage.commands or not _PRESCRIBES.search(passage.text) or goes_with(passage, said):
        return frozenset()
    return FORMS & notions_in(re.sub(r"\([^)]*\)", "", passage.text)) & notions_in(said)


def goes_with(passage: Passage, said: str) -> bool:
    """They name the same form: "keep paragraphs short" does not differ from "write paragraphs"."""
    ours, theirs = (
        parts_of(" ".join(word for form in FORMS for word in notion_words(form, each))) for each in (said, passage.text)
    )
    return set() != ours <= theirs and not ours & read(said).rejected


def other_choice(case: Case) -> list[Edit]:
    """One sentence asks for one of some rivals, and the user for another. The old one's example goes."""
    prose = (each for each in passages_of(case.item.text) if each.line not in case.outline.code and not each.commands)
    changed = {each: text for each in prose if each.whole and not each.forbids and (text := _with_rivals(each, case))}
    if len(changed) != 1:
        return []
    target, text = changed.popitem()
    asked = (each for group in RIVALS for each in group if FORMS & notions_in(each) & target.terms)
    usual = (each for each in asked if sum(bool(_naming(each).search(one.text)) for one in case.readings) > 1)
    lacking = any(_is_wanted(each, case.readings) and not _naming(each).search(text) for each in usual)
    return [] if lacking else _in_place_of(target, text, case)


def other_opening(case: Case) -> list[Edit]:
    """The skill says what to open with, the user objects to that, and their sentence says what comes first."""
    openings = [each for each in passages_of(case.item.text) if _OPENS.match(each.text) and not each.commands]
    if len(openings) != 1 or not openings[0].whole or not _OPENS.match(case.sentence):
        return []
    own = openings[0].terms - case.topic - gist_of(case.sentence)
    objected = sum(bool(own & gist_of(each.text)) for each in case.readings) > 1
    return _in_place_of(openings[0], case.sentence, case) if objected else []


def other_number(case: Case) -> list[Edit]:
    """Two corrections give a number that the skill lacks, and one of them also the number that it has in its place."""
    said = [set(_NUMBER.findall(each.text)) for each in case.readings]
    own = Counter(_NUMBER.findall(case.item.body))
    wanted = [each for each in set().union(*said) if sum(each in one for one in said) > 1 and not own[each]]
    old = {each for one in said if one.intersection(wanted) for each in one if own[each] == 1}
    having = [each for each in passages_of(case.item.text) if old.intersection(_NUMBER.findall(each.text))]
    if len(wanted) != 1 or len(having) != 1 or len(old) != 1 or having[0].commands:
        return []
    text = _NUMBER.sub(lambda found: wanted[0] if found[0] in old else found[0], having[0].text)
    return [case.outline.replace(having[0].line, case.outline.lines[having[0].line].replace(having[0].text, text, 1))]


def without_example(case: Case) -> list[list[Edit]]:
    """A line such as "Use this style:" and its block give way together. If that is too much, the block is a warning."""
    outline, forms = case.outline, FORMS & notions_in(case.sentence)
    openings = [at for at in sorted(outline.code) if at - 1 not in outline.code]
    for opening in openings if forms and _CHOOSES.search(case.sentence) else ():
        above = max((at for at in range(opening) if outline.lines[at].strip()), default=opening)
        end = next(at for at in count(opening) if at not in outline.code)
        old = "".join(outline.lines[above:end])
        if re.fullmatch(r"Use [^.`]*:\s*", outline.lines[above]) and _is_all_about(forms, old):
            whole = Edit(above, end, old, case.sentence + outline.newline)
            return [[whole], [outline.replace(above, f"{case.sentence} Do not write it like this:")]]
    return []


def _is_all_about(forms: frozenset[str], example: str) -> bool:
    """A template that has a time or an emoji on one of its lines is about much else."""
    lines = [each for each in example.splitlines()[1:] if each.strip() and not is_fence(each)]
    having = sum(bool(forms & notions_in(each)) for each in lines)
    return bool(forms & notions_in(example) & _OF_A_WHOLE) or having * 2 > len(lines)


def reworded(target: Passage, said: str, about: frozenset[str], case: Case) -> list[Edit]:
    """With the user's sentence in place of the one clause that has a term of `about`."""
    parts = clauses(_PLACE.sub("", _EXAMPLE.sub("", target.text)).rstrip("."))
    gone = [each for each in parts if about & gist_of(each)]
    others = (each for each in passages_of(case.item.text) if each not in (target, _sequel(target, said, case)))
    if (
        len(gone) != 1
        or target.line in case.outline.code
        or target.text.startswith("|")
        or any(at_odds(each, said) for each in others)
    ):
        return []
    if _SEVERAL.search(re.sub("`.*?`", "", gone[0])) or (parts[1:] and not target.text.startswith(parts[0])):
        return []
    if target.deed != target.text and not about & gist_of(target.deed):
        return _in_place_of(target, f"{target.deed}. {as_sentence(said)}", case)
    text = " ".join(as_sentence(said) if each in gone else f"{each[0].upper()}{each[1:]}." for each in parts)
    return _in_place_of(target, text, case)


def _with_rivals(passage: Passage, case: Case) -> str:
    text = bare = _EXAMPLE.sub("", passage.text)
    for rivals in RIVALS:
        used = next((found[0] for each in rivals if (found := _naming(each).search(bare))), "")
        wanted = [
            each for each in rivals if used and not _naming(each).search(bare) and _is_wanted(each, case.readings)
        ]
        if len(wanted) == 1 and _is_objected_to(used, passage, case) and not _stands_elsewhere(used, passage, case):
            text = text.replace(used, wanted[0].upper() if used.isupper() and "case" not in wanted[0] else wanted[0])
    if text != bare and bare.istitle():  # It showed the old case by its own example.
        return text.capitalize()
    return text * (text != bare)


def _is_wanted(rival: str, readings: list[Reading]) -> bool:
    terms = read(rival).terms
    naming = [each for each in readings if _naming(rival).search(each.text)]
    rejected = any(terms and terms <= each.said.rejected - each.said.wanted for each in naming)
    return bool(naming) and not rejected and not any(_AS_WELL.search(each.text) for each in naming)


def _is_objected_to(old: str, passage: Passage, case: Case) -> bool:
    """By name, or by two corrections that are about that matter of form."""
    about = sum(bool(FORMS & each.notions & passage.terms) for each in case.readings)
    return about > 1 or any(_naming(old).search(each.text) for each in case.readings)


def _stands_elsewhere(old: str, target: Passage, case: Case) -> bool:
    """Then one changed sentence would leave the skill at odds with itself."""
    others = (each for each in passages_of(case.item.text) if each != target)
    return any(_naming(old).search(each.text) or (" " in old and read(old).terms <= each.terms) for each in others)


def _naming(rival: str) -> re.Pattern[str]:
    spellings = re.sub("[ -]", "[ -]?", rival.replace("case", " case")).replace("hour", "h(?:our)?")
    return re.compile(rf"(?i)(?<![\w.-]){spellings}(?=s?\b)")


def _in_place_of(target: Passage, text: str, case: Case) -> list[Edit]:
    old = f"{target.text} {sequel.text}" if (sequel := _sequel(target, text, case)) else target.text
    lines = dict(case.outline.body()) | {target.line: case.outline.lines[target.line].replace(old, text, 1)}
    if "emoji" in notions_in(text) & target.terms and read(text).rejected:
        lines = {index: _EMOJI.sub("", line) for index, line in lines.items()}  # Its examples would still ask for them.
    return [case.outline.replace(index, line) for index, line in lines.items() if line != case.outline.lines[index]]


def _sequel(target: Passage, said: str, case: Case) -> Passage | None:
    """The next sentence, if it only gives an example or says more of what is now banned."""
    banned = read(said).rejected - read(said).wanted - case.topic
    for one, other in pairwise(passages_of(case.item.text)):
        if one == target and other.line == one.line:
            about = parts_of(" ".join(re.findall(r"^\w+ the (\w+)", other.text))) & one.terms
            return other if other.text.startswith("For example") or (about & banned and not other.commands) else None
    return None
