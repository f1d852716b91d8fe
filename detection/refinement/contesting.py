"""The passage that several corrections speak of, where they reject what it asks for."""

import re
from collections import Counter
from itertools import count, pairwise

from detection.refinement.cases import Case
from detection.refinement.deeds import step_name
from detection.refinement.instructions import as_sentence, is_general_order, is_general_rule, requests_in
from detection.refinement.moving import without_step
from detection.refinement.outline import Edit, marker_of
from detection.refinement.passages import Passage, passages_of, pulls_of, target_of
from detection.refinement.statements import gist_of, read
from ingest.text.notions import ASKING, FORMS, LATER, notions_in, wants_sooner
from ingest.text.sentences import clauses
from ingest.text.thesaurus import RIVALS

_EXAMPLE = re.compile(
    r",? (?:such as|like|e\.g\.|for example|as in|so that|where) .*?(?=\.?$)| \([^)]*\)"
    r"|[:,] `[^`]*`(?:,? (?:or )?`[^`]*`)*(?=[.,]|$)"
)
_ANY_DEED = gist_of("touch open alone bother step thing")
_ADDS = re.compile(
    r"(?i)\b(?:also|too|add|include|needs?|forget|every|each|always|must|ha(?:s|ve) to|link|mention|give|say)\b"
)
_CHOOSES = re.compile(r"(?i)^use |, not |\binstead\b|\brather than\b")
_RESTORES = ("git restore", "git checkout")
_SEVERAL = re.compile(r", (?!\w+ing )| then |: ")


def contested(case: Case) -> Passage | None:
    """What is banned or was undone, or else what asks for another way than the user does."""
    bans, passages = _bans(case), [each for each in passages_of(case.item.text) if not each.forbids]
    banned = _meant([each for each in passages if any(_hits(ban, each, case) for ban in bans)], case)
    steps = [each for each in passages if _is_undone(each, case)]
    undone = _meant([each for each in steps if case.scope.ran & set(map(step_name, each.commands))] or steps, case)
    complained_of = case.target if case.target in passages and _is_complained_of(case.target, case) else None
    about_form = (each for each in passages if each.terms & _forms(case) & notions_in(case.sentence))
    return banned or undone or complained_of or next(about_form, None)


def _meant(passages: list[Passage], case: Case) -> Passage | None:
    return target_of([{each: one.pulls[each] for each in passages if each in one.pulls} for one in case.readings])


def _is_complained_of(target: Passage, case: Case) -> bool:
    """The complaints name something of it that the user's instruction does without."""
    if target.terms & _forms(case):
        return True
    adds = _ADDS.search(case.sentence) or wants_sooner(case.sentence) or LATER.search(case.sentence)
    named = {term for each in case.readings for term in each.terms & target.terms} - gist_of(case.sentence) - case.topic
    own = any(pulls_of([term], case.item.text).get(target) == 1 for term in named)
    return bool(case.sentence) and own and not (adds or target.commands)


def _forms(case: Case) -> frozenset[str]:
    """The matters of form that the instruction, or most of the corrections, are about."""
    usual = (form for form in FORMS if sum(form in each.notions for each in case.readings) * 2 > len(case.readings))
    return FORMS & notions_in(case.sentence) | frozenset(usual)


def _is_undone(target: Passage, case: Case) -> bool:
    """It is a step, files that it is about were restored, and nothing else was done for it."""
    restored = (each for each in case.readings if any(one.startswith(_RESTORES) for one in each.deed.mended))
    listed = marker_of(case.outline.lines[target.line]) or target.line in case.outline.code
    return bool(listed) and sum(target in each.pulls and not each.deed.added for each in restored) > 1


def other_choice(case: Case) -> list[Edit]:
    """One sentence asks for one of some rivals, and the user for another. The old one's example goes."""
    prose = (each for each in passages_of(case.item.text) if each.line not in case.outline.code and not each.commands)
    changed = {each: text for each in prose if each.whole and not each.forbids and (text := _with_rivals(each, case))}
    return _in_place_of(*changed.popitem(), case) if len(changed) == 1 else []


def _with_rivals(passage: Passage, case: Case) -> str:
    text = bare = _EXAMPLE.sub("", passage.text)
    for rivals in RIVALS:
        used = next((found[0] for each in rivals if (found := _naming(each).search(bare))), "")
        wanted = [each for each in rivals if used and not _naming(each).search(bare) and _is_wanted(each, case)]
        naming = sum(any(_naming(each).search(one.text) for each in rivals) for one in case.readings) if wanted else 0
        if len(wanted) == 1 and (naming > 1 or passage == case.target) and not _stands_elsewhere(used, passage, case):
            text = text.replace(used, wanted[0].upper() if used.isupper() and "case" not in wanted[0] else wanted[0])
    return text * (text != bare)


def given_up(case: Case) -> list[Edit]:
    """A step that is banned goes. A sentence gives way to the user's, since the agent may do it unasked."""
    if edits := _without_example(case):
        return edits
    if not (target := contested(case)) or not target.whole:
        return []
    ban = _ban_on(target, case)
    alone = sum(each.line == target.line for each in passages_of(case.item.text)) == 1
    listed = not re.fullmatch(r"\s*[-*+]\s+|", marker_of(case.outline.lines[target.line]))
    if alone and _is_undone(target, case):
        return [] if _names_another_place(case) else without_step(case.outline, target.line)
    if target.commands:
        return without_step(case.outline, target.line) if alone and ban and _is_needless(target, ban, case) else []
    if alone and listed and ban and not target.terms & FORMS and _is_its_verb(ban, target):
        return without_step(case.outline, target.line)
    return _reworded(target, ban, case)


def _names_another_place(case: Case) -> bool:
    """Then the step is still wanted, with another file."""
    named = (found for each in case.readings for found in re.findall(r"[\w/-]+\.[a-z]{2,4}\b", each.text))
    restored = " ".join(command for each in case.readings for command in each.deed.mended)
    return any(each not in case.item.body and each not in restored for each in named)


def _without_example(case: Case) -> list[Edit]:
    """A line such as "Use this style:" and the block that shows it give way together."""
    lines, forms = case.outline.lines, _forms(case) & notions_in(case.sentence)
    openings = [at for at in sorted(case.outline.code) if at - 1 not in case.outline.code]
    for opening in openings if forms and _CHOOSES.search(case.sentence) else ():
        above = max((at for at in range(opening) if lines[at].strip()), default=opening)
        if re.fullmatch(r"[A-Z][^.`]*:\s*", lines[above]) and forms & notions_in(lines[above]):
            end = next(at for at in count(opening) if at not in case.outline.code)
            return [Edit(above, end, "".join(lines[above:end]), case.sentence + case.outline.newline)]
    return []


def _reworded(target: Passage, ban: str, case: Case) -> list[Edit]:
    """Of a sentence with several orders, only the one that is contested."""
    forms = target.terms & _forms(case)
    orders = [order for each in case.readings for order in requests_in(each.text) if is_general_rule(order)]
    instead = next((each for each in orders if forms & notions_in(each) and read(each).wanted), "")
    chosen = next((each for each in orders if ban and _CHOOSES.search(each) and as_sentence(each) in case.sentence), "")
    said = instead or chosen or (ban if is_general_order(ban) else "")
    about = forms & notions_in(said) or _bans(case).get(ban, target.terms)
    parts = clauses(_EXAMPLE.sub("", target.text).rstrip("."))
    gone = [each for each in parts if about & gist_of(each)]
    example = _example_of(target, case)
    others = (each for each in passages_of(case.item.text) if each not in (target, example) and not each.forbids)
    if not said or len(gone) != 1 or target.line in case.outline.code or any(forms & about & e.terms for e in others):
        return []
    if _SEVERAL.search(re.sub("`.*?`", "", gone[0])) or (parts[1:] and not target.text.startswith(parts[0])):
        return []
    text = " ".join(as_sentence(said) if each in gone else f"{each[0].upper()}{each[1:]}." for each in parts)
    return _in_place_of(target, text, case)


def _bans(case: Case) -> dict[str, frozenset[str]]:
    """Each order that forbids something outright, with the gist of that."""
    found = {}
    for order in (order for each in case.readings for order in each.orders):
        said = read(order)
        if said.rejected and not (wants_sooner(order) or LATER.search(order) or ASKING in notions_in(order)):
            words = " ".join(word for word in order.split() if read(word).terms & said.rejected)
            found[order] = (gist_of(words) | said.rejected) - said.wanted - case.topic
    return found


def _ban_on(target: Passage, case: Case) -> str:
    hits = {order: len(banned & target.terms) for order, banned in _bans(case).items() if _hits(order, target, case)}
    return max(
        hits, key=lambda order: (is_general_order(order), as_sentence(order) in case.sentence, hits[order]), default=""
    )


def _hits(ban: str, passage: Passage, case: Case) -> bool:
    """Most of what it forbids stands there. "No npm audit" says nothing against `npm install`."""
    banned = _bans(case)[ban]
    words = (read(ban).rejected | read(ban).places) - case.topic - _ANY_DEED
    return bool(banned & notions_in(ban) & passage.terms) or len(words & banned & passage.terms) * 2 > len(words)


def _is_needless(target: Passage, ban: str, case: Case) -> bool:
    """Nothing is wanted in its place, and the ban is on the command and not on a flag or a value of it."""
    [step, *others] = map(step_name, target.commands)
    again = any(step_name(each) == step for one in case.readings for each in one.occasion.steps)
    done = Counter(each[:2] for one in case.readings for each in set(one.deed.rewrites))
    changed = max(done.values(), default=0) > 1 or any(each.said.swap for each in case.readings)
    flags = any(term.startswith("-") for term in read(ban).rejected)
    named = _bans(case)[ban] & gist_of(re.sub(r" -.*", "", target.commands[0])) or _is_its_verb(ban, target)
    return bool(named) and not (others or again or changed or flags)


def _is_its_verb(ban: str, target: Passage) -> bool:
    return bool(read(ban).rejected & gist_of(target.text.partition(" ")[0])) or bool(
        notions_in(ban) & notions_in(target.text)
    )


def _in_place_of(target: Passage, text: str, case: Case) -> list[Edit]:
    old = f"{target.text} {example.text}" if (example := _example_of(target, case)) else target.text
    return [case.outline.replace(target.line, case.outline.lines[target.line].replace(old, text, 1))]


def _example_of(target: Passage, case: Case) -> Passage | None:
    following = (other for one, other in pairwise(passages_of(case.item.text)) if one == target)
    return next((each for each in following if each.line == target.line and each.text.startswith("For example")), None)


def _naming(rival: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![\w.-]){re.sub('[ -]', '[ -]?', rival)}(?=s?\b)")


def _is_wanted(rival: str, case: Case) -> bool:
    terms = read(rival).terms
    naming = [each for each in case.readings if _naming(rival).search(each.text)]
    return bool(naming) and not any(terms and terms <= each.said.rejected - each.said.wanted for each in naming)


def _stands_elsewhere(old: str, target: Passage, case: Case) -> bool:
    """Then one changed sentence would leave the skill at odds with itself."""
    others = (each for each in passages_of(case.item.text) if each != target)
    return any(_naming(old).search(each.text) or (" " in old and read(old).terms <= each.terms) for each in others)
