"""Bounded edits to existing skills, agents and instruction files.

Sessions give occasions, like occasions give a lesson, and the lessons that fit the guardrails give a proposal.
"""
