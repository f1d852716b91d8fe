"""A small history with things to learn from, replies about it, and a stand-in for the client."""

import json
import sys
from dataclasses import dataclass, field

from tests.transcripts import Transcript

PNPM = ("no, use pnpm instead of npm", "use pnpm, not npm", "again: pnpm here, never npm", "wrong tool, use pnpm")
CENTS = "From now on, always write prices in cents."
RULE = "- Install packages with `pnpm add <package>`, not npm.\n"
SKILL = """---
name: cut-release
description: Tag and publish a release. Use when asked to "cut a release".
---

# Cut a release

1. `./scripts/bump.sh <version>`
2. `git tag v<version>`
"""


@dataclass
class Shop:
    sessions: list = field(default_factory=list)
    corrections: list = field(default_factory=list)  # Turns, one in each session.
    releases: list = field(default_factory=list)
    cents: str = ""
    one_off: str = ""

    def rule(self, **changes):
        return {"name": "use-pnpm", "home": "rule", "draft": RULE, "turns": self.corrections[:3], **changes}

    def skill(self, **changes):
        return {"name": "cut-release", "home": "skill", "draft": SKILL, "turns": self.releases, **changes}


def make_shop(config_dir, project):
    shop = Shop()
    for day, said in enumerate(PNPM):
        session = Transcript(config_dir, project, day=day).user(f"add the {('clock', 'map', 'chart', 'tour')[day]}")
        session.bash(f"npm install thing-{day}").reply("Installed it with npm.").user(said)
        shop.corrections.append(session.last_uuid)
        session.bash(f"pnpm add thing-{day}").edit("src/app.ts").reply("Done.").user(f"cut a release, 1.{day}.0")
        shop.releases.append(session.last_uuid)
        session.bash(f"./scripts/bump.sh 1.{day}.0").bash("pnpm changeset version").bash(f"git tag v1.{day}.0")
        session.bash("pnpm run e2e", "Error: connect ECONNREFUSED 127.0.0.1:5432", error=True)
        session.reply("Postgres is not running.").bash("docker compose up -d postgres").bash("pnpm run e2e")
        shop.sessions.append(session)
    shop.cents = session.user(f"Thanks. {CENTS} See @notes.txt").last_uuid
    shop.one_off = session.reply("Noted.").user("make the checkout button green").last_uuid
    for session in shop.sessions:
        session.save()
    return shop


def reply(*proposals, **more):
    return {"proposals": list(proposals), **more}


def answering(answer, cost=0.25):
    return {"subtype": "success", "is_error": False, "structured_output": answer, "total_cost_usd": cost}


_STAND_IN = """#!{python}
import json, os, sys, time
arguments = sys.argv[1:]
brief = open(arguments[arguments.index("--system-prompt-file") + 1], encoding="utf-8").read()
call = dict(arguments=arguments, brief=brief, prompt=sys.stdin.read(), pid=os.getpid(), folder=os.listdir())
with open(__file__ + ".calls", "a") as log:
    print(json.dumps(call | dict(profile=os.environ.get("SKILLDASH_HOOK_PROFILE"))), file=log)
while os.path.exists(__file__ + ".wait"):
    time.sleep(0.02)
print({output!r})
print({errors!r}, file=sys.stderr)
sys.exit({status})
"""


class StandIn:
    """At the path that every test's SKILLDASH_CLAUDE names."""

    def __init__(self, folder):
        self.path, self.wait = folder / "claude", folder / "claude.wait"

    def prints(self, output, *, status=0, errors=""):
        output = output if isinstance(output, str) else json.dumps(output)
        self.path.write_text(_STAND_IN.format(python=sys.executable, output=output, errors=errors, status=status))
        self.path.chmod(0o755)

    @property
    def calls(self):
        log = self.path.with_suffix(".calls")
        return (
            [json.loads(line) for line in log.read_text().splitlines(True) if line[-1] == "\n"] if log.exists() else []
        )
