"""What a skill says that a correction contradicts: it gives way, and the rest of its line stays."""

import re
from collections.abc import Iterator, Sequence

from detection.refinement.mentions import mentions_in
from detection.refinement.outline import Edit, Outline, marker_of
from detection.refinement.readings import Reading, parts_of
from detection.refinement.statements import LENGTH, Statement, contradicts, read, rejects, terms_of
from ingest.text import lexicon
from ingest.text.notions import BREVITY, SOONER
from ingest.text.sentences import clauses, is_order

_NUMBER = re.compile(r"\b\d+(?:\.\d+)*\b")
_LABEL = re.compile(r"\*\*[^*]+\*\*:? ")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) +(?=[A-Z`])")
_ASIDE = re.compile(r" \([^)]*\)|,? (?:such as|like|e\.g\.|for example|so that) .*")
_AT_LENGTH = re.compile(r"(?i)\b(?:thorough(?:ly)?|detailed|in (?:full|detail|depth)|comprehensive|exhaustive)\b")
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


def overruled(outline: Outline, sentence: str, readings: Sequence[Reading], topic: set[str]) -> list[Edit]:
    """Only where one place asks for the opposite. Of several, none is surely the one."""
    bans = list(_bans(sentence, readings, topic))
    found = []
    for index, part in _sentences(outline):
        if index in outline.code:
            alone = not re.search(r"&&|[;|]", part) and bool(re.match(r"[a-z./][\w./-]* [\w-]", part))
            new = f"# {sentence}" if alone and any(ban <= parts_of(part) for ban in bans) else ""
        else:
            new = _other_choice(part, sentence) or _given_way(part, sentence, bans, readings, topic)
        found += [outline.replace(index, outline.lines[index].replace(part, new, 1))] * bool(new)
    return found if len(found) == 1 else []


def contrary_line(outline: Outline, sentence: str, readings: Sequence[Reading], topic: set[str]) -> int:
    """The number of a line whose command or order the sentence bans, or 0."""
    bans = list(_bans(sentence, readings, topic)) if read(sentence).rejected else []
    commands = [(each.line, each.text) for each in mentions_in(outline) if " " in each.text]
    orders = [(index, part) for index, part in _sentences(outline) if is_order(part) and not read(part).rejected]
    return next((index + 1 for index, text in commands + orders if any(ban <= parts_of(text) for ban in bans)), 0)


def _sentences(outline: Outline) -> Iterator[tuple[int, str]]:
    """Those that stand whole on one line, and the lines of code."""
    for index, line in outline.body():
        text = _LABEL.sub("", line.removeprefix(marker_of(line)).strip(), 1)
        if not text or text.startswith(("#", "|", "```", "~~~")):
            continue
        before, following = outline.lines[index - 1].strip(), "".join(outline.lines[index + 1 : index + 2])
        parts = [text] if index in outline.code else _SENTENCE_END.split(text)
        if index not in outline.code and following.strip() and not marker_of(following) and text[-1] not in ".!?":
            del parts[-1]
        opens = index in outline.code or marker_of(line) or not before or before[-1] in ".!?" or before[0] in "#-"
        yield from ((index, part) for part in parts[not opens :] if not part.endswith((":", "\\")))


def _bans(sentence: str, readings: Sequence[Reading], topic: set[str]) -> Iterator[set[str]]:
    """What is rejected outright, and is spoken of in more than one correction."""
    for text in (sentence, *(order for each in readings for order in each.orders)):
        said = read(text)
        banned = said.rejected - said.wanted - {LENGTH}
        qualified = SOONER.search(text) or lexicon.CONDITIONS.intersection(text.lower().split())
        recurs = text is sentence or banned <= said.marked or sum(bool(banned & each.terms) for each in readings) > 1
        if banned and recurs and not qualified:
            yield (banned - topic or banned) | (said.places - topic)


def _given_way(part: str, sentence: str, bans: list[set[str]], readings: Sequence[Reading], topic: set[str]) -> str:
    """The part with the user's sentence in place of the clause that contradicts it."""
    wanted, whole = read(sentence), clauses(part.rstrip("."))
    brief = all(BREVITY in each.notions for each in readings) and LENGTH not in wanted.wanted

    def contrary(clause: str) -> bool:
        stated = read(clause)
        shared = (stated.terms & wanted.terms) - topic - {LENGTH}
        if len(shared) * 2 >= len(stated.terms - topic) > 0 and len(shared) * 2 >= len(wanted.terms - topic):
            return rejects(wanted, stated) or rejects(stated, wanted)
        plain = not stated.rejected and not re.search(r" and | or | then |`.*`.*`", _ASIDE.sub("", clause))
        return plain and (any(ban <= parts_of(clause) for ban in bans) or (brief and bool(_AT_LENGTH.search(clause))))

    gone = [each for each in whole if contrary(each)]
    if len(gone) != 1:
        return ""
    at = whole.index(gone[0])
    before = f"{part[: part.index(whole[at - 1]) + len(whole[at - 1])]}. " if at else ""
    after = part[part.rindex(whole[at + 1]) :] if whole[at + 1 :] else ""
    return f"{before}{sentence} {after[:1].upper()}{after[1:]}".rstrip()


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
