"""Recognising tests and the other commands that check work, in any stack."""

import re
from functools import lru_cache

from ingest.steps.programs import is_look
from ingest.timeline import CallData
from ingest.vocabulary import Tool

_TESTING = (
    "test tests pytest unittest tox nox jest vitest mocha ava cypress playwright rspec spec phpunit pest ctest nextest "
    "gotestsum bats e2e pester"
)
_CHECKING = (
    "build check lint typecheck verify validate ci compile make cmake ninja tsc mypy pyright ruff flake8 eslint biome "
    "vet clippy rubocop credo gcc clang javac mvn mvnw gradle gradlew xcodebuild msbuild"
)
_TEST_WORDS = frozenset(_TESTING.split())
_CHECK_WORDS = _TEST_WORDS.union(_CHECKING.split())
_WORD = re.compile(r"[a-z0-9]+")
_TEST_FILE = re.compile(r"(?:^|[/._-])(?:tests?|specs?|e2e)[/._-]|[a-z](?:Tests?|Spec)\.\w+$")


def is_test_file(path: str) -> bool:
    return bool(_TEST_FILE.search(path)) and not path.endswith((".md", ".txt"))


def is_test_run(call: CallData) -> bool:
    return call.tool == Tool.SHELL and any(_job_words(step.name) & _TEST_WORDS for step in call.steps)


def is_check(call: CallData) -> bool:
    """Whether it runs tests, a build, a linter or a type checker."""
    return call.tool == Tool.SHELL and any(_job_words(step.name) & _CHECK_WORDS for step in call.steps)


def only_looks(call: CallData) -> bool:
    if call.tool == Tool.SHELL:
        return not any(_job_words(step.name) for step in call.steps)
    return call.tool not in (Tool.EDIT, Tool.WRITE, Tool.DELEGATE, Tool.MCP)


def went_wrong(call: CallData) -> bool:
    """It failed, or it is a check whose errors were printed behind a pipe that hid its exit status."""
    return call.failed or (bool(call.output) and is_check(call))


@lru_cache(maxsize=4096)
def _job_words(step: str) -> frozenset[str]:
    return frozenset(() if is_look(step) else _WORD.findall(step.lower()))
