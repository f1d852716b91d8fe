"""When a repeated instruction applies, as far as the turns in which it was given agree."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from detection.evidence.corpus import Episode
from detection.evidence.instructions import Instruction
from detection.evidence.roles import is_command
from ingest.clients import CLIENTS
from ingest.text.lexicon import FAILURE, word_set
from ingest.text.sentences import sentences
from ingest.text.terms import term_of, words_of
from ingest.vocabulary import MessageKind

_MOST = 0.6  # The share of the turns that must agree.
_FEW = 5
_LONG = 60  # Terms. A longer message mentions every kind of work.
_AGENTS = re.compile(r"(?i)@agent|agents?(?![\w-])")
_INTERFACE = (".tsx", ".jsx", ".vue", ".svelte", ".css", ".scss", ".html", ".astro", ".xaml", ".storyboard")
_PACKAGE = re.compile(r"(?:apps|packages|services|crates|modules|libs)/[\w-]+")
_KINDS_OF_WORK = word_set("debug design document fix implement investigate migrate plan refactor research review test")
_TASKS = {term_of(verb): verb for verb in _KINDS_OF_WORK}
# An agent's own tools say what they are for.
_PURPOSES = {tool: occasion for each in CLIENTS.values() for tool, occasion in each.occasions.items()}


def follows_a_change(episode: Episode) -> bool:
    """Within three turns, the agent had edited something."""
    earlier = episode.previous
    for _ in range(3):
        if earlier and not _worked(earlier):
            earlier = earlier.previous
    return bool(earlier and _worked(earlier))


def _worked(episode: Episode) -> bool:
    return not all(map(is_command, episode.features))


def rest_of(instruction: Instruction) -> set[str]:
    """The terms of the request that it came with."""
    return set(words_of(instruction.episode.turn.own_words)) - set(words_of(instruction.text))


def condition_of(said: Sequence[Instruction], tool: str = "") -> str:
    """In words that can open a sentence. Empty if the turns have nothing in common. `tool` is one that they name."""
    episodes = list(dict.fromkeys(each.episode for each in said))
    rests = _own_requests(said)
    if tool in _PURPOSES:
        return _PURPOSES[tool]
    if all("pr" in each.terms for each in said) and fmean(map(follows_a_change, episodes)) >= _MOST:
        return "after you push to an open PR"
    if fmean("commit" in rest for rest in rests) >= _MOST:
        return "when you commit"
    if folder := _folder_of(episodes):
        return f"when you work on `{folder}/`"
    if fmean(map(_reports_a_problem, episodes)) >= _MOST and len(episodes) > _FEW:
        return "when I report a problem"
    tasks = Counter(term for rest in rests for term in sorted(rest) if term in _TASKS and len(rest) < _LONG)
    usual = [term for term, count in tasks.most_common(4) if count > 1]
    delegated = all(_AGENTS.search(each.text) for each in said)  # Nobody wants a team for a one-line change.
    if usual and fmean(not rest.isdisjoint(usual) for rest in rests) >= _MOST:
        *first, last = (_TASKS[term] for term in usual)
        return f"when you {', '.join(first)}{' or ' * bool(first)}{last} something{' substantial' * delegated}"
    return "for a substantial task" if delegated else _kind_of_file(episodes)


def _own_requests(said: Sequence[Instruction]) -> list[set[str]]:
    """The terms of each message, without the sentences that are pasted in along with the instruction."""
    typed = {each.episode: set(sentences(each.episode.turn.own_words)) for each in said}
    counts = Counter(sentence for own in typed.values() for sentence in own)
    along = {term for sentence, count in counts.items() if count > len(typed) / 2 for term in words_of(sentence)}
    return [rest_of(each) - along for each in said]


def _kind_of_file(episodes: list[Episode]) -> str:
    """Changes to what people see are the one kind of work that a file's ending gives away."""
    changing = [each for each in episodes if each.edits]
    seen = sum(any(call.target.endswith(_INTERFACE) for call in each.edits) for each in changing)
    return "when you work on the UI" if seen >= max(3, 0.8 * len(changing)) else ""


def _reports_a_problem(episode: Episode) -> bool:
    return episode.turn.kind == MessageKind.FAILURE_REPORT or bool(FAILURE.search(episode.turn.own_words))


def _folder_of(episodes: list[Episode]) -> str:
    """One package of several, such as `apps/web`, if every turn that changed a package changed that one."""
    changed = [{found[0] for call in each.edits if (found := _PACKAGE.match(call.target))} for each in episodes]
    changed = list(filter(None, changed))
    shared = set.intersection(*changed) if len(changed) >= max(3, len(episodes) / 2) else set()
    return shared.pop() if len(shared) == 1 else ""
