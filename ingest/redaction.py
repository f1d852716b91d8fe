"""Removing secrets from text. Everything stored from a transcript passes through here."""

import re
from collections.abc import Callable
from typing import NamedTuple

MASK = "[redacted]"

# A secret that straddles the end of an excerpt must be seen whole to be recognised.
_MARGIN = 200

_VALUE = r"""(?P<secret>\\?"[^"\n]{1,400}"|'[^'\n]{1,400}'|["']?[^\s"'`;&|]{1,400})"""
_NOT_A_SECRET = re.compile(
    r"""(?ix) \$\{?[a-z_]\w*\}? | \$\{\{.* | \$env:\w+ | \$\(.* | %\w+% | <[\w -]+> | \{\{.* | \[redacted\].* | \W{0,3}
    | (?: true|false|null|none|nil|undefined|str|string|int|bool|boolean|bytes|required|optional )\W*"""
)
_CODE = re.compile(r"[A-Za-z_][\w.]*[(\[].*|[A-Za-z_]+(?:\.[A-Za-z_]+)+\W*")
_COUNT = re.compile(r"[\d.,]{1,7}\W*")


def _bare(value: str) -> str:
    return value.strip("\\\"'")


def _is_literal(match: re.Match[str]) -> bool:
    return not _NOT_A_SECRET.fullmatch(_bare(match["secret"]))


def _is_assigned_secret(match: re.Match[str]) -> bool:
    """`token = next(tokens)`, `max_token=100` and "token: expired" are code and prose."""
    value, name = match["secret"], match["name"].lower()
    if not _is_literal(match) or _CODE.fullmatch(value):
        return False
    if name.startswith("pass"):
        return True
    if _COUNT.fullmatch(_bare(value)):
        return False
    return value[0] in "\\\"'" or match["sign"] == "=" or len(value) >= 16 or any(map(str.isdigit, value))


def _is_not_a_figure(match: re.Match[str]) -> bool:
    """In `PASS_THRESHOLD=7.5` the telling word is not what the variable holds."""
    return _is_literal(match) and not (match["suffix"] and _COUNT.fullmatch(match["secret"]))


def _is_password(match: re.Match[str]) -> bool:
    """`first_pass=1` and `second_pass=run(tree)` are code."""
    return _is_literal(match) and not (_COUNT.fullmatch(match["secret"]) or _CODE.fullmatch(match["secret"]))


def _looks_random(match: re.Match[str]) -> bool:
    return _is_literal(match) and (len(match["secret"]) >= 20 or not match["secret"].isalpha())


class _Rule(NamedTuple):
    cues: tuple[str, ...]  # The pattern runs only where the lower-cased text holds one: `in` is far cheaper.
    pattern: re.Pattern[str]
    applies: Callable[[re.Match[str]], bool] = _is_literal

    def mask(self, match: re.Match[str]) -> str:
        if not self.applies(match):
            return match[0]
        value = match["secret"]
        quote = value[0] if value[0] in "\"'" and value[-1] == value[0] else ""
        return f"{match[0][: match.start('secret') - match.start()]}{quote}{MASK}{quote}"


_NAMES = ("key", "token", "secret", "pass")
_PREFIXES = ("sk-", "k_live_", "k_test_", "whsec_", "ghp_", "gho_", "ghs_", "ghu_", "ghr_", "_pat_", "glpat-", "xox")
_SHAPES = (
    _Rule(
        _PREFIXES,
        re.compile(
            r"(?<![A-Za-z0-9])(?P<secret>(?:sk-(?=[\w-]{0,80}[\dA-Z])|[sr]k_(?:live|test)_|whsec_|gh[posur]_"
            r"|github_pat_|dckr_pat_|glpat-|xox[abeprs]-)[\w-]{10,})"
        ),
    ),
    _Rule(
        ("akia", "asia", "aiza", "eyj", "npm_", "hf_", "pypi-", "sg.", "ya29.", "hooks.slack"),
        re.compile(
            r"(?<![A-Za-z0-9])(?P<secret>A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}[\w.-]*"
            r"|(?:npm|hf)_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}|SG\.[\w-]{16,}\.[\w-]{16,}|ya29\.[\w-]{20,}"
            r"|hooks\.slack\.com/services/[\w/]{20,})"
        ),
    ),
)
_CONTEXTS = (
    _Rule(
        ("key",),
        re.compile(
            r"(?P<secret>-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{1,40}-----|\Z)"
            r"|\A[\w+/=\s]+-----END [A-Z ]{0,20}PRIVATE KEY-----)"
        ),
    ),
    _Rule(("://",), re.compile(r"://[^\s/:@]{0,100}:(?P<secret>[^\s/]{1,200})(?=@)")),
    _Rule(("://",), re.compile(r"https?://(?P<secret>(?=[\w-]{0,80}\d)[\w-]{20,200})(?=@)")),
    _Rule(("key=", "sig"), re.compile(r"(?i)[?&](?:key|sig|(?:x-\w{1,8}-)?signature)=(?P<secret>[\w%+/=-]{16,400})")),
    _Rule(("_pass=", "pwd="), re.compile(r"(?:[a-z]_pass|;[Pp]wd)=" + _VALUE), _is_password),
    _Rule(("pass:",), re.compile(r"-pass(?:in|out)? +pass:" + _VALUE)),
    _Rule(
        ("password '", "identified by"),
        re.compile(
            r"(?:(?i:with|encrypted|login) (?i:password)|PASSWORD|(?i:identified by)) (?P<secret>'[^'\n]{1,200}')"
        ),
    ),
    _Rule(
        (" set ",),
        re.compile(r" set +\S{0,100}(?i:token|secret|password|(?:api|access)[_-]?key) +(?=\S{0,40}\d)(?!-)" + _VALUE),
    ),
    _Rule(("secret set",), re.compile(r"secret set\b[^\n|;&]{0,200}? (?:--body|-b)[ =]" + _VALUE)),
    _Rule(("password-stdin",), re.compile(r"echo +(?:-n +)?" + _VALUE + r"(?= *\|[^\n|;&]{0,200}--password-stdin)")),
    _Rule(
        ("mongo", "sqlcmd"),
        re.compile(r"\b(?:mongo(?:sh|dump|restore)\b[^\n|;&]{0,200}? -p|sqlcmd\b[^\n|;&]{0,200}? -P) " + _VALUE),
    ),
    _Rule(("bearer ",), re.compile(r"(?i)bearer +(?P<secret>[\w.~+/=-]{5,}[\w=])"), _looks_random),
    _Rule(
        ("auth",),
        re.compile(r"""uthorization\\?["']?[:=] *\\?["']?(?:\w{4,8} +)?(?P<secret>[\w.~+/=-]{7,})"""),
    ),
    _Rule(("cookie:",), re.compile(r"""(?i)cookie: *(?P<secret>[^\s="']{1,80}=[^\n"']{1,2000})""")),
    _Rule(
        (*_NAMES, "pwd", "credential", "auth"),
        re.compile(r"(?:KEY|TOKEN|SECRET|PASS(?:WORD|WD)?|_PWD|CREDENTIALS?|AUTH)(?P<suffix>_\w{0,30})?=" + _VALUE),
        _is_not_a_figure,
    ),
    _Rule(
        _NAMES,
        re.compile(
            r"(?=[pstaPSTA])(?P<name>(?i:pass(?:word|wd|phrase)|secret|token"
            r"|(?:api|access|secret|private|signing|account)[_ -]?key))"
            r"""\\?["']?(?P<sign>[ \t]{0,3}(?::=|=>|[:=])[ \t]{0,3})(?![=:])""" + _VALUE
        ),
        _is_assigned_secret,
    ),
    _Rule(
        _NAMES,
        re.compile(r" is(?i:(?<=password is)|(?<=token is)|(?<=api key is)|(?<=secret is)):? +(?=\S{0,40}\d)" + _VALUE),
    ),
    _Rule(_NAMES, re.compile(r"--(?:[a-z]{1,12}-)?(?:pass(?:word)?|token|secret|api-?key|access-key) +(?!-)" + _VALUE)),
    _Rule(("mysql", "mariadb"), re.compile(r"\b(?:mysql|mariadb)[^\n|;&]{0,300}? -p" + _VALUE)),
    _Rule(
        ("pass", " login ", "redis-cli"),
        re.compile(r"(?:(?:sshpass| login)\b[^\n|;&]{0,200}? -p ?|redis-cli\b[^\n|;&]{0,200}? -a )" + _VALUE),
    ),
    _Rule(
        ("curl",),
        re.compile(r"""\s(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,99}:(?P<secret>[^\s"']{1,200})"""),
    ),
)

_CONTEXT_CUES = tuple({cue for rule in _CONTEXTS for cue in rule.cues})
_ALL_CUES = _CONTEXT_CUES + tuple(cue for rule in _SHAPES for cue in rule.cues)
# Text without a word as long as the shortest token need not be searched for their shapes.
_WORD_BYTES = bytes(ord("x") if re.match(r"[\w.-]", chr(code), re.ASCII) else 0 for code in range(256))
_SHORTEST_TOKEN = b"x" * 13


def redact(text: str) -> str:
    for rule in _rules_for(text):
        text = rule.pattern.sub(rule.mask, text)
    return text


def secrets_in(text: str) -> list[str]:
    """The values that `redact` masks."""
    found = (match for rule in _rules_for(text) for match in rule.pattern.finditer(text) if rule.applies(match))
    return [_bare(match["secret"]) for match in found]


def _rules_for(text: str) -> list[_Rule]:
    lowered = text.lower()
    has_long_word = _SHORTEST_TOKEN in text.encode(errors="replace").translate(_WORD_BYTES)
    cues = {cue for cue in (_ALL_CUES if has_long_word else _CONTEXT_CUES) if cue in lowered}
    return [rule for rule in (*_SHAPES, *_CONTEXTS) if not cues.isdisjoint(rule.cues)] if cues else []


def excerpt(text: str, limit: int) -> str:
    """The start of `text`, without secrets."""
    return redact(text[: limit + _MARGIN])[:limit] if text else ""


def closing_excerpt(text: str, limit: int) -> str:
    """The end of `text`, without secrets."""
    return redact(text[-limit - _MARGIN :])[-limit:] if text else ""
