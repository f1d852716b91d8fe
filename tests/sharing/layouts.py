"""Projects' instruction files, each with the files that a rule for all four agents goes into."""

import json

from tests.candidates.test_landing import git
from tests.library.files import put

OLD = "OLD-WORDS\n"
AGENTS, CLAUDE_MD, GEMINI_MD, OVERRIDE = "AGENTS.md", "CLAUDE.md", "GEMINI.md", "AGENTS.override.md"
LAYOUTS = {
    "nothing": ({}, {AGENTS, GEMINI_MD}),
    "AGENTS.md": ({AGENTS: OLD}, {AGENTS, GEMINI_MD}),
    "CLAUDE.md": ({CLAUDE_MD: OLD}, {CLAUDE_MD, OVERRIDE, GEMINI_MD}),
    "all three": (dict.fromkeys([AGENTS, CLAUDE_MD, GEMINI_MD], OLD), {AGENTS, CLAUDE_MD, GEMINI_MD}),
    "imports": ({AGENTS: OLD, CLAUDE_MD: "@AGENTS.md\n", GEMINI_MD: "@AGENTS.md\n"}, {AGENTS}),
    "links": ({AGENTS: OLD, CLAUDE_MD: "-> AGENTS.md", GEMINI_MD: "-> AGENTS.md"}, {AGENTS}),
    "an override": ({AGENTS: OLD, OVERRIDE: OLD}, {AGENTS, OVERRIDE, GEMINI_MD}),
    "a setting": ({AGENTS: OLD, ".gemini/settings.json": json.dumps({"context": {"fileName": [AGENTS]}})}, {AGENTS}),
}


def lay_out(project, files):
    git(project, "init")
    for name, content in files.items():
        if content.startswith("-> "):
            (project / name).symlink_to(content[3:])
        else:
            put(project / name, content)
