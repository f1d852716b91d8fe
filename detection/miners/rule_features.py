"""What tells an instruction that should hold from an order that merely recurs."""

from collections import Counter
from statistics import fmean

from detection.evidence.conditions import follows_a_change, rest_of
from detection.evidence.corpus import Corpus, Episode, why_one_occasion
from detection.evidence.instructions import Form, Instruction, means_terms
from detection.evidence.messages import names_one_task
from detection.evidence.notes import wrote_a_note
from detection.evidence.refrains import Group
from detection.evidence.roles import is_command, role_of, step_specificity, step_terms
from detection.evidence.withdrawals import is_withdrawn
from ingest.text import lexicon
from ingest.text.sentences import first_word, sentences
from ingest.text.terms import BY_PRODUCT_TERMS, term_of
from ingest.vocabulary import MessageKind, Tool

_OTHER_REQUEST = 2  # Terms beside an instruction that make the message a request of its own.
_SHARED = 0.6  # The share of a group that has to agree.
DECISIONS = frozenset(map(term_of, lexicon.DECISIONS)) - {""}
_ANY_WORK = frozenset(map(term_of, lexicon.word_set("add bother change code edit file modify run stop touch write")))
TELLING_OFF = (MessageKind.CORRECTION, MessageKind.TEACHING)


def features_of(group: Group, typical: Instruction, terms: set[str], corpus: Corpus) -> dict[str, float]:
    episodes = list(dict.fromkeys(each.episode for each in group))
    rests = [rest_of(each) for each in group]
    usual = {term for term, count in Counter(t for rest in rests for t in rest).items() if count > len(rests) / 2 > 1}
    texts = {episode.turn.own_words for episode in episodes}
    ordered = typical.form == Form.ORDER
    by_product = ordered and (not BY_PRODUCT_TERMS.isdisjoint(terms) or typical.text.endswith(".md"))
    rider = fmean(len(rest - usual) >= _OTHER_REQUEST for rest in rests) if len(episodes) > 1 else 0
    alike = fmean(typical.terms <= each.terms for each in group) >= _SHARED
    return {
        "lasting": typical.form == Form.LASTING,
        "ban": typical.form == Form.BAN,
        "tool": typical.form == Form.MEANS and fmean(_was_used(typical, each) or _insists(each) for each in episodes),
        "rider": rider,
        "verbatim": ordered and alike and len(terms - DECISIONS) >= 3 and rider >= 0.5,
        "follow-up": fmean(map(follows_a_change, episodes)) if by_product else 0,
        "correction": fmean(each.turn.kind in TELLING_OFF for each in episodes),
        "noted": fmean(map(wrote_a_note, episodes)),
        "topic": fmean(term in corpus.topics for term in terms) if terms else 0,
        "agents-words": _agents_share(terms, len(episodes), corpus),
        "unclear": not typical.stands_alone and typical.form != Form.MEANS,
        "decision": _is_for_a_moment(typical, terms, episodes, by_product=by_product),
        "one-task": names_one_task(typical.text),
        "withdrawn": is_withdrawn(typical, max(episodes, key=lambda each: each.turn.at), corpus),
        "embedded": typical.form != Form.LASTING and len(texts) == 1 and len(sentences(min(texts))) > 2,
        "resent": bool(why_one_occasion(episodes)) and len(episodes) > 1,
    }


def _is_for_a_moment(said: Instruction, terms: set[str], episodes: list[Episode], *, by_product: bool) -> bool:
    """ "Merge it" and "don't change any code" are said often, and each time about that time."""
    verb = term_of(first_word(said.text))
    if said.form == Form.BAN:
        return not terms - DECISIONS - _ANY_WORK
    own = by_product or terms - DECISIONS - {verb}
    return said.form == Form.ORDER and (verb in DECISIONS or _is_a_step(verb, episodes) or not own)


def _is_a_step(verb: str, episodes: list[Episode]) -> bool:
    """The verb is the name of what the agent then ran, so the order is for a job and not about how to work."""
    ran = ({name for name in each.features if is_command(name) and not role_of(name).check} for each in episodes)
    return fmean(any(verb in step_terms(name) for name in names) for names in ran) >= _SHARED


def _agents_share(terms: set[str], said: int, corpus: Corpus) -> float:
    """Words that the agent uses as often as the user are the project's subject, and no instruction."""
    echoes = sum(terms <= reply for reply in corpus.agents_words) if terms else 0
    return echoes / (echoes + said)


def _insists(episode: Episode) -> bool:
    """The means is all that a correction says."""
    return episode.turn.kind == MessageKind.CORRECTION and len(episode.words) == 1


def _was_used(means: Instruction, episode: Episode) -> bool:
    """The agent then used a tool, program, skill or agent of that name."""
    [name] = means.terms
    used = {call.target if call.tool in (Tool.SKILL, Tool.DELEGATE) else call.name for call in episode.turn.calls}
    used.update(run.name.partition(" ")[0] for run in episode.runs if step_specificity(run.name) and run.text)
    used.update(["agent", "subagent"] * any(call.tool == Tool.DELEGATE for call in episode.turn.calls))
    spelt = {term for each in used for term in means_terms(each)} - {"", "read", "edit", "write", "bash"}
    return any(name.startswith(each) or (len(name) > 3 and name in each) for each in spelt)
