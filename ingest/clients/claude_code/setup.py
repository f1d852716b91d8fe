"""Where Claude Code loads skills and instructions from."""

from ingest.clients.setup import Setup

SETUP = Setup(skill_folders=(".claude/skills",), instruction_files=("CLAUDE.md",))
