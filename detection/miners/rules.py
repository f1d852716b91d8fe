"""Rules: what the user had to say about how to work. Once is enough if it was meant to last."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from statistics import fmean

from detection.evidence.actions import action_of, support
from detection.evidence.clustering import cluster
from detection.evidence.conditions import condition_of, follows_a_change, rest_of
from detection.evidence.corpus import Corpus, Episode, count_units, why_one_occasion
from detection.evidence.instructions import (
    Form,
    Instruction,
    instructions_of,
    means_terms,
    retyped_sentences,
    withdraws,
)
from detection.evidence.messages import without_details
from detection.evidence.notes import noted_lesson, wrote_a_note
from detection.evidence.paths import folder_of
from detection.evidence.quotes import typical_quotes
from detection.evidence.roles import role_of, step_specificity, step_terms
from detection.patterns import Kind, Pattern, Rule
from ingest.text import lexicon
from ingest.text.sentences import first_word, is_order
from ingest.text.terms import BY_PRODUCT_TERMS, term_of, words_of
from ingest.text.tokens import is_unspaced, units
from ingest.vocabulary import MessageKind, Tool

_ALIKE = 0.55
_SHORT = 15
_OTHER_REQUEST = 2  # Terms beside an instruction that make the message a request of its own.
_SHARED = 0.6  # The share of a group's sessions that must use a term for it to be the group's.
_DECISIONS = frozenset(map(term_of, lexicon.DECISIONS)) - {""}
_FILE = re.compile(r"@?((?:[\w.-]+/)*[\w.-]+)/([\w-]+)\.\w+")
_TELLING_OFF = (MessageKind.CORRECTION, MessageKind.TEACHING)

Group = list[Instruction]


def mine(corpus: Corpus) -> Iterator[Pattern]:
    retyped = retyped_sentences(corpus.episodes)
    said = [each for episode in corpus.episodes for each in instructions_of(episode, retyped)]
    for group in _groups(said):
        lasting = any(each.form == Form.LASTING for each in group)
        if (lasting or count_units(each.episode for each in group) >= corpus.floor) and _shared(group):
            yield _pattern(group, corpus)
    for episode in corpus.episodes:
        if lesson := noted_lesson(episode):
            yield noted_rule(episode, lesson, corpus)


def _groups(said: Group) -> list[Group]:
    """A means is known by its name. The rest are grouped by their words, and what is alone is a group of one."""
    by_name = defaultdict(list)
    for each in said:
        by_name[each.terms if each.form == Form.MEANS else None].append(each)
    worded = by_name.pop(None, [])
    groups = []
    for forbidding in (False, True):
        pool = [each for each in worded if (each.forbids or bool(lexicon.CONTRAST.search(each.text))) == forbidding]
        found = cluster([(1, [sorted(each.terms) for each in pool])], _ALIKE, 2)
        alone = set(range(len(pool))).difference(*found)
        groups += [part for indexes in found for part in _tightened([pool[index] for index in indexes])]
        groups += [[pool[index]] for index in sorted(alone)]
    return [*by_name.values(), *groups]


def _tightened(group: Group) -> Iterator[Group]:
    """DBSCAN chains one clause to the next. A rule needs words that they all have, so the commonest pair splits it."""
    while group:
        pairs = _sessions_with(group, lambda each: combinations(sorted(each.terms)[:12], min(2, len(each.terms))))
        core = set(max((count, len(pair), pair) for pair, count in pairs.items())[2])
        yield [each for each in group if core <= each.terms]
        group = [each for each in group if not core <= each.terms]


def _sessions_with(
    group: Group, things: Callable[[Instruction], Iterable[tuple[str, ...]]]
) -> Counter[tuple[str, ...]]:
    return Counter(thing for _, thing in {(each.episode.unit, thing) for each in group for thing in things(each)})


def _shared(group: Group) -> list[str]:
    counts = _sessions_with(group, lambda each: ((term,) for term in each.terms))
    return sorted(term for (term,), count in counts.items() if count >= _SHARED * count_units(e.episode for e in group))


def _typical(group: Group, shared: set[str]) -> Instruction:
    """One that was meant to last, or else the wording with least of its own."""
    wordings = Counter(each.text.lower() for each in group)

    def fit(each: Instruction) -> tuple[int, ...]:
        lasting = each.form == Form.LASTING and each.stands_alone
        plain = is_order(each.text) and term_of(first_word(each.text)) not in _DECISIONS
        return (
            lasting,
            each.stands_alone,
            plain,
            -len(each.terms ^ shared),
            " the " in each.text,
            wordings[each.text.lower()],
            -len(each.text),
        )

    return max(group, key=fit)


def _trimmed(said: Instruction, shared: set[str]) -> str:
    """An order up to the last word that the others share. The rest of it is about one change."""
    if said.form != Form.ORDER or is_unspaced(said.text):
        return said.text
    ends = [word.end() for word in units(said.text) if term_of(word[0]) in shared]
    last = max(ends, default=len(said.text))
    return said.text[:last] + said.text[last:].partition(" ")[0]


def _without_own_file(text: str, corpus: Corpus) -> str:
    """A file with a long name, or with siblings that were edited too, is one piece of work's."""

    def general(found: re.Match[str]) -> str:
        siblings = sum(folder_of(path) == found[1] for path in corpus.editors)
        own = siblings > 1 or found[2].count("-") > 1
        noun = "document" if found[0].endswith(".md") else "file"
        return f"the {noun} in {found[1]}/ that covers the work" if own else found[0]

    return _FILE.sub(general, text)


def _pattern(group: Group, corpus: Corpus) -> Pattern:
    shared = _shared(group)
    typical = _typical(group, set(shared))
    episodes = list(dict.fromkeys(each.episode for each in group))
    retyped = count_units(each.episode for each in group if each.text == typical.text) > 1
    text = _without_own_file(without_details(typical.text if retyped else _trimmed(typical, set(shared))), corpus)
    features = _features(group, typical, set(words_of(text)), corpus)
    rule = Rule(text, count_units(episodes), follow_up=features["follow-up"] >= 0.5, position=typical.position)
    if typical.form in (Form.MEANS, Form.ORDER):
        rule.unasked = not features["verbatim"] or rule.follow_up
        tool = _tool_named(typical, episodes)
        rule.text = f"use the `{tool}` tool" if tool else text
        rule.condition, rule.commands = condition_of(group, tool), _commands(episodes, typical)
    if features["verbatim"]:
        rule.before_editing = len(episodes) > 3 and fmean("edit" in each.features for each in episodes) <= 0.2
    return Pattern(
        Kind.RULE,
        f"{'not ' * typical.forbids}{' '.join(shared[:6])}",
        [each.occurrence(succeeded=True, corrections=each.turn.kind == MessageKind.CORRECTION) for each in episodes],
        quotes=typical_quotes([(each.episode, each.text) for each in group]),
        words=[word.lower() for word in words_of(text).values()] or text.lower().split()[1:],
        rules=[rule],
        features=features,
    )


def _features(group: Group, typical: Instruction, terms: set[str], corpus: Corpus) -> dict[str, float]:
    episodes = list(dict.fromkeys(each.episode for each in group))
    rests = [rest_of(each) for each in group]
    usual = {term for term, count in Counter(t for rest in rests for t in rest).items() if count > len(rests) / 2 > 1}
    last = max(episode.turn.at for episode in episodes)
    later = (ask for ask in corpus.asks if ask.turn.at > last and not terms.isdisjoint(ask.words))
    ordered = typical.form == Form.ORDER
    by_product = ordered and (not BY_PRODUCT_TERMS.isdisjoint(terms) or typical.text.endswith(".md"))
    verb = term_of(first_word(typical.text))
    rider = fmean(len(rest - usual) >= _OTHER_REQUEST for rest in rests) if len(episodes) > 1 else 0
    alike = fmean(typical.terms <= each.terms for each in group) >= _SHARED
    return {
        "lasting": typical.form == Form.LASTING,
        "ban": typical.form == Form.BAN,
        "tool": fmean(_was_used(typical, each) for each in episodes) if typical.form == Form.MEANS else 0,
        "rider": rider,
        "verbatim": ordered and alike and len(terms - _DECISIONS) >= 3 and rider >= 0.5,
        "follow-up": fmean(map(follows_a_change, episodes)) if by_product else 0,
        "correction": fmean(each.turn.kind in _TELLING_OFF for each in episodes),
        "noted": fmean(map(wrote_a_note, episodes)),
        "topic": fmean(term in corpus.topics for term in terms) if terms else 0,
        "agents-words": _agents_share(terms, len(episodes), corpus),
        "unclear": not typical.stands_alone and typical.form != Form.MEANS,
        "decision": ordered and (verb in _DECISIONS or not (by_product or terms - _DECISIONS - {verb})),
        "withdrawn": any(withdraws(ask, typical) for ask in later),
        "resent": bool(why_one_occasion(episodes)) and len(episodes) > 1,
    }


def _agents_share(terms: set[str], said: int, corpus: Corpus) -> float:
    """Words that the agent uses as often as the user are the project's subject, and no instruction."""
    echoes = sum(terms <= reply for reply in corpus.agents_words) if terms else 0
    return echoes / (echoes + said)


def _was_used(means: Instruction, episode: Episode) -> bool:
    """The agent then used a tool, program, skill or agent of that name."""
    [name] = means.terms
    used = {call.target if call.tool in (Tool.SKILL, Tool.DELEGATE) else call.name for call in episode.turn.calls}
    used.update(run.name.partition(" ")[0] for run in episode.runs if step_specificity(run.name) and run.text)
    used.update(["agent", "subagent"] * any(call.tool == Tool.DELEGATE for call in episode.turn.calls))
    spelt = {term for each in used for term in means_terms(each)} - {"", "read", "edit", "write", "bash"}
    return any(name.startswith(each) or (len(name) > 3 and name in each) for each in spelt)


def _tool_named(means: Instruction, episodes: list[Episode]) -> str:
    """One of the client's, in its right spelling."""
    called = sorted({call.name for episode in episodes for call in episode.turn.calls})
    return next((name for name in called if means_terms(name) == means.terms and means.form == Form.MEANS), "")


def _commands(episodes: list[Episode], said: Instruction) -> list[str]:
    """Those that the instruction names, and that usually followed it."""
    terms = set(words_of(said.text))
    named = [
        name
        for name, sessions in support(episodes).most_common()
        if sessions >= max(2, count_units(episodes) / 2)
        and step_specificity(name) > 0.3
        and not name.startswith("edit")
        if (means_terms(name.partition(" ")[0]) == said.terms)
        or (role_of(name).check and step_terms(name) >= terms != set())
    ]
    commands = (action_of(episodes, name).command for name in named)
    return [command for command in commands if command and not command.endswith(("--help", "--version"))][:3]


def _objects(ask: Episode) -> bool:
    return ask.turn.kind in _TELLING_OFF or bool(lexicon.INSTRUCTION.search(ask.message.ask))


def noted_rule(episode: Episode, lesson: str, corpus: Corpus) -> Pattern:
    """With the other corrections that are about the same."""
    terms = set(words_of(lesson))
    taught = len(terms & words_of(episode.turn.own_words).keys())
    short = (ask for ask in corpus.asks if ask is not episode and len(ask.words) <= _SHORT)
    again = [ask for ask in short if _objects(ask) and len(terms & ask.words.keys()) >= 2]
    episodes = [episode, *again]
    return Pattern(
        Kind.RULE,
        f"noted {' '.join(sorted(terms)[:6])}",
        [each.occurrence(succeeded=True, corrections=each.turn.kind == MessageKind.CORRECTION) for each in episodes],
        quotes=typical_quotes([(each, each.message.ask) for each in episodes if each.message.ask]),
        words=[word.lower() for word in words_of(lesson).values()][:8],
        rules=[Rule(lesson, count_units(episodes))],
        features={
            "agents-note": taught >= 2,
            "noted": 1,
            "unprompted": taught < 2,
            "correction": episode.turn.kind in _TELLING_OFF,
            "topic": fmean(term in corpus.topics for term in terms) if terms else 0,
        },
    )
