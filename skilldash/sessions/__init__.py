"""Looking up sessions and messages, for the pages and the commands alike."""
