"""The command whose success usually ended a skill's part of the job."""

import re
from collections import Counter
from collections.abc import Sequence

from detection.composition.jobs import Job
from detection.evidence.roles import step_specificity
from detection.safety import clean, danger, effects
from ingest.steps import Step, decode_steps
from ingest.steps.purposes import purpose_of
from ingest.vocabulary import Outcome

_USUAL = 2 / 3
_LONGEST = 100  # Characters.


def milestone(skill: str, body: str, jobs: Sequence[Job]) -> str:
    """One that the skill's text names, or else a check that was run word for word; empty if there is neither."""
    counts = Counter(_last_command(job, skill, body) for job in jobs)
    command, count = counts.most_common(1)[0] if counts else ("", 0)
    return command if count >= _USUAL * len(jobs) else ""


def _last_command(job: Job, skill: str, body: str) -> str:
    for call in reversed(job.stage(skill)):
        for step in reversed(decode_steps(call.steps)):
            if step_specificity(step.name):  # Looking around and chores end nothing.
                return _fit_to_name(step, body) if call.outcome == Outcome.OK else ""
    return ""


def _fit_to_name(step: Step, body: str) -> str:
    return name if step.text and (name := _name_for(step, body)) and not danger(step.text) else ""


def _name_for(step: Step, body: str) -> str:
    whole = len(step.text) <= _LONGEST and clean(step.text) == step.text and "\n" not in step.text
    if whole and f"`{step.text}`" in body:
        return step.text
    if re.search(rf"(?m)(?:`|^\s*){re.escape(step.name)}[\s`]", body) and " " in step.name:
        return step.name  # The skill says which arguments it takes.
    return step.text if whole and purpose_of(step.name).check and not (step.folder or effects(step.text)) else ""
