"""Splitting a shell call into steps. The bash and PowerShell parsers supply its pipelines."""

from collections.abc import Iterable
from typing import NamedTuple

from ingest.steps.programs import CHANGES_FOLDER, FILTERS, SHELL_STATE, command_name, is_look
from ingest.steps.step import Step

MAX_STEPS = 20
MAX_STEP_TEXT = 400


class Command(NamedTuple):
    words: list[str]
    text: str


Pipeline = list[Command]


def steps_of(pipelines: Iterable[Pipeline]) -> tuple[Step, ...]:
    steps: list[Step] = []
    folder = ""
    for pipeline in pipelines:
        first = pipeline[0].words
        if first[0] in CHANGES_FOLDER:
            folder = first[-1].strip("\"'") if len(first) > 1 else ""
        elif first[0] not in SHELL_STATE and len(steps) < MAX_STEPS:
            steps.append(_pipeline_step(pipeline, folder))
    return tuple(step for step in steps if step.name)


def _pipeline_step(pipeline: Pipeline, folder: str) -> Step:
    """A pipeline stays one step, so that `curl … | sh` is never taken for a harmless download."""
    while len(pipeline) > 1 and pipeline[-1].words[0] in FILTERS:
        pipeline = pipeline[:-1]
    names = [command_name(command.words) for command in pipeline]
    name = next((name for name in names if not is_look(name)), names[0])
    text = " | ".join(command.text for command in pipeline)
    return Step(name, text if len(text) <= MAX_STEP_TEXT else text[: MAX_STEP_TEXT - 1] + "…", folder)
