import tarfile
from pathlib import Path

import pytest

from ingest.installed import (
    find_installed,
    installed_for,
    measure_listing,
    read_installed,
    read_instructions,
    rules_file,
    signature,
)
from ingest.models import Project
from tests.library.files import put, put_plugin, put_skill, text_of
from tests.shared import shared_path

pytestmark = pytest.mark.slow


@pytest.fixture
def claude(project_dir):
    return project_dir / ".claude"


def loaded(project_dir):
    project = str(project_dir)
    return {item.name: item for item in installed_for(read_installed([project]), project)}


def test_it_loads_what_the_client_loads(project_dir, claude, config_dir):
    put_skill(claude, "folder", text_of("alias"))
    put_skill(config_dir, "mine")
    for path in ("commands/flat.md", "commands/gsd/plan.md", "commands/boxed/SKILL.md", "agents/sub/file.md"):
        put(claude / path, text_of("helper"))
    for path in ("skills/loose.md", "skills/group/nested/SKILL.md", "skills/lower/skill.md"):
        put(claude / path, text_of("x"))
    put(claude / "agents/nameless.md", "---\ndescription: Helps\n---\n")

    items = read_installed([str(project_dir)])

    assert set(loaded(project_dir)) == {"folder", "mine", "flat", "gsd:plan", "boxed", "helper"}
    assert {item.name for item in items if item.ignored} == {"loose", "nested", "lower", "nameless"}
    assert find_installed(items, "alias", str(project_dir)).name == "folder"


def test_it_prefers_the_users_skill_and_the_projects_agent(project_dir, claude, config_dir):
    for root in (claude, config_dir):
        put_skill(root, "ship")
        put(root / "agents/a.md", text_of("helper"))

    winners = loaded(project_dir)

    assert (winners["ship"].level, winners["helper"].level) == ("user", "project")
    shadowed = [item for item in read_installed([str(project_dir)]) if item.shadowed_by]
    assert [(item.name, item.level) for item in shadowed] == [("ship", "project")]


@pytest.mark.parametrize(
    ("content", "description", "flawed"),
    [
        (b"---\r\ndescription: >\r\n  Two\r\n  lines\r\n---\r\nBody", "Two lines", False),
        (b"\xef\xbb\xbf---\ndescription: Marked\n---\n", "Marked", False),
        (b"---\ndescription: Fix: anything\n---\n", "Fix: anything", True),
        (b"---\ndescription: [unclosed\n  x: : y\n---\nFirst line.\n", "First line.", True),
        (b"---\n- a list\n---\n# Title\n", "Title", True),
        (b"---\na: &a [*a]\n---\nLoop\n", "Loop", True),
        (b"# No frontmatter\n", "No frontmatter", False),
        (b"---\ndescription: caf\xe9\n---\n", "caf\ufffd", True),
        (b"---\ndescription: \x1b[31mRed\x1b[0m\n---\n", "Red", True),
        (b"---\nname: a\ndescription:\xc2\xa0Spaced\n---\nBody", "Body", True),
        (b"---\ndescription: Cut --- short\n---\n", "Cut", True),
        (b"---\ndescription: Tabbed\nmetadata:\n\ta: b\n---\n", "Tabbed", True),
        (b"---\ndescription: [a, list]\n---\nBody", "Body", False),
        (b"", "", False),
    ],
)
def test_it_opens_any_file(config_dir, content, description, flawed):
    put(config_dir / "skills/odd/SKILL.md", content)

    [item] = read_installed()

    assert (item.description, bool(item.problem or item.unreadable)) == (description, flawed)


def test_it_reads_plugins_as_read_only(project_dir, config_dir):
    put_skill(put_plugin(config_dir, "tools"), "lint")

    item = find_installed(read_installed(), "lint", str(project_dir))

    assert (item.name, item.writable) == ("tools:lint", False)


def test_it_does_not_load_a_disabled_plugin_or_another_projects(project_dir, config_dir):
    put_skill(put_plugin(config_dir, "tools", enabled=False), "lint")
    assert not loaded(project_dir)
    put_plugin(config_dir, "tools", scope="project", projectPath="/elsewhere")
    assert not loaded(project_dir)


def test_it_counts_only_what_the_model_is_shown(project_dir, claude):
    put_skill(claude, "abc", description="12345")
    put_skill(claude, "manual", "---\ndescription: Hidden\ndisable-model-invocation: true\n---\n")

    listing = measure_listing(loaded(project_dir).values())

    assert (listing.skills, listing.own, listing.over) == (1, len("- abc: 12345\n"), 0)


def test_it_follows_imports_of_instructions(project_dir, claude):
    put(project_dir / "CLAUDE.md", "@AGENTS.md\n`@unread.md`\n")
    put(project_dir / "AGENTS.md", "Use tabs. @CLAUDE.md")
    put(project_dir / "unread.md", "No")
    put(claude / "rules/go.md", "Run gofmt.")

    assert [each.path.name for each in read_instructions(str(project_dir))] == ["CLAUDE.md", "go.md", "AGENTS.md"]
    assert rules_file(str(project_dir)) == project_dir / "AGENTS.md"


def test_its_signature_follows_the_files(project_dir, claude):
    seen = [signature([str(project_dir)])]
    for path in (claude / "skills/a/SKILL.md", project_dir / "CLAUDE.md"):
        put(path, "text")
        seen.append(signature([str(project_dir)]))

    assert len(set(seen)) == 3
    assert signature([str(project_dir)]) == seen[-1]


def test_it_opens_every_real_file(tmp_path, client, db):
    with tarfile.open(shared_path("data/skills.tar.xz")) as archive:
        for member in archive:
            if member.isfile() and member.name.endswith(".md"):
                _, owner, *rest = Path(member.name).parts
                put(tmp_path.joinpath("real", owner, ".claude", *rest), archive.extractfile(member).read())

    projects = [Project.objects.create(path=str(folder)).path for folder in (tmp_path / "real").iterdir()]
    items = read_installed(projects)

    assert len(items) == 44
    assert all(item.description and not item.unreadable for item in items)
    assert {client.get(f"/library/{item.id}/").status_code for item in items} == {200}
