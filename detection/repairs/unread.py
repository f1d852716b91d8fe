"""An AGENTS.md that the client never reads, because the project has a CLAUDE.md that does not import it."""

import re
from pathlib import Path

from detection.asking.tokens import count_tokens
from detection.repairs.fixes import Fault, Fix
from ingest.installed.frontmatter import line_ending
from ingest.installed.instructions import hiding_files, instruction_files, read_instruction_file, read_instructions

_COPIED = 0.8  # With this share of its lines in the files that do load, it is a copy for other agents.


def unread_fix(project: str) -> Fix | None:
    shared = Path(project, "AGENTS.md")
    text, hiding = read_instruction_file(shared).text, hiding_files(project)
    if not text.strip() or not hiding or shared in instruction_files(project):
        return None
    loaded = "\n".join(each.text for each in read_instructions(project))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if sum(line in loaded for line in lines) >= _COPIED * len(lines):
        return None
    if "CLAUDE.md" in text and "AGENTS.md" not in loaded:  # It sends other agents to the file that Claude reads.
        return None
    try:
        before = hiding[0].read_bytes().decode()
    except (OSError, UnicodeDecodeError):
        return None
    why = (
        f"Claude Code skips AGENTS.md while there is a {hiding[0].name}, and naming it in a sentence imports nothing. "
        f"Importing it adds about {count_tokens(text):,} tokens to every session."
    )
    return Fix(
        Fault.UNREAD, "AGENTS.md", why, hiding[0], before, _with_import(before, hiding[0].parent != shared.parent)
    )


def _with_import(text: str, nested: bool) -> str:
    """At the top if the file ends inside a code block, where an import is only text."""
    newline = line_ending(text)
    line = f"@{'../' * nested}AGENTS.md{newline}"
    if len(re.findall(r"(?m)^ *(?:```|~~~)", text)) % 2:
        body = text.removeprefix("\ufeff")
        return text.removesuffix(body) + line + newline + body
    return text + newline * (bool(text.strip()) + (bool(text) and not text.endswith("\n"))) + line
