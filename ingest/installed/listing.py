"""The list of skills that the model is shown in every session, and its budget. Measured on Claude Code 2.1.358."""

from collections.abc import Iterable
from dataclasses import dataclass

from ingest.installed.item import Installed, Override

BUDGET = 8_000  # Characters, with an older 200k-token model,
LARGE_BUDGET = 30_000  # and with a current one.
BUNDLED_COST = 6_450
LONGEST_ENTRY = 1_536


@dataclass(frozen=True)
class Listing:
    """Over the budget, the least used skills are listed by name only, and so seldom trigger."""

    skills: int
    own: int  # Characters, without the bundled skills.
    bundled: int = BUNDLED_COST
    budget: int = LARGE_BUDGET
    large_budget: int = LARGE_BUDGET  # A released name.
    model: str = ""  # The one that the budget is for, if the sessions show it.

    @property
    def used(self) -> int:
        return self.own + self.bundled

    @property
    def over(self) -> int:
        return max(0, self.used - self.budget)


def listing_cost(name: str, description: str) -> int:
    """The length of one entry: `- name: description` and its line break."""
    return len(name) + min(len(description), LONGEST_ENTRY) + 5


def item_cost(item: Installed) -> int:
    """Nothing for a skill that is hidden from the model, or that waits for `paths` or its subfolder to be read."""
    if not item.loaded_by_claude or not item.model_invocable or item.frontmatter.get("paths") or item.subfolder:
        return 0
    if item.override == Override.NAME_ONLY:
        return len(f"- {item.name}\n")
    name = f"{item.name} ({item.alias})" if item.alias else item.name
    return listing_cost(name, " - ".join(filter(None, (item.description, item.when_to_use))))


def measure_listing(items: Iterable[Installed]) -> Listing:
    """`items` are those of one project, from `installed_for`."""
    costs = [cost for item in items if (cost := item_cost(item))]
    return Listing(len(costs), sum(costs))
