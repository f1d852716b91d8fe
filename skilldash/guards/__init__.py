"""Installing guards, and looking after those that are installed."""
