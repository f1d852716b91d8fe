"""Leaving out what an installed skill, a command or CLAUDE.md already covers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from detection.evidence.actions import action_specificity
from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.paths import file_name
from detection.evidence.roles import SPECIFIC
from detection.patterns import Kind, Known, Overlap, Pattern, Recovery
from detection.safety import BUNDLED
from ingest.clients import manner_of
from ingest.text.lexicon import ALWAYS
from ingest.text.sentences import sentences
from ingest.text.terms import words_of
from ingest.vocabulary import Manner

_COVERED = 0.8
_OVERLAPS = 0.4
_RECENT = 5  # Sessions whose skill listing says what is installed now.
_RECENT_TURNS = 200
_FILES = re.compile(r"\b(?:CLAUDE|AGENTS|GEMINI)\.md\b")  # "It is in CLAUDE.md" is no part of the rule.
_STEPS = (Kind.ROUTINE, Kind.COMMAND)


class Text(NamedTuple):
    known: Known
    lowered: str
    lines: list[set[str]]  # The terms of each sentence.
    orders: list[set[str]]  # Those of the sentences that tell the agent what to do.
    opening: set[str]  # Those of the name and the description.


def mark_covered(patterns: Sequence[Pattern], corpus: Corpus, known: Sequence[Known], threshold: int) -> None:
    texts = [_text(each) for each in known]
    listings = [session.offered_skills for session in corpus.sessions if session.offered_skills][-_RECENT:]
    used = [episode.turn.skills for episode in corpus.episodes[-_RECENT_TURNS:]]
    names = {each.name for each in known if each.name}.union(*listings, *used) - BUNDLED
    terms = {name: _name_terms(name) for name in sorted(names)}
    client_of = {session.id: session.client for session in corpus.sessions}
    for pattern in patterns:
        if pattern.left_out:
            continue
        seen = corpus.episodes_at(pattern.occurrences)
        overlaps = sorted(_overlaps(pattern, texts), key=lambda overlap: (-overlap.share, overlap.path))
        pattern.overlaps = overlaps[:3]
        pattern.told = _told(overlaps, known)
        is_untold = bool(pattern.told and {client_of[id] for id in pattern.session_ids} - set(pattern.told))
        said = _by_content(pattern, [each for each in pattern.overlaps if each.name or not is_untold])
        pattern.left_out = said or _by_name(pattern, terms) or _by_drift(pattern, seen, texts)
        silent = {each.name for each in known} - {overlap.name for overlap in overlaps}
        pattern.left_out = pattern.left_out or _by_use(pattern, seen, corpus, threshold, silent)


def narrow_told(patterns: Sequence[Pattern]) -> None:
    """A pattern that others were merged into is known only to the agents that know all of them."""
    hosts = {pattern.key: pattern for pattern in patterns if pattern.told}
    for part in patterns:
        if host := hosts.get(part.merged_into):
            host.told = [each for each in host.told if each in part.told]


def _text(known: Known) -> Text:
    said = sentences(known.text)
    lines = [set(words_of(each)) for each in said]
    orders = [set(words_of(each)) for each in said if ALWAYS.search(each) or each.startswith("Use ")]
    opening = set(words_of(known.text[:600])) | _name_terms(known.name)
    return Text(known, " ".join(known.text.lower().split()), lines, orders, opening)


def _name_terms(name: str) -> set[str]:
    return set(words_of(name.rpartition(":")[2].replace("_", " ")))


def _overlaps(pattern: Pattern, texts: list[Text]) -> Iterator[Overlap]:
    literals = _literals(pattern)
    rules = {rule.text: set(words_of(_FILES.sub("", rule.text))) for rule in pattern.rules if rule.text}
    if "tool" in pattern.features:  # A tool's name is no word.
        literals, rules = {text: text.lower().removeprefix("use ").removesuffix(" tool") for text in rules}, {}
    request = " ".join(pattern.words[:3])
    asked = set(words_of(request))
    if not rules and pattern.kind == Kind.RULE and not literals:
        rules = {" ".join(pattern.words): asked}
    for text in texts:
        if pattern.kind == Kind.REQUEST and text.known.name and len(asked & text.opening) < len(asked) / 2:
            continue
        missing = [shown for shown, needle in literals.items() if needle not in text.lowered]
        missing += [shown for shown, terms in rules.items() if not _says(text, terms)]
        facts = len(literals) + len(rules)
        if pattern.kind == Kind.REQUEST and not text.known.name:
            # That CLAUDE.md lists the commands does not tell the agent that this request calls for them.
            weight = 1 + facts // 4
            facts += weight
            missing += [] if _says(text, asked) else [request] * weight
        if facts and (share := 1 - len(missing) / facts) >= _OVERLAPS:
            yield Overlap(text.known.name, text.known.path, round(share, 2), list(dict.fromkeys(missing)))


def _says(text: Text, terms: set[str]) -> bool:
    """A line has most of the terms, or an order has half of them and nothing else."""
    shorter = any(order <= terms and len(order) >= len(terms) / 2 for order in text.orders)
    return bool(terms) and (shorter or any(len(terms & line) >= 0.7 * len(terms) for line in text.lines))


def _literals(pattern: Pattern) -> dict[str, str]:
    """The commands and paths that a pattern would teach, each with the text that would show it to be known."""
    usual = [action for action in pattern.usual_actions if action.command]
    telling = [action for action in usual if action_specificity(action) > SPECIFIC] or usual
    found = {action.command: _needle(action.name, action.command) for action in telling}
    for recovery in pattern.recoveries:
        fixes = [*recovery.commands, recovery.added, recovery.instead]
        found |= {fix: fix.partition("<")[0].strip() for fix in fixes if fix}
        found[recovery.error or recovery.step] = _trap(recovery)
    found |= {path: file_name(path).rpartition("*")[2] for group in pattern.file_groups for path in group.paths}
    return {shown: needle.lower() for shown, needle in found.items()}


def _trap(recovery: Recovery) -> str:
    """That a file names the working command does not warn of the other. This would show that it does."""
    kind, _, value = recovery.change.partition(" ")
    if kind == "parameter":
        return "sandbox" if manner_of(value) == Manner.UNSANDBOXED else "background"
    if recovery.instead and recovery.failing not in ("", recovery.instead):
        words = recovery.failing.split()
        first = next((at for at, word in enumerate(words) if word not in recovery.instead.split()), 0)
        return words[0] if not first else recovery.failing
    return recovery.step


def _needle(name: str, command: str) -> str:
    """The start of the step's name that the command spells out: `git diff ..` is written `git diff main...`."""
    return name if name in command.split(" <")[0] and not name.endswith(".") else " ".join(name.split()[:2])


def _told(overlaps: list[Overlap], known: Sequence[Known]) -> list[str]:
    """What stands in CLAUDE.md is still news to an agent that does not read it."""
    saying = {each.path for each in overlaps if not each.name and each.share >= _COVERED}
    return sorted({client for each in known if each.path in saying for client in each.clients})


def _by_content(pattern: Pattern, overlaps: list[Overlap]) -> str:
    # A rule is for the sessions in which no skill loads.
    loaded = [each for each in overlaps if not each.name] if pattern.kind == Kind.RULE else overlaps
    if not loaded:
        return ""
    best = loaded[0]
    holder = f"The installed {best.name}" if best.name else file_name(best.path.replace("\\", "/"))
    if best.share >= _COVERED:
        return f"{holder} already says this."
    if best.name and best.share > 0.6 and pattern.kind in (Kind.REQUEST, Kind.ROUTINE):
        return f"{holder} does most of this, so the rest is material for a refinement."
    return ""


def _by_name(pattern: Pattern, names: dict[str, set[str]]) -> str:
    if pattern.home != "skill":
        return ""
    own = [_name_terms(pattern.name), set(words_of(" ".join(pattern.words)))]
    for name, terms in names.items():
        if (terms and terms in own) or (len(terms) > 1 and terms < own[1] and not own[1].isdisjoint(("run", "skill"))):
            return f"The installed {name} has the name of this job."
    return ""


def _by_drift(pattern: Pattern, episodes: list[Episode], texts: list[Text]) -> str:
    """A command that fails because a skill prescribes it is mended in that skill. A plugin's cannot be."""
    if pattern.kind != Kind.RECOVERY or not episodes:
        return ""
    skill, turns = Counter(episode.skill for episode in episodes).most_common(1)[0]
    replaced = [recovery.step.lower() for recovery in pattern.recoveries if recovery.instead]
    prescribed = any(step in text.lowered for text in texts if text.known.name == skill for step in replaced)
    if skill and ":" not in skill and prescribed and turns >= _COVERED * len(episodes):
        return f"The installed {skill} names the command that fails, so this is material for a refinement."
    return ""


def _by_use(pattern: Pattern, episodes: list[Episode], corpus: Corpus, threshold: int, silent: set[str]) -> str:
    """Steps that a skill prescribes are no habit of the user's. A text retyped to a skill is.

    `silent` are the skills whose text is at hand and says nothing of the pattern.
    """
    if (
        pattern.kind == Kind.RECOVERY
        or "chain" in pattern.features
        or not episodes
        or any(group.created for group in pattern.file_groups)
    ):
        return ""
    step = max(pattern.actions, key=action_specificity).name if pattern.kind in _STEPS and pattern.actions else ""
    skills = [_directing_skill(episode, step, corpus) for episode in episodes]
    skills = ["" if step and skill in silent else skill for skill in skills]
    if not any(skills):
        return ""
    skill = Counter(filter(None, skills)).most_common(1)[0][0]
    if pattern.rules:
        pointed = sum(episode.points_at_skill for episode in episodes)
        return f"These messages tell the agent to use the {skill} skill." if pointed >= 0.6 * len(episodes) else ""
    # The skill may have been written halfway through the history, for this very job.
    since = skills[next(index for index, each in enumerate(skills) if each) :]
    alone = count_units(episode for episode, each in zip(episodes, skills, strict=True) if not each)
    directed = sum(map(bool, since))
    namesake = skills.count(skill) >= 2 and _name_terms(skill) <= set(words_of(" ".join(pattern.words)))
    if namesake or (directed >= 2 and directed >= len(since) / 2) or (directed > len(skills) / 2 and alone < threshold):
        return f"It is done as part of the {skill} skill."
    return ""


def _directing_skill(episode: Episode, step: str, corpus: Corpus) -> str:
    """A broad skill is active during all sorts of steps. It prescribes those that usually come with it."""
    if not step:
        return episode.skill
    skill = episode.runs[episode.features[step]].skill if step in episode.features else ""
    uses = corpus.with_skill.get(skill, [])[-30:]
    usual = sum(step in each.features for each in uses) >= 0.6 * len(uses)
    return skill if usual or step in corpus.prescribed else ""
