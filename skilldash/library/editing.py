"""The user's own changes to an installed file. No guardrail limits them."""

from difflib import SequenceMatcher
from pathlib import Path

from detection.findings import Finding, own_flaws
from detection.refinement.outline import split_lines
from ingest.errors import UserError
from ingest.folders import config_folder
from ingest.installed import Installed, Level, read_installed
from ingest.installed.frontmatter import line_ending, set_field
from ingest.installed.item import Location, parse_item
from ingest.installed.locations import SKILL_FILE
from skilldash.models import Change
from skilldash.writer import retiring
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.writing import FileChanged, write


def save_text(item: Installed, text: str, digest: str, now: int) -> Change:
    """`digest` is that of the file which the user began from."""
    if item.read_only:
        raise UserError(item.read_only)
    if digest != item.digest:
        raise FileChanged(f"{item.path} has changed since you opened it, so nothing was written.")
    if not text.strip():
        raise UserError("The text is empty. To take the file away, retire it.")
    return write(Plan(Change.Kind.EDIT, item.boundary, (FileWrite(item.path, item.text.encode(), text.encode()),)), now)


def with_description(item: Installed, description: str) -> str:
    if not description.strip():
        raise UserError("The description is empty.")
    return set_field(item.text, "description", description)


def from_form(posted: str, original: str) -> str:
    """A browser sends every line ending as CRLF. Lines that the user left alone get their own back."""
    old, new = split_lines(original), split_lines(posted.replace("\r\n", "\n"))
    merged = [line.replace("\n", line_ending(original)) for line in new]
    plain = [line.replace("\r\n", "\n") for line in old]
    for start, at, size in SequenceMatcher(None, plain, new).get_matching_blocks():
        merged[at : at + size] = old[start : start + size]
    return "".join(merged)


def retire(item: Installed, now: int) -> Change:
    """A skill moves with the files beside it."""
    if item.level == Level.PLUGIN:
        raise UserError(f"{item.name} belongs to the plugin {item.plugin}; disable that with /plugin in Claude Code.")
    root = Path(item.project, ".claude") if item.project else config_folder()
    boxed = item.path.name.lower() == SKILL_FILE.lower() and item.path.parent.parent != root
    return retiring.retire(item.path.parent if boxed else item.path, root, now)


def find_retired(wanted: str) -> Change:
    """The latest retirement with this name or number."""
    for change in retiring.retired():
        if wanted in (str(change.id), Path(change.path).name.removesuffix(".md")):
            return change
    raise UserError(f"Nothing retired is called {wanted}; `skilldash skills` lists what is.")


def flaws_of(item: Installed, text: str) -> list[Finding]:
    """Those that the file would have with this text. What the user types is theirs, so none of them blocks it."""
    location = Location(item.path, item.name, item.kind, item.level, item.project)
    return own_flaws(parse_item(location, text.encode()), read_installed([item.project]))
