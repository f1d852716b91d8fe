"""A git project in which rules, skills, refinements and guards are accepted by their real planners."""

import json
from itertools import count

from detection.models import Proposal
from ingest.guards.guard import Guard
from skilldash.candidates.rule_files import rule_plan
from skilldash.guards.plans import _writes
from skilldash.library.catalogue import load_files
from skilldash.models import Change
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.writing import write
from tests.library.files import put, put_skill
from tests.library.shop import RELEASE
from tests.review.proposals import propose
from tests.writer.plans import new_skill


class Workshop:
    def __init__(self, folder):
        self.folder, self.numbers, self.now = folder, count(1), 10**12
        self.rules, self.personal = folder / "CLAUDE.md", folder / "CLAUDE.local.md"
        self.agents = folder / "AGENTS.md"
        self.settings = folder / ".claude/settings.local.json"
        self.exclude = put(folder / ".git/info/exclude", "# Patterns of my own\n*.swp\n")
        self.skill = put_skill(folder / ".claude", "release", RELEASE)

    def accept(self, plan, name="", **fields):
        return write(plan, self.now, propose(self.folder, name or f"p{next(self.numbers)}", **fields))

    def rule(self, text, personal=False, name=""):
        return self.accept(rule_plan(text, self.folder, personal=personal), name, home="rule", draft=text)

    def rewrite(self, kind, path, after):
        before = path.read_bytes() if path.exists() else None
        return self.accept(Plan(kind, self.folder, (FileWrite(path, before, after),)))

    def new_skill(self, name):
        return self.accept(new_skill(self.folder / ".claude/skills", name))

    def guard(self, program):
        writes = _writes(self.folder, Guard(commands=(program,), message="Use another."), is_here=True)
        return self.accept(Plan(Change.Kind.GUARD, self.folder, tuple(writes)), home="guard")

    def refine(self, old, new):
        before = self.skill.read_bytes()
        ending = "\r\n" if b"\r\n" in before else "\n"
        after = before.replace(*(each.replace("\n", ending).encode() for each in (old, new)), 1)
        plan = Plan(Change.Kind.REFINEMENT, self.folder, (FileWrite(self.skill, before, after),))
        details = {"hunks": [{"evidence": [{}] * 3}]}
        return self.accept(plan, kind=Proposal.Kind.REFINEMENT, target=str(self.skill), details=details)

    def permit(self, permission):
        """As the client does: the whole file is written again, in its own layout."""
        settings = json.loads(self.settings.read_bytes()) if self.settings.exists() else {}
        settings.setdefault("permissions", {}).setdefault("allow", []).append(permission)
        put(self.settings, json.dumps(settings, indent=4, sort_keys=True))

    def item(self, path):
        return next((each for each in load_files([str(self.folder)]) if each.path == path), None)


def swap(path, old, new):
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())
