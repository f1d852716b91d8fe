"""Which repository a folder belongs to. The folder may be gone, or spelt as another system spells it."""

import os
import re
import subprocess
from pathlib import Path

from ingest.secrets.paths import masked_path
from ingest.secrets.values import MASK
from ingest.transcripts.walking import is_storable

_WORKTREE = re.compile(
    r"(?P<root>.+?)(?:/\.[\w-]+/worktrees|/\.(?:worktrees|trees|conductor)|(?<!/)[-._]worktrees)/[^/]+(?=/|$)"
)
_POOLED = re.compile(r"/(?:worktrees|conductor/workspaces)/([^/]+)/[^/]")
_BLAMED = re.compile(r"^committer-time (\d+)\n(?:[^\t\n].*\n)*\t(.*)", re.MULTILINE)
_HOME = re.compile(r"(?:[A-Z]:|/mnt/[a-z])?(?:/(?:Users|home)(?:/[^/]+)?|/root|/tmp)?/?")


def slashed(path: str) -> str:
    """One spelling for comparing paths: forward slashes, a capital drive letter, no final slash."""
    path = path.replace("\\", "/")
    if path[1:2] == ":":
        path = path[0].upper() + path[1:]
    return path.rstrip("/") or path


def is_inside(path: str, folder: str) -> bool:
    if MASK in path or MASK in folder:  # One is spelt as it is stored, and the other as the user does.
        path, folder = masked_path(path), masked_path(folder)
    return f"{slashed(path)}/".startswith(f"{slashed(folder).rstrip('/')}/")


def is_home(path: str) -> bool:
    """A home folder can be a repository of dotfiles, which the projects under it are no part of."""
    return bool(_HOME.fullmatch(slashed(path))) or Path(path) == Path.home()


def repository_root(folder: str) -> str:
    if os.path.isdir(folder) and (root := _ask_git(Path(folder))):
        return root
    if worktree := _worktree(folder):
        return _spelt_like(folder, worktree["root"])
    if not os.path.isdir(folder) and os.path.isabs(folder):
        nearest = next((parent for parent in Path(folder).parents if os.path.isdir(parent)), None)
        if nearest and (root := _ask_git(nearest)):
            return root
    return _spelt_like(folder, slashed(folder))


def pooled_under(folder: str) -> str:
    """The repository's name, where a tool keeps worktrees apart as `…/worktrees/REPOSITORY/BRANCH`."""
    found = _POOLED.search(slashed(folder))
    return found[1] if found else ""


def project_name(root: str) -> str:
    """The worktree of a bare clone is often named after its branch, so the clone names the project."""
    link = text_of(Path(root, ".git")) if os.path.isabs(root) else ""
    if clone := re.search(r"[/\\]([^./\\][^/\\]*?)(?:\.git)?[/\\]worktrees[/\\][^/\\]+$", link):
        return masked_path(clone[1])
    return slashed(root).rpartition("/")[2] or root or "Unknown folder"


def checkout_root(folder: str, project: str) -> str:
    """The top of the working copy that holds `folder`, with forward slashes."""
    if worktree := _worktree(folder):
        return worktree[0]
    return slashed(project if is_inside(folder, project) else folder)


def tracked_files(folder: str) -> list[str]:
    """Relative to the folder. Empty if it is no repository."""
    return [name for name in _git(folder, "ls-files", "-z").split("\0") if name and name.isprintable()]


def committed_lines(path: Path) -> dict[str, int]:
    """When each line of the file's committed version was committed. Git runs no filter on what is committed."""
    blamed = _git(path.parent, "blame", "--line-porcelain", "--no-textconv", "-w", "HEAD", "--", path.name)
    return {text.strip(): int(seconds) * 1000 for seconds, text in _BLAMED.findall(blamed)}


def _worktree(folder: str) -> re.Match[str] | None:
    found = _WORKTREE.match(slashed(folder))
    return found if found and not is_home(found["root"]) else None


def _spelt_like(original: str, path: str) -> str:
    return path.replace("/", "\\") if "\\" in original else path


def _ask_git(folder: Path) -> str:
    if not os.path.isabs(folder) or not any(os.path.exists(each / ".git") for each in (folder, *folder.parents)):
        return ""
    try:
        top, common = _git(folder, "rev-parse", "--show-toplevel", "--git-common-dir").splitlines()
    except ValueError:
        return ""
    shared = (folder / common).resolve()
    root = str(shared.parent if shared.name in (".git", ".bare") else _chief_worktree(shared) or Path(top))
    return "" if is_home(root) or not is_storable(root) else masked_path(root)


def _chief_worktree(shared: Path) -> Path | None:
    """A bare clone has no files to put a skill beside, so its worktree on the default branch stands for it.

    Failing that, the oldest does.
    """
    if _git(shared, "--git-dir=.", "config", "--bool", "core.bare").strip() != "true":
        return None
    default, found = text_of(shared / "HEAD"), []
    for entry in shared.glob("worktrees/*"):
        if (link := text_of(entry / "gitdir")) and os.path.exists(entry / link):
            made = (entry / "gitdir").stat().st_mtime_ns
            found.append((text_of(entry / "HEAD") != default, made, (entry / link).resolve().parent))
    return min(found)[2] if found else None


def text_of(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes()).strip() if path.is_file() else ""
    except OSError:
        return ""


def _git(folder: Path | str, *arguments: str) -> str:
    """Empty if it fails. A repository can name a program as its file monitor, which is not run."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}  # A partial clone would fetch what it lacks.
    command = ["git", "-C", str(folder), "-c", "core.fsmonitor=false", *arguments]
    try:
        answer = subprocess.run(
            command, capture_output=True, check=True, timeout=10, env=environment, stdin=subprocess.DEVNULL
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(answer.stdout)
