import os
import subprocess
import sys

import pytest

from ingest.clients import CLIENTS, FOLDER_VARIABLES

pytest_plugins = ["tests.browser"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """These fixtures tell a test's kind. Other slow tests say so themselves."""
    for item in items:
        for fixture, marker in (("browser", "browser"), ("skilldash", "slow")):
            if fixture in item.fixturenames:
                item.add_marker(marker)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(tmp_path_factory):
    """A file, as users have: threads of the live server need connections of their own."""
    from django.conf import settings

    settings.DATABASES["default"]["TEST"]["NAME"] = str(tmp_path_factory.mktemp("db") / "test.sqlite3")


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """No test sees the real home, an agent's folder or the real data folder."""
    home = tmp_path / "home"
    home.mkdir()
    marks = (name for client in CLIENTS.values() for name in client.setup.variables)
    for name in ("SKILLDASH_HOOK_PROFILE", *marks, *FOLDER_VARIABLES):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.setenv("SKILLDASH_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("SKILLDASH_CLAUDE", str(tmp_path / "claude"))  # Never one on the PATH.
    return home


@pytest.fixture
def config_dir(tmp_path):
    folder = tmp_path / "config"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def project_dir(tmp_path):
    folder = tmp_path / "shop"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def client(client, db, scratch_home):
    """Django's test client, signed in."""
    from skilldash.web.sign_in import owner_cookie

    name, value = owner_cookie()
    client.cookies[name] = value
    return client


@pytest.fixture
def skilldash(tmp_path):
    """Run the real command in a process of its own, with a database in `data_dir`."""

    def run(*arguments, check=True, input="", env=None):
        done = subprocess.run(
            [sys.executable, "-m", "skilldash", *map(str, arguments)],
            input=input,
            capture_output=True,
            text=True,
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    return run
