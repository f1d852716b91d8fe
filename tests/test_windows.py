"""What differs on Windows, with that system's answers played by stand-ins."""

import ctypes
import sys
from types import SimpleNamespace

import pytest

from skilldash.library.editor import editor_command
from skilldash.writer import person


@pytest.mark.parametrize(("has_console_mode", "is_agent"), [(0, True), (1, False)], ids=["NUL", "console"])
def test_only_a_console_passes_for_a_person(monkeypatch, has_console_mode, is_agent):
    device = SimpleNamespace(isatty=lambda: True, fileno=lambda: 0)
    kernel = SimpleNamespace(GetConsoleMode=lambda handle, mode: has_console_mode)
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setattr(person, "sys", SimpleNamespace(platform="win32", stdin=device))
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=lambda descriptor: 3))
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    assert person.is_agent() == is_agent


@pytest.mark.parametrize(
    ("editor", "windows", "words"),
    [
        (r'"C:\Program Files\Ed\ed.exe" --wait', True, [r"C:\Program Files\Ed\ed.exe", "--wait"]),
        (r"'C:\Program Files\ed.exe' -n", True, [r"C:\Program Files\ed.exe", "-n"]),
        (r'C:\Users\O\'Neil\ed.exe --title="a #1"', True, [r"C:\Users\O\'Neil\ed.exe", "--title=a #1"]),
        (r"/Applications/My\ Editor/ed -w", False, ["/Applications/My Editor/ed", "-w"]),
    ],
)
def test_an_editor_loses_its_quotes_and_keeps_its_path(editor, windows, words):
    assert editor_command(editor, windows=windows) == words


def test_an_editor_whose_path_has_a_space_needs_no_quotes(tmp_path):
    (editor := tmp_path / "my editor").touch()
    assert editor_command(str(editor), windows=False) == [str(editor)]
