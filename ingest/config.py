"""The user's settings, from `config.yaml` in the data folder."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from ingest.folders import data_folder


def setting(default: Any, description: str, **bounds: float) -> Any:
    """Declare a setting. pydantic reads the bounds (`ge`, `le`) from the field's metadata."""
    return field(default=default, metadata={"description": description, **bounds})


@dataclass(frozen=True)
class Config:
    """A plain dataclass, so that pydantic (141 ms to import) is only needed when there is a file."""

    __pydantic_config__ = {"extra": "forbid"}

    enabled: bool = setting(True, "Observe sessions at all.")
    sources: tuple[str, ...] = setting((), "Further folders of any agent to read on every run.")
    disabled_agents: tuple[str, ...] = setting(
        (), "Agents whose histories are not read, and whose sessions are hidden."
    )
    exclude_projects: tuple[str, ...] = setting((), "Folders whose sessions are never read.")
    max_age_days: int | None = setting(None, "Days after which a session's observations are deleted.", ge=1)
    max_sessions: int | None = setting(None, "Sessions to keep, newest first by their own dates.", ge=1, le=10**9)

    threshold: int = setting(3, "Sessions that a pattern needs to become a candidate.", ge=1)
    high_confidence_sessions: int = setting(5, "Sessions from which a candidate is announced.", ge=1)
    strong_sessions: int = setting(10, "Sessions from which a candidate is a priority.", ge=1)
    defer_days: int = setting(7, "Days until a deferred proposal returns.", ge=1, le=3650)

    ask_enabled: bool = setting(True, "Offer Ask Claude. Off, nothing can call a model.")
    ask_budget_usd: float = setting(2.0, "US dollars that one call to Claude may cost.", ge=0.01, le=100)
    ask_timeout_seconds: int = setting(600, "Seconds after which a call to Claude is stopped.", ge=1, le=7200)

    refinement_corrections: int = setting(3, "Like corrections that a refinement needs.", ge=3)
    refinement_max_change: float = setting(0.2, "Share of a file that one refinement may change.", gt=0, le=0.2)
    refinement_max_total: float = setting(0.6, "Share that refinements may change in all.", gt=0, le=0.6)
    refinement_cooldown_days: int = setting(7, "Days between two refinements of one file.", ge=7)

    coactivation_sessions: int = setting(5, "Sessions in which two skills must meet to be linked.", ge=2)
    coactivation_days: int = setting(7, "Days that those sessions must span.", ge=0)
    unused_days: int = setting(30, "Days without a load after which a skill counts as unused.", ge=1)
    new_skill_days: int = setting(7, "Days for which a new or changed skill is not reported as unused.", ge=0)


def config_path() -> Path:
    return data_folder() / "config.yaml"


def load_config() -> Config:
    content = read_config()
    return _parsed(content, config_path()) if content else Config()


def read_config() -> bytes:
    try:
        return config_path().read_bytes()
    except FileNotFoundError:
        return b""


@lru_cache(maxsize=4)
def _parsed(content: bytes, path: Path) -> Config:
    """Checking a file costs more than an ingestion that finds nothing new, so its result is kept beside it."""
    stamp = blake2b(content + repr((Config(), Path(__file__).stat().st_mtime_ns)).encode()).hexdigest()
    kept = path.with_name("config.checked")
    with suppress(OSError, ValueError, KeyError, TypeError):
        values = json.loads(kept.read_bytes())[stamp]
        return Config(**{name: _frozen(value) for name, value in values.items()})
    from ingest.config_file import parse_config

    config = parse_config(content, path)
    with suppress(OSError):
        kept.write_text(json.dumps({stamp: asdict(config)}), encoding="ascii")
    return config


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
