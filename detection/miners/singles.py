"""Single commands, files and tools. Sessions known only by an imported summary count here."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from detection.evidence import paths
from detection.evidence.actions import action_of, action_specificity
from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.roles import BUILT, step_specificity
from detection.patterns import Action, Kind, Occurrence, Pattern
from ingest.steps.programs import command_name
from ingest.vocabulary import MCP_PREFIX, Tool

_KEPT = 40
_SUMMARY_KEYS = {Kind.COMMAND: "topCommands", Kind.FILE: "topFiles", Kind.TOOL: "topTools"}

Seen = dict[tuple[Kind, str], list[Occurrence]]


def mine(corpus: Corpus) -> Iterator[Pattern]:
    seen = _sightings(corpus)
    sessions = {key: len({each.family for each in occurrences}) for key, occurrences in seen.items()}
    for kind in _SUMMARY_KEYS:
        keys = sorted((key for key in seen if key[0] == kind), key=lambda key: (-sessions[key], key))
        for key in keys[: _KEPT * 2 if kind == Kind.COMMAND else _KEPT]:
            if sessions[key] >= corpus.floor:
                pattern = Pattern(kind, key[1], sorted(seen[key], key=lambda each: each.at))
                yield _command(corpus, pattern) if kind == Kind.COMMAND else _file_or_tool(pattern)


def _sightings(corpus: Corpus) -> Seen:
    seen: Seen = defaultdict(list)
    last: dict[tuple[Kind, str], str] = {}
    for episode in corpus.episodes:
        for key, succeeded in _used(episode).items():
            if last.get(key) != episode.session.id:
                last[key] = episode.session.id
                seen[key].append(episode.occurrence(succeeded=succeeded))
    for session in corpus.sessions:
        if not any(turn.calls for turn in session.turns):
            occurrence = Occurrence(session.id, corpus.units[session.id], session.project_id, "", session.started_at)
            for kind, summary_key in _SUMMARY_KEYS.items():
                for name in session.summary.get(summary_key, ()):
                    seen[kind, command_name(name.split()) if kind == Kind.COMMAND else name].append(occurrence)
    return seen


def _used(episode: Episode) -> dict[tuple[Kind, str], bool]:
    used = {(Kind.COMMAND, run.name): not run.call.failed for run in episode.runs if run.text}
    for call in episode.turn.calls:
        used[Kind.TOOL, call.name] = not call.failed
        if (call.writes or call.tool == Tool.READ) and paths.in_project(call.target):
            used[Kind.FILE, call.target] = not call.failed
    return used


def _command(corpus: Corpus, pattern: Pattern) -> Pattern:
    name = pattern.key
    episodes = corpus.with_feature.get(name, [])
    everyday = step_specificity(name) < 0.4 or name.startswith(("git ", BUILT))
    failing = not episodes and any(each.turn_uuid for each in pattern.occurrences)
    action = action_of(episodes, name) if episodes and not everyday else Action(name, pattern.sessions, name)
    action.sessions = pattern.sessions
    action.files = [] if everyday or failing else _prompting_files(corpus, episodes, name)
    pattern.actions = [action]
    pattern.specificity = action_specificity(action)
    pattern.features = {"everyday": everyday, "usually-fails": failing, "own-steps": bool(action.files)}
    return pattern


def _prompting_files(corpus: Corpus, episodes: list[Episode], name: str) -> list[str]:
    """The file after whose change the command is run, and seldom otherwise."""
    before = {
        (episode.unit, run.call.target)
        for episode in episodes
        for run in episode.runs[: episode.features[name]]
        if run.call.writes and run.call.target not in name
    }
    sessions = count_units(episodes)
    counts = Counter(sorted(path for _, path in before))
    if sessions > corpus.size / 2:
        return []
    return [
        path
        for path, count in counts.most_common(3)
        if count >= max(2, 0.6 * sessions, 0.6 * len(corpus.editors[path]))
    ][:1]


def _file_or_tool(pattern: Pattern) -> Pattern:
    if pattern.kind == Kind.FILE:
        pattern.actions = [Action("read", pattern.sessions, files=[pattern.key])]
    else:
        pattern.actions = [Action(pattern.key, pattern.sessions)]
        pattern.features = {"everyday": not pattern.key.startswith(MCP_PREFIX)}
    return pattern
