"""An AGENTS.md that the client never reads, because a CLAUDE.md hides it and does not import it."""

import os
from dataclasses import dataclass
from pathlib import Path

from detection.agents_in_use import WRITTEN_FOR, uses_claude_code
from detection.asking.project_files import exact_text
from detection.asking.tokens import count_tokens
from detection.candidates.rule_lines import HEADING, add_paragraph, plain_lines
from detection.models import Proposal
from detection.repairs.fixes import Fault, Fix
from ingest.installed.files import leads_outside
from ingest.installed.instructions import PERSONAL_FILE, Instructions, Launch, read_instruction_file
from ingest.vocabulary import CLAUDE_CODE

_COPIED = 0.8  # With this share of its lines in the files that do load, it is a copy for other agents.
_POINTER = 5  # A file that sends its reader elsewhere does so within this many lines.


@dataclass(frozen=True)
class Unread:
    files: list[Instructions]
    hiding: list[Path]  # The nearest first.
    by_skilldash: bool  # Each of those began as an accepted rule.


def find_unread(project: str) -> Unread | None:
    """Files above and below the project count only if skilldash hid them: otherwise they were never in use."""
    launch = Launch(project)
    if not launch.hiding or not (hidden := _hidden(launch)) or not uses_claude_code(project):
        return None
    if not (by_skilldash := all(map(_began_as_a_rule, launch.hiding))):
        own = launch.agents_files(Path(project))
        hidden = [file for file in hidden if file.path in own and not _is_for_other_agents(file, launch)]
    return Unread(hidden, launch.hiding, by_skilldash) if hidden else None


def unread_fix(project: str) -> Fix | None:
    if not (unread := find_unread(project)):
        return None
    root = Path(project)
    inside = [path for path in unread.hiding if path.is_relative_to(root)]
    places = [path for path in inside or [root / "CLAUDE.md"] if not leads_outside(path, root)]
    for path in places:
        before = exact_text(read_instruction_file(path)) if os.path.lexists(path) else ""
        if before is not None:
            names = (Path(os.path.relpath(file.path, path.parent)).as_posix() for file in unread.files)
            imports = "\n".join("@" + name.replace(" ", "\\ ") for name in names)
            return Fix(Fault.UNREAD, "AGENTS.md", _why(unread, root), path, before, add_paragraph(before, imports))
    return None


def _hidden(launch: Launch) -> list[Instructions]:
    """One that is imported already, and only waits for the user's approval, needs no second import."""
    below = [folder for folder in launch.subfolders if not launch.hiding_in(folder)]
    paths = [path for folder in (*launch.folders, *below) for path in launch.agents_files(folder)]
    named = {each for path in launch.hiding for each in read_instruction_file(path).imports}
    unread = (path for path in paths if path not in named and not launch.loads(path) and not launch.excludes(path))
    return [file for file in map(read_instruction_file, unread) if not _is_written_for_others(file, launch)]


def _is_written_for_others(file: Instructions, launch: Launch) -> bool:
    """It holds at most accepted rules, which Claude Code has in a file of its own or was not meant to have."""
    lines = plain_lines(file.sent) - {HEADING}
    loaded = {line for path in launch.files for line in plain_lines(read_instruction_file(path).sent)}
    for rule in Proposal.objects.filter(state=Proposal.State.ACCEPTED, details__has_key=WRITTEN_FOR) if lines else ():
        own = plain_lines(rule.text)
        lines -= own & loaded if CLAUDE_CODE in rule.details[WRITTEN_FOR] else own
    return not lines


def _began_as_a_rule(path: Path) -> bool:
    opening = read_instruction_file(path).text.strip().splitlines()[0].strip()
    accepted = Proposal.objects.filter(kind=Proposal.Kind.CANDIDATE, state=Proposal.State.ACCEPTED)
    texts = (edited or draft for edited, draft in accepted.values_list("edited", "draft"))
    return any(text.strip().partition("\n")[0].strip() == opening for text in texts)


def _is_for_other_agents(file: Instructions, launch: Launch) -> bool:
    """A copy of what Claude reads, or a note that sends them there."""
    loaded = "\n".join(read_instruction_file(path).text for path in launch.files)
    known = {line.strip() for line in loaded.splitlines()}
    lines = [line.strip() for line in file.sent.splitlines() if line.strip()]
    if sum(line in known for line in lines) >= _COPIED * len(lines):
        return True
    has_shared = any(path.name != PERSONAL_FILE for path in launch.hiding_in(Path(launch.folder)))
    points = any("CLAUDE.md" in line for line in lines[:_POINTER])
    return has_shared and points and "AGENTS.md" not in loaded


def _why(unread: Unread, root: Path) -> str:
    hiding = unread.hiding[0]
    name = hiding.name if hiding.is_relative_to(root) else hiding
    cause = "which skilldash made for a rule" if unread.by_skilldash else "and naming it in a sentence imports nothing"
    tokens = sum(count_tokens(file.sent) for file in unread.files)
    return (
        f"Claude Code skips AGENTS.md while there is a {name}, {cause}. "
        f"Importing it adds about {tokens:,} tokens to every session. "
        "If it lies outside the folder that you start in, Claude Code asks you once to allow the import."
    )
