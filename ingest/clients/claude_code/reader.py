"""Claude Code's reader, as `Client.reader` gives it."""

from ingest.batch import Bookmark
from ingest.clients.client import Opening
from ingest.transcripts.files import Transcript
from ingest.transcripts.resuming import launch, launch_folder, read_new

__all__ = ["opening", "read_new"]


def opening(log: Transcript) -> Opening:
    """A subagent starts wherever its session had moved to, so its own folder counts only if the session's is gone."""
    session = log.session_id or next(read_new(log, Bookmark(str(log.path)))).batch.session.id
    folder, at = launch(log.path)
    return Opening(session, (log.agent and launch_folder(log.main_file(session))) or folder, at)
