"""A project that is used with several agents."""

import os
import uuid

from ingest import clock
from ingest.models import Project, Session
from skilldash.review.choices import saved_choices
from skilldash.review.decisions import accept
from skilldash.review.planners import plan_for
from tests.review.proposals import propose

CLAUDE, CODEX, GEMINI, OPENCODE = ALL = ("claude-code", "codex", "gemini", "opencode")
NAME, RULE = "lint-before-commit", "- NEW-RULE\n"


def use(folder, *clients, **fields):
    """Give the project one session of each."""
    project, _ = Project.objects.get_or_create(path=str(folder), defaults={"name": folder.name})
    fields = {"project": project, "cwd": str(folder), "stale": False, "started_at": clock.now(), **fields}
    ids = [str(uuid.uuid4()) for _ in clients]
    return [
        Session.objects.create(id=id, family=id, client=each, **fields) for id, each in zip(ids, clients, strict=True)
    ]


def skill(folder, name=NAME, **fields):
    return propose(folder, name, choices={"fields": fields} if fields else {})


def rule(folder, text=RULE, name="a-rule", **fields):
    return propose(folder, name, home="rule", draft=text, choices={"fields": fields} if fields else {})


def plan_of(proposal):
    return plan_for(proposal, saved_choices(proposal), clock.now())


def accepted(proposal):
    return accept(proposal, saved_choices(proposal), clock.now())


def tree(folder):
    """Every file with its text and every link with its target. Folders count only when empty."""
    found = {}
    for top, folders, names in os.walk(folder):
        folders[:] = [each for each in folders if each != ".git"]
        for path in (folder / top / name for name in (*folders, *names)):
            name = path.relative_to(folder).as_posix()
            if path.is_symlink():
                found[name] = f"-> {path.readlink().as_posix()}"
            elif path.is_file():
                found[name] = path.read_text()
            elif not any(path.iterdir()):
                found[name] = None
    return found


def holding(folder, text=RULE):
    return {name for name, content in tree(folder).items() if text in (content or "")}
