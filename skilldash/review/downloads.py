"""A plan's files as a download, for a project that is not on this machine."""

import io
import zipfile

from ingest.errors import UserError
from skilldash.writer.plans import Plan


def download(plan: Plan) -> tuple[str, bytes]:
    """A file name and its content: the file itself, or an archive if there are several."""
    if not plan.writes:
        raise UserError(plan.obstacle or "There is no file to download.")
    main = plan.writes[0].path
    if len(plan.writes) == 1:
        return main.name, plan.writes[0].after
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for write in plan.writes:
            entry = zipfile.ZipInfo(write.path.absolute().relative_to(plan.folder.absolute()).as_posix())
            entry.external_attr = (0o100755 if write.executable else 0o100644) << 16
            archive.writestr(entry, write.after)
    return f"{main.parent.name.lstrip('.')}.zip", buffer.getvalue()
