"""Rules: what the user had to say about how to work. Once is enough if it was meant to last."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from detection.evidence.actions import action_of, support
from detection.evidence.conditions import condition_of
from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.instructions import Form, Instruction, instructions_of, means_terms, retyped_sentences, sides_of
from detection.evidence.messages import without_details
from detection.evidence.notes import noted_lesson
from detection.evidence.paths import folder_of
from detection.evidence.quotes import typical_quotes
from detection.evidence.refrains import Group, groups_of, reminders, shared_terms
from detection.evidence.roles import SPECIFIC, is_edit, role_of, step_specificity, step_terms
from detection.miners.rule_features import DECISIONS, TELLING_OFF, features_of
from detection.patterns import Kind, Occurrence, Pattern, Rule
from ingest.text import lexicon
from ingest.text.sentences import first_word, is_order
from ingest.text.terms import term_of, words_of
from ingest.text.tokens import is_unspaced, units
from ingest.vocabulary import MessageKind

_SHORT = 15
_FILE = re.compile(r"@?((?:[\w.-]+/)*[\w.-]+)/([\w-]+)\.\w+")


def mine(corpus: Corpus) -> Iterator[Pattern]:
    retyped = retyped_sentences(corpus.episodes)
    said = [each for episode in corpus.episodes for each in instructions_of(episode, retyped)]
    for group in groups_of(said):
        lasting = any(each.form == Form.LASTING for each in group)
        group = group if not sides_of(group[0].text) else [*group, *reminders(group, corpus)]
        if (lasting or count_units(each.episode for each in group) >= corpus.floor) and shared_terms(group):
            yield _pattern(group, corpus)
    for episode in corpus.episodes:
        if lesson := noted_lesson(episode):
            yield noted_rule(episode, lesson, corpus)


def _typical(group: Group, shared: set[str]) -> Instruction:
    """One that was meant to last, or else the wording with least of its own."""
    wordings = Counter(each.text.lower() for each in group)

    def fit(each: Instruction) -> tuple[int, ...]:
        lasting = each.form == Form.LASTING and each.stands_alone
        plain = is_order(each.text) and term_of(first_word(each.text)) not in DECISIONS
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
    shared = shared_terms(group)
    typical = _typical(group, set(shared))
    if typical.setting and typical.stands_alone and len({frozenset(words_of(each.setting)) for each in group}) > 1:
        typical = replace(typical, text=typical.text.removesuffix(typical.setting).strip())  # It holds in any of them.
    episodes = list(dict.fromkeys(each.episode for each in group))
    retyped = count_units(each.episode for each in group if each.text == typical.text) > 1
    text = _without_own_file(without_details(typical.text if retyped else _trimmed(typical, set(shared))), corpus)
    features = features_of(group, typical, set(words_of(text)), corpus)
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
        " not ".join(sides_of(typical.text) or ()) or f"{'not ' * typical.forbids}{' '.join(shared[:6])}",
        _occurrences(episodes),
        quotes=typical_quotes([(each.episode, each.text) for each in group]),
        words=[word.lower() for word in words_of(text).values()] or text.lower().split()[1:],
        rules=[rule],
        features=features,
    )


def _occurrences(episodes: list[Episode]) -> list[Occurrence]:
    return [each.occurrence(succeeded=True, corrections=each.turn.kind == MessageKind.CORRECTION) for each in episodes]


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
        if sessions >= max(2, count_units(episodes) / 2) and step_specificity(name) > SPECIFIC and not is_edit(name)
        if (means_terms(name.partition(" ")[0]) == said.terms)
        or (role_of(name).check and step_terms(name) >= terms != set())
    ]
    commands = (action_of(episodes, name).command for name in named)
    return [command for command in commands if command and not command.endswith(("--help", "--version"))][:3]


def _objects(ask: Episode) -> bool:
    return ask.turn.kind in TELLING_OFF or bool(lexicon.INSTRUCTION.search(ask.message.ask))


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
        _occurrences(episodes),
        quotes=typical_quotes([(each, each.message.ask) for each in episodes if each.message.ask]),
        words=[word.lower() for word in words_of(lesson).values()][:8],
        rules=[Rule(lesson, count_units(episodes))],
        features={
            "agents-note": taught >= 2,
            "noted": 1,
            "unprompted": taught < 2,
            "unclear": bool(lexicon.FOR_NOW.search(lesson)),
            "correction": episode.turn.kind in TELLING_OFF,
            "topic": fmean(term in corpus.topics for term in terms) if terms else 0,
        },
    )
