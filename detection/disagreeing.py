"""Whether a lesson that some projects share would be wrong in another."""

from collections.abc import Sequence

from detection.evidence.instructions import sides_of
from detection.guards.wording import SPAN
from detection.patterns import Kind, Pattern
from detection.refinement.statements import read, terms_of
from ingest.text.lexicon import BAN
from ingest.text.terms import words_of
from ingest.text.thesaurus import RIVALS


def stance_of(pattern: Pattern) -> tuple[bool, frozenset[str]]:
    """Whether a rule is a ban, and which of its first words it rejects. The same words can say the opposite."""
    text = pattern.rules[0].text if pattern.kind == Kind.RULE else ""
    return _stance(text, terms_of(" ".join(pattern.words[:3])))


def _stance(text: str, among: set[str]) -> tuple[bool, frozenset[str]]:
    return bool(BAN.search(text)), frozenset(read(text).rejected & among)


def exact_parts(lesson: Pattern) -> set[str]:
    """The commands that it gives."""
    fixes = (text for each in lesson.recoveries for text in each.remedy)
    named = (text for rule in lesson.rules for text in (*SPAN.findall(rule.text), *rule.commands))
    return {*fixes, *named} - {""}


def differs_elsewhere(members: Sequence[Pattern], patterns: Sequence[Pattern]) -> bool:
    """In doubt it does, and each project gets a proposal of its own."""
    lesson, projects = members[0], {each.project_id for each in members}
    others = [each for each in patterns if each.project_id not in projects]
    wanted = {sides[0] for rule in lesson.rules if (sides := sides_of(rule.text))}
    if any(_is_ruled_out(each, patterns) for each in wanted):
        return True
    if lesson.kind == Kind.RECOVERY:
        return any(_mends_otherwise(lesson, each) for each in others if each.kind == Kind.RECOVERY)
    if lesson.kind != Kind.RULE:
        return False
    rivals = {each for group in RIVALS if wanted.intersection(group) for each in group} - wanted
    used = (action.name.partition(" ")[0] for each in others if each.kind == Kind.COMMAND for action in each.actions)
    worded = (each for each in others if each.kind == Kind.RULE and not each.left_out)
    return not rivals.isdisjoint(used) or any(_says_otherwise(lesson, each) for each in worded)


def _is_ruled_out(name: str, patterns: Sequence[Pattern]) -> bool:
    rules = (each.rules[0].text for each in patterns if each.kind == Kind.RULE)
    return any(name in (sides_of(text) or ())[1:] or terms_of(name) <= read(text).rejected for text in rules)


def _mends_otherwise(lesson: Pattern, other: Pattern) -> bool:
    one, its = lesson.recoveries[0], other.recoveries[0]
    return (one.step, one.error) == (its.step, its.error) and bool(exact_parts(other) - exact_parts(lesson))


def _says_otherwise(lesson: Pattern, other: Pattern) -> bool:
    """It has half of the lesson's words, and another command, another stance, or a word of its own for one of those."""
    texts = [each.rules[0].text for each in (lesson, other)]
    own, its = (set(words_of(SPAN.sub("", text)) or words_of(text)) for text in texts)
    if not own & its or len(own & its) * 2 < len(own):
        return False
    stances = {_stance(text, terms_of(texts[0]) & terms_of(texts[1])) for text in texts}
    return bool(exact_parts(other) - exact_parts(lesson) or (own - its and its - own)) or len(stances) > 1
