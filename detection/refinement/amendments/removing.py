"""A step that should not be taken."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice, pairwise

from detection.refinement.amendments.bans import any_ban, are_narrower, skipped_commands, skipping
from detection.refinement.amendments.candidates import Candidate, Case, Kind
from detection.refinement.document.commands import Command, step_name, task_of, words_in
from detection.refinement.document.passages import first_passage, is_a_ban
from detection.refinement.document.rearranging import outermost, replaced, without
from detection.refinement.document.tree import Node, Part, bare
from detection.refinement.instructions import as_sentence
from detection.refinement.readings import FILE
from detection.refinement.statements import gist_of, parts_of
from detection.refinement.weights import Cues
from detection.refinement.wording import excerpt
from ingest.steps.alternatives import SEVERAL_TASKS, mends
from ingest.text.notions import wants_sooner

_WAITS = re.compile(r"(?i)\b(?:(?<!t )first(?=$|[,.!])|(?:un)?till?\b|yet\b)")
_OPENS_A_BAN = re.compile(r"(?:Do not|Never|No|Only) ")
_ONLY = re.compile(r"(?i)(?:^|[.,] )only ((?:[^,.;]|\.\w)+)")
_USE = re.compile(r"(?i)(?<!n't )(?<!never )(?<!not )\buse ([\w-]+)")
_BANS = r"(?:no|don'?t(?: run)?|skip(?: the)?|stop|never)"
_TASK = re.compile(r":?[a-z][\w:-]*")
_MADE = re.compile(r"[\w>](?:\.[a-z]{2,4}|:latest)$")
_GOOD = 0.6
_LARGEST = 5  # Passages.


def candidates(case: Case) -> Iterator[Candidate]:
    nodes = dict.fromkeys(outermost(each) for each in case.skill.nodes if each.parent and any_ban(case))
    skipped = skipped_commands(case)
    restored = [each for each in nodes if each.passage_count == 1 and _is_always_restored(each, case)][:1]
    for node in restored or nodes:
        passages = [each for each in node.walk() if each.is_passage]
        if node.part == Part.OTHER or len(passages) > _LARGEST or (skipped and not set(skipped) & set(node.commands)):
            continue
        if restored or not any(
            holds(node, case) for holds in (_is_asked_for, _is_still_wanted, _does_more, _feeds_another, are_narrower)
        ):
            gone = passages[0] if len(passages) == 1 else node
            gist = (gone.start, gone.end)  # Whether these words go, or give way to the user's, differs little.
            drafts = partial(_drafts, node, case)
            title, outright = (
                f"Leave out {excerpt(node)}.",
                bool(restored) or (bool(skipped) and all(each.repairs for each in case.readings)),
            )
            yield Candidate(Kind.REMOVE, _cues(node, case), title, drafts, node, gist, is_outright=outright)


def _is_always_restored(node: Node, case: Case) -> bool:
    """It is an edit of several files, and every answer put back all of them."""
    files = set(FILE.findall(node.text))
    only_edits = len(files) > 1 and not any(each.words[1:] for each in node.commands)
    return only_edits and all(file in " ".join(each.repairs) for each in case.readings for file in files)


def _cues(node: Node, case: Case) -> Cues:
    orders = [each for each in node.walk() if each.part == Part.CLAUSE or (each.is_passage and each.orders)]
    orders = [each for each in orders if not each.has_clauses]
    rest, pulls = orders[1:], case.pulls
    siblings = node.parent.children if node.parent else [node]
    described = any(not each.orders for each in siblings[siblings.index(node) + 1 :][:1])
    steps = [each.step for each in node.commands if each.words[1:]]
    verbs = [bare(each.own).partition(" ")[0] for each in orders if each.part != Part.LINE]
    tasks = {word[:5] for word in (*verbs, *map(task_of, steps)) if word[2:]} - {"run", "Run"}
    bans = [re.compile(rf"(?i)\b{_BANS} (?:\S+ )?{re.escape(each)}") for each in tasks]
    others = (each for each in case.skill.passages if not (node.holds(each.start) or each.holds(node.start)))
    rival = max((pulls[each] for each in others if each.commands), default=0)
    return {
        **case.about(max([node, *orders], key=lambda each: (pulls[each], each is not node, -each.start))),
        f"a {node.part}": 1,
        "spoken of below its first order": any(pulls[each] > pulls[orders[0]] for each in rest),
        "another step is spoken of too": rival >= pulls[node],
        "banned by name": case.share(lambda each: any(ban.search(each.text) for ban in bans)),
        "skipped by its name": max((skipping(each, case) for each in steps), default=0),
        "asked for": case.share(
            lambda each: any(each.wants.get(one, 0) >= 1 > each.rejects.get(one, 0) for one in orders)
        ),
        "takes other orders along": min(2, len(rest)),
        "takes other commands along": any(each.words[1:] for other in rest for each in other.commands),
        "takes along what is not spoken of": any(not pulls[each] for each in rest),
        "leaves what describes it": node.part in (Part.SENTENCE, Part.STEP) and described,
        "leaves the rest of its item": any(each.part == Part.ITEM for each in list(node.ancestors())[:3]),
    }


def _is_asked_for(node: Node, case: Case) -> bool:
    """It bans what they ban, or has the words of what they want and none of what they reject."""
    if any(is_a_ban(each) and case.pulls[each] >= 1 for each in node.walk() if each.is_passage):
        return True
    wanted = case.share(lambda each: each.wants.get(node, 0) >= 1 or each.misses_something)
    return wanted > 0.5 and not case.share(lambda each: each.rejects.get(node))


def _is_still_wanted(node: Node, case: Case) -> bool:
    """It was run again, in whatever form, or is the only thing that is wanted, or is just to wait."""
    others = {each.step for each in case.skill.root.commands if not node.holds(each.start)}
    steps = {each.step for each in node.commands if each.words[1:]} - others
    again = sum(any(step_name(run) in steps and not mends(run) for run in each.then) for each in case.readings)
    only = (case.skill.pulls(gist_of(found)) for each in case.readings for found in _ONLY.findall(each.text))
    brought = any(case.brought_in.intersection(each.words[1:]) for each in node.commands)
    if again > 1 or brought or any(pulls.get(node, 0) >= max(1, *pulls.values(), 0) for pulls in only):
        return True
    new = Counter(step for each in case.readings for step in each.new_steps - others if not mends(step))
    if max(new.values(), default=0) > 1 and case.share(lambda each: wants_sooner(each.text)):
        return True
    return _is_about_a_flag(node, case) or sum(bool(_WAITS.search(each.text)) for each in case.readings) > 1


def _is_about_a_flag(node: Node, case: Case) -> bool:
    """Unless the skill runs the command without that flag too."""
    ran = {command for each in case.readings for command in each.places}
    having = [each for each in node.commands if case.flags.intersection(each.words) and not skipping(each.step, case)]
    twins = (one.step == each.step and set(one.words) < set(each.words) for each in node.commands for one in ran)
    return bool(having) and not any(twins)


def _does_more(node: Node, case: Case) -> bool:
    """It has several commands or several tasks, or another tool or file is wanted in its place."""
    commands = [each for each in node.commands if each.words[1:]]
    if any("`" in node.source[one.end : other.start] for one, other in pairwise(commands)):
        return True
    named = {bool(case.naming(each.words[1:2] or each.words)) for each in node.commands}
    in_a_block = any(each.part == Part.LINE for each in node.walk())
    if (in_a_block and len(named) > 1) or any(map(_has_several_tasks, commands)):
        return True
    elsewhere = any("/" in file and file not in case.skill.text for each in case.readings for file in each.files)
    if elsewhere and any(
        file in run for file in FILE.findall(node.text) for each in case.readings for run in each.repairs
    ):
        return True
    answers = set.intersection(*(set(each.fresh).difference(each.repairs) for each in case.readings))
    if node.commands and any(case.naming(words_in(each)[:2]) > 0.5 and not case.skill.has(each) for each in answers):
        return True
    used = {found.lower() for each in case.readings for found in _USE.findall(each.text)}
    return bool(node.commands) and any(
        case.naming([each]) > 0.5 for each in used if not parts_of(each) & parts_of(node.text)
    )


def _has_several_tasks(command: Command) -> bool:
    tasks = [word for before, word in pairwise(command.words) if _TASK.fullmatch(word) and before[0] != "-"]
    runs_each = command.words[0].rpartition("/")[2] in SEVERAL_TASKS and command.words[1] not in ("g", "generate")
    return runs_each and len(tasks) > 1


def _feeds_another(node: Node, case: Case) -> bool:
    """A later command takes a file or an image that it is the first to name."""
    makers = (each for each in node.commands if each.words[0] != "rm")
    made = {word for each in makers for word in each.words[1:] if _MADE.search(word)}
    taken = {word for each in case.skill.root.commands if each.start > node.end for word in each.words[1:]}
    return any(each not in case.skill.text[: node.start] for each in made & taken)


def _drafts(node: Node, case: Case) -> Iterator[str]:
    """Where there is no command to leave out, the agent may well do it unasked, and a ban says more."""
    sentence = first_passage(node)
    said = (as_sentence(each) for one in case.readings for each in one.orders)
    exact = (each for each in said if parts_of(each) and parts_of(each) <= parts_of(sentence.own))
    bans = filter(_OPENS_A_BAN.match, [*[case.sentence] * (case.phrasing.quality >= _GOOD), *exact])
    if (
        sentence.part == Part.SENTENCE
        and outermost(sentence) is node
        and not any(each.words[1:] for each in node.commands)
    ):
        yield from (replaced(sentence, case.safe(each)) for each in islice(bans, 1))
    yield without(node)
