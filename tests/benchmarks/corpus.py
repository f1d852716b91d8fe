"""Config folders made of other config folders."""

import re
import shutil

_ID = re.compile(rb"[0-9a-f]{4}(?=[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12})|(?<=\"msg_)\w{2}")


def combine(histories, folder):
    for history in histories:
        shutil.copytree(history / "projects", folder / "projects", dirs_exist_ok=True)
    return folder


def multiply(history, folder, times):
    """The same work done `times` over in the same projects, with ids that no two copies share."""
    for path in (history / "projects").rglob("*"):
        if path.is_file():
            parts = _ID.split(content := path.read_bytes())
            ids = _ID.findall(content)
            for copy in range(times):
                target = folder / _fresh_name(path.relative_to(history), copy)
                target.parent.mkdir(parents=True, exist_ok=True)
                fresh = [_fresh(old, copy) for old in ids]
                target.write_bytes(b"".join(part + new for part, new in zip(parts, [*fresh, b""], strict=True)))
    return folder


def _fresh_name(path, copy):
    if not _ID.search(bytes(path)):
        return path.with_stem(f"{path.stem}-{copy}")
    return _ID.sub(lambda found: _fresh(found[0], copy), bytes(path)).decode()


def _fresh(start, copy):
    """`start` is the first four digits of a UUID, or the first two characters of a reply's id."""
    return b"%04x" % ((int(start, 16) + copy) % 0x10000) if len(start) == 4 else b"%d_%s" % (copy, start)
