"""A plan's files as a download, for a project that is not on this machine."""

import io
import os
import zipfile
from pathlib import Path

from ingest.errors import UserError
from skilldash.writer.plans import FileWrite, Plan


def download(plan: Plan) -> tuple[str, bytes]:
    """A file name and its content: the file itself, or an archive if there are several."""
    if not plan.writes:
        raise UserError(plan.obstacle or "There is no file to download.")
    plan = plan.without_links
    main = plan.writes[0].path
    top = Path(os.path.commonpath([(each.folder or plan.folder).absolute() for each in plan.writes]))
    if len(plan.writes) == 1:
        return main.name, plan.writes[0].after
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for write in plan.writes:
            entry = zipfile.ZipInfo(_place(write, plan).relative_to(top).as_posix())
            entry.external_attr = (0o100755 if write.executable else 0o100644) << 16
            archive.writestr(entry, write.after)
    return f"{main.parent.name.lstrip('.')}.zip", buffer.getvalue()


def _place(write: FileWrite, plan: Plan) -> Path:
    """One of the user's own files may be a link into their dotfiles, which are then its folder."""
    folder = (write.folder or plan.folder).absolute()
    return write.path.absolute() if write.path.absolute().is_relative_to(folder) else folder / write.path.name
