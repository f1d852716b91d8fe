"""Records that carry text to the agent: the user's messages and commands, and the client's own."""

from ingest.batch import record_key
from ingest.redaction import excerpt
from ingest.transcripts import words
from ingest.transcripts.long_messages import shortened
from ingest.transcripts.records import Attachment, Block, Record, text_of
from ingest.transcripts.thread import MAX_MESSAGE, MAX_NAME, Thread, TypedCommand
from ingest.vocabulary import Arrival, EventKind, Route

# Built-in commands whose arguments are a request to the agent.
_REQUESTING_COMMANDS = ("plan", "goal")
_WRAPPED = ("<command-message>", "<command-name>")
_REMEMBERED = 50


def message_text(content: str | list[Block]) -> str:
    """A reminder in a part of its own is the client's to its end, whatever tags it holds."""
    if isinstance(content, list) and len(content) > 1:
        content = [block for block in content if not words.is_reminder(block.text)]
    return text_of(content)


def read_user_text(thread: Thread, record: Record, text: str) -> None:
    state = thread.state
    text = text.lstrip()
    if record.is_meta:
        _read_meta(thread, record, text)
    elif text.startswith(words.INTERRUPTION):
        thread.add_event(record.uuid, EventKind.INTERRUPTION)
    elif "<task-notification>" in text[:400] and not words.typed_words(text):
        read_notification(thread, record.uuid, text)
    elif not thread.agent and not record.is_compact_summary:
        after_caveat, state.after_caveat = state.after_caveat, False
        if not read_command(thread, record, text, after_caveat=after_caveat):
            _read_prompt(thread, record, text)


def read_command(thread: Thread, record: Record, text: str, *, after_caveat: bool = False) -> bool:
    """Read a slash command, `!` input or their output, and say whether the text was one of those."""
    if text.startswith(_WRAPPED):
        command = words.wrapped_command(text)
        _start_command(thread, record, command, bare=False)
        if text.startswith("<command-message>"):
            _expand(thread, record)
        elif command.name in _REQUESTING_COMMANDS and " " in command.arguments:
            thread.add_turn(record.uuid, Arrival.COMMAND, command.arguments, command=command.name)
    elif after_caveat and not record.prompt_source and (bare := words.bare_command(text)):
        _start_command(thread, record, bare, bare=True)
    elif text.startswith("<local-command-std"):
        # A typed skill that forks leaves only its bare name, and then its answer.
        waiting = thread.state.unexpanded
        if waiting and waiting.bare and "stdout>" in text[:25] and "can only be invoked" not in text[:120]:
            _expand(thread, record)
        thread.state.unexpanded = None
    elif text.startswith("<bash-input>"):
        thread.add_event(record.uuid, EventKind.SHELL, text=words.tagged(text, "bash-input"))
    else:
        return False
    return True


def _start_command(thread: Thread, record: Record, command: words.SlashCommand, *, bare: bool) -> None:
    thread.add_event(record.uuid, EventKind.COMMAND, command.name, command.arguments)
    name, arguments = excerpt(command.name, MAX_NAME), shortened(command.arguments, MAX_MESSAGE)
    thread.state.unexpanded = TypedCommand(record.uuid, thread.state.at, name, arguments, bare)


def _expand(thread: Thread, record: Record) -> None:
    """The waiting command has proved to be a skill: its turn began when it was typed."""
    state = thread.state
    if typed := state.unexpanded:
        at, state.at = state.at, typed.at
        automated = is_automated(record)
        thread.add_turn(typed.uuid, Arrival.COMMAND, typed.arguments, command=typed.name, automated=automated)
        thread.add_event(typed.uuid, EventKind.SKILL, typed.name, Route.TYPED)
        state.at, state.unexpanded = at, None


def _read_meta(thread: Thread, record: Record, text: str) -> None:
    if not thread.agent and text.startswith("<local-command-caveat>"):
        thread.state.after_caveat = True
    if "<skill-format>true" in text[:400]:
        thread.add_event(record.uuid, EventKind.SKILL, words.wrapped_command(text).name, Route.AGENT)
    elif text.startswith(words.SKILL_BODY):
        folder = text.removeprefix(words.SKILL_BODY).partition("\n")[0].strip()
        if not record.source_tool_use_id and not thread.agent:
            _expand(thread, record)
        name = folder.replace("\\", "/").rstrip("/").rpartition("/")[2]
        thread.add_event(record.uuid, EventKind.SKILL_FOLDER, name, folder)


def _read_prompt(thread: Thread, record: Record, text: str) -> None:
    state = thread.state
    state.unexpanded = None
    if record.prompt_source == "system" or (record.origin and record.origin.kind != "human"):
        return
    if text.partition(" ")[0] == "/compact":
        return  # Some clients write it bare as well as in the wrapper, which is what counts.
    if text.startswith(words.PLAN_HANDOVER):
        thread.add_turn(record.uuid, Arrival.PLAN, words.plan_title(text), automated=is_automated(record))
    elif typed := words.typed_words(text):
        if record.parent_uuid in state.prompt_parents:
            thread.add_event(record.uuid, EventKind.REWIND)
        elif record.parent_uuid:
            state.prompt_parents = [*state.prompt_parents[-_REMEMBERED:], record.parent_uuid]
        state.taken.clear()  # The agent had stopped, so whatever left the queue was not delivered.
        thread.add_turn(record.uuid, Arrival.PROMPT, typed, automated=is_automated(record))


def is_automated(record: Record) -> bool:
    """The desktop app also goes through the SDK, but says that a person typed."""
    if record.origin and record.origin.kind == "human":
        return False
    headless = record.entrypoint.startswith("sdk") or "github-action" in record.entrypoint
    return headless or (record.prompt_source == "sdk" and not record.entrypoint)


def read_notification(thread: Thread, uuid: str, text: str) -> None:
    if status := words.tagged(text, "status"):
        ids = (words.tagged(text, tag) for tag in ("task-id", "task_id", "tool-use-id"))
        thread.add_event(uuid, EventKind.AGENT_END, status, " ".join(filter(None, ids)))


def read_queued(thread: Thread, record: Record, attachment: Attachment) -> None:
    text = message_text(attachment.prompt).lstrip()
    thread.state.taken.clear()
    by_person = attachment.origin.kind == "human" if attachment.origin else attachment.command_mode in ("", "prompt")
    if text.startswith("<task-notification>"):
        read_notification(thread, record.uuid, text)
    elif by_person and not (thread.agent or attachment.is_meta) and (typed := words.typed_words(text)):
        automated = not attachment.origin and is_automated(record)
        thread.add_turn(record.uuid, Arrival.QUEUED, typed, automated=automated)


def read_queue_operation(thread: Thread, record: Record) -> None:
    """Older clients leave no other trace of a message typed mid-turn."""
    state = thread.state
    if record.operation == "enqueue":
        text = text_of(record.content).lstrip()
        typed = "" if text.startswith(("{", "/", "<")) else words.typed_words(text)
        uuid = f"queued-{record_key(str(state.at), excerpt(typed, MAX_MESSAGE)) % 2**63:x}"
        state.queue = [*state.queue[-_REMEMBERED:], (uuid, shortened(typed, MAX_MESSAGE))]
    elif record.operation == "remove" and state.queue:
        state.taken.append(state.queue.pop(0))
        state.taken_at = state.at
    elif record.operation == "dequeue":
        del state.queue[:1]
    else:
        state.queue.clear()


def deliver_taken(thread: Thread) -> None:
    """The agent has replied, and no record of their own came for the messages taken from the queue."""
    for uuid, typed in thread.state.taken:
        if typed:
            thread.add_turn(uuid, Arrival.QUEUED, typed)
    thread.state.taken.clear()
