"""Running the dashboard: the server, and the watcher that keeps it fresh."""
