"""The user's sentence, in the place of one that says otherwise or as a rule of its own."""

import re
from collections.abc import Iterator
from functools import partial

from detection.refinement.amendments.bans import are_narrower
from detection.refinement.amendments.candidates import Candidate, Case, Kind
from detection.refinement.amendments.contradiction import says_otherwise
from detection.refinement.amendments.stances import has_their_form, shares_their_ban
from detection.refinement.document.commands import Command
from detection.refinement.document.passages import forbids, skill_of
from detection.refinement.document.rearranging import replaced, restated, without
from detection.refinement.document.tree import Node, Part, bare, opening_of
from detection.refinement.outline import add_rule, apply_edits, outline_of, says_already
from detection.refinement.statements import contradicts, gist_of, parts_of, read
from detection.refinement.weights import Cues
from ingest.text.notions import FORMS, MANNERS, notions_in
from ingest.text.sentences import is_order, uncapitalised

_PRESCRIBES = re.compile(
    r"(?i)(?:^|\band |\bas |\bhas:? )(?:write|use|give|start|begin|open|describe|name|follow|list|format|present|group"
    r"|put|make|refer|order|sort|prefix|include|explain|end|keep|an?|the|one)\b"
)
# Where a sentence goes on to say how, and would be whole without.
_TAIL = re.compile(
    r",? (?=\w+ing (?:the|each|every|what|all|an?) |with(?:out)? |by |followed by |along with |plus )"
    r"|, (?=and |as |in )|: (?=\w+ )"
)
_QUOTES_CODE = re.compile(r"(?m)^(?:>| {4}).*`\w+[.#(]")
_RUNS = re.compile(r"(?i)\b(?:with|run) `$")
_GOOD = 0.4
_LABEL = 5  # Words.
_LONGEST = 16  # Lines.
_EMOJI = re.compile(r" {0}(?=\s*$)|{0} ?".format(r"[\u2600-\u27bf\U0001f300-\U0001faff][\ufe0f\u200d]*"), re.MULTILINE)
_ASKS_FOR_EMOJI = re.compile(rf"\b(?:an?|with|and) (?:{_EMOJI.pattern})")


def candidates(case: Case) -> Iterator[Candidate]:
    contrary = _of_a_rejected_form(case)
    for node in (each for each in case.skill.passages if each.part == Part.SENTENCE and _may_give_way(each, case)):
        if node not in contrary and _only_its_example_is_meant(node, case):
            continue
        cues = case.about(node) | _of_the_sentence(node, case)
        for start, end, how in _stretches(node, case):
            drafts = partial(_reworded, node, start, end, case)
            own = cues | _of_the_stretch(node, start, end, case) | {how: 1}
            gist, stretch = (node.start, node.end), range(start, end)
            yield Candidate(Kind.REWORD, own, case.sentence, drafts, node, gist, stretch, is_outright=node in contrary)
    if (shows_emoji := _only_shows_emoji(case)) or not says_otherwise(case):
        cues = {"something is spoken of": max(case.pulls.values()), "something says otherwise": _most_contrary(case)}
        banned = set.intersection(*(set(each.said.rejected - each.said.wanted) for each in case.readings))
        outright = any(term.isalpha() and term not in case.skill.spread for term in banned & gist_of(case.sentence))
        drafts = partial(_as_a_rule, _EMOJI.sub("", case.skill.text) if shows_emoji else case.skill.text, case)
        yield Candidate(Kind.RULE, cues, case.sentence, drafts, gist=Kind.RULE, is_outright=outright or shows_emoji)


def _bans_emoji(case: Case) -> bool:
    return "emoji" in notions_in(case.sentence) and bool(read(case.sentence).rejected)


def _only_shows_emoji(case: Case) -> bool:
    """They stand in its templates, and no sentence asks for them."""
    text = case.skill.root.text
    if not (_bans_emoji(case) and _EMOJI.search(text)):
        return False
    return not (_ASKS_FOR_EMOJI.search(text) or "emoji" in notions_in(_EMOJI.sub("", text)))


def _only_its_example_is_meant(sentence: Node, case: Case) -> bool:
    """A few words that only name the example's style go with it."""
    names_it = sentence.own.count(" ") < _LABEL and sentence.orders and case.rejecting([sentence.text])
    return sentence.own != sentence.text and not (names_it or case.naming([sentence.own]))


def _may_give_way(sentence: Node, case: Case) -> bool:
    orders_a_command = any(_is_run(each, case) for each in sentence.commands)
    if _has_an_example_apart(sentence) and "emoji" not in case.forms:  # It would go on showing the old way.
        return False
    return _is_small(sentence) and not (orders_a_command or are_narrower(sentence, case) or _agrees(sentence, case))


def _has_an_example_apart(sentence: Node) -> bool:
    """A block without commands follows it, or follows what is said next about it."""
    step = sentence.parent or sentence
    paragraph = step.parent or step
    blocks = paragraph.parent.children if paragraph.parent else [paragraph]
    below = blocks[blocks.index(paragraph) + 1 :][:1] if paragraph.end == step.end else []
    further = (each for each in step.walk() if each.start >= sentence.end)
    return any(each.part == Part.CODE and not each.commands for each in (*further, *below))


def _of_a_rejected_form(case: Case) -> list[Node]:
    """The one sentence that settles a matter of form which most of them object to, and settles it otherwise."""
    stating = (each for each in case.skill.passages if each.part == Part.SENTENCE and not forbids(each))
    settling = [each for each in stating if case.forms & notions_in(each.own) and _PRESCRIBES.search(bare(each.own))]
    if len(settling) != 1 or case.phrasing.quality <= _GOOD:
        return []
    said = read(case.sentence)
    rejected = said.rejected or case.about(settling[0]).get("rejected")
    return settling if rejected and not says_already(outline_of(settling[0].own), said) else []


def _agrees(node: Node, case: Case) -> bool:
    """It has every word that the user's sentence asks for, and none that is rejected."""
    own, typed = parts_of(node.own), parts_of(case.sentence)
    said = read(case.sentence)
    wanted = typed & said.wanted - said.rejected
    return bool(wanted) and wanted <= own and not own & said.rejected - wanted


def _is_run(command: Command, case: Case) -> bool:
    """Other code in a sentence is an example."""
    passage = case.skill.passage_of(command)
    seen = any(command in each.places for each in case.readings) and command.text.isascii()
    ordered = _RUNS.search(case.skill.text, passage.start, command.start)
    return passage.own.startswith("`") or bool(command.words[1:] and (seen or ordered))


def _is_small(sentence: Node) -> bool:
    """A block that it leads up to would go with it."""
    is_short = sentence.text.count("\n") < _LONGEST or [each.part for each in sentence.children] == [Part.CODE]
    return sentence.own == sentence.text or (is_short and not sentence.commands)


def _stretches(node: Node, case: Case) -> Iterator[tuple[int, int, str]]:
    """Not the whole of it, where one of its clauses, or most of a list in it, is not spoken of."""
    clauses = [each for each in node.children if each.part == Part.CLAUSE]
    listed = re.sub(r"`[^`]*`|\([^)]*\)|,? (?:such as|like|e\.g\.|for example) .*", "", bare(node.own)).split(", ")
    unspoken = sum(not case.naming([each]) and not gist_of(each) & case.usual_terms for each in listed)
    if all(case.pulls[each] for each in clauses) and unspoken < 2:
        yield node.start, node.end, "whole"
    if all(each.text[0].islower() for each in clauses[1:]):  # Or else they are names in a list.
        yield from ((each.start, each.end, "a clause") for each in clauses[bool(opening_of(node.own)) :])
    masked = re.sub(r"`[^`]*`|\([^)]*\)|\"[^\"]*\"", lambda found: "_" * len(found[0]), node.own)
    for found in _TAIL.finditer(masked, len(opening_of(node.own))) if not node.children else ():
        if masked[: found.start()].count(" ") > 2:
            yield node.start + found.start(), node.end, "its end"


def _of_the_sentence(node: Node, case: Case) -> Cues:
    said, terms, stated = read(case.sentence), gist_of(case.sentence), read(node.own)
    forms = FORMS & {notion for each in case.readings for notion in each.notions}
    others = (each for each in case.skill.passages if not node.holds(each.start))
    return {
        "in the sentence": min(2, case.sentence_pulls.get(node, 0)),
        "says the same": len(terms & case.skill.terms[node]) / max(1, len(terms)),
        "bans the same": bool(said.rejected & stated.rejected),
        "bans what they ban": case.share(lambda each: each.said.rejected & stated.rejected),
        "wants what they want": case.share(lambda each: (each.said.wanted - each.said.rejected) & stated.wanted),
        "contradicted": case.share(lambda each: contradicts(each.said, stated)),
        "same matter of form": bool(forms & case.skill.terms[node]),
        "that matter is elsewhere too": any(forms & case.skill.terms[each] for each in others),
        "only describes": not (node.orders or _PRESCRIBES.search(node.own)),
        "same manner": bool(_manners(case) & notions_in(node.own)),
        "a notion of theirs": case.share(lambda each: each.notions & notions_in(node.own)),
        "has their form": has_their_form(node, case),
        "shares their ban": shares_their_ban(node, case),
        "narrowed": len(terms & case.usual_terms - case.skill.terms[node]) if said.rejected and not said.wanted else 0,
        "prescribes": bool(_PRESCRIBES.search(node.own)),
        "gives an example": bool(re.search(r"[`\"]|e\.g\.|such as", node.own)) and not node.commands,
        "leads up to a block": node.own != node.text,
    }


def _of_the_stretch(node: Node, start: int, end: int, case: Case) -> Cues:
    inside = gist_of(node.source[start:end])
    outside = gist_of(node.source[node.start : start] + node.source[end : node.end]) - inside
    spoken = {term for each in case.readings for term in each.terms}
    return {
        "unspoken words that go": min(12, len(inside - spoken)) / 4,
        "spoken words that go": min(3, len(inside & spoken)),
        "spoken words that stay": min(3, len(outside & spoken)),
        "usual words that stay": min(2, len(outside & case.usual_terms)),
        "rejected words that go": min(
            2, len(inside & {term for each in case.readings for term in each.said.rejected - each.said.wanted})
        ),
        "wanted words that go": min(
            2, len(inside & {term for each in case.readings for term in each.said.wanted - each.said.rejected})
        ),
        "parts that go": min(3, len(re.findall(r", | and ", node.source[start + 2 : end]))),
    }


def _most_contrary(case: Case) -> float:
    return max((case.about(each).get("rejected", 0) for each in case.skill.passages), default=0)


def _reworded(node: Node, start: int, end: int, case: Case) -> Iterator[str]:
    if not case.sentence or _leaves_the_old_form(node, case):
        return
    opening = opening_of(node.own)
    if (start, end) == (node.start, node.end):
        said = opening + uncapitalised(case.sentence) if opening and is_order(case.sentence) else case.sentence
        text = restated(node, said)
    else:
        clause = next((each for each in node.children if each.start == start), None)
        rest = without(clause) if clause else node.source[:start] + "." + node.source[end:]
        if not rest:
            return
        at = node.end + len(rest) - len(node.source)
        first = start == node.start
        text = f"{rest[:start]}{case.sentence} {rest[start:]}" if first else f"{rest[:at]} {case.sentence}{rest[at:]}"
    if not (text := _without_its_like(text, node, case)):
        return
    if not (_bans_emoji(case) and "emoji" in case.skill.terms[node]):
        yield text
        if [each.part for each in node.children] == [Part.CODE]:  # Its example may be too long to go.
            yield replaced(node, f"{case.sentence} Do not write it like this:{node.text.removeprefix(node.own)}")
    elif not _ASKS_FOR_EMOJI.search(text):
        yield _EMOJI.sub("", text)  # Its examples would still ask for them.


def _manners(case: Case) -> frozenset[str]:
    return MANNERS & (case.usual_terms | notions_in(case.sentence))


def _leaves_the_old_form(sentence: Node, case: Case) -> bool:
    """An example elsewhere in its section would go on showing it."""
    forms = case.forms & notions_in(sentence.own) - {"emoji"}
    section = next(each for each in sentence.ancestors() if each.part == Part.SECTION)
    examples = (each for each in section.walk() if each.part == Part.LINE and not sentence.holds(each.start))
    shows_code = "tone" in notions_in(sentence.own) and _QUOTES_CODE.search(section.text)
    return bool(shows_code) or any(forms & notions_in(each.own) for each in examples)


def _without_its_like(text: str, node: Node, case: Case) -> str:
    """Other orders may ask for the very manner that is objected to. Empty if one of them cannot be taken out."""
    manners = _manners(case)
    if not manners & notions_in(node.own) and not read(case.sentence).rejected:
        return text
    while text:
        others = (each for each in skill_of(text).passages if each.own not in case.sentence and not forbids(each))
        alike = next((each for each in others if each.orders and manners & notions_in(each.own)), None)
        if not alike:
            break
        clauses = [each for each in alike.children if each.part == Part.CLAUSE and manners & notions_in(each.own)]
        text = without(clauses[0] if clauses else alike) if not alike.commands else ""
    return text


def _as_a_rule(text: str, case: Case) -> Iterator[str]:
    if case.sentence:
        yield apply_edits(text, [add_rule(outline_of(text), case.sentence, case.usual_terms | gist_of(case.sentence))])
