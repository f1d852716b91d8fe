"""Where things are on this machine. The environment is read at every call."""

import os
from pathlib import Path


def config_folder() -> Path:
    """Claude Code's folder: transcripts, user-level skills and settings."""
    return chosen_folder("CLAUDE_CONFIG_DIR", "~/.claude")


def chosen_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def data_folder() -> Path:
    if chosen := os.environ.get("SKILLDASH_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("skilldash", appauthor=False)


def private_folder(*parts: str) -> Path:
    """The data folder, or a folder inside it, created for its owner alone."""
    root = data_folder()
    for folder in (root, root.joinpath(*parts)):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.name == "posix" and folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    return root.joinpath(*parts)


def database_path() -> Path:
    return data_folder() / "skilldash.sqlite3"
