import io
import json
import os
import time

import pytest
from django.core.management import call_command

from ingest import clock
from ingest.pipeline import ingest


@pytest.fixture
def markdown(db):
    def run(*arguments):
        out = io.StringIO()
        call_command("observability", *map(str, arguments), stdout=out)
        return out.getvalue()

    return run


@pytest.fixture
def report(markdown):
    return lambda *arguments: json.loads(markdown("--json", *arguments))


@pytest.fixture
def usage(client):
    def get(query=""):
        ingest()
        response = client.get(f"/usage/{query}")
        assert response.status_code == 200
        return response.text

    return get


@pytest.fixture
def install(config_dir):
    """Write a skill, or with `command` a flat command, as if that had been done some days ago."""

    def write(name, *, days, root=config_dir, command=False):
        path = root / (f"commands/{name}.md" if command else f"skills/{name}/SKILL.md")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"---\nname: {name}\ndescription: Does {name}.\n---\n\nDo it.\n")
        os.utime(path, (then := (clock.now() - days * clock.DAY) / 1000, then))
        return path

    return write


@pytest.fixture(autouse=True)
def zone():
    """UTC, until the test asks for another."""
    with pytest.MonkeyPatch.context() as patch:

        def change(name):
            if not hasattr(time, "tzset"):
                pytest.skip("The time zone of a process cannot be changed on this system.")
            patch.setenv("TZ", name)
            time.tzset()

        change("UTC")
        yield change
    time.tzset()
