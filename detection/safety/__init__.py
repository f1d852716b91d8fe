"""Text from transcripts is hostile, and a draft becomes an agent's instructions."""

from detection.safety.commands import danger, effects
from detection.safety.drafts import SafeDraft, make_safe
from detection.safety.findings import Finding, Level, inspect
from detection.safety.names import BUNDLED, free_name, name_problem, slug
from detection.safety.text import clean, code_block, code_span, quotation
from detection.safety.validation import rule_problems, skill_problems

__all__ = [
    "BUNDLED",
    "Finding",
    "Level",
    "SafeDraft",
    "clean",
    "code_block",
    "code_span",
    "danger",
    "effects",
    "free_name",
    "inspect",
    "make_safe",
    "name_problem",
    "quotation",
    "rule_problems",
    "skill_problems",
    "slug",
]
