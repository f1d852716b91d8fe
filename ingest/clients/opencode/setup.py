"""Where OpenCode loads skills and instructions from."""

from ingest.clients.setup import Setup

SETUP = Setup(skill_folders=(".agents/skills", ".claude/skills", ".opencode/skills"), instruction_files=("AGENTS.md",))
