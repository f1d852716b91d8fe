"""Recognising tests and the other commands that check work, in any stack."""

import re
from functools import lru_cache

from ingest.steps.programs import is_look
from ingest.steps.purposes import purpose_of
from ingest.timeline import CallData
from ingest.vocabulary import Tool

_TEST_FILE = re.compile(r"(?:^|[/._-])(?:tests?|specs?|e2e)[/._-]|[a-z](?:Tests?|Spec)\.\w+$")


# What a call amounts to. Each includes those before it: a test run is a check, and a check is work.
_LOOK, _WORK, _CHECK, _TEST_RUN = range(4)
_SHELL = Tool.SHELL
_WORKING_TOOLS = (Tool.EDIT, Tool.WRITE, Tool.DELEGATE, Tool.MCP)


@lru_cache(maxsize=4096)
def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.search(path)) and not path.endswith((".md", ".txt"))


def is_test_run(call: CallData) -> bool:
    return _role(call) == _TEST_RUN


def is_check(call: CallData) -> bool:
    """Whether it runs tests, a build, a linter or a type checker."""
    return _role(call) >= _CHECK


def only_looks(call: CallData) -> bool:
    return _role(call) == _LOOK


def went_wrong(call: CallData) -> bool:
    """It failed, or it is a check whose errors were printed behind a pipe that hid its exit status."""
    return call.failed or (bool(call.output) and is_check(call))


def _role(call: CallData) -> int:
    if call.tool != _SHELL:
        return _WORK if call.tool in _WORKING_TOOLS else _LOOK
    role = _LOOK
    for step in call.steps:
        if (own := _step_role(step.name)) > role:
            role = own
    return role


@lru_cache(maxsize=4096)
def _step_role(step: str) -> int:
    if is_look(step):
        return _LOOK
    purpose = purpose_of(step)
    return _TEST_RUN if purpose.slug == "test" else _CHECK if purpose.check else _WORK
