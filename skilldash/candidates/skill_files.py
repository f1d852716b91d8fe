"""Which folders a skill goes into: one that holds it, and one with a link for each agent that does not look there."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ingest.clients import CLIENTS
from ingest.clients.setup import SHARED_SKILLS
from ingest.installed.in_use import named
from skilldash.models import Change
from skilldash.review.audience import Audience
from skilldash.review.personal import exclusion, not_excluded
from skilldash.writer import files
from skilldash.writer.links import can_link, link_to
from skilldash.writer.plans import FileWrite, Plan

COPIED = "Links are not available here, so {} a copy. Later edits to one do not reach the other."


def folders_of(client: str, project: Path | None) -> list[Path]:
    setup = CLIENTS[client].setup
    return [project / name for name in setup.skill_folders] if project else setup.user_skill_folders()


def readers_of(skills: Path, project: Path | None) -> list[str]:
    """One agent's skills folder is often a link to another's."""
    return [each for each in CLIENTS if files.real(skills) in map(files.real, folders_of(each, project))]


def folders_for(clients: Iterable[str], project: Path | None, avoided: set[str]) -> list[Path]:
    """The fewest that reach them all, where possible without reaching those that are avoided."""
    waiting, found = list(clients), list[Path]()
    while waiting:
        options = {each: set(readers_of(each, project)) for each in folders_of(waiting[0], project)}
        best = min(options, key=lambda each: (len(options[each] & avoided), -len(options[each] & set(waiting))))
        found.append(best)
        waiting = [each for each in waiting if each not in options[best]]
    return found


def skill_folders(audience: Audience, project: Path | None) -> list[Path]:
    """The first holds the skill. For several agents that is the shared folder."""
    if len(audience.chosen) < 2:
        return folders_for(audience.chosen or audience.used[:1], project, audience.avoided)
    shared = (project or Path.home()) / SHARED_SKILLS
    rest = [each for each in audience.chosen if each not in readers_of(shared, project)]
    return [shared, *folders_for(rest, project, audience.avoided)]


def skill_plan(name: str, contents: dict[str, str], project: Path | None, audience: Audience, personal: bool) -> Plan:
    """`contents` are by their paths in the skill's folder."""
    skills, *others = folders = skill_folders(audience, project)
    home, readers = skills / name, audience.among(readers_of(skills, project))
    own = [
        FileWrite(home / path, None, text.encode(errors="replace"), executable=path.startswith("scripts/"))
        for path, text in contents.items()
    ]
    links = [link_to(home, each / name, own, audience.among(readers_of(each, project))) for each in others]
    plan = Plan(Change.Kind.NEW, skills, (replace(own[0], clients=readers), *own[1:], *links), clients=audience.chosen)
    return with_links_settled(replace(plan, warnings=tuple(_overheard(folders, project, audience))), project, personal)


def with_links_settled(plan: Plan, project: Path | None, personal: bool) -> Plan:
    """Git sees a link as a file, which the `.gitignore` of a personal skill does not hide."""
    links = [each for each in plan.writes if each.is_link]
    if links and not can_link(project):
        clients = {client for each in links for client in each.clients}
        warning = COPIED.format(f"{named(clients)} get{'s' * (len(clients) == 1)}")
        return replace(plan.without_links, warnings=(*plan.warnings, warning))
    if not (links and project and personal):
        return plan
    names = [each.path.relative_to(project).as_posix() for each in links]
    hiding = (replace(each, folder=project) for each in exclusion(project, *names))
    return replace(plan, writes=(*plan.writes, *hiding), warnings=(*plan.warnings, *not_excluded(project, *names)))


def _overheard(folders: list[Path], project: Path | None, audience: Audience) -> Iterator[str]:
    for skills in folders:
        yield from audience.overheard(readers_of(skills, project), "/".join(skills.parts[-2:]))
