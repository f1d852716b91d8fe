"""The same diff for a terminal."""

from pathlib import Path

from skilldash.diffs.hunks import hunks
from skilldash.diffs.masking import Content


def unified(path: Path | str, before: Content, after: Content) -> str:
    lines = []
    for hunk in hunks(before, after):
        lines.append(f"@@ -{_extent(hunk.old)} +{_extent(hunk.new)} @@")
        for block in hunk.blocks:
            lines += [("-" if block.changed else " ") + line.text for line in block.old]
            lines += [f"+{line.text}" for line in block.new if block.changed]
    header = [f"--- {'/dev/null' if before is None else path}", f"+++ {path}"]
    return "\n".join([*header, *lines, ""]) if lines else ""


def _extent(lines: range) -> str:
    return f"{lines.start + bool(lines)},{len(lines)}"
