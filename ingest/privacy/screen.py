"""What stands between a reader and the store."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ingest.batch import Batch, Bookmark, Piece, Row, SessionFacts
from ingest.clients import opening_of
from ingest.clients.logs import Log, Readable
from ingest.clues import CLUE
from ingest.config import Config
from ingest.models import Session, Tombstone, Turn
from ingest.privacy import tombstones
from ingest.privacy.erasing import erase_records, owners, without_names
from ingest.privacy.exclusion import excluded_folders
from ingest.privacy.folders import Folders, on_disk
from ingest.privacy.forgetting import opt_out
from ingest.privacy.withheld import withheld_path
from ingest.projects import ProjectFinder
from ingest.repositories import slashed
from ingest.vocabulary import Origin


class Screen:
    """Holds back excluded projects and whatever was forgotten. It serves one ingestion."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._projects = ProjectFinder()
        self._excluded = Folders(excluded_folders(config))
        self._kept_out: set[str] = set()
        self._any_buried = Tombstone.objects.exists()
        self._horizon = tombstones.horizon()

    def admit(self, transcript: Readable, pieces: Iterable[Piece]) -> Iterator[Piece]:
        for piece in pieces:
            batch = piece.batch
            session = batch.session.id or transcript.session_id
            if batch.opted_out:
                opt_out({session: 0})
                self._any_buried = True
            if self._any_buried and (since := tombstones.buried_since(session)) is not None:
                self._bury(batch, since)
                yield self._withheld(piece, piece.bookmark.size)
            elif self._keeps_out(transcript, batch.session):
                yield self._withheld(piece, transcript.size)
                return
            elif not self._any_buried:
                yield piece
            else:
                yield self._trimmed(piece, session)

    def _trimmed(self, piece: Piece, session: str) -> Piece:
        batch, calls = piece.batch, len(piece.batch.calls)
        if not self._trim(batch):
            return self._withheld(piece, piece.bookmark.size)
        if not tombstones.is_trimmed(session):
            return piece
        batch.session.title = batch.session.forked_from = ""
        state = without_names(piece.bookmark.state, *["held"] * (len(batch.calls) < calls))
        return replace(piece, bookmark=replace(piece.bookmark, state=state))

    def admits(self, batch: Batch) -> bool:
        """For a batch that comes from no transcript."""
        facts = batch.session
        if self._excludes(facts.cwd) or tombstones.buried_since(facts.id) is not None:
            return False
        return self._trim(batch) if _rows(batch) else facts.opened_at >= self._horizon

    def _keeps_out(self, transcript: Readable, facts: SessionFacts) -> bool:
        """A subagent starts wherever its session had moved to, which may be outside the project."""
        if not self._excluded:
            return False
        if facts.origin == Origin.SUBAGENT and (
            facts.id in self._kept_out or self._excludes(opening_of(transcript).folder)
        ):
            return True
        if facts.id and not facts.cwd and isinstance(transcript, Log):  # It may be of an excluded folder.
            return True
        if not (folder := next(filter(self._excludes, (facts.cwd, *facts.visited)), "")):
            return self._is_named_like_an_excluded_one(facts)
        self._kept_out.add(facts.id)
        for session in Session.objects.filter(id=facts.id, project__excluded=False):  # So that it is hidden.
            session.visited.append(self._excluded.around(folder) or self._projects.root(folder))
            session.save(update_fields=["visited"])
        return True

    def _is_named_like_an_excluded_one(self, facts: SessionFacts) -> bool:
        """A lost worktree's clue leads nowhere once its repository is deleted too, and only the name is left."""
        lost = any(each.startswith(CLUE) for each in facts.visited)
        gone = (each for each in self._config.exclude_projects if not on_disk(each))
        return lost and any(slashed(each).rpartition("/")[2] in slashed(facts.cwd).split("/") for each in gone)

    def _excludes(self, cwd: str) -> bool:
        around = self._excluded.around
        return bool(self._excluded and cwd and (around(cwd) or around(self._projects.root(cwd))))

    def _trim(self, batch: Batch) -> bool:
        """Take out forgotten records. False if that leaves nothing of a session that is not stored."""
        rows = _rows(batch)
        gone = tombstones.buried(row.key for row in rows) | {row.key for row in rows if row.at < self._horizon}
        if not gone:
            return True
        former = tombstones.buried(batch.former_keys.values())
        gone |= {key for key, old in batch.former_keys.items() if old in former}
        batch.turns = [row for row in batch.turns if row.key not in gone]
        batch.events = [row for row in batch.events if row.key not in gone]
        batch.calls = {key: row for key, row in batch.calls.items() if key not in gone}
        batch.replies = {key: row for key, row in batch.replies.items() if row.key not in gone}
        tombstones.mark_trimmed([batch.session.id])
        return bool(_rows(batch)) or Session.objects.filter(id=batch.session.id).exists()

    def _bury(self, batch: Batch, since: int) -> None:
        """A fork may have copied these records already, or may yet."""
        keys = {row.key for row in _rows(batch) if row.at >= since}
        stored = owners(keys)
        if stored and not since and _is_fork(batch, stored):
            keys -= stored.keys()
        tombstones.bury_records(keys)
        if copies := keys & stored.keys():
            erase_records(copies)

    def _withheld(self, piece: Piece, size: int) -> Piece:
        mark = piece.bookmark
        path = withheld_path(mark.path, self._config)
        nameless = Bookmark(path, size=size, modified_ns=mark.modified_ns, reader_version=mark.reader_version)
        return Piece(Batch(SessionFacts()), nameless, piece.length)


def _rows(batch: Batch) -> list[Row]:
    return [*batch.turns, *batch.events, *batch.calls.values(), *batch.replies.values()]


def _is_fork(batch: Batch, stored: dict[int, str]) -> bool:
    """Whether the stored sessions are the originals: by what the copies say, or else by who went on first."""
    facts, others = batch.session, Session.objects.filter(id__in=set(stored.values()))
    if facts.origin != Origin.TRANSCRIPT or others.filter(forked_from=facts.id).exists():
        return False
    if others.filter(id=facts.forked_from).exists():
        return True
    own = [turn.at for turn in batch.turns if turn.key not in stored]
    theirs = [at for key, at in Turn.objects.filter(session__in=others).values_list("key", "at") if key not in stored]
    return min(own, default=0) > min(theirs, default=0)
