"""Choosing: one scale for every kind of proposal, and the one step that picks, joins and holds back."""
