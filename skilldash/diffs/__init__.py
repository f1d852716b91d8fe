"""The one diff view, for pages and terminals."""
