"""A guard proposal for each written rule that has been broken in enough sessions since."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from detection.guards.bans import guard_for
from detection.guards.calls import matched_calls
from detection.guards.dating import ban_id
from detection.guards.drafts import starting_mode
from detection.guards.rules import WrittenRule, guard_proposals, marks_of, written_rules
from detection.models import DatedBan, Proposal
from detection.observations import Observations, checksum
from detection.safety.text import clipped
from detection.standing import OPEN, outlived_evidence, save_evidence, set_evidence
from detection.usefulness import counted
from ingest import clock
from ingest.errors import UserError
from ingest.guards.installed import guards_in
from ingest.models import Project

_QUOTED = 160  # Characters of a rule in its proposal's summary.


def refresh_guards(observations: Observations) -> None:
    dates: dict[str, int] = {}
    for project in observations.projects.values():
        rules = list(written_rules(project))
        for rule in rules:
            id = ban_id(rule.path, rule.ban)
            dates[id] = min(rule.since, dates.get(id, rule.since))
        _refresh_project(project, rules, observations)
    DatedBan.objects.exclude(id__in=dates).delete()
    dated = [DatedBan(id, since) for id, since in dates.items()]
    DatedBan.objects.bulk_create(dated, update_conflicts=True, unique_fields=["id"], update_fields=["since"])


def _refresh_project(project: Project, rules: list[WrittenRule], observations: Observations) -> None:
    earlier, kept, covered = guard_proposals(project), set(), set(marks_of(_guarded(project)) if rules else ())
    for rule in sorted(rules, key=lambda rule: -rule.sessions):
        marks = set(marks_of(rule.ban.commands))
        same = [each for each in earlier if marks.intersection(each.fingerprints)]
        # Forgetting can leave it without a project.
        same = same or list(Proposal.objects.filter(id=_id(project, rule)))
        if marks & covered or any(each.state not in OPEN for each in same):
            continue
        if rule.sessions >= observations.config.threshold:
            kept.add(_store(next(iter(same), None), project, rule, observations.now))
            covered |= marks
        else:
            kept.update(each.id for each in same if outlived_evidence(each))
    gone = {each.id for each in earlier} - kept
    Proposal.objects.filter(id__in=gone, state__in=OPEN).delete()


def _id(project: Project, rule: WrittenRule) -> str:
    return "g" + checksum(project.path, sorted(rule.ban.commands))[:7]


def _guarded(project: Project) -> Iterator[str]:
    with suppress(UserError, OSError):
        for installed in guards_in(Path(project.path)):
            yield from installed.guard.commands if installed.guard and installed.entries else ()


def _store(earlier: Proposal | None, project: Project, rule: WrittenRule, now: int) -> str:
    guard = guard_for([rule.ban])
    guard = replace(guard, mode=starting_mode(matched_calls(guard.matcher, [project.id])))
    id = _id(project, rule)
    proposal = earlier or Proposal(id=id, kind=Proposal.Kind.GUARD, home=Proposal.Home.GUARD, created_at=now)
    proposal.project, proposal.name, proposal.draft = project, guard.name, guard.text
    proposal.turn_uuids = list(dict.fromkeys(each.turn_uuid for each in rule.breaches if each.turn_uuid))
    proposal.fingerprints = marks_of(guard.commands)
    sessions, times = {each.session_id for each in rule.breaches}, [each.at for each in rule.breaches]
    set_evidence(proposal, sessions, times, now, "lasting", "ban")
    broken = f"The agent has broken it in {counted(proposal.occurrences, 'session')}"
    proposal.summary = f"Enforces a rule of {rule.path.name}: “{clipped(guard.message, _QUOTED)}” {broken}."
    proposal.details = {
        "reason": f"{broken} since {clock.local_date(rule.since)}.",
        "rule": {"path": str(rule.path), "line": rule.ban.line, "text": guard.message, "since": rule.since},
    }
    save_evidence(proposal)
    return proposal.id
