"""Writes sessions in the shapes of Codex, Gemini CLI and OpenCode, with one interface."""

import json
import sqlite3
import uuid
from contextlib import closing
from datetime import timedelta

from tests.transcripts import START


class Log:
    """Build one with chained calls: `Codex(home).user("hi").shell("make", code=2).reply("Done.").save()`."""

    def __init__(self, home, cwd="/code/shop", *, day=0):
        self.home, self.cwd, self.id = home, str(cwd), str(uuid.uuid4())
        self.time = self.began = START + timedelta(days=day)
        self.records = []
        self.begin()

    def begin(self):
        pass

    def tick(self):
        self.time += timedelta(seconds=5)
        return self.time.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text("".join(json.dumps(record) + "\n" for record in self.records))
        return self


class Codex(Log):
    client = "codex"

    def begin(self):
        self.path = self.home / f".codex/sessions/2026/03/02/rollout-{self.began:%Y-%m-%dT%H-%M-%S}-{self.id}.jsonl"
        self.add("session_meta", id=self.id, cwd=self.cwd, cli_version="0.120.0", source="cli", git={"branch": "main"})
        self.add("turn_context", cwd=self.cwd, model="gpt")

    def add(self, kind, **payload):
        self.records.append({"timestamp": self.tick(), "type": kind, "payload": payload})
        return self

    def user(self, text):
        self.add("event_msg", type="task_started", turn_id=str(uuid.uuid4()))
        self.add("response_item", type="message", role="user", content=[{"type": "input_text", "text": text}])
        return self.add("event_msg", type="user_message", message=text)

    def reply(self, text):
        content = [{"type": "output_text", "text": text}]
        return self.add("response_item", type="message", role="assistant", content=content)

    def shell(self, command, output="ok", *, code=0, **arguments):
        id, given = uuid.uuid4().hex, json.dumps({"cmd": command, **arguments})
        self.add("response_item", type="function_call", name="exec_command", call_id=id, arguments=given)
        said = output if code is None else f"Wall time: 0.1 seconds\nProcess exited with code {code}\nOutput:\n{output}"
        return self.add("response_item", type="function_call_output", call_id=id, output=said)

    def edit(self, path):
        id, patch = uuid.uuid4().hex, f"*** Begin Patch\n*** Update File: {self.cwd}/{path}\n@@\n-a\n+b\n*** End Patch"
        self.add("response_item", type="custom_tool_call", name="apply_patch", call_id=id, input=patch)
        done = f"Success. Updated the following files:\nM {path}"
        return self.add("response_item", type="custom_tool_call_output", call_id=id, output=done)


class Gemini(Log):
    client = "gemini"

    def begin(self):
        self.project = self.home / ".gemini/tmp" / self.cwd.rpartition("/")[2]
        self.path = self.project / f"chats/session-{self.began:%Y-%m-%dT%H-%M}-{self.id[:8]}.jsonl"
        self.records.append({"sessionId": self.id, "projectHash": "0" * 64, "startTime": self.tick(), "kind": "main"})

    def add(self, type, **fields):
        self.records.append({"id": uuid.uuid4().hex, "timestamp": self.tick(), "type": type, **fields})
        return self

    def user(self, text):
        return self.add("user", content=[{"text": text}])

    def reply(self, text, **fields):
        return self.add("gemini", content=text, model="gemini", tokens={"input": 100, "output": 5}, **fields)

    def call(self, name, args, output):
        result = [{"functionResponse": {"name": name, "response": {"output": output}}}]
        return self.reply(
            "", toolCalls=[{"id": "1", "name": name, "args": args, "status": "success", "result": result}]
        )

    def shell(self, command, output="ok", *, code=0):
        ending = f"\nExit Code: {code}" if code else ""
        return self.call("run_shell_command", {"command": command}, "" if code is None else f"Output: {output}{ending}")

    def edit(self, path):
        return self.call("replace", {"file_path": f"{self.cwd}/{path}", "old_string": "a", "new_string": "b"}, "Done")

    def save(self):
        super().save()
        (self.project / ".project_root").write_text(self.cwd)
        return self


class OpenCode(Log):
    client = "opencode"
    SCHEMA = """
        CREATE TABLE IF NOT EXISTS session (
            id PRIMARY KEY, parent_id, directory, title, version, permission, time_created, time_updated);
        CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, time_updated, data);
        CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, session_id, time_updated, data);
        CREATE TABLE IF NOT EXISTS account (access_token);"""

    def begin(self):
        self.id, self.path = f"ses_{uuid.uuid4().hex}", self.home / ".local/share/opencode/opencode.db"

    def add(self, role, part, **fields):
        self.tick()
        at = int(self.time.timestamp() * 1000)
        self.records.append((at, {"role": role, "time": {"created": at, "completed": at}, **fields}, part))
        return self

    def user(self, text):
        return self.add("user", {"type": "text", "text": text})

    def reply(self, text):
        return self.add("assistant", {"type": "text", "text": text}, modelID="model", tokens={"input": 9, "output": 5})

    def call(self, name, input, **state):
        part = {"type": "tool", "tool": name, "state": {"status": "completed", "input": input, **state}}
        return self.add("assistant", part, modelID="model", tokens={"input": 9, "output": 5})

    def shell(self, command, output="ok", *, code=0):
        return self.call("bash", {"command": command}, output=output, metadata={"exit": code})

    def edit(self, path):
        return self.call("edit", {"filePath": f"{self.cwd}/{path}", "oldString": "a", "newString": "b"})

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        began, latest = (int(each.timestamp() * 1000) for each in (self.began, self.time))
        with closing(sqlite3.connect(self.path)) as database, database:
            database.executescript(self.SCHEMA)
            database.execute(
                "REPLACE INTO session VALUES (?, NULL, ?, '', '1.19', NULL, ?, ?)", [self.id, self.cwd, began, latest]
            )
            for number, (at, message, part) in enumerate(self.records):
                id = f"{self.id}_{number:04}"
                database.execute(
                    "REPLACE INTO message VALUES (?, ?, ?, ?, ?)", [id, self.id, at, at, json.dumps(message)]
                )
                database.execute("REPLACE INTO part VALUES (?, ?, ?, ?, ?)", [id, id, self.id, at, json.dumps(part)])
        return self


AGENTS = (Codex, Gemini, OpenCode)
