"""Which agents the user has, and which of them a project is used with."""

import os
from collections.abc import Iterable

from ingest.clients import CLIENTS, client_name
from ingest.config import load_config
from ingest.models import Session
from ingest.vocabulary import CLAUDE_CODE


def in_order(clients: Iterable[str]) -> list[str]:
    """Without any that this version does not know."""
    wanted = set(clients)
    return [each for each in CLIENTS if each in wanted]


def used_clients(*projects: str) -> list[str]:
    """Those with sessions in the first of these folders that has any; else in any project; else Claude Code."""
    clients = Session.objects.listed().order_by().values_list("client", flat=True).distinct()
    sources = (*(clients.filter(project__path=each) for each in projects if each), clients)
    return next(filter(None, map(in_order, sources)), [CLAUDE_CODE])


def present_clients() -> list[str]:
    """Those with sessions or a folder on this machine that are not switched off, and always Claude Code."""
    installed = {id for id, client in CLIENTS.items() if os.path.isdir(client.setup.user_folder())}
    installed -= set(load_config().disabled_agents if installed - {CLAUDE_CODE} else ())
    return in_order([CLAUDE_CODE, *used_clients(), *installed])


def named(clients: Iterable[str]) -> str:
    """As in a sentence."""
    *others, last = [client_name(each) for each in in_order(clients)] or [""]
    return f"{', '.join(others)} and {last}" if others else last
