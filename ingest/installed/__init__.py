"""The skills, commands, agents and standing instructions on this machine, read as the agents read them."""

from ingest.installed.catalogue import find_installed, installed_for, read_installed, signature
from ingest.installed.instructions import Instructions, read_instructions, rules_file
from ingest.installed.item import Installed, ItemKind, Level
from ingest.installed.listing import Listing, listing_cost, measure_listing

__all__ = [
    "Installed",
    "Instructions",
    "ItemKind",
    "Level",
    "Listing",
    "find_installed",
    "installed_for",
    "listing_cost",
    "measure_listing",
    "read_installed",
    "read_instructions",
    "rules_file",
    "signature",
]
