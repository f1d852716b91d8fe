"""A project with a rule, sessions that break it, and its guard as the client would run it."""

import json
import os
import subprocess

from detection.models import Proposal
from ingest.hooks.launch import Launch
from skilldash.updating import update
from tests.review.proposals import press
from tests.transcripts import START, Transcript

RULE = "# Shop\n\n- Use pnpm, not npm.\n"
TASKS = ("Add a date picker", "Why is the basket slow?", "Translate the footer", "Rename the coupon field", "Tidy up")


class Shop:
    def __init__(self, config_dir, folder):
        self.config_dir, self.folder, self.days = config_dir, folder, 0
        self.version = "2.1.358"  # The client's, which decides the form of a guard's entry.
        self.settings = folder / ".claude/settings.local.json"

    def write(self, text=RULE, path="CLAUDE.md", day=-1):
        path = self.folder / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        os.utime(path, (START.timestamp() + day * 86400,) * 2)
        return path

    def session(self, request="", **fields):
        self.days += 1
        return Transcript(self.config_dir, self.folder, day=self.days, **{"version": self.version, **fields}).user(
            request or TASKS[self.days % 5]
        )

    def break_rule(self, times=3, command="npm install", error=False):
        return [self.session().bash(command, f"oops {self.days}", error=error).save() for _ in range(times)]

    def proposals(self):
        update()
        return list(Proposal.objects.filter(kind="guard"))

    def propose(self, text=RULE, **breaking):
        self.write(text)
        self.break_rule(**breaking)
        [proposal] = self.proposals()
        return proposal

    def install(self, client, mode="stop", **proposing):
        proposal = self.propose(**proposing)
        press(client, proposal, "save", mode=mode)
        press(client, proposal, "accept")
        proposal.refresh_from_db()
        assert proposal.state == "accepted"
        return proposal

    def guard(self, name="no-npm"):
        return json.loads((self.folder / f".claude/guards/{name}.local.json").read_text())

    def handlers(self):
        return [
            hook for group in json.loads(self.settings.read_text())["hooks"]["PreToolUse"] for hook in group["hooks"]
        ]

    def launch(self):
        return Launch.of(self.handlers()[0])

    def run(self, payload, launch=None):
        launch = launch or self.launch()
        line = launch.words if launch.args else ["/bin/sh", "-c", launch.command]
        return subprocess.run(line, input=payload, capture_output=True, env={"CLAUDE_PROJECT_DIR": str(self.folder)})

    def answer(self, line, launch=None):
        done = self.run(json.dumps({"tool_name": "Bash", "tool_input": {"command": line}}).encode(), launch)
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout)["hookSpecificOutput"] if done.stdout else None
