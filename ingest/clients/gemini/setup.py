"""Where Gemini CLI loads skills and instructions from."""

from ingest.clients.setup import Setup

SETUP = Setup(skill_folders=(".agents/skills", ".gemini/skills"), instruction_files=("GEMINI.md",))
