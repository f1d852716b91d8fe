"""Reviewing proposals: what each would write, and the decisions about it."""
