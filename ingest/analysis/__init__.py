"""What a session's records mean: its summary, and the kind and outcome of each turn."""
