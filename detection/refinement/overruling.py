"""What a skill says that a correction contradicts: it gives way, and the rest of its line stays."""

import re
from collections.abc import Iterator

from detection.refinement.bans import is_narrower
from detection.refinement.deeds import step_name
from detection.refinement.excision import is_spoken_of
from detection.refinement.mentions import mentions_in
from detection.refinement.outline import Edit, Outline, marker_of
from detection.refinement.passages import is_ban, passages_of
from detection.refinement.rejections import Rejections
from detection.refinement.statements import LENGTH, Statement, contradicts, read, rejects, terms_of
from ingest.text import lexicon
from ingest.text.notions import wants_sooner
from ingest.text.sentences import clauses, is_order

_NUMBER = re.compile(r"\b\d+(?:\.\d+)*\b")
_CONDITION = re.compile(r"(?i)^(?:if|when|after|before|for|once) [^,]+, ")
_ASIDE = re.compile(
    r" \([^)]*\)|,? (?:such as|like|e\.g\.|for example|so that|as in|where|because) .*|(?<=`),? (?:and |or )?`[^`]+`"
)
_PHRASES = re.compile(r", (?![^(]*\))(?=(?:[^`]*`[^`]*`)*[^`]*$)| (?=(?:followed by|along with|plus) )")
_OPENS_WITH = re.compile(r"(?i)(?:open|start|begin|lead)(?: \w+){0,2} with ")
_DEPENDS = re.compile(r"(?i)\b(?:it|its|them|their)\b|^\w+ on$")  # On the clause before it.
_CHOICE = re.compile(r"(?i)\b(?:use|uses|in|as|with) (?:an? |the )?(?P<kind>\w+) (?P<thing>\w+)\b(?: \([^)]*\))?")


def renumbered(outline: Outline, sentence: str) -> list[Edit]:
    """A line that says the same with another number gets the user's number."""
    numbers, words = _NUMBER.findall(sentence), terms_of(_NUMBER.sub(" ", sentence))
    if len(numbers) != 1 or len(words) < 2:
        return []
    for index, line in outline.body():
        marker = marker_of(line)
        text = line.removeprefix(marker)
        own = _NUMBER.findall(text)
        if len(own) == 1 and own != numbers and words <= terms_of(text):
            return [outline.replace(index, marker + _NUMBER.sub(numbers[0], text))]
    return []


def overruled(outline: Outline, sentence: str, rejected: Rejections, topic: set[str]) -> list[Edit]:
    """Only where one place asks for the opposite. Of several, none is surely the one."""
    found = []
    for index, part in _sentences(outline):
        deed = "`" in part or index in outline.code or terms_of(part.partition(" ")[0]) & read(sentence).rejected
        if part.startswith('"') or (deed and is_narrower(sentence, part, topic)):
            continue
        if "`" in part and is_spoken_of(outline, index, part):
            continue
        if index in outline.code:
            alone = not re.search(r"&&|[;|]", part) and step_name(part) in rejected.ran
            needless = not (rejected.of_flags or rejected.replaced or read(sentence).wanted)
            new = f"# {sentence}" if alone and needless and rejected.hit(part) else ""
        else:
            new = _other_choice(part, sentence) or _given_way(part, sentence, rejected, topic)
        found += [outline.replace(index, outline.lines[index].replace(part, new, 1))] * bool(new)
    return found if len(found) == 1 else []


def contrary_line(outline: Outline, rejected: Rejections) -> int:
    """The number of a line whose command or order is banned, or 0."""
    commands = [(each.line, each.text) for each in mentions_in(outline) if " " in each.text]
    parts = ((index, _CONDITION.sub("", part)) for index, part in _sentences(outline))
    orders = [(index, part) for index, part in parts if (is_order(part) or part[0] == "`") and not is_ban(part)]
    return next((index + 1 for index, text in commands + orders if rejected.hit(text)), 0)


def _sentences(outline: Outline) -> Iterator[tuple[int, str]]:
    return (
        (each.line, each.text) for each in passages_of("".join(outline.lines)) if each.whole and each.text[0] != "|"
    )


def _given_way(part: str, sentence: str, rejected: Rejections, topic: set[str]) -> str:
    """The part with the user's sentence in place of the clause or the phrase that contradicts it."""
    order = _CONDITION.sub("", part.rstrip("."))
    whole = clauses(order)
    gone = [each for each in whole if _opposite(each, sentence, topic) or _is_rejected(each, rejected)]
    if not gone and rejected.hit(part) and not is_ban(order) and rejected.open(order):
        gone = list(whole[:1])
    # A command with something wrong in it is mended or left alone. The sentence cannot do its job.
    if len(gone) != 1 or (", not " in sentence and re.search(r"`\S+ [^`]+`", gone[0])):
        return ""
    if rest := _without_phrase(gone[0], rejected):
        return f"{part.replace(gone[0], rest)} {sentence}"
    head = re.split(r" (?:with|that|which) (?!`)|: (?!`)", plain := _ASIDE.sub("", gone[0]))[0]
    plain = head if rejected.hit(head) else plain
    if re.search(r", | then |`.*`.*`", plain) or (re.search(r" and (?!\d)", plain) and not rejected.open(plain)):
        return ""
    at = whole.index(gone[0])
    before = f"{part[: part.index(whole[at - 1]) + len(whole[at - 1])]}. " if at else ""
    after = part[part.rindex(whole[at + 1]) :] if whole[at + 1 :] and not _DEPENDS.search(whole[at + 1]) else ""
    return f"{before}{sentence} {after[:1].upper()}{after[1:]}".rstrip()


def _is_rejected(clause: str, rejected: Rejections) -> bool:
    return rejected.hit(re.sub(r" \([^)`]*\)", "", clause)) and not is_ban(clause)


def _opposite(clause: str, sentence: str, topic: set[str]) -> bool:
    stated, wanted = read(clause), read(sentence)
    if _OPENS_WITH.match(clause) and _OPENS_WITH.match(sentence) and "`" not in clause:
        return True
    shared = (stated.terms & wanted.terms) - topic - {LENGTH}
    if shared and wants_sooner(sentence) and "afterwards" in clause and "`" not in clause:
        return True
    same_matter = len(shared) * 2 >= len(stated.terms - topic) > 0 and len(shared) * 2 >= len(wanted.terms - topic)
    return (
        same_matter
        and wanted.marked <= stated.terms | {LENGTH}
        and (rejects(wanted, stated) or rejects(stated, wanted))
    )


def _without_phrase(clause: str, rejected: Rejections) -> str:
    """Where what is banned is one of a list, or is tacked on after a comma. Empty otherwise."""
    first, *others = _PHRASES.split(clause)
    gone = [each for each in others if rejected.hit(each)]
    if len(gone) != 1 or rejected.hit(first) or re.search(r". (?:and|or) |^\S+$", _ASIDE.sub("", gone[0])):
        return ""
    if first.endswith("`") and gone[0].startswith("`"):
        return ""  # One list of names, which the ban is about as a whole.
    rest = re.sub(rf",? {re.escape(gone[0])}", "", clause, count=1)
    return re.sub(r", (?!.*, )", " and ", rest) if gone[0].startswith("and ") else rest


def _other_choice(part: str, sentence: str) -> str:
    """ "Use sentence case" against "Headings use Title Case"."""
    wanted = _CHOICE.search(sentence)
    if not wanted or read(sentence).rejected or read(part).rejected:
        return ""
    for found in _CHOICE.finditer(part):
        kinds = {each["kind"].lower() for each in (found, wanted)}
        if found["thing"].lower() == wanted["thing"].lower() and len(kinds - lexicon.FILLER) == 2:
            return f"{part[: found.start('kind')]}{wanted['kind']} {wanted['thing']}{part[found.end() :]}"
    return ""


def says_already(outline: Outline, wanted: Statement) -> int:
    """The number of a line that does, or 0."""
    for index, line in outline.body():
        stated = read(line.removeprefix(marker_of(line)))
        if index not in outline.code and wanted.terms and wanted.terms <= stated.terms and not line.startswith("#"):
            agrees = wanted.rejected <= stated.rejected and not contradicts(wanted, stated)
            if agrees and (wanted.rejected or wanted.wanted & stated.wanted or wanted.terms == stated.terms):
                return index + 1
    return 0
