"""Writes the generated part of docs/reference.md: `uv run python -m tests.reference`."""

import argparse
import dataclasses
import json
import os
from pathlib import Path

import django
from django.core.management import load_command_class

from ingest.config import Config
from skilldash.cli import command_names

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference.md"
MARKER = "<!-- Generated from the code below this line: uv run python -m tests.reference -->\n"


def command_section(name):
    command = load_command_class("skilldash", name)
    parser = argparse.ArgumentParser(add_help=False)
    command.add_arguments(parser)
    rows = [f"| `{spelling(action)}` | {action.help} |".replace("\n", " ") for action in parser._actions]
    table = ["", "| Argument | Meaning |", "|---|---|", *rows] if rows else []
    return [f"### {name}", "", command.help, *table, ""]


def spelling(action):
    value = action.metavar or ", ".join(action.choices or ()) or action.dest.upper()
    value = " ".join(value) if isinstance(value, tuple) else value
    return " ".join([*action.option_strings, *([value] if action.nargs != 0 else [])]).replace("|", "\\|")


def generated():
    settings = [
        f"| `{each.name}` | `{json.dumps(each.default)}` | {limits(each.metadata)} | {each.metadata['description']} |"
        for each in dataclasses.fields(Config)
    ]
    commands = [line for name in command_names() for line in command_section(name)]
    header = ["| Key | Default | Limits | Meaning |", "|---|---|---|---|"]
    return "\n".join(["", "## Commands", "", *commands, "## Settings", "", *header, *settings, ""])


def limits(metadata):
    signs = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
    return ", ".join(f"{sign} {metadata[name]}" for name, sign in signs.items() if name in metadata)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
    django.setup()
    PAGE.write_text(PAGE.read_text("utf-8").partition(MARKER)[0] + MARKER + generated(), "utf-8")
