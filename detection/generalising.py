"""Putting blanks where a text names what only one project has: its paths, its packages and itself."""

import re
from collections.abc import Callable

_REPOSITORY = re.compile(r"\brepos/[^/\s]+/[^/\s]+")
_SLASHED = re.compile(r"""(?<![^\s"'=`])(?!\./\.\.\.|<)[^\s"'=`]*\w[/\\][^\s"'`]*""")
_ANYWHERE = re.compile(
    r"(?:repos|origin|upstream)/.*|\S*/dev/(?:null|stdin|stdout|stderr)\W*"
    r"|application/(?:json|xml|vnd\.\S+)\W*|text/(?:plain|html|csv)\W*|\W*(?:and/or|[A-Z]{1,2}/[A-Z]{1,2})\W*"
)
_PACKAGE = re.compile(r"(@[\w.-]+/[\w-]+)(@[\w.^~-]*\w)?(\W*)")
_WORKSPACE = re.compile(r"""(?:--filter|-F|-w|workspace|--scope)[ =]["']?$""")
_FILE = re.compile(r"(?<![\w/.<-])[\w-]+\.(?!\d)[a-z]{1,4}\b(?![\w./(:])")


def any_repository(text: str) -> str:
    """`gh` fills these in by itself."""
    return _REPOSITORY.sub("repos/{owner}/{repo}", text)


def generaliser(names: list[str]) -> Callable[[str], str]:
    """`names` are those of the projects."""
    named = "|".join(map(re.escape, names)) or "(?!)"
    project = re.compile(rf"(?<![\w<])(?:{named})(?![\w>])", re.IGNORECASE)

    def blank(found: re.Match[str]) -> str:
        if _ANYWHERE.fullmatch(found[0]):
            return found[0]
        if package := _PACKAGE.fullmatch(found[0]):
            is_own = re.search(named, package[1], re.IGNORECASE) or _WORKSPACE.search(found.string, 0, found.start())
            return f"<package>{package[3]}" if is_own else found[0]
        return "<url>" if "://" in found[0] else "<path>"

    def general(text: str) -> str:
        text = _SLASHED.sub(blank, any_repository(text))
        return project.sub("<project>", _FILE.sub("<file>", re.sub(r"<path>/\S+", "<path>", text)))

    return general
