"""Editing a file in the user's own editor. They work on a copy, so that the change goes through the writer."""

import os
import shlex
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from ingest.errors import UserError
from ingest.folders import private_folder
from ingest.installed import Installed


def edited_text(item: Installed) -> str:
    if item.read_only:
        raise UserError(item.read_only)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    with TemporaryDirectory(dir=private_folder()) as folder:
        copy = Path(folder, item.path.name)
        copy.write_bytes(item.text.encode())
        try:
            subprocess.run([*shlex.split(editor, posix=os.name == "posix"), str(copy)], check=True)
            return copy.read_bytes().decode()
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise UserError(f"Editing with {editor} failed, so nothing was written. Set EDITOR to another.") from error
