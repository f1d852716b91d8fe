"""Writing a made-up session as the client would have."""

import json
import re
import uuid
from pathlib import Path
from random import Random
from typing import Any, Self

from ingest import clock
from ingest.folders import config_folder

_REFUSAL = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


class Recording:
    def __init__(self, project: Path, at: int, random: Random) -> None:
        self.project, self.at, self.random = project, at, random
        self.id = self._new_id()
        self.branch = "main"
        self.entrypoint = "cli"
        self._records: list[dict[str, Any]] = []
        self._context = random.randint(14_000, 22_000)

    def user(self, text: str) -> Self:
        self.at += self.random.randint(20_000, 200_000)
        return self._add("user", message={"role": "user", "content": text})

    def command(self, name: str, arguments: str = "") -> Self:
        tags = {"message": name, "name": f"/{name}", "args": arguments}
        return self.user("\n".join(f"<command-{tag}>{text}</command-{tag}>" for tag, text in tags.items()))

    def built_in(self, name: str) -> Self:
        return self.user(f"<command-name>/{name}</command-name>")

    def interrupt(self) -> Self:
        return self.user("[Request interrupted by user]")

    def reply(self, text: str) -> Self:
        return self._assistant({"type": "text", "text": text})

    def call(self, name: str, given: dict[str, Any], output: str = "", *, failed: bool = False, **more: Any) -> Self:
        call = f"toolu_{self._new_id()}"
        self._assistant({"type": "tool_use", "id": call, "name": name, "input": given})
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}
        return self._add("user", message={"role": "user", "content": [result]}, **more)

    def run(self, command: str) -> Self:
        return self.call("Bash", {"command": command})

    def fail(self, command: str, error: str) -> Self:
        return self.call("Bash", {"command": command}, f"Exit code 1\n{error}", failed=True)

    def refuse(self, command: str, comment: str) -> Self:
        return self.call("Bash", {"command": command}, _REFUSAL + comment, failed=True)

    def read(self, *paths: str) -> Self:
        for path in paths:
            self.call("Read", {"file_path": str(self.project / path)})
        return self

    def edit(self, path: str, old: str = "", new: str = "") -> Self:
        return self.call("Edit", {"file_path": str(self.project / path), "old_string": old, "new_string": new})

    def write(self, path: str, content: str = "") -> Self:
        return self.call("Write", {"file_path": str(self.project / path), "content": content})

    def skill(self, name: str) -> Self:
        return self.call("Skill", {"skill": name}, f"Launching skill: {name}")

    def agent(self, kind: str, task: str, *, failed: bool = False) -> Self:
        given = {"subagent_type": kind, "description": task}
        if failed:
            return self.call("Agent", given, "API Error: prompt is too long", failed=True)
        report = {
            "status": "completed",
            "agentId": self._new_id()[:8],
            "totalDurationMs": self.random.randint(25_000, 140_000),
            "totalToolUseCount": self.random.randint(4, 19),
        }
        return self.call("Agent", given, toolUseResult=report)

    def ask(self, question: str, answer: str) -> Self:
        answered = f'User has answered your questions: "{question}"="{answer}". You can now continue.'
        return self.call("AskUserQuestion", {"questions": [{"question": question}]}, answered)

    def save(self) -> None:
        folder = config_folder() / "projects" / re.sub("[^A-Za-z0-9]", "-", str(self.project))
        folder.mkdir(parents=True, exist_ok=True)
        lines = (json.dumps(record, separators=(",", ":")) + "\n" for record in self._records)
        (folder / f"{self.id}.jsonl").write_bytes("".join(lines).encode())

    def _assistant(self, block: dict[str, Any]) -> Self:
        added = self.random.randint(200, 2400)
        usage = {
            "input_tokens": self.random.randint(2, 12),
            "output_tokens": self.random.randint(80, 900),
            "cache_read_input_tokens": self._context,
            "cache_creation_input_tokens": added,
        }
        self._context += added
        message = {"id": f"msg_{self._new_id()}", "model": "claude-sonnet-4-5", "content": [block], "usage": usage}
        return self._add("assistant", message=message)

    def _add(self, kind: str, **fields: Any) -> Self:
        self.at += self.random.randint(2000, 18_000)
        shared = {
            "type": kind,
            "uuid": self._new_id(),
            "parentUuid": self._records[-1]["uuid"] if self._records else None,
            "timestamp": clock.iso_time(self.at),
            "sessionId": self.id,
            "cwd": str(self.project),
            "gitBranch": self.branch,
            "entrypoint": self.entrypoint,
        }
        self._records.append(shared | fields)
        return self

    def _new_id(self) -> str:
        return str(uuid.UUID(int=self.random.getrandbits(128), version=4))
