"""Starting the first reading before Django is loaded, which keeps one core busy for a third of a second."""

from contextlib import suppress

from ingest.errors import UserError
from ingest.folders import database_path


def give_head_start(*, latest_first: bool = False) -> bool:
    """Whether there is enough to need one. Nothing is stored here, and what is read is screened like anything else."""
    with suppress(OSError, UserError):  # The command itself will meet it again, and say so.
        if database_path().exists():
            return False
        from ingest.batch import Bookmark
        from ingest.config import load_config
        from ingest.progress import IngestReport
        from ingest.recency import latest_parts
        from ingest.sources import in_config_folders, in_reading_order
        from ingest.transcripts.parallel import read_ahead

        if (config := load_config()).enabled:
            logs = in_config_folders(config, IngestReport()).transcripts
            if latest_first and (names := next(latest_parts(logs), None)):
                logs = [log for log in logs if log.name in names]
            return read_ahead([(log, Bookmark(log.name)) for log in in_reading_order(logs)])
    return False
