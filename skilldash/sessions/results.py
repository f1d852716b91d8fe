"""How a session's calls ended, in words."""

from collections.abc import Mapping
from typing import Any

from skilldash.usage.wording import percent


def call_results(indicators: Mapping[str, Any]) -> str:
    """What follows the number of calls. `indicators` are the summary's `successIndicators`."""
    rate, unknown = indicators.get("successRate"), indicators.get("unknownCalls")
    parts = [f"{unknown:,} of unknown outcome"] if unknown else []
    if rate is not None:
        parts.append(f"{percent(rate)} {'of the rest ' if unknown else ''}succeeded")
    return "".join(f", {part}" for part in parts)
