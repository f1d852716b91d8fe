"""The user's own changes to an installed file. No guardrail limits them."""

import hashlib
from difflib import SequenceMatcher
from pathlib import Path

from detection.findings import Finding, own_flaws
from detection.refinement.outline import split_lines
from ingest.errors import UserError
from ingest.installed import Installed, ItemKind, Level, read_installed
from ingest.installed.description import is_cut_short, set_description, written_description
from ingest.installed.frontmatter import line_ending
from ingest.installed.item import Location, item_id, parse_item, read_item
from ingest.installed.locations import SKILL_FILE
from skilldash.models import Change
from skilldash.writer import retiring
from skilldash.writer.journal import writer_lock
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.writing import FileChanged, write


class Unchanged(UserError):
    """The file already has the text that was to be saved."""


def save_text(item: Installed, text: str, digest: str, now: int) -> Change:
    """`digest` is that of the file which the user began from. Saving the same again returns the first change."""
    if item.read_only:
        raise UserError(item.read_only)
    with writer_lock():
        item = as_it_is(item)
        if text == item.text:
            last = last_change(item)
            if last and digest != item.digest and digest == hashlib.sha256(last.before or b"").hexdigest():
                return last
            raise Unchanged(f"{item.name} already has that text, so nothing was written.")
        if digest != item.digest:
            raise FileChanged(f"{item.path} has changed since you opened it, so nothing was written.")
        if not text.strip():
            raise UserError("The text is empty. To take the file away, retire it.")
        edit = FileWrite(item.path, item.text.encode(), text.encode())
        return write(Plan(Change.Kind.EDIT, item.boundary, (edit,)), now)


def as_it_is(item: Installed) -> Installed:
    """Another request may have written the file while this one waited for the writer's lock."""
    current = read_item(_location(item))
    if current.unreadable:
        raise UserError(f"{item.path}: {current.unreadable}")
    return current


def last_change(item: Installed) -> Change | None:
    return Change.objects.listed().filter(path=str(item.path), state=Change.State.WRITTEN, aside="").first()


def description_to_edit(item: Installed) -> str:
    return written_description(item.text) or item.description


def with_description(item: Installed, description: str) -> str:
    if item.kind == ItemKind.RULE:
        raise UserError(f"{item.name} is an instruction file, which has no description.")
    if not description.strip():
        raise UserError("The description is empty.")
    if " ".join(description.split()) == item.frontmatter.get("description") and not (
        item.problem or is_cut_short(item.text)
    ):
        return item.text
    return set_description(item.text, description)


def from_form(posted: str, original: str) -> str:
    """A browser sends every line ending as CRLF. Lines that the user left alone get their own back."""
    old, new = split_lines(original), split_lines(posted.replace("\r\n", "\n"))
    merged = [line.replace("\n", line_ending(original)) for line in new]
    plain = [line.replace("\r\n", "\n") for line in old]
    for start, at, size in SequenceMatcher(None, plain, new).get_matching_blocks():
        merged[at : at + size] = old[start : start + size]
    return "".join(merged)


def retire(item: Installed, now: int) -> Change:
    """A skill moves with the files beside it, and the links that other agents have to it go."""
    if item.kind == ItemKind.RULE:
        raise UserError(f"{item.name} is an instruction file, which cannot be retired; edit it instead.")
    if item.level == Level.PLUGIN:
        raise UserError(f"{item.name} belongs to the plugin {item.plugin}; disable that with /plugin in Claude Code.")
    if item.kept:
        raise UserError(item.kept)
    boxed = item.path.name.lower() == SKILL_FILE.lower() and item.path.parent.parent != item.root
    links = [each.parent for each in item.links if boxed]
    return retiring.retire(item.path.parent if boxed else item.path, item.root, now, links)


def find_retired(wanted: str) -> Change:
    if change := retirement_named(wanted):
        return change
    raise UserError(f"Nothing retired is called {wanted}; `skilldash skills` lists what is.")


def retirement_named(wanted: str) -> Change | None:
    """The latest with this name or number, or of the file that had this id."""
    for change in retiring.retired():
        path, aside = Path(change.path), Path(change.aside)
        files = [path / each.name for each in aside.glob("*.md")] if aside.is_dir() else [path]
        if wanted in (str(change.id), path.name.removesuffix(".md"), *map(item_id, files)):
            return change
    return None


def flaws_of(item: Installed, text: str) -> list[Finding]:
    """Those that the file would have with this text. What the user types is theirs, so none of them blocks it."""
    return own_flaws(parse_item(_location(item), text.encode()), read_installed([item.project]))


def _location(item: Installed) -> Location:
    root = "" if item.for_claude else item.other_root
    return Location(item.path, item.name, item.kind, item.level, item.project, other_root=root)
