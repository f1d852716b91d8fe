"""The checks on one proposal of a reply. Each raises `Refusal`, or adds notes for the proposal's page."""
