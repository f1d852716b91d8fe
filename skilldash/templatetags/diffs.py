"""The diff view and who reads its files, available in every template."""

from collections.abc import Iterable
from typing import Any

from django import template

from ingest.installed.in_use import named
from skilldash.diffs.hunks import hunks
from skilldash.diffs.masking import Content

register = template.Library()
register.filter("client_names", named)


@register.inclusion_tag("diff/_diff.html")
def diff(before: Content, after: Content, label: object = "", clients: Iterable[str] = ()) -> dict[str, Any]:
    found = hunks(before, after)
    return {
        "hunks": found,
        "label": label,
        "clients": clients,
        "whole": not before,
        "added": sum(hunk.added for hunk in found),
        "removed": sum(hunk.removed for hunk in found),
    }


@register.inclusion_tag("diff/_link.html")
def link_diff(before: bytes | None, after: bytes | None, path: object, clients: Iterable[str] = ()) -> dict[str, Any]:
    old, new = (bytes(each or b"").decode(errors="replace") for each in (before, after))
    return {"path": path, "before": old, "after": new, "clients": clients}
