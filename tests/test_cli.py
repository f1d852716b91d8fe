import os
import subprocess
import sys

import pytest

from skilldash import cli


def test_help_lists_the_products_commands_and_not_djangos(skilldash, data_dir):
    listed = [
        line.split()[0] for line in skilldash("--help").stdout.splitlines() if line[:2] == "  " and line[2] != " "
    ]
    assert listed == cli.command_names()
    assert "migrate" not in listed
    assert not data_dir.exists()


def test_it_prints_its_own_version(skilldash):
    assert skilldash("--version").stdout.startswith("skilldash 0.")
    assert skilldash("status", "--version").stdout.startswith("skilldash 0.")


def test_a_flag_that_a_value_merely_mentions_is_not_read(skilldash):
    done = skilldash("suggest", "--dismiss", "none", "--reason", "the --settings flag is wrong", check=False)
    assert done.returncode == 1 and "--settings" not in done.stderr


def test_help_can_come_before_the_command(skilldash):
    assert skilldash("--help", "discover").stdout.startswith("usage: skilldash discover")


def test_an_unknown_command_gets_a_guess_and_the_list(skilldash):
    done = skilldash("injest", check=False)
    assert done.returncode == 1
    assert "Did you mean ingest? Its commands are " in done.stderr


def test_it_prints_what_the_locale_cannot_show(skilldash, tmp_path):
    done = skilldash("hooks", "status", "--project", tmp_path / "café", env={"PYTHONIOENCODING": "ascii"})
    assert "caf\\xe9" in done.stdout


def test_it_is_quiet_when_its_reader_has_gone():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-u", "-m", "skilldash", "hooks", "status"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_it_is_quiet_when_interrupted(monkeypatch):
    def interrupted(arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(cli, "_run", interrupted)
    monkeypatch.setattr(sys, "argv", ["skilldash", "discover"])
    with pytest.raises(SystemExit, match="130"):
        cli.main()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--bogus"], "skilldash serve: it does not take '--bogus'; see `skilldash serve --help`."),
        (["forget", "--sesion", "3"], "it does not take '--sesion', but takes --session;"),
        (["serve", "--port", "x"], "--port: invalid int value: 'x';"),
        (["status", "--settings=foo"], "there is no module 'foo'"),
    ],
)
def test_a_bad_flag_gets_one_sentence(skilldash, arguments, said):
    done = skilldash(*arguments, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and said in done.stderr
