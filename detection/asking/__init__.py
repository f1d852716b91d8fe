"""Asking a model for proposals: the brief that it is given, and the checks on its reply. Nothing here calls it."""
