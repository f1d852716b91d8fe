"""A rule's plan where Claude Code is not the only agent."""

from collections.abc import Iterator
from pathlib import Path

from detection.agents_in_use import known_clients
from detection.candidates.rule_lines import add_rule, addressed, holds_rule
from ingest.installed.in_use import named
from ingest.installed.instructions import read_instruction_file
from ingest.installed.joint_placement import cut_off, describe_limit, loaded_by, place_for
from ingest.installed.site import Site
from ingest.vocabulary import CLAUDE_CODE
from skilldash.candidates.reach import missed_places
from skilldash.models import Change
from skilldash.review.audience import NOBODY, Audience
from skilldash.review.personal import exclusion, not_excluded
from skilldash.writer import files
from skilldash.writer.plans import FileWrite, Plan


def joint_rule_plan(text: str, site: Site, audience: Audience, *, personal: bool = False, obstacle: str = "") -> Plan:
    """An agent that has these lines already does not get them again."""
    project = site.folder if site.project else None
    personal = personal and bool(project)
    holders = {each: path for each in audience.chosen if (path := _holder(text, each, site, personal))}
    waiting = [each for each in audience.chosen if each not in holders]
    placement = place_for(site, waiting, known_clients(), audience.avoided, personal=personal)
    if not placement.files:
        held = [f"{path} already holds these lines." for path in dict.fromkeys(holders.values())]
        why = " ".join([*held, *placement.left_out.values()]) or NOBODY
        return Plan(Change.Kind.RULE, site.folder, (), obstacle=obstacle or why)
    writes, warnings = [], [f"{named([each])} will not get the rule. {why}" for each, why in placement.left_out.items()]
    for path, readers in placement.files.items():
        before = None if obstacle else files.read(path)
        folder = project or files.real(path).parent
        lines = addressed(text, audience.bound) if audience.bound and audience.avoided & set(readers) else text
        writes.append(FileWrite(path, before, add_rule(before, lines), folder=folder, clients=audience.among(readers)))
        warnings += audience.overheard(readers, path.name)
        if project and CLAUDE_CODE in set(readers) & set(waiting) and not obstacle:
            warnings += missed_places(path, project, personal=personal, is_new=before is None)
    warnings += [*placement.notes, *limit_warnings(writes, site, waiting)]
    if project and personal and not obstacle:
        names = [path.relative_to(project).as_posix() for path in placement.files]
        writes += exclusion(project, *names)
        warnings += not_excluded(project, *names)
    reached = tuple(each for each in audience.chosen if each not in placement.left_out)
    return Plan(Change.Kind.RULE, writes[0].folder or site.folder, tuple(writes), tuple(warnings), obstacle, reached)


def limit_warnings(writes: list[FileWrite], site: Site, clients: list[str]) -> Iterator[str]:
    """A rule in the middle of a long file may be read, and push other lines past the limit."""
    changed = {files.real(each.path): each for each in writes}
    for client in clients:
        after = site.filling(changed)
        for path, room in cut_off(client, after, {each.path: len(each.after) for each in writes}).items():
            write, limit = changed.get(files.real(path)), describe_limit(client, after)
            if write and _end_of_insertion(write) > room:
                yield f"{limit}, and would cut this rule off. Shorten {path.name}, or move the rule up in it."
            else:
                yield f"{limit}. It will read this rule, but not the end of {path.name}."


def _end_of_insertion(write: FileWrite) -> int:
    before = write.before or b""
    same = next((at for at, (old, new) in enumerate(zip(before, write.after, strict=False)) if old != new), len(before))
    return same + len(write.after) - len(before)


def _holder(text: str, client: str, site: Site, personal: bool) -> Path | None:
    """A rule that only the user has may still be worth giving to the whole project."""
    for path in loaded_by(client, site) + (loaded_by(client, Site()) if personal else []):
        file = read_instruction_file(path)
        is_shared = not site.project or (path.is_relative_to(site.folder) and not path.name.endswith(".local.md"))
        if (personal or is_shared) and not file.waits_for and holds_rule(file.sent.encode(), text):
            return path
    return None
