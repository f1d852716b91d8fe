"""What a value looks like, whatever it is called."""

import re

MASK = "[redacted]"

_REFERENCE = re.compile(
    r"""(?ix) \$\{?[a-z_]\w*\}? | \$\d | \$\{.* | \$env:\w+ | \$\(.* | %\w+% | %s | <[\w -]+>?\W* | \{\{.* | \{[\w.]+\}
    | \[(?:redacted\].*|r?e?d?a?c?t?e?d?) | \W{0,3} | \*+ | op://.* | \\n.*
    | (?: true|false|null|none|nil|undefined|str|string|int|bool|boolean|bytes|required|optional )\W*"""
)
_CODE = re.compile(r"[&*!]?[A-Za-z_][\w.:?]*[(\[<].*|[A-Za-z_]+(?:(?:\??\.|::)[A-Za-z_]+)+\W*|[(\[{].*")
_FIGURE = re.compile(r"[\d.,]{1,7}\W*")
_PLACE = re.compile(
    r"(?:~|\.\.?|\$\{?\w+\}?)?/[\w.@-]+(?:/[\w.@*-]*)*|(?:[A-Za-z]:|\w*)\\\w[\w\\ .-]*\\.*|[A-Za-z]:\\.*|[a-z+]+://.*"
    r"|[\w./\\-]+\.(?:key|pem|crt|p12|p8|pfx|pub|jks|env|json|ya?ml|toml|txt|md|py|[jt]sx?|go|rs|sh)(?::\d+)*"
)
_NOTATION = re.compile(  # Mail addresses, versions, references, measures, and the names of algorithms.
    r"(?i)[\w.+-]+@[\w-]+\.[\w.-]+|[\w@/-]*[@^v=]?\d+(?:\.[\dx]+)+[\w-]*|[\w/-]*#\d+|\d+-?[a-z]{1,10}|[\d:TZ/-]{10,}"
    r"|(?:sha|md|aes|rsa|utf|base|argon|pbkdf|[ehr]s|ed|oauth|[iu]|u?int|float|x|ipv|http|pkcs)-?\d+[a-z-]{0,8}"
)
_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_PIECE = re.compile(r"[A-Za-z0-9]+")
_SPOKEN = re.compile(r"(?=.*[aeiouyAEIOU])[A-Za-z][a-z]{2,}|A[st]|By|I[dfns]|O[fnr]|To|Up|ID|URL|API")
_HEX = re.compile(r"[0-9a-f]+|[0-9A-F]+")
_ID = re.compile(r"(?i:[0-9a-f-]+)|[a-z]{2,8}_[A-Za-z0-9]+|[0-9A-Z]{26}")
_PASSWORD_SIGN = re.compile(r"[\d!@#$%^&*]")
# What people make when a form wants a capital, digits or a sign. `Windows11` and `Server01` are too short.
_CHOSEN = re.compile(
    r"(?=.{10})[A-Z][a-z]{3,}+(?:[A-Z][a-z]{2,}+)?(?<!int)(?!(?:32|64|128|256|512|25519)$)\d{2,6}"
    r"|(?=.*[a-z]{3})(?=.*\d)(?!.*(?:%[0-9A-F]{2}|[#@][0-9a-f]{6}|[#@][v^]?\d{1,2}$|\*.|&[&a-z]|\$[A-Z]))"
    r"[A-Za-z][A-Za-z0-9]*+[!@#$%&*][\w!@#$%^&*]*",
    re.ASCII,
)


def bare(value: str) -> str:
    return value.strip("\\\"'`")


def is_quoted(value: str) -> bool:
    return value[0] in "\\\"'`"


def is_literal(value: str) -> bool:
    """Not a variable, a template's slot, a type or a mask."""
    return not _REFERENCE.fullmatch(bare(value))


def is_code(value: str) -> bool:
    return bool(_CODE.fullmatch(value))


def is_figure(value: str) -> bool:
    return bool(_FIGURE.fullmatch(bare(value)))


def is_place(value: str) -> bool:
    """A path or an address. A key in base64 can begin with a slash too."""
    value = bare(value).rstrip(",)")
    return bool(_PLACE.fullmatch(value)) and not (value[0] == "/" and "." not in value and is_key(value))


def is_jumbled(word: str) -> bool:
    """A name is made of words. In a key, case and digits change every two or three characters."""
    runs = _RUN.findall(word)
    if len(word) < 4 or len(runs) < 3:
        return False
    if _HEX.fullmatch(word):
        return True
    if word.islower() or word.isupper():  # Only digits break it up.
        return len(runs) > 4 or (len(word) < 12 and not any(map(_SPOKEN.fullmatch, runs)))
    return len(runs) > len(word) / 4.5 and sum(len(run) for run in runs if _SPOKEN.fullmatch(run)) < len(word) * 0.7


def is_key(value: str, shortest: int = 12) -> bool:
    """Enough of it is made by a machine."""
    return sum(len(piece) for piece in _PIECE.findall(value) if is_jumbled(piece)) >= shortest


def is_password(value: str) -> bool:
    """One word that no language has: letters with digits or signs, or a key."""
    value = bare(value)
    if len(value) < 6 or " " in value or not (value.isascii() and is_literal(value)):
        return False
    if is_place(value) or is_code(value) or _NOTATION.fullmatch(value):
        return False
    return is_key(value) or bool(_PASSWORD_SIGN.search(value.strip("*")) and any(map(str.isalpha, value)))


def is_phrase(value: str) -> bool:
    """Words joined into one. Names are made so too, so the wording around it has to leave no doubt."""
    return bool(re.fullmatch(r"(?=.{12})[A-Za-z][a-z]+(?:[_-][A-Z]?[a-z]{2,}){2,}", bare(value)))


def is_chosen(value: str) -> bool:
    return bool(_CHOSEN.fullmatch(value)) and is_password(value)


def is_unmistakable(value: str) -> bool:
    """A password or a key by its looks, so that a hint nearby is enough. Hashes and `cus_…` ids are neither."""
    value = bare(value)
    is_random = is_key(value, max(16, len(value) * 3 // 4)) and is_password(value) and not _ID.fullmatch(value)
    return is_random or is_chosen(value)
