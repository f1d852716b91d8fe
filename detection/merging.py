"""One job is one candidate, with its recoveries, rules and file groups inside it."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from msgspec.structs import replace

from detection.evidence.actions import action_specificity
from detection.evidence.roles import Sort, role_of, sort_of, step_specificity
from detection.naming import prominence
from detection.patterns import Action, Kind, Pattern, Rule
from detection.usefulness import WORTH_SHOWING, worth
from ingest.text.sentences import as_order
from ingest.text.terms import BY_PRODUCT_TERMS, words_of

_INSIDE = 0.6  # The share of its turns from which a pattern happens within another.
_MOST_RECOVERIES = 5
_CHECK_FOR = "check for "
_MOST_HOSTS = 150  # Every pattern is tried against each of these.


class Merger:
    """Holds the candidates that still stand alone, the most useful first."""

    def __init__(self, patterns: Sequence[Pattern], threshold: int) -> None:
        found = [each for each in patterns if not each.left_out and each.sessions >= threshold]
        self.patterns = sorted(found, key=lambda each: (-_precedence(each), each.key))
        self.hosts = [each for each in self.patterns if worth(each) >= WORTH_SHOWING][:_MOST_HOSTS]
        self.turns = {id(each): {(seen.session_id, seen.turn_uuid) for seen in each.occurrences} for each in found}

    def standing(self, *kinds: Kind) -> list[Pattern]:
        return [each for each in self.hosts if each.kind in kinds and not each.merged_into]

    def inside(self, part: Pattern, *wholes: Pattern) -> float:
        own = self.turns[id(part)]
        return len(set().union(*(own & self.turns[id(whole)] for whole in wholes))) / len(own)

    def place(self, kind: Kind, find_host: Callable[["Merger", Pattern], Pattern | None]) -> None:
        for pattern in self.patterns:
            if pattern.kind == kind and not pattern.merged_into and (host := find_host(self, pattern)):
                pattern.merged_into, pattern.left_out = host.key, f"It is part of {host.name}."


def _precedence(pattern: Pattern) -> float:
    """Of two forms of a routine, the one seen far more often is the routine and the other its variation."""
    return worth(pattern) * (pattern.sessions**0.4 if pattern.kind == Kind.ROUTINE else 1)


def merge(patterns: Sequence[Pattern], threshold: int) -> None:
    merger = Merger(patterns, threshold)
    merger.place(Kind.REQUEST, _host_of_request)
    merger.place(Kind.ROUTINE, _host_of_routine)
    merger.place(Kind.REQUEST, _routine_asked_for)
    merger.place(Kind.RULE, _host_of_rule)
    merger.place(Kind.RECOVERY, _host_of_recovery)
    merger.place(Kind.FILE_GROUP, _host_of_file_group)
    merger.place(Kind.COMMAND, _host_of_command)


def _steps(pattern: Pattern) -> set[str]:
    return {action.name for action in pattern.actions}


def _usual_steps(pattern: Pattern) -> set[str]:
    return {action.name for action in pattern.actions if not action.optional}


def _share_known(part: Pattern, whole: Pattern) -> float:
    """How much of what the part's steps teach is in the whole's."""
    weights = {action.name: action_specificity(action) for action in part.actions if not action.optional}
    return sum(weights[name] for name in weights if name in _steps(whole)) / (sum(weights.values()) or 1)


def _host_of_request(merger: Merger, request: Pattern) -> Pattern | None:
    if request.rules:
        return None
    if all(role_of(action.name).check or not action_specificity(action) for action in request.actions):
        for rule in merger.standing(Kind.RULE):
            if rule.rules[0].follow_up and merger.inside(request, rule) >= 0.4:
                return rule
    for host in merger.standing(Kind.REQUEST):
        if len(host.occurrences) <= len(request.occurrences):
            continue
        more = [action for action in request.actions if not action.optional and action.name not in _steps(host)]
        own_job = any(action.command and step_specificity(action.name) > 0.3 for action in _doing(more))
        nested = merger.inside(request, host) >= _INSIDE or _rewords(request, host)
        if nested and not own_job and (len(more) <= 2 or _rewords(request, host)):
            _add_variant(host, request, _doing(more))
            return host
        if not host.rules and _same_steps(request, host):
            return host
    return None


def _doing(actions: list[Action]) -> list[Action]:
    return [action for action in actions if not role_of(action.name).check]


def _rewords(request: Pattern, host: Pattern) -> bool:
    """It has most of the host's words, and its main step."""
    terms, shared = words_of(" ".join(host.words[:3])), words_of(" ".join(request.words))
    commands = [action for action in _doing(host.actions) if action.command and not action.optional]
    worded = len(terms.keys() & shared.keys()) > len(terms) / 2
    return worded and bool(commands) and max(commands, key=prominence).name in _steps(request)


def _same_steps(request: Pattern, host: Pattern) -> bool:
    own, others = (replace(each, actions=[a for a in _doing(each.actions) if a.command]) for each in (request, host))
    return min(_share_known(own, host), _share_known(others, request)) >= 0.7


def _add_variant(host: Pattern, request: Pattern, more: list[Action]) -> None:
    files = [path for action in more for path in action.files]
    command = next((action.command for action in more if action.command), "")
    said = any((rule.files, rule.command) == (files, command) for rule in host.rules)
    if request.quotes and (files or command) and not said:
        host.rules.append(Rule(as_order(request.quotes[0].text), request.sessions, command=command, files=files))


def _host_of_routine(merger: Merger, routine: Pattern) -> Pattern | None:
    requests = [each for each in merger.standing(Kind.REQUEST) if _share_known(routine, each) >= 0.4]
    if requests and merger.inside(routine, *requests) >= _INSIDE:
        return max(requests, key=lambda each: merger.inside(routine, each))
    for host in requests:
        if _share_known(routine, host) >= 0.6 and _same_sessions(routine, host) and not _is_checking(routine):
            return host
    for host in merger.standing(Kind.ROUTINE):
        if host is routine:
            break
        shared, inside = _share_known(routine, host), merger.inside(routine, host)
        checks = _is_checking(routine) and _is_checking(host)
        if shared >= 0.5 or (shared > 0.2 and inside >= 0.4) or (checks and (shared > 0 or inside >= 0.25)):
            return host
    return None


def _routine_asked_for(merger: Merger, request: Pattern) -> Pattern | None:
    """A request for the last steps of a commoner routine gives that routine the words to be called by."""
    steps = _usual_steps(request)
    for host in merger.standing(Kind.ROUTINE) if steps and not request.rules else ():
        last = [action.name for action in host.actions if not action.optional][-1]
        if host.sessions > request.sessions and last in steps and steps <= _usual_steps(host):
            host.quotes, host.words = host.quotes or request.quotes, host.words or request.words
            return host
    return None


def _is_checking(pattern: Pattern) -> bool:
    return {sort_of(action.name) for action in pattern.actions if not action.optional} - {Sort.OTHER} == {Sort.CHECK}


def _host_of_rule(merger: Merger, rule: Pattern) -> Pattern | None:
    for host in merger.standing(Kind.REQUEST):
        if merger.inside(rule, host) >= _INSIDE:
            said = {word for each in host.rules for word in each.text.lower().split()}.union(host.words)
            if not rule.rules[0].follow_up and worth(rule) >= WORTH_SHOWING and not said.issuperset(rule.words[:2]):
                host.rules += rule.rules
            return host
    for host in merger.standing(Kind.RULE):
        if host is rule:
            break
        subjects = set(words_of(" ".join(rule.words))) & set(words_of(" ".join(host.words)))
        if subjects and merger.inside(rule, host) >= _INSIDE:
            return host
        if subjects & BY_PRODUCT_TERMS and rule.rules[0].follow_up and host.rules[0].follow_up:
            if worth(rule) >= WORTH_SHOWING and rule.sessions > 3 and rule.rules[0].text:
                _add_follow_up(host, rule.rules[0])
                host.occurrences = sorted(
                    {*host.occurrences, *rule.occurrences}, key=lambda each: (each.at, each.turn_uuid)
                )
            return host
    return None


def _add_follow_up(host: Pattern, rule: Rule) -> None:
    """Things to check for share a line."""
    checking = next((each for each in host.rules if each.text.startswith(_CHECK_FOR)), None)
    if checking and rule.text.startswith(_CHECK_FOR):
        checking.text = f"{checking.text.replace(' and ', ', ')} and {rule.text.removeprefix(_CHECK_FOR)}"
    else:
        host.rules.append(replace(rule, variants=[]))


def _host_of_recovery(merger: Merger, pattern: Pattern) -> Pattern | None:
    """What has to be known before a command is tried, or belongs to no one job, stays a rule of its own."""
    recovery = pattern.recoveries[0]
    hosts = [each for each in merger.standing(Kind.REQUEST) if merger.inside(pattern, each) >= _INSIDE]
    if not recovery.change:
        hosts = merger.standing(Kind.ROUTINE) + hosts
    host = next((each for each in hosts if _steps(each) >= {recovery.step, *recovery.also[:1]}), None)
    if host is None or len(host.recoveries) >= _MOST_RECOVERIES or worth(pattern) < WORTH_SHOWING:
        return None
    host.recoveries.append(recovery)
    host.actions = [each for each in host.actions if not (each.optional and each.command in recovery.commands)]
    failed = {(each.session_id, each.turn_uuid): each.failed_calls for each in pattern.occurrences}
    host.occurrences = [
        replace(each, failed_calls=each.failed_calls + failed.get((each.session_id, each.turn_uuid), 0))
        for each in host.occurrences
    ]
    return host


def _host_of_file_group(merger: Merger, group: Pattern) -> Pattern | None:
    host = next((each for each in merger.standing(Kind.REQUEST) if merger.inside(group, each) >= _INSIDE), None)
    if host and worth(group) >= WORTH_SHOWING:
        host.file_groups += group.file_groups
    better = takewhile(lambda each: each is not group, merger.standing(Kind.FILE_GROUP))
    paths = set(group.file_groups[0].paths)
    return host or next(
        (each for each in better if paths & set(each.file_groups[0].paths) and _same_sessions(group, each)), None
    )


def _same_sessions(part: Pattern, whole: Pattern) -> bool:
    return len(set(part.session_ids) & set(whole.session_ids)) >= _INSIDE * len(part.session_ids)


def _host_of_command(merger: Merger, command: Pattern) -> Pattern | None:
    action = command.actions[0]
    for host in merger.standing(Kind.ROUTINE, Kind.REQUEST, Kind.RULE, Kind.RECOVERY):
        fixes = [text for each in host.recoveries for text in (each.instead, *each.commands)]
        if action.command in fixes:
            return host
        if action.name in _steps(host) and (merger.inside(command, host) >= 0.3 or worth(command) < WORTH_SHOWING):
            host.actions = [replace(a, files=action.files) if a.name == action.name else a for a in host.actions]
            return host
    return None
