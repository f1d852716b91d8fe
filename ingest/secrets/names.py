"""Values that code or settings give a telling name."""

import re
from enum import Enum, auto

from ingest.secrets.rule import QUOTED, VALUE, Match, Rule, text_before
from ingest.secrets.values import (
    bare,
    is_code,
    is_figure,
    is_key,
    is_literal,
    is_password,
    is_phrase,
    is_place,
    is_quoted,
)

_CUES = ("key", "token", "secret", "pass", "pw", "cred", "auth", "salt")

# A match begins at the telling word, and `_name` finds what comes before it.
_NAME = r"(?P<name>[\w-]{2,50}+)(?![\w-])"
_START_OF_NAME = re.compile(r"[A-Za-z0-9_-]{0,60} ?\Z")
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CLOSED = r"""(?:\\?["']\]?|\*\*|`)?"""
_GAP = r"[ \t]{0,40}+"
_TYPE = r"(?:: ?&?[\w\[\]<>]{1,20}(?: \| \w{1,12})? | string )"

_PASSWORD = re.compile(r"(?:pass(?:word|wd|phrase|code)|(?<![a-z])(?:pg|db|ssh|store|key|require)?(?:pass|pwd?))$")
_SECRET = re.compile(
    r"(?:secret|token|credentials?|creds?"
    r"|(?:api|access|secret|private|signing|account|license|encryption|master) ?key)$"
)
_TELLING = re.compile(r"(?:key|token|secret)s?\b|\b(?:pass(?:word|wd)?|pwd|auth|credentials?|salt)\b")
# The name is about a secret, or about another kind of key.
_ABOUT = re.compile(
    r"\b(?:file|path|dir|folder|name|id|ids|url|uri|endpoint|host|type|kind|mode|method|provider|header|field|prefix"
    r"|length|size|count|limit|ttl|timeout|expiry|format|version|env|var|arn|alias|hash|enabled|sock|user|domain)$"
    r"|\b(?:cache|sort|primary|foreign|partition|public|pub|publishable|idempotency|storage|object|row|query|project"
    r"|issue|translation|dedupe?|group|map|hot|meta) ?key\b|\b(?:mon|tur|hoc|don)key$"
)


class _Holds(Enum):
    PASSWORD = auto()
    SECRET = auto()
    PERHAPS = auto()
    NOTHING = auto()


def _name(match: Match) -> str:
    start = _START_OF_NAME.search(text_before(match, 40))
    before = start[0] if start else ""
    spaced = before.endswith(" ")
    return (before if not spaced or _SECRET.search(f"{before}key".lower()) else "") + match["name"]


def _holds(name: str) -> _Holds:
    words = " ".join(_WORDS.findall(name)).lower()
    if _PASSWORD.search(words):
        return _Holds.PASSWORD
    if _SECRET.search(words):
        return _Holds.SECRET
    return _Holds.PERHAPS if _TELLING.search(words) and not _ABOUT.search(words) else _Holds.NOTHING


def _is_assigned(match: Match) -> bool:
    """`token = next(tokens)`, `max_token=100`, `first_pass=1` and "token: expired" are code and prose."""
    value, name = match["secret"], _name(match)
    holds = _holds(name)
    if holds is _Holds.NOTHING or not is_literal(value) or is_code(value) or is_place(value):
        return False
    if bare(value).rstrip(",)").lower() == name.lower().lstrip("-"):
        return False  # `connect(password=password)`
    if bare(value).startswith(("workspace:", "catalog:", "^", " ")) or name[0].isdigit():
        return False  # A dependency, the far side of a closing quote, or an error of 1Password.
    variable = name.isupper() and match["sign"] == "="
    if holds is _Holds.PERHAPS:
        return is_key(value) or (name.isupper() and is_password(value)) or (variable and _is_word_for_key(name, value))
    if holds is _Holds.PASSWORD and not name.lower().endswith(("pass", "pw", "pwd")):
        return True
    if is_figure(value):
        return holds is _Holds.PASSWORD and variable and len(bare(value)) > 3
    if holds is _Holds.PASSWORD:
        return _is_short_for_password(name, match["sign"], value)
    return is_quoted(value) or match["sign"] == "=" or len(value) >= 16 or any(map(str.isdigit, value))


def _is_word_for_key(name: str, value: str) -> bool:
    return "KEY" in name and name != "KEY" and not is_figure(value)


def _is_short_for_password(name: str, sign: str, value: str) -> bool:
    """Test runners print `--- PASS: TestCart2`, and `PWD` is a folder."""
    if name.upper() in ("PASS", "PWD"):
        return (name != "PASS" or ":" not in sign) and (is_password(value) or (value[0] in "\"'" and len(value) > 7))
    return is_quoted(value) or sign == "=" or name.isupper() or is_password(value)


def _is_paired(match: Match) -> bool:
    """The name is itself a string, so the next one may be just another name."""
    value, name = match["secret"], _name(match)
    holds = _holds(name)
    if holds is _Holds.NOTHING or not is_literal(value) or is_place(value):
        return False
    if re.fullmatch(r"\w*password\d?", bare(value)):
        return False
    if holds is _Holds.PASSWORD and is_phrase(value) and "password" not in value.lower():
        return True
    return is_key(value) or ((holds is not _Holds.PERHAPS or name.isupper()) and is_password(value))


def _is_default(match: Match) -> bool:
    value = match["secret"]
    certain = _holds(_name(match)) in (_Holds.PASSWORD, _Holds.SECRET)
    return _is_paired(match) or (certain and is_literal(value) and not is_place(value) and " " not in value)


def _is_compared(match: Match) -> bool:
    """A parser compares its tokens with words."""
    return _is_default(match) if _holds(_name(match)) is _Holds.PASSWORD else _is_paired(match)


def _is_spaced(match: Match) -> bool:
    name = _name(match)
    is_setting = name.isupper() or "_" in name or "|" in match[0] or name.endswith("requirepass")
    return is_setting and name not in ("PASS", "PWD") and "=" not in match["secret"].rstrip("=") and _is_paired(match)


RULES = (
    Rule(
        _CUES,
        rf"{_NAME}{_CLOSED}(?P<sign>{_TYPE}?{_GAP}(?:=>|<-|(?::|\?\??|\|\|)?=|[:：])(?:\*\*)?{_GAP})(?![=:]|(?<=:)-)(?:`(?=[^`\s]+`)|b(?=[\"']))?"
        + VALUE,
        _is_assigned,
    ),
    Rule(_CUES, rf"""{_NAME}(?:\\?["'][\])])?!? ?(?:\|\||\?\?|\?:| or) ?{QUOTED}""", _is_default),
    Rule(_CUES, rf"{_NAME} ?[=!]==? ?{QUOTED}", _is_compared),
    Rule(_CUES, rf"{_NAME}:-(?P<secret>[^\s}}]{{1,400}})", _is_default),
    Rule(_CUES, rf"""{_NAME}(?:\\?["'], ?(?:default ?[=:] ?)?|\(){QUOTED}""", _is_paired),
    Rule(_CUES, rf"""{_NAME}\\?["']?,?\s{{1,40}}\\?["']?(?i:value)\\?["']? ?[:=] ?{VALUE}""", _is_default),
    Rule(_CUES, rf"{_NAME}>(?P<secret>[^\s<]{{1,400}})</", _is_default),
    # `ENV API_KEY x`, `aws configure set aws_secret_access_key x` and a row of a table.
    Rule(_CUES, rf"{_NAME}(?: +\| +`?| +|\t)(?=[\"']?[^\s\d]{{0,40}}\d)(?!-){VALUE}", _is_spaced),
)
