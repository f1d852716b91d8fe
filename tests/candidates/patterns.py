"""Patterns made by hand. Turn `n` lies in session `n`, on day `n`."""

from detection.patterns import Action, Kind, Occurrence, Pattern, Recovery, Rule
from ingest.clock import DAY


def pattern(kind, key, turns, project=1, **fields):
    occurrences = [Occurrence(f"s{n}", f"s{n}", project, f"t{n}", n * DAY) for n in turns]
    return Pattern(kind, key, occurrences, project_id=project, project_path=f"/code/{project}", **fields)


def request(words, turns, **fields):
    return pattern(Kind.REQUEST, words, turns, words=words.split(), **fields)


def actions(*commands):
    return [Action(" ".join(command.split()[:2]), 3, command) for command in commands]


def routine(commands, turns, **fields):
    return pattern(Kind.ROUTINE, " → ".join(commands), turns, actions=actions(*commands), **fields)


def rule(text, turns, **fields):
    return pattern(Kind.RULE, text, turns, rules=[Rule(text, len(turns))], **fields)


def recovery(error, turns):
    return pattern(Kind.RECOVERY, error, turns, recoveries=[Recovery("make", error, 3, 3)])
