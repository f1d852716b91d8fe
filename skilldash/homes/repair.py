"""A repair of installed files that do not load as they were meant to."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from detection.agents_in_use import known_clients
from detection.models import Proposal
from detection.repairs.fixes import Fix
from detection.repairs.proposals import describe, find_fixes, state_of
from detection.standing import save_evidence
from ingest.folders import config_folder
from ingest.installed import read_installed
from ingest.installed.item import item_id
from skilldash.models import Change
from skilldash.review.choices import Choices
from skilldash.review.forms import ChoicesForm, Several
from skilldash.writer.places import user_root_of
from skilldash.writer.plans import FileWrite, Plan


class RepairForm(ChoicesForm):
    skip = Several()


def current_fixes(proposal: Proposal) -> list[Fix]:
    """Those of its files that are still broken, as the files now are."""
    project = proposal.project.path if proposal.project else ""
    fixes = find_fixes(read_installed([project], known_clients()), project)
    return [fix for fix in fixes if fix.mark in proposal.fingerprints]


def renew(proposal: Proposal, now: int) -> bool:
    fixes = current_fixes(proposal)
    if changed := bool(fixes) and state_of(fixes) != proposal.base_hash:
        describe(proposal, fixes)
        save_evidence(proposal)
    return changed


def plan_repair(proposal: Proposal, choices: Choices, now: int) -> Plan:
    fixes = current_fixes(proposal)
    writes = tuple(write for fix in fixes if fix.mark not in choices.all("skip") for write in _writes(fix))
    if not proposal.project:  # A skill of the user's that Claude Code loads through a link lies in another folder.
        writes = tuple(replace(each, folder=user_root_of(each.path)) for each in writes)
    nothing = "Every file is left out. Dismiss the repair instead." if fixes else "These files no longer need this."
    folder = Path(proposal.project.path) if proposal.project else config_folder()
    return Plan(Change.Kind.REPAIR, folder, writes, obstacle="" if writes else nothing)


def _writes(fix: Fix) -> Iterator[FileWrite]:
    """A move is a new file and the removal of the old one."""
    if not fix.moves_to:
        yield FileWrite(fix.path, fix.before.encode() if os.path.lexists(fix.path) else None, fix.after.encode())
        return
    places = {
        fix.path: fix.moves_to,
        **{each: fix.moves_to.parent / each.relative_to(fix.path.parent) for each in fix.beside},
    }
    for old, new in places.items():
        content = old.read_bytes()
        yield FileWrite(new, None, content, executable=os.name == "posix" and os.access(old, os.X_OK))
        yield FileWrite(old, content, b"", removed=True)


def repair_context(proposal: Proposal, choices: Choices, plan: Plan) -> dict[str, Any]:
    return {"fixes": [(fix, item_id(fix.path), fix.mark in choices.all("skip")) for fix in current_fixes(proposal)]}
