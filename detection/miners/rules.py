"""Rules: the same instruction or correction in several sessions, often one sentence of a longer message."""

from collections.abc import Iterator

from detection.evidence.clustering import cluster
from detection.evidence.corpus import Corpus, count_units, why_one_occasion
from detection.evidence.messages import one_off_details
from detection.evidence.quotes import Said, term_shares, typical_quotes
from detection.patterns import Kind, Pattern, Rule
from ingest.text.lexicon import INSTRUCTION
from ingest.text.sentences import as_order, sentences
from ingest.text.terms import words_of
from ingest.vocabulary import MessageKind

_ALIKE = 0.5
_LONGEST = 240
_TELLING_OFF = (MessageKind.CORRECTION, MessageKind.TEACHING)


def mine(corpus: Corpus) -> Iterator[Pattern]:
    said = list(_instructions(corpus))
    terms = [list(words_of(text)) for _, text in said]
    for indexes in cluster([(1, terms)], _ALIKE, 2):
        group = [said[index] for index in indexes]
        shared = [term for term, share in term_shares(group).items() if share >= 0.6]
        if shared and count_units(episode for episode, _ in group) >= corpus.floor and typical_quotes(group):
            yield _pattern(group, shared)


def _instructions(corpus: Corpus) -> Iterator[Said]:
    for episode in corpus.asks:
        for sentence in sentences(episode.message.ask):
            instructs = episode.turn.kind in _TELLING_OFF or INSTRUCTION.search(sentence)
            if instructs and len(sentence) <= _LONGEST and one_off_details(sentence) <= 2 and words_of(sentence):
                yield episode, sentence


def _pattern(group: list[Said], shared: list[str]) -> Pattern:
    episodes = list(dict.fromkeys(episode for episode, _ in group))
    worded = [each for each in group if INSTRUCTION.search(each[1])]
    quotes = typical_quotes(worded) or typical_quotes(group)
    words = words_of(quotes[0].text)
    corrections = {episode: episode.turn.kind == MessageKind.CORRECTION for episode in episodes}
    specificity = min(1, 0.1 + 0.25 * (len(shared) - 1) + 0.3 * (len(worded) >= len(group) / 2))
    return Pattern(
        Kind.RULE,
        " ".join(sorted(shared[:6])),
        [episode.occurrence(succeeded=True, corrections=corrections[episode]) for episode in episodes],
        quotes=quotes,
        left_out=why_one_occasion(episodes),
        words=[word.lower() for term, word in words.items() if term in shared],
        rules=[Rule(as_order(quotes[0].text), count_units(episodes))],
        specificity=specificity if len(shared) > 1 else 0.1,
    )
