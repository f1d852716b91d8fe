"""The brief: one project's history within a budget of tokens, with the instructions and the reply's shape."""

from dataclasses import dataclass
from functools import partial
from hashlib import sha256

from detection.asking.history import CUT, load_history
from detection.asking.project_files import ProjectFiles
from detection.asking.sections import commands, proposals, setup
from detection.asking.sections.conversation import conversation
from detection.asking.sections.mishaps import mishaps
from detection.asking.sections.refrains import refrains
from detection.asking.tokens import count_tokens
from detection.drafting.environment import render
from detection.usefulness import counted
from ingest.config import Config
from ingest.errors import UserError
from ingest.models import Project
from ingest.privacy.exclusion import excluded_folders

MAX_TOKENS = 50_000
_FRAME = 3_000  # The instructions and the headings.


@dataclass(frozen=True)
class Brief:
    text: str
    turns: frozenset[str]  # The uuids of all that it was made from.
    sessions: int = 0
    left_out: tuple[str, ...] = ()
    other_agents: tuple[str, ...] = ()

    @property
    def tokens(self) -> int:
        return count_tokens(self.text)

    @property
    def digest(self) -> str:
        return sha256(self.text.encode()).hexdigest()


def write_brief(project: Project, config: Config) -> Brief:
    history, files = load_history(project, config), ProjectFiles(project.path, excluded_folders(config))
    if not history.turns:
        raise UserError(f"{project.name} has no message that a person typed, so there is nothing to ask about.")
    # Each part has at most this many tokens. The messages get all that the others leave, over 16,000.
    rooms = {
        "instructions": (partial(setup.instructions, history, files), 10_000),
        "skills": (partial(setup.skills, history, files), 2_500),
        "layout": (partial(setup.layout, history, files), 500),
        "mishaps": (partial(mishaps, history), 8_000),
        "commands": (partial(commands.commands, history), 3_500),
        "notes": (partial(commands.notes, history), 2_000),
        "forms": (partial(commands.forms, history), 500),
        "refrains": (partial(refrains, history), 1_200),
        "decisions": (partial(proposals.decisions, history), 1_500),
        "candidates": (partial(proposals.candidates, history), 1_200),
    }
    parts = {name: write(room) for name, (write, room) in rooms.items()}
    used = sum(count_tokens(part.text) for part in parts.values())
    parts["conversation"] = conversation(history, MAX_TOKENS - _FRAME - used)
    unread = ((history.unread, "earlier session"), (history.headless, "headless session"))
    left_out = [counted(count, noun) for count, noun in unread if count]
    left_out += [part.left_out for part in parts.values() if part.left_out]
    left_out += ["parts of long texts and commands"] * any(CUT in part.text for part in parts.values())
    text = render(
        "brief.md.j2",
        project=history.line(project.name, 80),
        sessions=len(history.sessions),
        config=config,
        other_agents=history.other_agents,
        left_out=left_out,
        **{name: part.text.strip() or "(None.)" for name, part in parts.items()},
    )
    return Brief(text, frozenset(history.turns), len(history.sessions), tuple(left_out), history.other_agents)
