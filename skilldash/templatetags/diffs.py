"""The diff view, available in every template."""

from typing import Any

from django import template

from skilldash.diffs.hunks import hunks
from skilldash.diffs.masking import Content

register = template.Library()


@register.inclusion_tag("diff/_diff.html")
def diff(before: Content, after: Content, label: object = "") -> dict[str, Any]:
    found = hunks(before, after)
    return {
        "hunks": found,
        "label": label,
        "whole": not before,
        "added": sum(hunk.added for hunk in found),
        "removed": sum(hunk.removed for hunk in found),
    }
