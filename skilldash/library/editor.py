"""Editing a file in the user's own editor. They work on a copy, so that the change goes through the writer."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from ingest.errors import UserError
from ingest.folders import private_folder
from ingest.installed import Installed
from skilldash.failures import EXPECTED, explain
from skilldash.writer import files


def edited_text(item: Installed) -> str:
    with editing_copy(item) as text:
        return text


@contextmanager
def editing_copy(item: Installed) -> Iterator[str]:
    """Gives the edited text. If editing or the block fails, a copy that was changed is kept, and the error names it."""
    if item.read_only:
        raise UserError(item.read_only)
    copy = Path(mkdtemp(dir=private_folder("edits")), item.path.name)
    copy.write_bytes(item.text.encode())
    try:
        yield _edited(copy)
    except EXPECTED as error:
        if files.read(copy) not in (None, b"", item.text.encode()):
            raise UserError(f"{explain(error)} Your text is kept in {copy}.") from error
        shutil.rmtree(copy.parent)
        raise
    shutil.rmtree(copy.parent)


def editor_command(editor: str, *, windows: bool) -> list[str]:
    """On Windows a backslash parts folders, and `code` is really `code.cmd`, which only a search of the PATH finds."""
    if os.path.isfile(editor) and os.path.isabs(editor):
        return [editor]
    words = shlex.shlex(editor, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if windows:
        words.escape, words.quotes = "", '"' if "'" not in editor.lstrip()[:1] else "\"'"
    program, *arguments = words
    return [shutil.which(program) or program, *arguments]


def _edited(copy: Path) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    try:
        subprocess.run([*editor_command(editor, windows=os.name == "nt"), str(copy)], check=True)
        return copy.read_bytes().decode()
    except UnicodeDecodeError as error:
        raise UserError("The editor did not save the text as UTF-8, so nothing was written.") from error
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise UserError(f"Editing with {editor} failed, so nothing was written. Set EDITOR to another.") from error
