"""What the Settings page shows of the settings and the projects, and what it changes in them."""

import os
from collections.abc import Mapping
from dataclasses import fields, replace
from difflib import get_close_matches
from typing import Any, NamedTuple

from django.db.models import Count, Max, Q, QuerySet

from ingest.config import Config, load_config
from ingest.config_file import checked, save_config
from ingest.errors import UserError
from ingest.models import Project
from ingest.privacy.exclusion import AGENT_SHELTER, idle_entries, is_excluded, known_folders
from ingest.privacy.retention import expired_sessions
from ingest.vocabulary import Origin
from skilldash.demo.confinement import keep_to_demo
from skilldash.serving.watching import watcher
from skilldash.updating import read_new, update

_RETENTION = ("max_age_days", "max_sessions")


class Number(NamedTuple):
    """A numeric setting, as a form's field."""

    name: str
    description: str
    value: float | str | None
    default: float | None
    least: float | None
    most: float | None
    problem: str = ""  # Why what was typed into it was refused.

    @property
    def is_whole(self) -> bool:
        return not isinstance(self.default, float)


def numbers(config: Config, *, retention: bool) -> list[Number]:
    """The limits of retention, or all the others: a setting appears on the page as soon as it is declared."""
    return [
        Number(
            each.name,
            each.metadata["description"],
            getattr(config, each.name),
            getattr(Config, each.name),
            each.metadata.get("ge", each.metadata.get("gt")),
            each.metadata.get("le"),
        )
        for each in fields(Config)
        if (each.name in _RETENTION if retention else type(each.default) in (int, float))
    ]


def as_typed(number: Number, form: Mapping[str, Any]) -> Number:
    """With the value that a refused form had for it, if any."""
    if number.name not in form:
        return number
    typed = number._replace(value=form[number.name])
    try:
        checked({number.name: form[number.name].strip() or None})
    except UserError as error:
        return typed._replace(problem=f"It{str(error).removeprefix(number.name)}")
    return typed


def posted_numbers(form: Mapping[str, Any], *, retention: bool) -> dict[str, Any]:
    """An empty field means the default."""
    names = [each.name for each in numbers(Config(), retention=retention) if each.name in form]
    return {name: form[name].strip() or None for name in names}


def sessions_lost(changes: Mapping[str, Any], now: int) -> int:
    """How many stored sessions retention would delete under these changes."""
    wanted = checked(changes)
    return len(expired_sessions(replace(load_config(), **{key: getattr(wanted, key) for key in changes}), now))


def change_settings(changes: Mapping[str, Any]) -> None:
    """What must be hidden or deleted is so at once. A server's watcher does any mining, after the request."""
    save_config(changes)
    if watcher.watching:
        read_new()
    else:
        update()


def add_folder(setting: str, folder: str) -> None:
    if setting == "sources" and not os.path.isdir(os.path.expanduser(folder)):
        raise UserError(f"There is no folder at {folder or 'an empty path'}.")
    if setting == "sources":
        keep_to_demo(os.path.expanduser(folder))
    change_settings({setting: list(dict.fromkeys([*getattr(load_config(), setting), folder]))})


def check_exclusion(folder: str) -> None:
    """A slip of the hand would keep nothing out, and seem to."""
    checked({"exclude_projects": [folder]})
    if idle_entries([folder], config := load_config()):
        alike = get_close_matches(os.path.expanduser(folder), known_folders(config), n=1, cutoff=0.8)
        advice = f"Did you mean {alike[0]}?" if alike else "For a folder that is yet to come, edit config.yaml."
        raise UserError(f"{folder} matches no folder on this machine and no session, so it was not excluded. {advice}")


def remove_folder(setting: str, folder: str) -> None:
    change_settings({setting: [each for each in getattr(load_config(), setting) if each != folder]})


def excluding(project: Project, config: Config) -> list[str]:
    """The entries of `exclude_projects` that cover it."""
    return [folder for folder in config.exclude_projects if is_excluded(project.path, [folder])]


def projects_with_sessions() -> QuerySet[Project]:
    """Newest first."""
    own = ~Q(sessions__origin=Origin.SUBAGENT)
    counted = Project.objects.annotate(total=Count("sessions", filter=own), last=Max("sessions__ended_at"))
    return counted.filter(merged_into=None).exclude(path__startswith=AGENT_SHELTER).order_by("-last", "path")
