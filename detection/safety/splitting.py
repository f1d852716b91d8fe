"""The sixth safety pass: a long skill keeps its beginning, and the rest is read only when it is needed."""

import re
import textwrap

from detection.safety.markdown import Line, Part, read_statements, split_frontmatter
from detection.safety.names import slug

MAX_WORDS = 2000
_LONG_BLOCK = 10  # Commands.
_SHELL_FENCE = re.compile(r"(\s*)(?:`{3,}|~{3,})(?:sh|bash|shell)\s*")
# A script would take these literally: a blank to fill in, or a value that the client puts into SKILL.md alone.
_NOT_FOR_A_SCRIPT = re.compile(r"<[\w -]+>|(?<!\\)\$(?:ARGUMENTS|\d|\{CLAUDE_)|!`")


def split_skill(text: str) -> dict[str, str]:
    """The skill's files by their path in its folder, with SKILL.md first."""
    frontmatter, body = split_frontmatter(text)
    if _words(body) <= MAX_WORDS:
        return {"SKILL.md": text}
    files: dict[str, str] = {}
    sections = _sections(_move_scripts(read_statements(body), files))
    kept = sections[:2]
    links: list[str] = []
    for section in sections[2:]:
        if not links and _words("".join(kept) + section) <= MAX_WORDS:
            kept.append(section)
            continue
        title = section.partition("\n")[0].lstrip("# ").strip()
        path = _free_path(files, "references", slug(title) or "notes", "md")
        files[path] = _unescaped(section).strip() + "\n"
        links.append(f"- [{title}]({path})\n")
    more = f"\n## More\n\nRead these when they apply:\n\n{''.join(links)}" if links else ""
    return {"SKILL.md": frontmatter + "".join(kept).rstrip() + "\n" + more, **files}


def _move_scripts(lines: list[Line], files: dict[str, str]) -> list[Line]:
    kept: list[Line] = []
    opening = 0
    for line in lines:
        if line.part is Part.OPENING:
            opening = len(kept)
        kept.append(line)
        if line.part is not Part.CLOSING or not (fence := _SHELL_FENCE.fullmatch(kept[opening].text)):
            continue
        commands = [each.text for each in kept[opening + 1 : -1]]
        script = textwrap.dedent("\n".join(commands))
        if len(commands) >= _LONG_BLOCK and not _NOT_FOR_A_SCRIPT.search(script):
            path = _free_path(files, "scripts", "steps", "sh")
            files[path] = f"#!/usr/bin/env bash\nset -e\n\n{_unescaped(script)}\n"
            kept[opening:] = [Line(line.number, Part.PROSE, f"{fence[1]}Run this skill's script `{path}`.")]
    return kept


def _sections(lines: list[Line]) -> list[str]:
    """What comes before the first second-level heading, and then each section."""
    sections = [""]
    for line in lines:
        if line.part is Part.PROSE and line.text.startswith("## "):
            sections.append("")
        sections[-1] += line.text + "\n"
    return sections


def _free_path(files: dict[str, str], folder: str, stem: str, extension: str) -> str:
    path, number = f"{folder}/{stem}.{extension}", 1
    while path in files:
        number += 1
        path = f"{folder}/{stem}-{number}.{extension}"
    return path


def _unescaped(text: str) -> str:
    """Only SKILL.md passes through the client, which would take these backslashes away."""
    return re.sub(r"\\(\$(?:ARGUMENTS|\d))", r"\1", text)


def _words(text: str) -> int:
    return len(text.split())
