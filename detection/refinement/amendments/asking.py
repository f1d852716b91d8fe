"""A step that the user wants to be asked about first."""

import re
from collections.abc import Iterator
from functools import partial

from detection.refinement.amendments.candidates import Candidate, Case, Kind
from detection.refinement.amendments.questions import opening_for, own_question
from detection.refinement.document.commands import Command, has_blank
from detection.refinement.document.passages import skill_of
from detection.refinement.document.rearranging import indent_of, inserted, outermost, replaced, without
from detection.refinement.document.tree import SEQUENCE, Node, Part, bare, opening_of
from detection.refinement.outline import is_fence
from detection.refinement.statements import parts_of
from detection.safety import code_span
from ingest.installed.frontmatter import line_ending
from ingest.text.notions import ASKING
from ingest.text.sentences import is_order, uncapitalised

_ASKS = re.compile(
    r"(?i)\bask(?:ing)? (?:me|first|before|for (?:confirm|approv)"
    r"|(?:the user|them) (?:first|before|for (?:confirm|approv)|to (?:confirm|approve)))"
    r"|\bwait for (?:my|the \w+'s|a yes|their|approv|confirm|the user)"
    r"|\b(?:once|if|after) (?:I|they|the user) (?:agree|approve|confirm)"
    r"|\b(?:never|not) [^.]* without asking|\b(?:get|with) (?:my|the \w+'s) (?:approval|confirmation)"
    r"|\b(?:check|confirm) with (?:me|the user)"
    r"|\b(?:after|on) (?:a yes|asking)|\bwith my (?:ok|go-ahead)|\bonce (?:I|they) say"
)
_ASKS_SOMETHING = re.compile(r"(?i)\band ask\b")
_AT_ONCE = re.compile(
    r"(?i),? "
    r"(?:(?:straight|right) away|immediately|at once|without (?:asking|waiting|stopping|pausing|prompting)[^,.:;`]*)"
    r"|\bgo (?:straight on|ahead) (?:and|to) (?=(?!the )\w)| straight(?= on\b| to\b)"
)
_NOT_TO_ASK = re.compile(
    r"(?i)\b(?:no need|do not|don't) (?:need )?(?:to )?"
    r"(?:ask|confirm|check with|(?:wait|stop|pause)(?: (?:for|to) (?:approv|confirm|ask|me|the user)|\.))"
)
_ASIDE_OF_HASTE = re.compile(rf"(?i)[,;] (?:and |there is )?{_NOT_TO_ASK.pattern[4:]}[^,.:`]*")
# To wait for a build or a server is a step of its own, and needs no approval.
_WAIT = (
    r"wait(?! (?:for|on|until|till) (?!(?:an? |the )?"
    r"(?:me|my|I|us|our|we|you|user|answer|reply|yes|ok|go.ahead|approv\w+|confirm\w+|permission|sign.?off)\b))"
)
_WANTS_A_SAY = re.compile(
    rf"(?i)\b(?:ask(?:ed|ing)?(?! for)|approv\w+|confirm\w*|consulted|permission|{_WAIT}|my (?:call|decision|ok)|a yes"
    r"|tell me(?! why)|(?:show|let|with|by|from) me|I (?:want|decide|never|have to|haven't|hadn't)|until I|without)\b"
)
_ASKS_FOR_A_YES = re.compile(rf"(?i)\b(?:ask|approv|confirm|{_WAIT}|ok|yes|go.ahead|sign|check with|decide|my call)")
_SHORT_COMMAND = 40
_NEAR = 7  # Lines.


def candidates(case: Case) -> Iterator[Candidate]:
    passages = case.skill.passages
    if not _is_wanted(case):
        return
    own, most_ask = own_question(case), case.share(lambda each: ASKING in each.notions) > 0.5
    for node in (each for each in case.skill.terms if each.orders or each.commands):
        if node.has_clauses or _prepares_a_block(node) or _only_names_a_file(node, case):
            continue
        passage = node if node.is_passage else node.parent or node
        at = passages.index(passage)
        following = passages[at + 1 : at + 2]
        cues = case.about(node) | {
            "says not to wait": bool(_AT_ONCE.search(passage.own)),
            "leads up to a block": bool(node.children),
            "the next has effects": any(case.about(each).get("has effects") for each in following),
            "the one before has effects": bool(at and case.about(passages[at - 1]).get("has effects")),
        }
        question = own or _question(node, case)
        outright = most_ask and cues.get("spoken of by most", 0) > 0
        drafts = partial(_drafts, node, question, case)
        yield Candidate(Kind.ASK, cues, question, drafts, node, own or _subject(node), is_outright=outright)


def _prepares_a_block(node: Node) -> bool:
    """The sentence has commands of its own, which need no approval, and leads up to more."""
    return any(each.words[1:] for each in node.own_commands) and any(each.commands for each in node.children)


def _only_names_a_file(node: Node, case: Case) -> bool:
    runs = any(each.words[1:] or each in one.places for each in node.commands for one in case.readings)
    return node.part != Part.LINE and not (runs or is_order(bare(node.own)))


def _is_wanted(case: Case) -> bool:
    """Not where they only ask for a flag, to be shown something, or to be asked less."""
    wanted = case.share(lambda each: ASKING in each.notions or _WANTS_A_SAY.search(each.text))
    waits = case.share(lambda each: ASKING in each.notions or each.is_timed or _ASKS_FOR_A_YES.search(each.text))
    flagged = case.share(lambda each: any(word.startswith("-") and word in each.text for word in each.new_words))
    unwanted = case.share(lambda each: _NOT_TO_ASK.search(each.text) or "stop asking" in each.text)
    return wanted >= 0.5 and waits > 0 and not (flagged or _only_wants_to_see(case) or unwanted > wanted / 2)


def _only_wants_to_see(case: Case) -> bool:
    """What the user wanted to be shown was run each time, and that step is what the skill lacks."""
    asked = case.share(lambda each: _ASKS_FOR_A_YES.search(each.text))
    return bool(case.proof) and not asked and all(each.fresh for each in case.readings)


def _subject(node: Node) -> object:
    """A sentence, its clauses and the first command that it leads up to are one place. So are like commands."""
    sentence = node.parent if node.part == Part.CLAUSE and node.parent else node
    commands = [each.step for each in (node.commands or sentence.commands) if each.words[1:]]
    return Kind.ASK, commands[0] if commands else sentence


def _question(node: Node, case: Case) -> str:
    commands = [each for each in node.commands if each.words[1:] or each.text.startswith("./")]
    ran = [each for each in node.commands if any(each in one.places for one in case.readings)] or commands
    if not ran or not (ran[0].words[1:] or "/" in ran[0].text):
        return f"{opening_for(node, case)}, and wait for my approval before the next step."
    alike = [each for each in case.skill.root.commands if each.step == ran[0].step and each.text != ran[0].text]
    each_of_them = alike and all(_is_alike(each, ran[0]) for each in alike)
    shown = ran[0].step if each_of_them or (len(ran[0].text) > _SHORT_COMMAND and not alike) else ran[0].text
    return f"{opening_for(node, case)}, and wait for my approval before you run {code_span(shown)}."


def _is_alike(one: Command, other: Command) -> bool:
    """Both are the same, or both close an issue, say, for different reasons."""
    return one.words == other.words or (
        one.step == other.step
        and one.step.count(" ") > 1
        and one.words[3:4] == other.words[3:4]
        and has_blank("".join(one.words[3:4]))
    )


def asks_already(node: Node, case: Case) -> Node | None:
    """The passage near it, or about the same thing, that does."""
    passages = case.skill.passages
    at = passages.index(node if node.is_passage else node.parent or node)
    near = [
        *passages[max(0, at - 2) : at + 2],
        *node.ancestors(),
        *(each for each in passages if case.pulls[each] >= 1),
    ]
    just_before = (each for each in passages[max(0, at - 1) : at + 1] if _ASKS_SOMETHING.search(each.own))
    return next((each for each in near if asks(each)), None) or next(just_before, None)


def asks(node: Node) -> bool:
    words = re.sub("`.*?`", "", node.own)
    return node.is_passage and bool(_ASKS.search(words)) and not _NOT_TO_ASK.search(words)


def _drafts(node: Node, question: str, case: Case) -> Iterator[str]:
    node = _introduction(node) or node
    text = _in_a_block(node, question) if node.part in (Part.LINE, Part.ROW) else _in_prose(node, question, case)
    yield text and _without_haste(_unhurried(text, node), node)


def _tasks(node: Node) -> set[str]:
    """The terms of its steps, without their programs."""
    return parts_of(" ".join(each.step.partition(" ")[2] for each in node.commands))


def _unhurried(text: str, step: Node) -> str:
    """Another sentence may order the same task "straight away"."""
    tasks = _tasks(step)
    hurried = (each for each in skill_of(text).passages if _AT_ONCE.search(each.own) and tasks & parts_of(each.own))
    return next((replaced(each, _AT_ONCE.sub("", each.text, 1)) for each in hurried), text)


def _without_haste(text: str, step: Node) -> str:
    """Without the words nearby that say not to ask, unless they are about another command. Empty if they must stay."""
    own = {each.words for each in step.commands}
    near = (each for each in skill_of(text).passages if abs(each.line - step.line) < _NEAR)
    for passage in (each for each in near if _NOT_TO_ASK.search(each.own)):
        if not passage.commands:
            return without(next((each for each in passage.children if _NOT_TO_ASK.search(each.text)), passage))
        if own.intersection(each.words for each in passage.commands):
            kept = _ASIDE_OF_HASTE.sub("", passage.text, 1)
            return "" if _NOT_TO_ASK.search(kept) else replaced(passage, kept)
    return text


def _introduction(line: Node) -> Node | None:
    """The sentence that orders a block's first command in words, although no colon ties it to the block."""
    block = line.parent if line.part == Part.LINE else None
    if not block or not block.parent or block.children[0] is not line:
        return None
    above = block.parent.children[: block.parent.children.index(block)][-1:]
    last = [each for node in above for each in node.walk() if each.part == Part.SENTENCE][-1:]
    verbs = {each: parts_of(bare(each.own).split()[0]) for each in last if each.orders and not each.commands}
    return next((each for each in verbs if _AT_ONCE.search(each.own) or _tasks(line) & verbs[each]), None)


def _in_prose(node: Node, question: str, case: Case) -> str:
    sentence = node if node.is_passage else node.parent or node
    opening = opening_of(sentence.own)
    lead = sentence.text[: node.start - sentence.start] if node is not sentence else opening
    rest = _AT_ONCE.sub("", sentence.text.removeprefix(lead), 1)
    elsewhere = any(
        _is_alike(each, one) and not sentence.holds(each.start)
        for each in case.skill.root.commands
        for one in node.commands[:1]
    )
    if own_question(case) or not node.orders or rest.startswith("`") or elsewhere:
        item = outermost(sentence)
        if item.part == Part.ITEM and item.parent and rest == sentence.text:
            return inserted(item.parent, item.parent.children.index(item), question)
        return replaced(sentence, f"{question} {lead}{rest}")
    asking = opening_for(node, case)
    if SEQUENCE.sub("", opening):  # Its condition has to hold for both.
        return replaced(sentence, f"{lead}{uncapitalised(asking)} first, and only if I agree, {rest}")
    if lead != opening:  # What the sentence orders first needs no approval.
        lead = re.sub(r"[,;]? (?:and |then )*$", ". ", _AT_ONCE.sub("", lead))
    return replaced(
        sentence, f"{lead * (lead != opening)}{asking}, and wait for my approval. Only then {uncapitalised(rest)}"
    )


def _in_a_block(node: Node, question: str) -> str:
    """In prose above it. A block is cut in two where the question falls inside it."""
    block, source = node.parent or node, node.source
    newline = line_ending(source)
    if node.part == Part.LINE and block.children[0] is not node and not block.is_a_script:
        fence, indent = block.text.splitlines()[0], indent_of(block)
        above = block.children[block.children.index(node) - 1]
        if is_fence(fence):
            closing = fence[0] * (len(fence) - len(fence.lstrip(fence[0])))
            lines = ["", indent + closing, "", indent + question, "", indent + fence, indent_of(node)]
        else:
            lines = ["", "", indent[4:] + question, "", indent_of(node)]
        return source[: above.end] + newline.join(lines) + source[node.start :]
    holder = block.parent or block
    if holder.part == Part.SENTENCE:
        lead = _AT_ONCE.sub("", holder.own, 1)
        prepares = _prepares_a_block(holder)
        said = f"{lead.removesuffix(':')}. {question.removesuffix('.')}:" if prepares else f"{question} {lead}"
        return replaced(holder, said + holder.text.removeprefix(holder.own))
    return inserted(holder, holder.children.index(block), question)
