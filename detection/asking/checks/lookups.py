"""Looking up a draft's commands, paths and quoted words in the history and the project."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from detection.asking.checks.quotations import Said, tokens_of
from detection.asking.grounds import Grounds
from detection.asking.history import History
from detection.asking.project_files import ProjectFiles
from detection.asking.reply import Refusal, shown
from detection.safety.markdown import CODE_SPAN, Part, read_statements
from ingest.installed.instructions import read_instruction_file
from ingest.pasting import passages
from ingest.vocabulary import Tool

_QUOTED = re.compile(r'["“「]([^"“”「」\n]{2,300})["”」]')
_ATTRIBUTION = re.compile(r"(?i)\b(?:(?:you|user|owner|I) (?:\w+ )?(?:said|told \w+|wrote|put it))\W{0,3}$")
_PLACEHOLDER = re.compile(r"<[^<>\n]{1,40}>|\{[\w-]+\}|\\?\$\{?\w+\}?|…|\.{3}|\b[NX]\b")
_PATH = re.compile(r"[\w.@~*/()\[\]-]*(?:/[\w.@*()\[\]-]*|[\w*]\.(?:md|json|ya?ml|toml|lock|txt|sh|py|[jt]sx?|go|rs))")
_COMMAND = re.compile(r"(?:[A-Z_]+=\S* +)*(?:[a-z./][\w./-]*|[A-Z][a-z]+-[A-Z]\w+) +[^\s=(]|[a-z]+(?:-[a-z]+)+$")
_JOINT = re.compile(r"&&|\|\|?|;")
_VALUE = re.compile(r"^[^-].*[./]|^#?v?\d")
_WORD = re.compile(r"[^\s\"'`;|&()=]+")
_TASK_FILES = ("README.md", "Makefile", "justfile", "package.json", "pyproject.toml", "mise.toml", "Taskfile.yml")
_RUNNERS = {"make", "just", "task", "npm", "pnpm", "yarn", "bun", "mise", "run"}
_PHRASE = 7  # Words in a row that are no coincidence.


class Lookups:
    def __init__(self, history: History, files: ProjectFiles, said: Said) -> None:
        self._history, self._files, self._said = history, files, said

    def check(self, draft: str, grounds: Grounds) -> None:
        """What is not found is a doubt for the page. Only words that someone else wrote for the user are refused."""
        for code in dict.fromkeys(_code_in(draft)):
            if doubt := self._doubt(code):
                grounds.doubts.append((code, doubt))
            else:
                grounds.found.append(code)
        prose = "\n".join(CODE_SPAN.sub("…", line.text) for line in read_statements(draft) if line.part is Part.PROSE)
        self._check_quoted(prose, grounds)
        self._check_origin(prose, grounds)

    def _doubt(self, code: str) -> str:
        general = _PLACEHOLDER.sub("*", code)
        if _PATH.fullmatch(general):
            if self._exists(general) or _holds(self._trusted, general) or _holds(self._printed, general):
                return ""
            return "is in neither the history nor the project"
        if not _COMMAND.match(general) or all(map(self._is_known, _JOINT.split(general))):
            return ""
        if _holds(self._printed, general) or _holds(self._pasted, general):
            return "was only printed or pasted, and never ran"
        return "" if _holds(self._trusted, general) else "never ran here, and is not in the project's files"

    def _exists(self, path: str) -> bool:
        path = path.removeprefix("./").rstrip("/")
        if self._files.holds(full := Path(self._files.root, path)) and os.path.exists(full):
            return True
        pattern = "*/" + path.replace("[", "[[]")
        return any(fnmatchcase(f"/{name}/", f"{pattern}/*") for name in self._files.tracked)

    def _is_known(self, command: str) -> bool:
        """A known one holds most of its words, and the rest are values or were seen with the same program."""
        words = [word for word in _WORD.findall(command) if "*" not in word]
        if not words:
            return True
        lines = self._commands.get(words[0], [])
        for missing in (set(words) - line for line in lines if line.issuperset(words[:2])):
            telling = [word for word in missing if not _VALUE.search(word)]
            if len(missing) <= len(words) / 3 and all(any(word in line for line in lines) for word in telling):
                return True
        tasks = [word for word in words if word not in _RUNNERS]
        return words[0] in _RUNNERS and all(
            re.search(rf'{re.escape(task)}"?\s*[:=]', self._documents) for task in tasks
        )

    def _check_quoted(self, prose: str, grounds: Grounds) -> None:
        for found in _QUOTED.finditer(prose):
            words = _PLACEHOLDER.sub("…", found[1])
            if not tokens_of(words) or self._said.find(words):
                continue
            if _ATTRIBUTION.search(prose, max(0, found.start() - 40), found.start()):
                raise Refusal(f"It quotes words that you did not type in this project: “{shown(found[1])}”")
            if not any(_holds(text, words.replace("…", "*")) for text in (self._trusted, self._printed, self._pasted)):
                grounds.doubts.append((found[1], "is in quotation marks, but nobody typed or printed it"))

    def _check_origin(self, prose: str, grounds: Grounds) -> None:
        """A web page or a log can tell the model what to propose. The user may paste a prompt of their own."""
        words = tokens_of(prose)
        phrases = [" ".join(words[at : at + _PHRASE]) for at in range(0, len(words) - _PHRASE + 1, 2)]
        own, printed, pasted = self._as_words
        foreign = [phrase for phrase in phrases if phrase not in own]
        if sum(phrase in printed for phrase in foreign) > len(phrases) / 2:
            raise Refusal("Most of it is copied from a program's output, which is not your word.")
        if sum(phrase in pasted for phrase in foreign) > len(phrases) / 2:
            grounds.notes.append(
                "Most of it is copied from text that was pasted, not typed. Make sure that it is yours."
            )

    @cached_property
    def _as_words(self) -> list[str]:
        """The agent's words are not among the user's own, since it repeats what it reads."""
        own = "\n".join([*self._said.texts.values(), self._documents])
        return [" ".join(tokens_of(text)) for text in (own, self._printed, self._pasted)]

    @cached_property
    def _documents(self) -> str:
        files = self._files
        tasks = [read_instruction_file(path) for name in _TASK_FILES if files.holds(path := Path(files.root, name))]
        return "\n".join([*(each.text for each in (*files.instructions, *tasks)), *(e.text for e in files.installed)])

    @cached_property
    def _ran(self) -> list[str]:
        calls = (call for _, call in self._history.calls() if call.tool == Tool.SHELL)
        ran = {text for call in calls for text in (call.target, *(step.text for step in call.steps))}
        ran.update(event.text for turn in self._history.turns.values() for event in turn.events)
        return list(map(self._history.tidy, ran))

    @cached_property
    def _commands(self) -> dict[str, list[set[str]]]:
        """By each of their words, since a launcher can come before the program."""
        index = defaultdict(list)
        for line in (*self._ran, *self._said.texts.values(), *self._documents.splitlines()):
            for word in (words := set(_WORD.findall(line))):
                index[word].append(words)
        return index

    @cached_property
    def _trusted(self) -> str:
        """What the user typed, what the agent did and wrote, and the project's own words."""
        calls = [call for _, call in self._history.calls()]
        agents = {text for call in calls for text in (call.target, call.prose, call.new)}
        skills = {name for turn in self._history.turns.values() for name in turn.skills}
        skills.update(item.name for item in self._files.installed)
        return _flat("\n".join([*self._said.texts.values(), *self._ran, *agents, *skills, self._documents]))

    @cached_property
    def _printed(self) -> str:
        return _flat("\n".join({call.output for _, call in self._history.calls()}))

    @cached_property
    def _pasted(self) -> str:
        turns = self._history.turns.values()
        return _flat("\n".join(each.text for turn in turns for each in passages(turn.text, turn.pasted) if each.pasted))


def _code_in(draft: str) -> Iterator[str]:
    for line in read_statements(draft):
        if line.part is Part.CODE and not line.text.lstrip().startswith("#"):
            yield from filter(None, [" ".join(line.text.replace("\\\n", " ").split()).removeprefix("$ ")])
        elif line.part is Part.PROSE:
            yield from (span.strip() for _, span in CODE_SPAN.findall(line.text))


def _flat(text: str) -> str:
    return " ".join(text.casefold().split())


def _holds(flat: str, text: str) -> bool:
    """`*` stands for a placeholder."""
    return all(part.strip(" /.,") in flat for part in _flat(text).split("*"))
