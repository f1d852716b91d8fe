from typing import Any

from django import template

from skilldash.guards.catalogue import rows

register = template.Library()


@register.inclusion_tag("guards/_installed.html")
def installed_guards(proposal_id: str = "") -> dict[str, Any]:
    """All of them, or the one that a proposal installed."""
    return {"rows": rows(proposal_id), "of_a_proposal": bool(proposal_id)}
