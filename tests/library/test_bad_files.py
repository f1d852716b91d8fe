"""One bad file among those that are installed stops nothing."""

import os

import pytest
from django.core.management import call_command

from ingest import clock
from ingest.installed import read_installed, read_instructions
from ingest.installed.files import LARGEST
from ingest.installed.frontmatter import parse
from ingest.installed.locations import markdown_files
from skilldash.doctor import examine
from skilldash.library.catalogue import load_files
from skilldash.updating import update
from tests.library.files import put, put_plugin, put_skill

pytestmark = pytest.mark.slow
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs pipes and links")

PLACES = [
    *(".claude/skills/bad/SKILL.md", ".claude/commands/bad.md", ".claude/agents/bad.md", ".claude/rules/bad.md"),
    *("CLAUDE.md", "AGENTS.md", "imported.md", "web/CLAUDE.md", "web/.claude", "web/.git", ".claude/settings.json"),
    *("../config/CLAUDE.md", "../config/.claude.json", "../config/plugins/known_marketplaces.json"),
    *(".claude/guards/no-npm.local.json", ".claude/settings.local.json", "../config/settings.json"),
    "../config/plugins/cache/market/tools/1.0.0/.claude-plugin/plugin.json",
]


def huge(path):
    with path.open("wb") as file:
        file.truncate(3 * 10**9)


@posix_only
@pytest.mark.parametrize(
    "make",
    [lambda path: os.mkfifo(path), lambda path: path.symlink_to(path), lambda path: path.symlink_to("/dev/zero"), huge],
    ids=["pipe", "loop", "endless", "huge"],
)
def test_everything_else_is_still_read(client, shop, make):
    put_skill(put_plugin(shop.config_dir, "tools"), "lint")
    (shop.config_dir / "settings.json").unlink()
    put(shop.folder / "CLAUDE.local.md", "Be brief. @imported.md @../outside.md\n")
    put(shop.folder.parent / "outside.md", "Words.")
    for name in PLACES:
        (shop.folder / name).parent.mkdir(parents=True, exist_ok=True)
        make(shop.folder / name)
    shop.released().save()

    update()
    call_command("skills")
    assert examine(clock.now(), thorough=True)

    page = client.get("/library/").text
    assert all(f">{name}<" in page for name in ("release", "tools:lint", "CLAUDE.local.md"))
    assert {client.get(f"/library/{item.id}/").status_code for item in load_files()} == {200}


@posix_only
def test_folders_that_link_to_each_other_are_each_read_once(tmp_path):
    folders = [put(tmp_path / f"rules/{number}/a.md", "A").parent for number in range(12)]
    for folder in folders:
        for other in folders:
            (folder / f"to-{other.name}").symlink_to(other)

    assert sorted(path.resolve().parent for path in markdown_files(tmp_path / "rules")) == sorted(folders)


@pytest.mark.parametrize("line", ["description: a: b{}c", "description:{}a: b", "description: a: b{}", "{}", "a{}b: c"])
def test_a_long_run_of_spaces_in_frontmatter_is_read(client, shop, line):
    put_skill(shop.claude, "wide", f"---\nname: wide\n{line.format(' ' * 20_000)}\n---\nBody\n")
    shop.released().save()
    update()

    [item] = [item for item in read_installed([str(shop.folder)]) if item.name == "wide"]

    assert item.body == "Body\n"
    assert client.get(f"/library/{item.id}/").status_code == 200


def test_frontmatter_past_the_limit_is_refused():
    document = parse(f"---\ndescription: a{' ' * 60_000}b\n---\nBody\n")

    assert (document.body, document.problem) == ("Body\n", "The frontmatter has over 50,000 characters.")


def test_brackets_that_nest_without_end_are_refused():
    assert "nested too deeply" in parse(f"---\nmetadata:\n  a: {'[' * 20_000}\n---\n").problem


@pytest.mark.parametrize("escape", [r"\U00110000", r"\UFFFFFFFF"])
def test_an_escape_past_the_end_of_unicode_is_refused(escape):
    assert "out of range" in parse(f'---\ndescription: "{escape}"\n---\n').problem


def test_only_the_start_of_a_file_past_the_limit_is_kept(project_dir):
    put_skill(project_dir / ".claude", "big", body="word " * LARGEST)
    put(project_dir / "CLAUDE.md", "word " * LARGEST)

    [item], [file] = read_installed([str(project_dir)]), read_instructions(str(project_dir))

    assert "over 1 MB" in item.read_only
    assert len(item.text) == len(file.text) == 20_000
