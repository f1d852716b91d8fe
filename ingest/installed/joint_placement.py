"""Choosing the files for a rule that several agents are to read. Each choice is tried on the agents' setups.

For all four, the project has                     The rule goes into
Nothing, or AGENTS.md                             AGENTS.md and GEMINI.md
AGENTS.md and CLAUDE.md                           Both, and GEMINI.md
AGENTS.md, which the other two import or link to  AGENTS.md
Only CLAUDE.md                                    It, GEMINI.md and AGENTS.override.md, since a new AGENTS.md would
                                                  hide CLAUDE.md from OpenCode
"""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from pathlib import Path

from ingest.clients import CLIENTS, client_name
from ingest.installed.files import distinct_files, leads_outside
from ingest.installed.placement import file_problem
from ingest.installed.site import Site
from ingest.installed.surroundings import subfolders

_MOST_SUBFOLDERS = 12


@dataclass
class Placement:
    files: dict[Path, list[str]] = field(default_factory=dict)  # Each with the agents in use that will read it.
    left_out: dict[str, str] = field(default_factory=dict)  # Chosen agents that will read none, and why.
    notes: list[str] = field(default_factory=list)


def loaded_by(client: str, site: Site) -> list[Path]:
    return list(CLIENTS[client].setup.instructions(site))


def place_for(
    site: Site, chosen: Sequence[str], in_use: Collection[str], avoided: set[str], *, personal: bool = False
) -> Placement:
    """No agent in use loses a file. After that come reaching none that is avoided, and the fewest files."""
    search, placement = _Search(site, {*chosen, *in_use}, avoided), Placement()
    options = {}
    for client in chosen:
        usable, problem = search.options(client, personal)
        if usable:
            options[client] = usable
            placement.notes += [f"{problem} The rule goes into another file instead."] * bool(problem)
        else:
            placement.left_out[client] = problem
    files = search.best(options)
    if files is None:
        why = "Any file that {} would read the rule from would hide other instructions."
        return Placement(left_out=placement.left_out | {each: why.format(client_name(each)) for each in options})
    placement.files = {path: search.readers(path, files) for path in files}
    placement.notes = list(dict.fromkeys([*placement.notes, *search.notes(files)]))
    return placement


class _Search:
    def __init__(self, site: Site, watched: set[str], avoided: set[str]) -> None:
        self.site, self.avoided = site, avoided
        self.watched = [each for each in CLIENTS if each in watched]
        below = subfolders(site.project)[:_MOST_SUBFOLDERS] if site.project else []
        self.sites = [site, *(replace(site, project=str(each)) for each in below)]
        self.spare: dict[Path, str] = {}
        self.loaded = cache(lambda client, at: frozenset(map(os.path.realpath, loaded_by(client, at))))

    def options(self, client: str, personal: bool) -> tuple[list[Path], str]:
        """And what is wrong with its first choice."""
        setup, site = CLIENTS[client].setup, self.site
        paths = list((setup.personal_rule_files if personal else setup.rule_files)(site))
        if not paths:
            return [], f"{client_name(client)} has no file for rules that are only yours in one project."
        if not personal and not file_problem(paths[0]):
            self.spare |= {path: client for path in setup.spare_rule_files(site) if path not in paths}
            paths += setup.spare_rule_files(site)
        problems = {path: self._problem(client, path) for path in paths}
        usable = [path for path, problem in problems.items() if not problem]
        return usable, file_problem(paths[0]) if usable else problems[paths[0]]

    def _problem(self, client: str, path: Path) -> str:
        if self.site.project and leads_outside(path, self.site.project):
            return f"{path} leads out of the project."
        is_read = os.path.realpath(path) in self.loaded(client, self.site.filling([path]))
        return file_problem(path) or ("" if is_read else f"{client_name(client)} does not read {path}.")

    def best(self, options: dict[str, list[Path]]) -> list[Path] | None:
        """An agent may be reached by another's file, through an import or a setting, and so need none of its own."""
        sets: dict[frozenset[str], list[Path]] = {}
        for picked in product(*([*paths, None] for paths in options.values())):
            distinct = distinct_files(filter(None, picked))
            sets.setdefault(frozenset(map(os.path.realpath, distinct)), distinct)
        reaching = [files for files in sets.values() if set(options) <= set(self._reached(files))]
        safe = (files for files in sorted(reaching, key=self._cost) if not any(self._losses(files, self.watched)))
        return next(safe, None)

    def readers(self, path: Path, files: list[Path]) -> list[str]:
        after = self.site.filling(files)
        return [each for each in self.watched if os.path.realpath(path) in self.loaded(each, after)]

    def notes(self, files: list[Path]) -> Iterator[str]:
        for client, path, lost in self._losses(files, [each for each in CLIENTS if each not in self.watched]):
            yield f"If anyone uses {client_name(client)} here, it will read {path.name} in place of {lost.name}."
        for path in files:
            if path in self.spare and not self.site.has(path):
                usual = next(iter(CLIENTS[self.spare[path]].setup.rule_files(self.site))).name
                yield (
                    f"A new {usual} would hide another agent's instructions, so {client_name(self.spare[path])} gets "
                    f"{path.name}. While that exists it reads no {usual}: if you add one, move these lines there."
                )

    def _reached(self, files: list[Path]) -> list[str]:
        return [client for path in files for client in self.readers(path, files)]

    def _cost(self, files: list[Path]) -> tuple[int, ...]:
        """Last comes how often an agent would read the rule twice."""
        reached = self._reached(files)
        unwanted = self.avoided.intersection(reached)
        return sum(path in self.spare for path in files), len(unwanted), len(files), len(reached) - len(set(reached))

    def _losses(self, files: list[Path], clients: list[str]) -> Iterator[tuple[str, Path, Path]]:
        """An agent, a new file, and one that the agent would read without it, which may be new too."""
        for path in (each for each in files if not self.site.has_text(each)):
            for site, client in product(self.sites, clients):
                without = site.filling(each for each in files if each != path)
                for lost in sorted(self.loaded(client, without) - self.loaded(client, site.filling(files))):
                    if without.has_text(Path(lost)):
                        yield client, path, Path(lost)


def cut_off(client: str, site: Site, sizes: dict[Path, int]) -> dict[Path, int]:
    """The files that the agent does not read to their end, each with the bytes that it does read.

    `sizes` are those of files that are about to change.
    """
    room, cut = CLIENTS[client].setup.instruction_limit(site), {}
    coming = {os.path.realpath(path): size for path, size in sizes.items()}
    for path in loaded_by(client, site) if room else ():
        size = coming.get(os.path.realpath(path)) or (os.path.getsize(path) if os.path.isfile(path) else 0)
        if size > room:
            cut[path] = room
        room = max(0, room - size)
    return cut


def describe_limit(client: str, site: Site) -> str:
    limit = CLIENTS[client].setup.instruction_limit(site)
    size = f"{limit:,} bytes" if limit % 1024 else f"{limit // 1024} KiB"
    return f"{client_name(client)} reads only the first {size} of a project's instructions"
