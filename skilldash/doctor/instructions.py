"""Instructions that do not reach the model."""

import os
from collections.abc import Iterator
from itertools import product

from detection.repairs.unread import find_unread
from ingest.clients import CLIENTS
from ingest.installed import read_instructions
from ingest.installed.locations import is_project_here
from ingest.installed.site import Site
from skilldash.doctor.findings import Finding, Level
from skilldash.library.catalogue import project_folders
from skilldash.models import Change

AREA = "Instructions"


def check_instructions() -> Iterator[Finding]:
    projects = list(filter(is_project_here, project_folders()))
    findings = [
        *(each for project in projects for each in _hidden(project)),
        *_overridden(projects),
        *_garbled(projects),
    ]
    yield from findings
    if projects and not findings:
        yield Finding(AREA, Level.GOOD, "No AGENTS.md is hidden, and no instruction file is garbled.")


def _hidden(project: str) -> Iterator[Finding]:
    if not (unread := find_unread(project)):
        return
    hiding = unread.hiding[0]
    cause = f"{hiding}, which skilldash made for a rule," if unread.by_skilldash else hiding
    target = hiding if hiding.is_relative_to(project) else os.path.join(project, "CLAUDE.md")
    for file in unread.files:
        line = "@" + os.path.relpath(file.path, os.path.dirname(target)).replace(os.sep, "/").replace(" ", "\\ ")
        yield Finding(
            AREA,
            Level.BAD if unread.by_skilldash else Level.WARN,
            f"Claude Code does not read {file.path}, because {cause} hides it.",
            f"Add the line `{line}` to {target}, or accept the repair in the inbox.",
        )


def _overridden(projects: list[str]) -> Iterator[Finding]:
    """A spare file that was made for a rule hides the usual one, if that is added later."""
    made = set(Change.objects.filter(kind=Change.Kind.RULE, before=None).values_list("path", flat=True))
    for site, client in product(map(Site, projects), CLIENTS.values()):
        for spare in (each for each in client.setup.spare_rule_files(site) if str(each) in made and site.has(each)):
            usual = {site.folder / name for name in client.setup.instruction_files}
            for path in filter(site.has_text, sorted(usual.difference(client.setup.instructions(site)))):
                message = f"{client.name} does not read {path}: {spare}, which skilldash made for a rule, hides it."
                yield Finding(AREA, Level.BAD, message, f"Move its lines to {path.name}, and delete {spare.name}.")


def _garbled(projects: list[str]) -> Iterator[Finding]:
    paths = {file.path for project in ("", *projects) for file in read_instructions(project) if file.garbled}
    for path in sorted(paths):
        yield Finding(AREA, Level.WARN, f"{path} is not UTF-8, so the model gets garbage.", "Save it as UTF-8.")
