"""The `*** Begin Patch` format, in which several agents edit files. One call can change many."""

import re

from ingest.batch import CallRow
from ingest.redaction import excerpt
from ingest.secrets.paths import masked_path
from ingest.steps import Step, encode_steps, tool_step
from ingest.transcripts.prose import is_instruction_file
from ingest.transcripts.tool_uses import describe
from ingest.vocabulary import Tool

_FILE = re.compile(r"^\*\*\* (Update|Add|Delete) File: *(.*?)\r?$", re.MULTILINE)
_READ = 20_000  # Characters of one file's changes; far more than is kept.
_MOST_FILES = 40
_PATH = 300


def describe_patch(call: CallRow, patch: str) -> None:
    """It is known by its first file, or by an instruction file among them. `steps` names the others."""
    _, *parts = _FILE.split(patch)
    files = list(zip(parts[::3], parts[1::3], parts[2::3], strict=True)) or [("Update", "", "")]
    action, path, changes = next((each for each in files if is_instruction_file(each[1])), files[0])
    lines = changes[:_READ].splitlines()
    old, new = ("\n".join(line[1:] for line in lines if line.startswith((" ", sign))) for sign in "-+")
    call.tool = Tool.WRITE if action == "Add" else Tool.EDIT
    describe(call, {"file_path": path, "old_string": old, "new_string": new, "content": new})
    others = dict.fromkeys(excerpt(masked_path(each[1]), _PATH) for each in files[:_MOST_FILES] if each[1] != path)
    if others:
        call.steps = encode_steps([Step(tool_step(Tool.EDIT, call.name, each).name, each) for each in others])
