"""The 18 design patterns, reported only from clear signs in touched paths, written code and the order of work.

They are context, never a suggestion. Only the stored excerpt of each change is examined.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypedDict

from ingest.timeline import CallData, TurnData
from ingest.vocabulary import Outcome, Tool, Workflow

_CODE = ".py .js .jsx .mjs .cjs .ts .tsx .vue .svelte .go .rs .rb .java .kt .scala .cs .swift .php .ex .dart .cpp"
_CODE_FILES = tuple(_CODE.split())
_FILE_TOOLS = (Tool.READ, Tool.EDIT, Tool.WRITE)
_INDICATORS = 5
_WORKFLOW_SIGNS: dict[str, str] = {
    Workflow.TDD: "wrote a test, saw it fail, changed the code and saw it pass",
    Workflow.DEBUG: "read, searched and ran the code before editing it",
    Workflow.REFACTOR: "read and edited the code, then passed a check",
    Workflow.EXPLORE: "searched and read before writing a file",
}


class DesignPattern(TypedDict):
    name: str
    category: str  # architectural, coding or workflow
    confidence: float
    indicators: list[str]


class _Signs(NamedTuple):
    name: str
    category: str
    path: str  # Words that end the name of a file or folder.
    hints: str  # The expression is tried only on lines that hold one of these, which keeps it cheap.
    code: str


def _declares(suffixes: str) -> str:
    return rf"\b(?:class|interface|struct|trait|type|protocol|defmodule) [\w.]*(?:{suffixes})\b"


_SIGNS = (
    _Signs("Repository", "architectural", "repositories", "Repository", _declares("Repository")),
    _Signs("Factory", "architectural", "factory factories", "Factory", _declares("Factory")),
    _Signs(
        "Singleton",
        "architectural",
        "singleton",
        "Singleton getInstance _instance sync.Once",
        _declares("Singleton") + r"|static .{0,40}getInstance\(|cls\._instance\b|\bsync\.Once\b",
    ),
    _Signs("Strategy", "architectural", "strategy strategies", "Strategy", _declares("Strategy")),
    _Signs(
        "Observer",
        "architectural",
        "observer observers",
        "Observer Listener EventEmitter subscribe(",
        _declares("Observer|Listener") + r"|(?:extends|new) EventEmitter\b|\b(?:def|fn|func|fun) subscribe\(",
    ),
    _Signs("Adapter", "architectural", "adapter adapters", "Adapter", _declares("Adapter")),
    _Signs(
        "Dependency Injection",
        "architectural",
        "",
        "@Inject @inject @Autowired Depends( services.Add constructor(",
        r"@(?:[Ii]nject(?:able)?|Autowired)\b|\bDepends\(\w+|services\.Add(?:Scoped|Transient|Singleton)"
        r"|constructor\(private \w+",
    ),
    _Signs(
        "Error-First Handling",
        "coding",
        "",
        "err",
        r"\bif (?:.{0,80}; )?err != nil|\bif \(err(?:or)?\) (?:return|throw|\{)|\(err(?:or)?, \w+\) =>",
    ),
    _Signs(
        "REST API Design",
        "coding",
        "",
        "app. router. Mapping( [Http ViewSet",
        r"\b(?:app|router)\.(?i:get|post|put|patch|delete|route)\([\"'`]/[\w/:{}<>-]*"
        r"|@(?:Get|Post|Put|Delete)Mapping|\[Http(?:Get|Post|Put|Delete)|" + _declares("ViewSet"),
    ),
    _Signs("Async", "coding", "", "async", r"\basync (?:def|fn|function|Task\S*) \w+|\basyncio\.(?:gather|run)\b"),
    _Signs(
        "Decorator",
        "coding",
        "decorator decorators",
        "Decorator wraps( decorator(",
        _declares("Decorator") + r"|@(?:functools\.)?wraps\b|\bdef decorator\b",
    ),
    _Signs(
        "Context Manager",
        "coding",
        "",
        "enter__ contextmanager IDisposable AutoCloseable",
        r"def __a?enter__|@(?:contextlib\.)?(?:async)?contextmanager|: IDisposable|implements AutoCloseable",
    ),
    _Signs("Builder", "coding", "builder builders", "Builder", _declares("Builder")),
)
_LAST_WORDS = re.compile(r"([A-Z]?[a-z]+)(?=/|\.\w+$)")


def design_patterns(turns: Sequence[TurnData], calls: Sequence[CallData]) -> list[DesignPattern]:
    touched = [call for call in calls if call.tool in _FILE_TOOLS and call.target.endswith(_CODE_FILES)]
    paths = _paths_by_word(list(dict.fromkeys(call.target for call in touched)))
    code = "\n".join(call.new for call in touched if call.new and call.outcome == Outcome.OK)
    found = [("MVC", "architectural", _mvc(paths))]
    for signs in _SIGNS if touched else ():
        named = [path for word in signs.path.split() for path in paths.get(word, ())]
        found.append((signs.name, signs.category, _in_code(signs, code) + named if code else named))
    numbered = _numbered(turns)
    for workflow, sign in _WORKFLOW_SIGNS.items():
        found.append((workflow, "workflow", [f"turn {n}: {sign}" for n, turn in numbered if turn.workflow == workflow]))
    return sorted((_pattern(*each) for each in found if each[2]), key=lambda each: -each["confidence"])


def _numbered(turns: Sequence[TurnData]) -> list[tuple[int, TurnData]]:
    return list(enumerate(turns, 1 if turns and turns[0].uuid else 0))


def _pattern(name: str, category: str, indicators: list[str]) -> DesignPattern:
    kept = list(dict.fromkeys(indicators))[:_INDICATORS]
    return DesignPattern(name=name, category=category, confidence=(4 + len(kept)) / 10, indicators=kept)


def _paths_by_word(paths: list[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        for word in _last_words(path):
            found.setdefault(word, []).append(path)
    return found


@lru_cache(maxsize=4096)
def _last_words(path: str) -> tuple[str, ...]:
    outside = path.startswith("/") or path[1:2] == ":"  # Only its own name says something about the code.
    return tuple(word.lower() for word in _LAST_WORDS.findall(path.rpartition("/")[2] if outside else path))


def _mvc(paths: dict[str, list[str]]) -> list[str]:
    layers = [paths.get(layer) or paths.get(f"{layer}s") for layer in ("model", "view", "controller")]
    found = [files[0] for files in layers if files]
    return found if len(found) == len(layers) or (layers[-1] and len(found) > 1) else []


def _in_code(signs: _Signs, code: str) -> list[str]:
    found: list[str] = []
    for hint in signs.hints.split():
        at = code.find(hint)
        while at >= 0 and len(found) < _INDICATORS:
            end = code.find("\n", at) % (len(code) + 1)
            if match := re.search(signs.code, code[code.rfind("\n", 0, at) + 1 : end]):
                found.append(match[0])
            at = code.find(hint, end)
    return found
