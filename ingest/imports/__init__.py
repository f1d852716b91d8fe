"""The files of gsd-skill-creator, Worclaude and Auto-Skill."""
