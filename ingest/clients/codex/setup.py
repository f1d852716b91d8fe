"""Where Codex loads skills and instructions from."""

from ingest.clients.setup import Setup

SETUP = Setup(skill_folders=(".agents/skills", ".codex/skills"), instruction_files=("AGENTS.md",))
