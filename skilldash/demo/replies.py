"""The demo calls no model. It plays back what one answered to the demo's own briefs."""

import json
import time
from collections.abc import Callable
from pathlib import Path

from detection.models import Proposal
from ingest.models import Project
from skilldash.asking.client import Answer, Cancelled

_PAUSE_TENTHS = 25  # Long enough to see the progress, and to try Cancel.


def recorded_answer(project: Project | None, proposal: Proposal | None, wanted: Callable[[], bool]) -> Answer:
    for _ in range(_PAUSE_TENTHS):
        if not wanted():
            raise Cancelled
        time.sleep(0.1)
    recorded = recorded_replies()
    reply = recorded["rewrites"].get(proposal.name) if proposal else project and recorded["projects"].get(project.name)
    if reply:
        return Answer(reply)
    return Answer(problem="The demo has no recorded reply for this one. Try a proposal that was mined.")


def recorded_replies() -> dict[str, dict[str, object]]:
    replies: dict[str, dict[str, object]] = json.loads(Path(__file__).with_name("replies.json").read_bytes())
    return replies
