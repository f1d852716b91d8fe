"""One pass of today's redaction over everything that is stored."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import Model
from django.utils.module_loading import import_string

from ingest.models import Activation, AgentRun, Call, Event, Project, Reply, Session, Source, Turn
from ingest.pasting import marked_passages
from ingest.privacy.loss import among
from ingest.privacy.scrubbing import owe_scrub
from ingest.projects import merge_projects
from ingest.redaction import MASK, redact, secrets_in
from ingest.secrets.paths import masked_file, masked_path
from ingest.secrets.values import is_password
from ingest.transcripts.blocks import PASTE, as_paste
from ingest.transcripts.long_messages import stored_message
from ingest.transcripts.thread import MAX_MESSAGE

Values = dict[str, Any]

_SHORTEST_REPEATED = 8  # Characters, of a secret from one row that is looked for in calls and replies too.
_COLUMNS: dict[type[Model], tuple[str, ...]] = {
    Turn: ("text", "command", "before", "after", "pasted"),
    Call: ("name", "target", "steps", "step", "old", "new", "skill", "output", "description", "parameters", "prose"),
    Reply: ("text", "remark"),
    Event: ("name", "text"),
    Activation: ("skill",),
    AgentRun: ("agent_type", "description"),
    Session: ("cwd", "visited", "branch", "title", "summary"),
    Source: ("path", "state"),
}


@dataclass
class Sweep:
    """The functions in `settings.REDACTORS` get one, inside the transaction, to clean what they have made."""

    secrets: set[str] = field(default_factory=set)  # Those found so far.

    def redacted(self, value: Any) -> Any:
        """Text, or a JSON value."""
        return map_text(value, self._redacted)

    def _redacted(self, text: str) -> str:
        if not (found := secrets_in(text)):
            return text
        self.secrets.update(found)
        return redact(text)


def without(secrets: Collection[str], value: Any, mask: str = MASK) -> Any:
    """A draft can repeat a secret without the words that gave it away. One that is a plain word stays."""
    if not (telling := sorted(filter(is_password, secrets), key=len, reverse=True)):
        return value
    pattern = re.compile("|".join(map(re.escape, telling)), re.IGNORECASE)
    return map_text(value, lambda text: pattern.sub(mask, text))


def map_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return value and change(value)
    if isinstance(value, list):
        return [map_text(each, change) for each in value]
    if isinstance(value, dict):
        return {key: map_text(each, change) for key, each in value.items()}
    return value


def sweep() -> None:
    """Rows are searched outside the transaction. All changes go in one, so that a kill forgets no secret found."""
    found = Sweep()
    changes = [(model, *change) for model in _COLUMNS for change in _changes(model, found)]
    with transaction.atomic():
        for model, id, values in changes:
            model._default_manager.filter(pk=id).update(**values)
        _mark_stale((model, id) for model, id, _ in changes)
        _rename_projects(found)
        for redactor in settings.REDACTORS:
            import_string(redactor)(found)
        if found.secrets:
            owe_scrub()


def _changes(model: type[Model], found: Sweep) -> Iterator[tuple[Any, Values]]:
    columns = _COLUMNS[model]
    told = [each for each in found.secrets if len(each) >= _SHORTEST_REPEATED] if model in (Call, Reply) else []
    for id, *row in model._default_manager.values_list("pk", *columns).iterator():
        old, own = dict(zip(columns, row, strict=True)), Sweep()
        new = {column: _redacted(column, value, own) for column, value in old.items()}
        if repeated := [each for each in told if is_password(each) and any(each in str(text) for text in new.values())]:
            new = without(repeated, new)
            own.secrets.update(repeated)
        found.secrets |= own.secrets
        if model is Turn and (own.secrets or (f"<{PASTE}" in old["text"] and not old["pasted"])):
            new["text"], new["pasted"] = _with_spans(old["text"], old["pasted"])
            yield id, new
        elif own.secrets:
            yield id, new | (_steps_without(own.secrets, new) if model is Call else {})


def _steps_without(secrets: set[str], call: Values) -> Values:
    """`echo x | sudo -S make` has a step `echo x`."""
    words = re.compile(rf"(?<![\w\[])(?:{'|'.join(map(re.escape, sorted(secrets, key=len, reverse=True)))})(?!\w)")
    steps = map_text(json.loads(call["steps"] or "[]"), lambda text: words.sub(MASK, text))
    return {"step": words.sub(MASK, call["step"]), "steps": call["steps"] and msgspec.json.encode(steps).decode()}


def _redacted(column: str, value: Any, found: Sweep) -> Any:
    if not value:
        return value
    if column in ("cwd", "path"):
        return _masked(value, masked_path if column == "cwd" else masked_file, found)
    if column == "target":
        return found.redacted(_masked(value, masked_path, found) if value.startswith("/") else value)
    if column == "visited":
        return [_masked(folder, masked_path, found) for folder in value]
    if column == "steps":
        steps = found.redacted(json.loads(value))
        return msgspec.json.encode(steps).decode() if found.secrets else value
    if column == "state":
        return _state(bytes(value), found)
    return found.redacted(value)


def _masked(path: str, mask: Callable[[str], str], found: Sweep) -> str:
    if (masked := mask(path)) != path:
        found.secrets.update(secrets_in(path) or [path])
    return masked


def _state(saved: bytes, found: Sweep) -> bytes:
    """A reader's state holds the title, the folder and messages that wait."""
    state = msgspec.msgpack.decode(saved)
    folder = _masked(state["session"].get("cwd", ""), masked_path, found)
    state = found.redacted(state)
    state["session"]["cwd"] = folder
    return msgspec.msgpack.encode(state)


def _with_spans(text: str, spans: list[list[int]]) -> tuple[str, list[tuple[int, int]]]:
    """A mask changes where the pastes are, and the first reader left the client's marks in the text."""
    secrets = secrets_in(text)
    parts = ((without(secrets, each.text), each.pasted) for each in marked_passages(text, spans))
    return stored_message("".join(as_paste(part) if pasted else part for part, pasted in parts), 2 * MAX_MESSAGE)


def _mark_stale(rows: Iterable[tuple[type[Model], Any]]) -> None:
    for model, id in rows:
        owner = model._default_manager.filter(pk=id).values_list("pk" if model is Session else "session_id")
        Session.objects.filter(id__in=among(session for (session,) in owner)).update(stale=True)


def _rename_projects(found: Sweep) -> None:
    for project in Project.objects.all():
        if (path := _masked(project.path, masked_path, found)) == project.path:
            continue
        if twin := Project.objects.filter(path=path).first():
            if twin.merged_into_id != project.id:
                merge_projects(project, into=twin)
            path = f"{path}-{project.id}"
        Project.objects.filter(id=project.id).update(path=path, name=masked_path(project.name))
