"""An instruction file's rules that were broken after they were written, in the projects that load the file."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from detection.breaches.breach import Breach, BrokenRule
from detection.breaches.edits import forbidden_edits
from detection.breaches.history import History
from detection.breaches.reminders import reminders_of
from detection.guards.dating import passage_since
from detection.guards.passages import passages_of
from detection.guards.rules import broken_bans
from ingest.installed import Installed
from ingest.installed.instructions import read_instruction_file


def broken_rules(item: Installed, history: History | None = None) -> list[BrokenRule]:
    """By a command that it bans, by an edit that it forbids, or so that the user had to say it again."""
    found = {rule.line: rule for rule in _by_commands(item)}
    with suppress(OSError):  # The file has just gone.
        for rule in _by_edits_and_reminders(item, history or History()):
            ban = found.get(rule.line, replace(rule, breaches=[]))
            found[rule.line] = replace(ban, breaches=sorted([*ban.breaches, *rule.breaches]))
    return [found[line] for line in sorted(found)]


def _by_commands(item: Installed) -> Iterator[BrokenRule]:
    for rule in broken_bans(item.path):
        breaches = [
            Breach(each.at, each.session_id, each.turn_uuid, each.family, each.command) for each in rule.breaches
        ]
        yield BrokenRule(rule.ban.line, rule.ban.text, rule.since, breaches, rule.proposal_id)


def _by_edits_and_reminders(item: Installed, history: History) -> Iterator[BrokenRule]:
    """A session that was open when the rule was written had not read it."""
    projects, sessions, corrections = history.readers_of(item)
    file = read_instruction_file(item.path)
    for passage in passages_of(file.text):
        if passage.is_code or not (found := [*reminders_of(passage, corrections), *forbidden_edits(passage, sessions)]):
            continue
        since = passage_since(file, passage, projects)
        later = set(sessions.filter(started_at__gt=since).values_list("id", flat=True))
        if breaches := [each for each in found if each.session_id in later]:
            yield BrokenRule(passage.line, passage.text, since, breaches)
