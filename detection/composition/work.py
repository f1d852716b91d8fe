"""What a group's jobs have in common."""

import re
from collections import Counter
from dataclasses import dataclass

from detection.composition.groups import Group
from detection.composition.jobs import Job, jobs_of
from ingest.vocabulary import ENDED, Tool

_SHOWN = 8
# The agent works alone, and needs no tool to load its skills.
_WORKING = (Tool.SHELL, Tool.READ, Tool.EDIT, Tool.WRITE, Tool.SEARCH, Tool.FIND, Tool.FETCH, Tool.MCP)
_SUCCESSORS = {"MultiEdit": "Edit", "NotebookRead": "Read", "LS": "Glob"}  # Of tools that older clients had.
EDITING_TOOLS = {"Edit", "Write", "NotebookEdit"}


@dataclass(frozen=True)
class Work:
    tools: list[tuple[str, int]]  # Each with its sessions, the commonest first.
    rare_tools: list[str]
    turn_uuids: list[str]
    requests: list[dict[str, object]]  # The messages that began the newest of them.
    jobs: list[Job]


def work_of(group: Group) -> Work:
    jobs = jobs_of(group)
    counts = sorted(Counter(tool for job in jobs for tool in _tools(job)).items(), key=lambda each: (-each[1], each[0]))
    usual = [(tool, count) for tool, count in counts if count >= max(2, len(jobs) / 5)]
    rare = [tool for tool, count in counts if (tool, count) not in usual]
    requests: list[dict[str, object]] = [
        {"session_id": turn.session_id, "turn_uuid": turn.uuid, "at": turn.at, "text": turn.text[:400]}
        for job in jobs
        for turn in job.turns[:1]
        if turn.text
    ]
    uuids = {turn.uuid for job in jobs for turn in job.turns}
    return Work(usual, rare, sorted(uuids - {""}), requests[-_SHOWN:], jobs)


def _tools(job: Job) -> set[str]:
    ran = {call.name for call in job.calls if call.tool in _WORKING and call.outcome in ENDED}
    tools = {_SUCCESSORS.get(name, name) for name in ran if re.fullmatch(r"[\w-]+", name)}
    return tools | {"Read"} if tools & EDITING_TOOLS else tools  # The client changes no file that it has not read.
