"""Bounded edits to existing skills and agents.

Sessions give occasions, like occasions give a lesson, and the lessons that fit the guardrails give a proposal.
"""
