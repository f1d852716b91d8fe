"""Writes transcripts in the client's shape, for tests."""

import json
import re
import uuid
from datetime import UTC, datetime, timedelta

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."


class Transcript:
    """Build one with chained calls: `Transcript(config_dir).user("hi").bash("make").reply("Done.").save()`."""

    def __init__(self, config_dir, cwd="/code/shop", *, day=0, start=None, id=None, **fields):
        self.id = id or str(uuid.uuid4())
        self.cwd = str(cwd)
        self.time = (start or START) + timedelta(days=day)
        self.fields = {"gitBranch": "main", "version": "2.1.358", "entrypoint": "cli", **fields}
        self.path = config_dir / "projects" / re.sub("[^A-Za-z0-9]", "-", self.cwd) / f"{self.id}.jsonl"
        self.records = []

    @property
    def last_uuid(self):
        return self.records[-1].get("uuid") if self.records else None

    def add(self, type, **fields):
        self.time += timedelta(seconds=5)
        self.records.append(
            {
                "parentUuid": self.last_uuid,
                "isSidechain": False,
                "type": type,
                "uuid": str(uuid.uuid4()),
                "timestamp": self.time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
                "sessionId": self.id,
                "cwd": self.cwd,
                **self.fields,
                **fields,
            }
        )
        return self

    def user(self, content, **fields):
        return self.add("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, block, id=None, **fields):
        usage = {"input_tokens": 100, "output_tokens": 50}
        message = {
            "id": id or f"msg_{uuid.uuid4().hex}",
            "model": "claude",
            "content": [block],
            "usage": usage,
        }
        return self.add("assistant", message=message, **fields)

    def reply(self, text, **fields):
        return self.assistant({"type": "text", "text": text}, **fields)

    def start_call(self, name, input):
        self.call_id = f"toolu_{uuid.uuid4().hex}"
        return self.assistant({"type": "tool_use", "id": self.call_id, "name": name, "input": input})

    def result(self, output="ok", *, error=False, **fields):
        block = {"type": "tool_result", "tool_use_id": self.call_id, "content": output, "is_error": error}
        return self.user([block], **fields)

    def call(self, name, input, output="ok", *, error=False, **fields):
        return self.start_call(name, input).result(output, error=error, **fields)

    def bash(self, command, output="ok", *, error=False):
        return self.call("Bash", {"command": command}, f"Exit code 1\n{output}" if error else output, error=error)

    def read(self, path):
        return self.call("Read", {"file_path": f"{self.cwd}/{path}"})

    def edit(self, path, old="a", new="b"):
        return self.call("Edit", {"file_path": f"{self.cwd}/{path}", "old_string": old, "new_string": new})

    def write(self, path, content="x"):
        return self.call("Write", {"file_path": f"{self.cwd}/{path}", "content": content})

    def refused(self, command, comment=""):
        said = f" To tell you how to proceed, the user said:\n{comment}" if comment else ""
        return self.call("Bash", {"command": command}, REFUSAL + said, error=True)

    def interrupt(self):
        return self.user("[Request interrupted by user]")

    def skill(self, name):
        """The model chooses a skill."""
        return self.call("Skill", {"skill": name}, f"Launching skill: {name}")

    def command(self, name, arguments=""):
        """The user types a skill."""
        self.user(
            f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>\n"
            f"<command-args>{arguments}</command-args>"
        )
        return self.user(f"Base directory for this skill: {self.cwd}/.claude/skills/{name}\n\nBody", isMeta=True)

    def agent(self, type, status="completed", **result):
        reported = {"status": status, "agentId": f"a{uuid.uuid4().hex[:16]}", **result}
        return self.call("Agent", {"subagent_type": type, "description": "Look"}, toolUseResult=reported)

    def fork(self, config_dir, **fields):
        """A new session that begins with copies of this one's records."""
        fork = Transcript(config_dir, self.cwd, start=self.time + timedelta(hours=1))
        fork.records = [{**record, "sessionId": fork.id, **fields} for record in self.records]
        return fork

    def text(self):
        return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in self.records)

    def save(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(self.text().encode())
        return self
