"""Bringing patterns and proposals up to date with the observations."""

from ingest.progress import Progress, no_progress


def refresh(now: int, progress: Progress = no_progress) -> None:
    """Refresh candidates, refinements and agent proposals."""
