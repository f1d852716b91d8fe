"""Reading Claude Code's transcripts. Nothing outside this package knows their shapes."""
