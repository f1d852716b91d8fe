"""Error output reduced to the lines that would read the same next time."""

import re
from functools import lru_cache
from itertools import takewhile

from detection.evidence.placeholders import tokens_of
from ingest.excerpts import common_length, empty_run
from ingest.vocabulary import EXIT_LINE

_ERROR = re.compile(
    r"error|fail|fatal|panic|exception|cannot|can't|could not|unable|not found|denied|no such|unknown|invalid"
    r"|unrecogni[sz]ed|not recogni[sz]ed|undefined|missing|rejected|refus|not allowed|no module|blocked"
    r"|no matches|were modified|must |\S:\d+"
    r"|エラー|失敗|错误|失败"
)
_EMPTY = re.compile(r"(?i)^\W*(?:exit code|traceback|found <n>|<n> (?:fail|error|issue)|fail\w*\W*$|<n> ?[|│])")
_VARYING = (
    (re.compile(r"^\S*\w\.\w+[:(]\d+(?:[:,]\d+)?\)?:? *"), ""),
    (re.compile(r"^\[[\d:.T -]+\] *"), ""),
    (re.compile(r"(?<![\w<])(?:[A-Za-z]:|~|[\w.-]+)?(?:[/\\][\w.@-]+){2,}"), "<path>"),
    # An address and its port stay: they say which service is down.
    (re.compile(r"(?<![\d.])(?<!\d\.\d:)(?<!host:)\b(?:[0-9a-f]{7,}|\d+(?:\.\d+)?(?:m?s)?)\b(?!\.\d)"), "<n>"),
)
_QUOTED = re.compile(r"""(?<!\w)['"`‘]([^'"`’]{1,400})(?:['"`’]|$)""")
_OUTAGE = re.compile(
    r"timed? ?out|econnreset|\benotfound|could not resolve host|rate limit|network is|\b50[234]\b|temporar"
)
_MISUSE = re.compile(
    r"(?i)not found|not recogni|unrecogni|unknown (?:command|option|flag|argument)|no module named|no such file|ENOENT"
    r"|missing script|no.script|not set|denied|not permitted|could not (?:find|locate)|couldn't find|does not contain"
    r"|no rule to|no matches|is required|requires|refused|見つかりません|x509|unexpected argument|illegal option"
    r"|does not exist|out of date|not running|already in use|not installed|cannot (?:find|load) (?:module|package|such)"
    r"|specify which|unsupported"
)
_VERDICT = re.compile(r"(?i)assert|\bexpected\b.*(?:got|but|received|to (?:be|equal))|^\W*FAIL|panicked|snapshot")
_CONFLICT = re.compile(r"(?m)^CONFLICT \(|(?i:\b(?:fix|resolve all) conflicts\b|\bmerge conflict\b)")
_LONGEST = 160
_TELLING = 12
_SHOWN = 110
_WHERE = re.compile(r""" in ["']?\.["']?$|^\S+: line \d+: |^\(eval\):\d+: """)
_PLACE = re.compile(r"(?<![\w.])[/~]\w|\.[a-z]\w*:\d")


@lru_cache(maxsize=4096)
def error_lines(output: str) -> dict[str, str]:
    """Each telling line in its general forms, with the line itself. An outage teaches nothing."""
    lines = [line.strip() for line in output.splitlines() if line.strip() and not line.startswith(EXIT_LINE)]
    found: dict[str, str] = {}
    for line in [line for line in lines if _ERROR.search(line.lower())] or lines[:1]:
        for general in _general_forms(line):
            found.setdefault(general, line)
    return found


@lru_cache(maxsize=1 << 14)
def _general_forms(line: str) -> list[str]:
    forms = []
    for general in dict.fromkeys([_QUOTED.sub(_keep_word, line), _QUOTED.sub("'<name>'", line)]):
        for pattern, placeholder in _VARYING:
            general = pattern.sub(placeholder, general)
        if len(general) >= _TELLING and not _EMPTY.match(general):
            forms.append(general[:_LONGEST])
    return [] if forms and _OUTAGE.search(line.lower()) else forms


def is_misuse(error: str) -> bool:
    """Whether the command could not do its work at all, as opposed to finding fault with the code."""
    return bool(_MISUSE.search(error) and not _VERDICT.search(error)) or bool(empty_run(error))


def is_conflict(output: str) -> bool:
    """It says that two branches differ, and nothing about the command."""
    return bool(_CONFLICT.search(output))


def _keep_word(quoted: re.Match[str]) -> str:
    return quoted[0] if re.fullmatch(r"[\w-]+", quoted[1]) else "'<name>'"


def usual_error(error: str, lines: list[str]) -> str:
    """`error` is the lines' general form. Words that they all begin or end with read better, if they say enough."""
    words = [_WHERE.sub("", line).split() for line in lines]
    start = words[0][: min(common_length(words[0], each) for each in words)]
    end = words[0][len(words[0]) - min(common_length(words[0][::-1], each[::-1]) for each in words) :]
    parts = (start, end, *([end[index:] for index in range(len(end)) if end[index - 1].endswith(":")][:1]))
    shared = max((text for part in parts if not _PLACE.search(text := " ".join(part))), key=len, default="")
    if len(shared) < max(_TELLING, len(error) / 3) or is_misuse(error) > is_misuse(shared):
        return with_shared_folder(error, lines)
    return (shared if len(shared) <= _SHOWN else shared[:_SHOWN].rpartition(" ")[0]).rstrip(" :,")


def with_shared_folder(error: str, lines: list[str]) -> str:
    """Where the last name in an error is always a path under one folder, say which."""
    names = [found[-1] for line in lines if (found := _QUOTED.findall(line))]
    levels = zip(*(name.split("/")[:-1] for name in names if "/" in name), strict=False)
    folder = [level[0] for level in takewhile(lambda level: len(level) > 1 and len(set(level)) == 1, levels)]
    start, marker, end = error.rpartition("'<name>'")
    return f"{start}'{'/'.join(folder)}/…'{end}" if marker and folder and folder[0] else error


def command_change(failed: str, retried: str) -> tuple[str, ...] | None:
    """The words that a retry dropped (`-word`) and added (`+word`), or None if it is another command."""
    before, after = set(tokens_of(failed)), set(tokens_of(retried))
    if before == after or len(before & after) < min(len(before), len(after)) / 2:
        return None
    changed = [f"-{word}" for word in sorted(before - after)] + [f"+{word}" for word in sorted(after - before)]
    names = (re.fullmatch(r"([+-]-{0,2}[A-Za-z][\w:-]*)(?:=.*)?", word) for word in changed)
    return tuple(dict.fromkeys(name[1] for name in names if name))
