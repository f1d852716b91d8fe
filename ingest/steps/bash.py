"""Bash, parsed with tree-sitter."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from ingest.steps.shell import Command, Pipeline, steps_of
from ingest.steps.step import Step

# Two commands in three have no expansion, loop or heredoc. Splitting those needs no tree, at a third of the cost.
_WORD = re.compile(r"""(?:[\w./:@=+,*~^%-]|"[^"$`\\]*"|'[^']*')++""", re.ASCII)
_KEYWORDS = "if|then|else|elif|fi|for|while|until|do|done|case|select|function|export|local|declare|readonly|unset"
_PLAIN = re.compile(
    rf"(?!(?:{_KEYWORDS})\b)(?P<text>[\w./][\w./:@+,-]*+(?: {_WORD.pattern}(?!>))*+)(?: 2>&1| 2>/dev/null)?"
    r"(?P<joint> && | \|\| |; | \| |\Z)",
    re.ASCII,
)
_NOT_RUN = {"comment", "function_definition", "heredoc_body", "test_command", "declaration_command"}
_NOT_WORDS = {"variable_assignment", "file_redirect", "herestring_redirect"}
_SWALLOWED_LINE = re.compile(rb"[ \t]*\n\s*")


def bash_steps(command: str) -> tuple[Step, ...]:
    return steps_of(plain_pipelines(command) or parsed_pipelines(command))


def plain_pipelines(command: str) -> list[Pipeline] | None:
    pipelines: list[Pipeline] = []
    index, joint = 0, ""
    while found := _PLAIN.match(command, index):
        if joint != " | ":
            pipelines.append([])
        pipelines[-1].append(Command(_WORD.findall(found["text"]), found["text"]))
        index, joint = found.end(), found["joint"]
    return pipelines if index == len(command) else None


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def parsed_pipelines(command_line: str) -> list[Pipeline]:
    source = command_line.replace("\r\n", "\n").encode(errors="replace")
    root = _parser().parse(source).root_node
    if source.count(b"|") >= 2 and b"\n" in source:
        for _ in range(20):
            if (newline := _swallowed_newline(root, source)) is None:
                break
            source = source[:newline] + b";" + source[newline:]
            root = _parser().parse(source).root_node
    pipelines: list[Pipeline] = []
    previous_end = 0
    for node in _commands(root):
        command = _command(node, source)
        if not command.words:
            continue
        if pipelines and _is_piped_into(source, previous_end, node.start_byte):
            pipelines[-1].append(command)
        else:
            pipelines.append([command])
        previous_end = node.end_byte
    return pipelines


def _commands(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind == "command":
            yield node
        elif kind not in _NOT_RUN:
            pending += node.named_children[::-1]


def _command(node: Node, source: bytes) -> Command:
    words = [
        source[child.start_byte : child.end_byte].decode(errors="replace")
        for child in node.named_children
        if child.type not in _NOT_WORDS
    ]
    text = source[node.start_byte : node.end_byte].decode(errors="replace")
    return Command([word for word in words if word], text)


def _is_piped_into(source: bytes, previous_end: int, start: int) -> bool:
    """Read from the text: the grammar nests a redirected stage apart from the rest of its pipeline."""
    between = source[previous_end:start].rstrip(b" \t\n\\").removesuffix(b"&")
    return between.endswith(b"|") and not between.endswith(b"||")


def _swallowed_newline(root: Node, source: bytes) -> int | None:
    """After three stages of a pipeline, the grammar can take the next line for more arguments."""
    for node in _commands(root):
        for left, right in pairwise(node.children):
            if _SWALLOWED_LINE.match(source, left.end_byte, right.start_byte + 1):
                return left.end_byte
    return None
