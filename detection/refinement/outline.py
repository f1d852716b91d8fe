"""A skill's text as lines, sections and named commands, and edits that leave every other byte alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token

from detection.refinement.statements import Statement, contradicts, read, terms_of
from detection.safety.markdown import Part, read_statements
from ingest.installed.frontmatter import line_ending, parse
from ingest.text.notions import LATER
from ingest.text.sentences import uncapitalised
from ingest.text.thesaurus import FORMATS

_MARKER = re.compile(r"\s*(?:(?P<number>\d+)[.)]|[-*+])\s+(?:\[[ xX]\]\s+)?")
_TAG = re.compile(r"^( *)</?[a-zA-Z][\w-]*(?: \w+=[^<>]*)?>(?=\s*$)")
SPAN = re.compile(r"`([^`]+)`")
_COMMAND_END = re.compile(r"\s+(?:&&|\|\|?|\d?>|#|\\$)|;")
_PLACEHOLDER = re.compile(r"""[<\[{$"'…]|\.\.\.""")
SHELLS = re.compile(r"(?i)|(?:ba|z|fi|pw)?sh|shell|console|powershell|ps1|cmd|bat")
_RULES = re.compile(r"(?i)rules\b|guideline|constraint|convention|important|principle|pitfall|practices|notes|注意")
_STEPS = re.compile(r"(?i)steps|workflow$|process|procedure|instructions|method$|order of work|手順|步骤")
_STAGE = re.compile(r"(?i)(?:(?:step|phase|stage|第) ?)?\d")  # A heading that is itself one step.
ASIDES = re.compile(
    r"(?i)example|reference|evidence|see also|related|resources|when to use|when it applies|licen[sc]e|参[考照]|例"
    r"|^(?:if|when) |^(?:do not|don'?ts?|never)\b|troubleshoot"
)


@dataclass(frozen=True)
class Edit:
    """Lines `start` up to `end`, counted from zero, give way to `new`. Both texts have their line endings."""

    start: int
    end: int
    old: str
    new: str

    def overlaps(self, other: "Edit") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass
class Section:
    title: str
    start: int
    end: int = 0  # After its last line of text.
    last_item: int | None = None  # Where the last item of its last list starts,
    list_end: int = 0  # and ends.


@dataclass(frozen=True)
class Outline:
    lines: list[str]
    newline: str
    body_start: int
    code: set[int]  # The lines inside code blocks.
    sections: list[Section]

    def body(self) -> Iterator[tuple[int, str]]:
        return ((index, self.lines[index]) for index in range(self.body_start, len(self.lines)))

    def replace(self, index: int, line: str) -> Edit:
        old = self.lines[index]
        return Edit(index, index + 1, old, line.rstrip("\r\n") + old[len(old.rstrip("\r\n")) :])


def split_lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Edits at one place keep their order. A file that had no final line break gets none."""
    lines, newline = split_lines(text), line_ending(text)
    unended = bool(lines) and not text.endswith("\n")
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end))[::-1]:
        lines[edit.start : edit.end] = split_lines(edit.new)
    ended = "".join(line if line.endswith("\n") else line + newline for line in lines)
    return ended.removesuffix(newline) if unended else ended


def edit_between(before: str, after: str) -> Edit:
    old, new = split_lines(before), split_lines(after)
    start = next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    while len(old) > start < len(new) and old[-1] == new[-1]:
        del old[-1], new[-1]
    return Edit(start, len(old), "".join(old[start:]), "".join(new[start:]))


def blocks_of(text: str) -> list[Token]:
    """Those of its body, by the file's own line numbers. A tag on a line of its own only divides them."""
    offset = text.count("\n", 0, parse(text).body_start)
    lines = (re.sub("\r(?!\n)|\ufeff", " ", line) for line in split_lines(text)[offset:])
    source = "\n" * offset + "".join(_TAG.sub(r"\1___", line) for line in lines)
    return MarkdownIt("commonmark").enable("table").disable("inline").parse(source)


@lru_cache(maxsize=512)
def outline_of(text: str) -> Outline:
    lines, offset = split_lines(text), text.count("\n", 0, parse(text).body_start)
    code: set[int] = set()
    sections = [Section("", offset, offset)]
    for token in blocks_of(text):
        if token.map:
            _note(token, token.map[0], token.map[1], lines, sections)
        if token.map and token.type in ("fence", "code_block"):
            code.update(range(*token.map))
    return Outline(lines, line_ending(text), offset, code, sections)


def _note(token: Token, start: int, end: int, lines: list[str], sections: list[Section]) -> None:
    while end > start + 1 and not lines[end - 1].strip():
        end -= 1
    if token.type == "heading_open" and not token.level:
        sections.append(Section(lines[start].strip("# \t\r\n\ufeff"), start))
    if token.type == "list_item_open" and token.level == 1:
        sections[-1].last_item, sections[-1].list_end = start, end
    if token.type != "hr":
        sections[-1].end = max(sections[-1].end, end)


@lru_cache(maxsize=1024)
def named_commands(body: str) -> list[str]:
    """What might be a command, up to its first placeholder. One that nobody ever runs does no harm."""
    found = []
    for code in _code(body):
        for command in _COMMAND_END.split(code.strip().removeprefix("$ ")):
            words = list(takewhile(lambda word: not _PLACEHOLDER.search(word), command.split()))
            if words and re.match(r"[\w./]", words[0]):
                found.append(" ".join(words))
    return list(dict.fromkeys(found))


def _code(body: str) -> Iterator[str]:
    """Without the Markdown parser, which is too slow to run on every file at every refresh."""
    in_shell = False
    for line in read_statements(body):
        if line.part is Part.OPENING:
            in_shell = bool(SHELLS.fullmatch(line.text.strip("`~ \t\r")))
        elif line.part is Part.PROSE:
            yield from SPAN.findall(line.text)
        elif line.part is Part.CODE and in_shell:
            yield line.text.partition("\n")[0]


def substitutions(outline: Outline, wrong: str, right: str, context: set[str]) -> list[Edit]:
    """Replace `wrong` in code, and in prose that has a term of `context`. A line that warns against it stays."""
    inside = "" if "/" in wrong else "/"  # A folder is replaced in the paths below it too.
    start = r"(?<![\w/:@-])" if wrong in FORMATS and right in FORMATS else r"(?<![\w./:@-])"  # A file's ending too.
    pattern = re.compile(rf"{start}{_either_quote(wrong)}(?![\w{inside}:@-]|\.\w)")
    mentioned = re.compile(rf"(?<![\w-]){re.escape(right)}(?![\w:-])")
    edits = []
    for index, line in outline.body():
        if not pattern.search(line):
            continue
        beside = re.sub(rf"`{re.escape(right)} [^`]+`", "", line)  # Another command with it is no word on the choice.
        if mentioned.search(pattern.sub("", beside) if right in wrong else beside):
            continue
        prose = index not in outline.code
        if prose and warns(pattern.split(line)[0]):
            continue
        following = re.search(rf"{pattern.pattern} ([a-z]+)", line)  # The master key is not the branch.
        names_another = following and wrong.isalpha() and terms_of(following[1]) - context - {"branch"}
        quotes_it = wrong.isdigit() and any(map(pattern.search, SPAN.findall(line)))
        if not prose or " " in wrong or quotes_it or (context & terms_of(line) and not names_another):
            changed = pattern.sub(lambda _: right, line)
        else:
            changed = SPAN.sub(lambda span: pattern.sub(lambda _: right, span[0]), line)
        if changed != line:
            edits.append(outline.replace(index, changed))
    return edits


def _either_quote(text: str) -> str:
    return re.sub("['\"]", "['\"]", re.escape(text))


def warns(opening: str) -> bool:
    """Whether what follows these words is something not to do."""
    return bool(re.search(r"(?i)\b(?:never|not|don't|avoid|instead of)\b(?:(?![.;:] ).)*$", opening))


def is_fence(line: str) -> bool:
    return line.lstrip().startswith(("```", "~~~"))


def marker_of(line: str) -> str:
    found = _MARKER.match(line)
    return found[0] if found else ""


def add_rule(outline: Outline, sentence: str, about: set[str]) -> Edit:
    """In the section that speaks of the same things, or else among the rules."""

    def fit(section: Section) -> tuple[float, int]:
        text = "".join(outline.lines[section.start + 1 : section.end])
        related = 3 * len(about & terms_of(section.title)) * (section is not _title(outline))
        related += min(2, len(about & terms_of(text)))
        usual = 2.5 * bool(_RULES.search(section.title)) + bool(_STEPS.search(section.title))
        return related + usual - 20 * (not text.strip() or bool(ASIDES.search(section.title))), -section.start

    section = max(outline.sections, key=fit)
    marker = _last_marker(outline, section)
    if marker and not marker["number"]:
        return _insertion(outline, section.list_end, re.sub("[xX]", " ", marker[0]) + sentence)
    return _insertion(outline, section.end, "", sentence)


def add_step(outline: Outline, sentence: str) -> Edit:
    """After the last step, or at the end of a skill that has none."""
    sections = [each for each in outline.sections if each.end > each.start and not ASIDES.search(each.title)]
    listing = [each for each in sections if _STEPS.search(each.title) or each is _title(outline) or not each.title]
    numbered = [each for each in sections if (marker := _last_marker(outline, each)) and marker["number"]]
    for section in (*reversed(listing), *numbered[: len(numbered) == 1]):
        marker = _last_marker(outline, section)
        if marker and marker["number"]:
            following = marker[0].replace(marker["number"], str(int(marker["number"]) + 1))
            return _insertion(outline, section.list_end, following + sentence)
    last = ([each for each in sections if _STAGE.match(each.title)] or sections or outline.sections)[-1]
    timeless = sentence.isascii() and not LATER.search(sentence)
    return _insertion(outline, last.end, "", f"When that is done, {uncapitalised(sentence)}" if timeless else sentence)


def _last_marker(outline: Outline, section: Section) -> re.Match[str] | None:
    return _MARKER.match(outline.lines[section.last_item]) if section.last_item is not None else None


def _title(outline: Outline) -> Section | None:
    """The heading that names the whole skill."""
    first = next((section for section in outline.sections if section.title), None)
    return first if first and outline.lines[first.start].lstrip("\ufeff").startswith("# ") else None


def _insertion(outline: Outline, index: int, *lines: str) -> Edit:
    return Edit(index, index, "", "".join(line + outline.newline for line in lines))


def says_already(outline: Outline, wanted: Statement) -> int:
    """The number of a line that does, or 0."""
    for index, line in outline.body():
        stated = read(line.removeprefix(marker_of(line)))
        if index not in outline.code and wanted.terms and wanted.terms <= stated.terms and not line.startswith("#"):
            agrees = wanted.rejected <= stated.rejected and not contradicts(wanted, stated)
            if agrees and (wanted.rejected or wanted.wanted & stated.wanted or wanted.terms == stated.terms):
                return index + 1
    return 0
