"""What tells a job that is worth a skill from a request that merely recurs."""

import re
from statistics import fmean

from detection.evidence.corpus import Episode, why_one_occasion
from detection.evidence.grouping import Group
from detection.evidence.instructions import Form, instructions_of
from detection.evidence.quotes import Said
from detection.evidence.replies import is_go_ahead
from detection.evidence.roles import is_command, role_of, step_specificity
from detection.patterns import Action
from ingest.text.cues import phrase_cues
from ingest.text.lexicon import ALWAYS, BAN, word_set
from ingest.text.sentences import as_order, clauses, is_order, sentences
from ingest.text.terms import words_of

_PLAIN = word_set("status diff log stage commit push branch open-pr view-pr read-pr read-issue check-ci")
_ENGLISH = re.compile(r"\b(?:the|and|you|your|of|is)\b[^\u3000-\ud7af]*$")
_REACTIONS = {"opens-yes", "opens-no", "opens-doubt", "broken"}


def _is_plain(action: Action) -> bool:
    """Any agent looks things up, runs the checks, commits and opens a pull request."""
    role = role_of(action.name)
    return role.check or role.slug in _PLAIN


def is_own(action: Action) -> bool:
    """A script or a task of the project's, or a tool that not every project has."""
    return step_specificity(action.name) >= 0.7 and is_command(action.name) and not role_of(action.name).check


def features_of(group: Group, actions: list[Action], said: list[Said], triggers: list[str]) -> dict[str, float]:
    """A request is worth a skill for the text that it saves typing, or for the steps that only it leads to."""
    usual = [each for each in actions if not each.optional and each.name != "edit"]
    telling = [each for each in usual if each.name in group.telling and is_command(each.name)]
    own = list(filter(is_own, telling))
    orders = fmean(
        len([part for part in clauses(as_order(text)) if set(group.terms) & words_of(part).keys()]) > 1
        for _, text in said
    )
    return {
        "retyped": group.retyped,
        "own-steps": min(1, len(own) / 2 + 0.25) * bool(own) * _cohesion(group),
        "vague": 0 if group.retyped else 1 - _cohesion(group),
        "spelt-out": orders if len(telling) > 1 else 0,
        "plain-steps": 0 if group.retyped or not usual else fmean(map(_is_plain, usual)),
        "worded": bool(triggers),
        "reaction": fmean(_asks_nothing(each.message.ask) for each in group.episodes),
        "ends-badly": fmean(map(_ends_badly, group.episodes)) >= 0.75,
        "describes": group.retyped and not _gives_orders(group.episodes[-1].message.ask),
        "pasted": group.pasted,
        "no-steps": not telling and not group.retyped,
        "resent": bool(why_one_occasion(group.episodes)),
    }


def _gives_orders(text: str) -> bool:
    """A report that is pasted again and again is no set of instructions. Only English is known well enough to tell."""
    parts = [as_order(sentence) for sentence in sentences(text)]
    opens_well = is_order(parts[0]) or not (_asks_nothing(parts[0]) or sentences(text)[0].endswith("?"))
    orders = sum(bool(is_order(part) or BAN.search(part) or ALWAYS.search(part)) for part in parts)
    return orders >= len(parts) / 3 and opens_well if _ENGLISH.search(text) else True


def _asks_nothing(words: str) -> bool:
    """Thanks, a yes, a no or a complaint. What follows one was agreed before, and is not what the words mean."""
    if is_go_ahead(words):
        return True
    orders = any(is_order(as_order(part)) or not part.isascii() for part in clauses(words))
    return not orders and not _REACTIONS.isdisjoint(phrase_cues(words)) and len(words_of(as_order(words))) <= 1


def _ends_badly(episode: Episode) -> bool:
    """A correction that is meant to last becomes a rule, and the steps are then safe to follow."""
    working = [run for run in episode.runs if run.text and step_specificity(run.name)]
    answer = instructions_of(episode.following) if episode.corrected and episode.following else ()
    taught = any(each.form == Form.LASTING for each in answer)
    return (episode.corrected and not taught) or any(run.call.failed or run.gives_up for run in working[-1:])


def _cohesion(group: Group) -> float:
    """How much of each message is the request. A few long ones can share a word by chance."""
    return min(
        1, 2 * fmean(sum(term in each.words for term in group.terms) / len(each.words) for each in group.episodes)
    )
