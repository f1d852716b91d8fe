"""Choosing the small part of a tool's input or output that is worth keeping."""

import re
from collections.abc import Sequence

from ingest.redaction import excerpt, redact
from ingest.sieves import sieve
from ingest.steps.programs import is_look

MAX_OUTPUT = 700
MAX_EDIT = 300
MAX_INPUT = 300
MAX_ANSWER = 600
_LINE = 220
_SCANNED = 6000

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_ERROR_WORDS = re.compile(
    r"(?i)error|fail|fatal|panic|exception|cannot|can't|could not|not found|denied|no such|unknown|unrecogni[sz]ed"
    r"|invalid|undefined|missing|conflict|rejected|timed out"
)
_LOCATED = re.compile(r"\S+\.\w+[:(]\d+\S* +\S|E  |[✗✖×]")
_CERTAIN_ERROR = re.compile(
    r"^\W{0,4}(?:[\w.]*(?:error|Error|ERROR)\b[:\[ ]|FAIL|fatal:|panic:|Traceback |npm (?:ERR|error )"
    r"|Found [1-9]\d* error)"
    r"|\b[1-9]\d* (?:fail(?:ed|ing|ures?)?\b|errors?\b|issues?:)|: (?:fatal )?error\b|command not found|\] ERROR ",
    re.MULTILINE,
)
_MAY_NAME_ERROR = sieve(
    r"(?:error|Error|ERROR)[:\[ ]|FAIL|fatal:|panic:|Traceback |npm ERR"
    r"|[\d:] (?:fail|error|issue)|fatal error|command not found"
)
_UNITS = r"(?:tests?|specs?|examples?|projects?|packages?|workspaces?|targets?|tasks?|test (?:files|suites))"
_NOTHING_RAN = re.compile(
    rf"\b(?:running|ran|executed|collected|tests run:) 0(?: {_UNITS}| items|,)"
    r"|^\W*0 (?:tests?|specs?|examples?|passing|passed)\b(?! fail)"
    rf"|\bno {_UNITS} (?:were |was )?(?:match|found|ran\b|to run|executed|is available)|\bmatched no {_UNITS}"
    rf"|\bnone of the selected {_UNITS}|\bno matches found:"
)
_SOMETHING_RAN = re.compile(
    rf"\b(?:running|ran|executed|tests run:) [1-9]|(?<![\w.])[1-9]\d* (?:passed|passing|{_UNITS} passed)"
    r"|passed: +[1-9]|^ok\s(?!.*\[no tests)",
    re.MULTILINE,
)
_MAY_BE_EMPTY = sieve(
    rf"(?i)0(?:{_COLOUR.pattern})* (?:test|spec|exampl|item|pass)|(?:running|ran|executed|collected|run:) 0|none of"
    "|matched no|no (?:test|spec|exampl|proj|pack|works|targ|task|match)"
)
_REMARK = 300
_SENTENCES = re.compile(r".*(?:[.!?:](?=\s)|[。！？])", re.DOTALL)


def changed_parts(old: str, new: str) -> tuple[str, str]:
    """Both sides of an edit, from the line on which they first differ."""
    start = old.rfind("\n", 0, common_length(old, new)) + 1
    if "PRIVATE KEY" in old[:start]:
        start = 0  # Without its first line, a key is not recognised.
    end = common_length(old[start:][::-1], new[start:][::-1])
    line_end = old.find("\n", len(old) - end)
    shared = len(old) - line_end if line_end >= 0 else 0
    return excerpt(old[start : len(old) - shared], MAX_EDIT), excerpt(new[start : len(new) - shared], MAX_EDIT)


def common_length(left: Sequence[str], right: Sequence[str]) -> int:
    """By bisection, since comparing slices runs in C and comparing characters does not."""
    low, high = 0, min(len(left), len(right))
    while low < high:
        middle = (low + high + 1) // 2
        if left[low:middle] == right[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def input_excerpt(encoded: bytes) -> str:
    return excerpt(encoded[:2000].decode(errors="replace"), MAX_INPUT)


def failure_excerpt(output: str) -> str:
    """All of a short output; of a long one, the first line, those that name errors, and the last."""
    if len(output) > 2 * _SCANNED:
        output = output[:_SCANNED] + "\n" + output[-_SCANNED:].partition("\n")[2]
    output = redact(_COLOUR.sub("", output)).strip()
    if len(output) <= MAX_OUTPUT:
        return output
    first, *rest = [line.strip()[:_LINE] for line in output.splitlines() if line.strip()]
    last = rest[-1:]
    errors = [line for line in rest if _LOCATED.match(line) or _names_error(line)]
    errors = errors or [line for line in rest if _ERROR_WORDS.search(line)] or rest[-4:]
    kept = "\n".join(dict.fromkeys([first, *(line for line in errors if [line] != last)]))
    return "\n".join([kept[: MAX_OUTPUT - len("".join(last)) - 1], *last])


def may_mask_failure(command: str, step: str) -> bool:
    return ("|" in command or ";" in command or "\n" in command) and not is_look(step)


def hidden_failure(output: str) -> str:
    """The error lines of a command that exited 0. They are a sign of failure, not proof."""
    ending = _COLOUR.sub("", output[-_SCANNED // 2 :])
    failed = _MAY_NAME_ERROR(ending) and any(map(_names_error, ending.splitlines()))
    return failure_excerpt(output) if failed else ""


def empty_run(output: str) -> str:
    """The line by which a command that exited 0 says that it found nothing to run, unless a part of it did."""
    if len(output) > 2 * _SCANNED or not _MAY_BE_EMPTY(output):
        return ""
    plain = _COLOUR.sub("", output)
    if _SOMETHING_RAN.search(plain.lower()):
        return ""
    return excerpt(next((line for line in plain.splitlines() if _NOTHING_RAN.search(line.lower())), "").strip(), _LINE)


def opening_sentences(text: str) -> str:
    """As many whole ones as fit."""
    start = excerpt(text.strip(), _REMARK)
    whole = _SENTENCES.match(start) if len(start) == _REMARK else None
    return whole[0] if whole else start


def _names_error(line: str) -> bool:
    return _MAY_NAME_ERROR(line) and bool(_CERTAIN_ERROR.search(line))
