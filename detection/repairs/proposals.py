"""One open repair for each kind of fault in each project, and in the user's own files.

`agents-that-do-not-load` adds the missing `name` and `description`. `skills-that-do-not-load` moves the file to
`skills/NAME/SKILL.md`. `invalid-frontmatter` quotes a value, closes the block or adds a description. `unread-agents-md`
adds `@AGENTS.md` to the file that hides it. `calls-to-renamed-skills` writes the new name.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import count

from django.db.models import QuerySet

from detection.agents_in_use import uses_claude_code
from detection.decisions import users_taste
from detection.models import Proposal
from detection.observations import Observations, checksum
from detection.repairs.fixes import Fault, Fix
from detection.repairs.loading import loading_fix
from detection.repairs.renames import rename_fixes
from detection.repairs.unread import unread_fix
from detection.selection.scale import chance
from detection.standing import OPEN, save_evidence
from ingest.installed import Installed, installed_for
from ingest.installed.instruction_items import instruction_items
from ingest.models import Project

_NAMED = 4
_SUMMARIES = {
    Fault.MISPLACED: "Move {names} to where Claude Code looks for skills. It skips {them} now.",
    Fault.AGENT: "Give {names} the frontmatter that an agent needs. Claude Code skips {them} now.",
    Fault.FRONTMATTER: "Mend the frontmatter of {names}.",
    Fault.UNREAD: "Import AGENTS.md, which Claude Code never reads in this project.",
    Fault.RENAMED: "Call skills by their present names in {names}.",
}


def find_fixes(items: list[Installed], project: str) -> list[Fix]:
    """Of Claude Code's files in one project, or else the user's. A file has one fix at a time, and so has a name."""
    items = [item for item in items if item.for_claude]
    own = [item for item in items if item.project == project and item.writable]
    found = [loading_fix(item, items) for item in own] + [unread_fix(project) if project else None]
    files = [item for item in (*own, *instruction_items(project)) if item.loaded_by_claude and item.writable]
    fixes: dict[object, Fix] = {}
    for fix in filter(None, (*found, *rename_fixes(files, installed_for(items, project), project))):
        if all(fix.path != other.path for other in fixes.values()):
            fixes.setdefault(fix.moves_to or (fix.name if fix.fault == Fault.AGENT else fix.path), fix)
    return list(fixes.values()) if fixes and uses_claude_code(project) else []


def by_fault(fixes: Iterable[Fix]) -> list[list[Fix]]:
    found: dict[Fault, list[Fix]] = defaultdict(list)
    for fix in fixes:
        found[fix.fault].append(fix)
    return list(found.values())


def refresh_repairs(observations: Observations) -> None:
    declined, kept = _declined(), set()
    for project in (None, *observations.projects.values()):
        fixes = find_fixes(observations.installed, project.path if project else "")
        wanted = (fix for fix in fixes if fix.mark not in declined)
        kept |= {_store(alike, project, observations.now) for alike in by_fault(wanted)}
    _repairs().filter(state__in=OPEN).exclude(id__in=kept).delete()


def skipped_marks(proposal: Proposal) -> set[str]:
    return set(proposal.choices.get("fields", {}).get("skip", []))


def _repairs() -> QuerySet[Proposal]:
    return Proposal.objects.filter(kind=Proposal.Kind.REPAIR)


def _declined() -> set[str]:
    decided = _repairs().exclude(state__in=OPEN)
    dismissed = Proposal.State.DISMISSED
    return {
        mark for each in decided for mark in (each.fingerprints if each.state == dismissed else skipped_marks(each))
    }


def _store(fixes: list[Fix], project: Project | None, now: int) -> str:
    name = str(fixes[0].fault)
    scope = Proposal.Scope.PROJECT if project else Proposal.Scope.USER
    proposal = _repairs().filter(name=name, project=project, scope=scope, state__in=OPEN).order_by("created_at").first()
    if proposal is None:
        ids = ("f" + checksum(name, project and project.path, number)[:7] for number in count())
        id = next(id for id in ids if not Proposal.objects.filter(id=id).exists())
        proposal = Proposal(id=id, kind=Proposal.Kind.REPAIR, name=name, project=project, scope=scope, created_at=now)
    describe(proposal, fixes)
    save_evidence(proposal)
    return proposal.id


def describe(proposal: Proposal, fixes: list[Fix]) -> None:
    """The files' text is not stored: the diff is made from the disk whenever it is shown."""
    fault, harmless = fixes[0].fault, all(fix.harmless for fix in fixes)
    homes = {Fault.AGENT: Proposal.Home.AGENT, Fault.UNREAD: Proposal.Home.RULE}
    proposal.home, proposal.confidence = homes.get(fault, Proposal.Home.SKILL), 1
    proposal.summary = summary_of(fixes)
    proposal.draft = "".join(f"{fix.name}: {fix.why}\n" for fix in fixes)
    proposal.fingerprints, proposal.base_hash = [fix.mark for fix in fixes], state_of(fixes)
    features = {"repair": 1.0, "harmless": float(harmless)}
    proposal.usefulness = round(chance(features, users_taste().get(proposal.kind, 0)), 4)


def summary_of(fixes: list[Fix]) -> str:
    summary = _SUMMARIES[fixes[0].fault].format(names=_listed(fixes), them="them" if fixes[1:] else "it")
    return summary + " Claude Code gets by, but other tools reject such files." * all(fix.harmless for fix in fixes)


def state_of(fixes: Collection[Fix]) -> str:
    return checksum([(str(fix.path), fix.before, fix.after, fix.beside) for fix in fixes])


def _listed(fixes: list[Fix]) -> str:
    names = [f"`{fix.name}`" for fix in fixes]
    *others, last = [*names[: _NAMED - 1], f"{len(names) - _NAMED + 1} more"] if names[_NAMED:] else names
    return f"{', '.join(others)} and {last}" if others else last
