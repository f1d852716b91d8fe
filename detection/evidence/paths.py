"""What a path says about a file."""

import re
from functools import lru_cache
from pathlib import PurePosixPath

_TEST_AFFIX = re.compile(r"^(?:tests?|specs?)[_-]|[._-](?:tests?|specs?)$|Tests?$")
_NOT_CODE = re.compile(r"\.(?:mdx?|rst|txt|adoc|json|ya?ml|toml|ini|cfg|xml|csv|po|properties|sql|proto)$|^[^.]*$")
_OUTSIDE = re.compile(r"[/~]|[A-Za-z]:|\.\./|\.claude/(?:plans|projects)/")


def in_project(path: str) -> bool:
    return bool(path) and not _OUTSIDE.match(path)


def is_code(path: str) -> bool:
    return not _NOT_CODE.search(file_name(path))


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


@lru_cache(maxsize=1 << 14)
def subject_of(path: str) -> str:
    """The same for a source file and its test."""
    return _TEST_AFFIX.sub("", PurePosixPath(path).stem).lower()


def glob_of(path: str) -> str:
    """The file's kind in its folder: `docs/api/*.md`."""
    pure = PurePosixPath(path)
    return str(pure.with_name(f"*{pure.suffix}")) if pure.suffix else path


def narrowest_glob(paths: list[str]) -> str:
    """For files of one kind in one folder, a glob with the whole words that their names begin with."""
    first, last = file_name(min(paths)), file_name(max(paths))
    if first == last:
        return paths[0]
    shared = first[: next((i for i, pair in enumerate(zip(first, last, strict=False)) if pair[0] != pair[1]), 0)]
    prefix = re.sub(r"[^_.-]*$", "", shared)
    return glob_of(paths[0]).replace("*", f"{prefix}*", 1)
