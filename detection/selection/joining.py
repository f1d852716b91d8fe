"""One job is one proposal. A pattern that a better one holds joins it, and leaves it what it lacks."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from detection.evidence.actions import action_specificity
from detection.evidence.instructions import placed_sides
from detection.evidence.roles import role_of
from detection.patterns import Action, Kind, Pattern
from detection.selection.gates import recurs, why_held
from detection.usefulness import worth
from ingest.text.terms import words_of

_INSIDE = 0.6  # The share of its turns from which a pattern happens within another.
_MOST_HOSTS = 150  # Every pattern is tried against each of these.
_MOST_CLAUSES = 5

FindHost = Callable[["Merger", Pattern], Pattern | None]


class Merger:
    """Holds the patterns that still stand alone: those that are ready first, and then by worth."""

    def __init__(self, patterns: Sequence[Pattern], threshold: int) -> None:
        found = [each for each in patterns if not each.left_out and recurs(each, threshold)]
        self.ready = {id(each) for each in found if not why_held(each)}
        self.patterns = sorted(found, key=lambda each: (not self.is_ready(each), -_precedence(each), each.key))
        self.hosts = self.patterns[:_MOST_HOSTS]
        self.turns = {id(each): {(seen.session_id, seen.turn_uuid) for seen in each.occurrences} for each in found}
        self._places = {id(each): place for place, each in enumerate(self.patterns)}

    def is_ready(self, pattern: Pattern) -> bool:
        return id(pattern) in self.ready

    def standing(self, *kinds: Kind) -> list[Pattern]:
        return [each for each in self.hosts if each.kind in kinds and not each.merged_into]

    def better(self, pattern: Pattern, *kinds: Kind) -> list[Pattern]:
        return [each for each in self.standing(*kinds) if self._places[id(each)] < self._places[id(pattern)]]

    def fit_to_hold(self, pattern: Pattern, *kinds: Kind) -> list[Pattern]:
        """What is ready is never lost inside what is held back."""
        hosts = self.standing(*kinds)
        return list(filter(self.is_ready, hosts)) if self.is_ready(pattern) else hosts

    def inside(self, part: Pattern, *wholes: Pattern) -> float:
        own = self.turns[id(part)]
        return len(set().union(*(own & self.turns[id(whole)] for whole in wholes))) / len(own)

    def add_evidence(self, host: Pattern, part: Pattern) -> None:
        fresh = [each for each in part.occurrences if (each.session_id, each.turn_uuid) not in self.turns[id(host)]]
        host.occurrences = sorted([*host.occurrences, *fresh], key=lambda each: (each.at, each.turn_uuid))
        self.turns[id(host)] |= self.turns[id(part)]

    def place(self, kind: Kind, find_host: FindHost) -> None:
        for pattern in self.patterns:
            if pattern.kind == kind and not pattern.merged_into and (host := find_host(self, pattern)):
                pattern.merged_into, pattern.left_out = host.key, f"It is part of {host.name}."


def merge(patterns: Sequence[Pattern], threshold: int) -> None:
    merger = Merger(patterns, threshold)
    merger.place(Kind.REQUEST, _host_of_request)
    merger.place(Kind.ROUTINE, _host_of_routine)
    merger.place(Kind.RULE, _host_of_rule)
    merger.place(Kind.REQUEST, _rule_asked_for)
    merger.place(Kind.RECOVERY, _host_of_recovery)
    merger.place(Kind.FILE_GROUP, _host_of_file_group)
    merger.place(Kind.COMMAND, _host_of_command)
    merger.place(Kind.TOOL, _host_of_command)


def _precedence(pattern: Pattern) -> float:
    """Of two forms of what is not ready, the one seen far more often is the habit and the other its variation."""
    if not why_held(pattern):
        return worth(pattern)
    steps = sum(action_specificity(action) for action in pattern.usual_actions)
    return pattern.sessions * (min(steps, 3) if pattern.kind == Kind.ROUTINE else 1)


def _terms(pattern: Pattern) -> set[str]:
    return set(words_of(" ".join(pattern.words)))


def _said(pattern: Pattern) -> set[str]:
    return {term for rule in pattern.rules for term in words_of(rule.text)}


def _steps(pattern: Pattern) -> set[str]:
    return {action.name for action in pattern.actions}


def _share_known(part: Pattern, whole: Pattern) -> float:
    """How much of what the part's steps teach is in the whole's."""
    weights = {action.name: action_specificity(action) for action in part.usual_actions}
    return sum(weights[name] for name in weights if name in _steps(whole)) / (sum(weights.values()) or 1)


def _host_of_request(merger: Merger, request: Pattern) -> Pattern | None:
    for host in merger.better(request, Kind.REQUEST):
        overlap = max(merger.inside(request, host), merger.inside(host, request))
        worded = len(_terms(request) & _terms(host)) >= max(1, min(len(_terms(request)), len(_terms(host))) / 2)
        steps = min(_share_known(request, host), _share_known(host, request))
        text = len(_said(request) & _said(host)) > min(len(_said(request)), len(_said(host))) / 2
        if text or overlap >= _INSIDE or (worded and (steps >= 0.5 or request.name == host.name)) or steps >= 0.9:
            if text or request.name == host.name:
                merger.add_evidence(host, request)
            return host
    return None


def _host_of_routine(merger: Merger, routine: Pattern) -> Pattern | None:
    requests = [each for each in merger.fit_to_hold(routine, Kind.REQUEST) if _share_known(routine, each) >= 0.4]
    if requests and merger.inside(routine, *requests) >= _INSIDE:
        return max(requests, key=lambda each: merger.inside(routine, each))
    for host in merger.better(routine, Kind.ROUTINE):
        shared, inside = _share_known(routine, host), merger.inside(routine, host)
        checks = all(role_of(action.name).check for each in (routine, host) for action in each.actions)
        if shared >= 0.5 or (shared > 0.2 and inside >= 0.4) or (checks and shared > 0):
            return host
    return None


def _host_of_rule(merger: Merger, rule: Pattern) -> Pattern | None:
    """What is only ever said with one request is a condition of that job. Clauses that come together are one rule."""
    for host in merger.fit_to_hold(rule, Kind.REQUEST, Kind.ROUTINE) if rule.sessions > 1 else ():
        if host.features.get("chain") and any(_names(rule, action) for action in host.actions):
            return host
        if host.kind == Kind.REQUEST and not rule.features.get("verbatim") and merger.inside(rule, host) >= 0.8:
            news = len(_terms(rule) - _terms(host) - _said(host)) > len(_terms(rule)) / 2
            if merger.is_ready(rule) and news:
                host.rules += rule.rules
            if news or host.rules or not merger.is_ready(rule):
                return host
    return next((host for host in merger.better(rule, Kind.RULE) if _joins(merger, rule, host)), None)


def _names(rule: Pattern, skill: Action) -> bool:
    """It only asks for the skill to be run."""
    named = words_of(skill.name).keys() - {"skill"}
    return bool(named) and named <= _said(rule) and len(_said(rule) - named - {"run", "skill"}) <= 1


def _joins(merger: Merger, rule: Pattern, host: Pattern) -> bool:
    shared, inside = len(_terms(rule) & _said(host)), merger.inside(rule, host)
    if placed_sides(rule.rules[0].text) and placed_sides(host.rules[0].text):
        return False  # Those that agree are one group already.
    if all(each.features.get("lasting") for each in (rule, host)) and not inside:
        return _joins_lasting(rule, host)
    together = min(inside, merger.inside(host, rule)) >= 0.7
    if together and rule.sessions > 1 and shared < len(_terms(rule)) / 2 and len(host.rules) < _MOST_CLAUSES:
        host.rules = sorted([*host.rules, *rule.rules], key=lambda each: each.position)
    elif together and rule.features.get("agents-note"):
        host.rules = rule.rules  # The note says the same, and more fully.
    spelt = [re.sub(r"\W", "", each.rules[0].text.lower()).removeprefix("use") for each in (rule, host)]
    same_tool = (
        all(each.features.get("tool") for each in (rule, host))
        and SequenceMatcher(None, spelt[0], spelt[1]).find_longest_match().size > 4
    )
    return together or same_tool or shared >= max(2, 0.7 * len(_terms(rule))) or bool(shared and inside >= _INSIDE)


def _joins_lasting(rule: Pattern, host: Pattern) -> bool:
    """One that says more on the same matter is added, since it may not be lost."""
    own, known = ({re.sub(r"(.)\1$", r"\1", term) for term in _said(each)} for each in (rule, host))
    if len(own & known) < max(2, _INSIDE * len(own)) or (not own <= known and len(host.rules) >= _MOST_CLAUSES):
        return False
    host.rules = host.rules if own <= known else [*host.rules, *rule.rules]
    return True


def _rule_asked_for(merger: Merger, request: Pattern) -> Pattern | None:
    """What should hold unasked is a rule, and no skill that loads when the user nags."""
    rules = filter(merger.is_ready, merger.standing(Kind.RULE))
    return next((rule for rule in rules if merger.inside(request, rule) >= 0.5), None)


def _host_of_recovery(merger: Merger, pattern: Pattern) -> Pattern | None:
    """What has to be known before a command is tried, or belongs to no one job, stays a rule of its own."""
    recovery = pattern.recoveries[0]
    for host in merger.better(pattern, Kind.RECOVERY):
        other = host.recoveries[0]
        same_fix = (other.change, other.commands) == (recovery.change, recovery.commands)
        errors = [words_of(each.error).keys() for each in (other, recovery)]
        same_error = len(errors[0] & errors[1]) >= _INSIDE * len(errors[0] | errors[1])
        if (same_fix or same_error) and other.step.split()[0] == recovery.step.split()[0]:
            return host
    for host in merger.fit_to_hold(pattern, Kind.REQUEST) if merger.is_ready(pattern) else ():
        if not recovery.change and recovery.step in _steps(host) and merger.inside(pattern, host) >= 0.8:
            host.recoveries.append(recovery)
            host.actions = [each for each in host.actions if each.command not in recovery.commands]
            return host
    return None


def _host_of_file_group(merger: Merger, group: Pattern) -> Pattern | None:
    paths = set(group.file_groups[0].paths)
    return next(
        (each for each in merger.better(group, Kind.FILE_GROUP) if paths & set(each.file_groups[0].paths)), None
    )


def _host_of_command(merger: Merger, command: Pattern) -> Pattern | None:
    action = command.actions[0] if command.actions else Action(command.key, command.sessions)
    for host in merger.standing(Kind.ROUTINE, Kind.REQUEST, Kind.RULE, Kind.RECOVERY):
        fixes = [text for each in host.recoveries for text in each.remedy]
        if (action.command and action.command in fixes) or (action.name in _steps(host) and not action.files):
            return host
    return None
