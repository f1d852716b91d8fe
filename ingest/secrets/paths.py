"""Keys in the names of folders. Only a certain one is masked, since a masked folder cannot be opened."""

import re
from functools import lru_cache
from hashlib import blake2b

from ingest.secrets.values import MASK, is_jumbled, is_key

_LONG_WORD = re.compile(r"[A-Za-z0-9]{16,}")
_NAME = re.compile(r"[^/\\]+")


def masked_path(path: str) -> str:
    return _NAME.sub(lambda name: _masked_name(name[0]), path) if _LONG_WORD.search(path) else path


def masked_file(path: str) -> str:
    """The client names a folder of transcripts after the project's path, with dashes for all signs."""
    return _NAME.sub(lambda name: _masked_spelling(name[0]), path) if _LONG_WORD.search(path) else path


@lru_cache(maxsize=4096)
def _masked_name(name: str) -> str:
    if not any(map(is_jumbled, _LONG_WORD.findall(name))):
        return name
    from ingest.redaction import secrets_in  # Most runs never need the rules.

    for secret in filter(is_key, secrets_in(name)):
        name = name.replace(secret, f"{MASK}-{_checksum(secret)[:8]}")  # Two folders stay two.
    return name


@lru_cache(maxsize=4096)
def _masked_spelling(name: str) -> str:
    """With a checksum, so that two files never share a name."""
    if all(_masked_name(each) == each for each in (name, name.replace("-", "_"), name.replace("-", "."))):
        return name
    return f"{MASK}-{_checksum(name)}"


def _checksum(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
