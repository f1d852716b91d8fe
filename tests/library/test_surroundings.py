"""What lies above and below a project, and what its settings change."""

import json

import pytest
from django.core.management import call_command

from detection.asking.project_files import ProjectFiles
from detection.models import Proposal
from detection.safety import inspect
from ingest import clock
from ingest.errors import UserError
from ingest.installed import find_installed, installed_for, measure_listing, read_installed, signature
from ingest.installed.memory import memory_index
from skilldash.library.catalogue import load_entries, load_instructions, load_items, project_folders
from skilldash.library.editing import retire
from skilldash.library.instructions import setups
from skilldash.updating import update
from tests.candidates.habits import OTHER_WORK
from tests.library.files import put, put_plugin, put_skill, text_of

BAN = "- Never use emojis in commit messages.\n"


def teach(shop):
    for work in OTHER_WORK[:4]:
        session = shop.session().user(work).edit("a.py").reply("Done.")
        session.user("never use emojis in commit messages").reply("Understood.").save()
    update()


def proposed_rules():
    return Proposal.objects.filter(kind="candidate", home="rule", state="pending").count()


def settings(root, **values):
    put(root / "settings.json", json.dumps(values))


def names(items, project):
    return {item.name for item in installed_for(items, str(project)) if item.loaded}


@pytest.mark.parametrize(
    "files",
    [
        {"../CLAUDE.md": BAN},
        {"../AGENTS.md": BAN},
        {"../.claude/rules/git.md": BAN},
        {"web/CLAUDE.md": BAN},
        {"web/AGENTS.md": BAN},
        {"CLAUDE.md": "@NOTES\n", "NOTES": BAN},
        {"MEMORY/MEMORY.md": BAN},
        {"MEMORY/MEMORY.md": "- [Style](style.md)\n", "MEMORY/style.md": BAN},
    ],
)
def test_a_rule_that_the_client_loads_is_not_proposed_again(shop, files):
    teach(shop)
    assert proposed_rules() == 1

    for name, text in files.items():
        put((shop.folder / name.replace("MEMORY/", f"{memory_index(str(shop.folder)).parent}/")).resolve(), text)
    update()

    assert not proposed_rules()


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": f"<!--\n{BAN}-->\n"},
        {"CLAUDE.md": "Be brief.", "AGENTS.md": BAN},
        {"node_modules/left-pad/CLAUDE.md": BAN},
        {"other/.git/HEAD": "", "other/CLAUDE.md": BAN},
        {"CLAUDE.md": BAN, ".claude/settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md"]}'},
    ],
)
def test_a_rule_that_the_model_never_sees_is_still_proposed(shop, files):
    for name, text in files.items():
        put(shop.folder / name, text)
    teach(shop)

    assert proposed_rules() == 1


def test_the_library_shows_files_above_and_below(client, shop, tmp_path):
    for name in ("../CLAUDE.md", "web/CLAUDE.md", "web/AGENTS.md"):
        put((shop.folder / name).resolve(), "Words.")
    put_skill(tmp_path / ".claude", "above")
    put_skill(shop.folder / "web/.claude", "release")
    shop.released().save()
    update()

    rows = [(setup.project, row.item.name, row.when) for setup in setups(load_instructions()) for row in setup.files]
    entries = load_entries(load_items())

    assert rows == [
        (str(tmp_path), "CLAUDE.md", "in every session"),
        (str(shop.folder), "web/CLAUDE.md", "once web/** is read"),
        (str(shop.folder), "web/AGENTS.md", "never read"),
    ]
    assert [(each.where, each.item.loaded, each.item.writable, bool(each.cost)) for each in entries] == [
        (tmp_path.name, True, False, True),
        ("shop", True, True, True),
        ("shop/web", True, True, False),
    ]
    assert find_installed(load_items(), "web:release", str(shop.folder)).subfolder == "web"
    pages = [f"/library/{item.id}/" for item in (*load_items(), *load_instructions())]
    assert {client.get(page).status_code for page in pages} == {200}


def test_a_skill_retires_within_its_subfolder_and_none_from_above(shop, tmp_path):
    put_skill(tmp_path / ".claude", "above")
    put_skill(shop.folder / "web/.claude", "below")
    put_skill(shop.folder / "web/.claude", "kept")
    shop.released().save()
    update()

    retire(find_installed(load_items(), "below", str(shop.folder)), clock.now())

    assert list(shop.folder.glob("web/.claude/retired/**/SKILL.md"))
    assert project_folders() == [str(shop.folder)]
    with pytest.raises(UserError, match="outside the project"):
        retire(find_installed(load_items(), "above", str(shop.folder)), clock.now())


def test_a_misplaced_skill_is_moved_within_its_subfolder(shop):
    put(shop.folder / "web/.claude/skills/loose.md", text_of("loose"))
    shop.released().save()
    update()

    shop.accept(shop.open("repair"))

    assert (shop.folder / "web/.claude/skills/loose/SKILL.md").exists()


def test_a_file_that_two_projects_load_belongs_to_the_one_that_holds_it(project_dir):
    put_skill(project_dir / ".claude", "outer")
    put_skill(project_dir / "inner/.claude", "inner")

    items = read_installed([str(project_dir), str(project_dir / "inner")])

    owners = {item.name: (item.project, item.writable) for item in items}
    assert owners == {"outer": (str(project_dir), True), "inner": (str(project_dir / "inner"), True)}
    assert names(items, project_dir / "inner") == {"outer", "inner"}


@pytest.mark.parametrize("for_user", [True, False])
def test_a_project_overrides_the_users_choice_of_plugins(tmp_path, config_dir, for_user):
    put_skill(put_plugin(config_dir, "tools", enabled=for_user), "lint")
    one, two, plain = (tmp_path / name for name in ("one", "two", "plain"))
    plain.mkdir()
    for project in (one, two):
        settings(project / ".claude", enabledPlugins={"tools@market": not for_user})

    items = read_installed(map(str, (one, two, plain)))

    assert len(items) == 1
    assert [bool(names(items, each)) for each in (one, two, plain, "")] == [not for_user] * 2 + [for_user] * 2


def test_a_manifest_names_the_plugin_and_its_folders(client, config_dir):
    root = put_plugin(config_dir, "tools")
    commands = {"filed": {"source": "./own/a.md"}, "inline": {"content": "Say hi."}, "out": {"source": "../b.md"}}
    put(root / ".claude-plugin/plugin.json", json.dumps({"name": "kit", "commands": commands, "agents": "./team"}))
    for name in ("commands/old.md", "agents/old.md", "own/a.md", "team/new.md", "../b.md"):
        put(root / name, "Text")

    assert names(read_installed(), "") == {"kit:filed", "kit:inline", "kit:new"}
    assert {client.get(f"/library/{item.id}/").status_code for item in read_installed()} == {200}


def test_a_marketplace_entry_selects_skills_from_a_shared_folder(config_dir):
    root = put_plugin(config_dir, "docs")
    for name in ("pdf", "art"):
        put_skill(root, name)
    entries = [{"name": "docs", "source": "./", "skills": ["./skills/pdf"]}]
    put(config_dir / "plugins/marketplaces/market/.claude-plugin/marketplace.json", json.dumps({"plugins": entries}))

    assert names(read_installed(), "") == {"docs:pdf"}


@pytest.mark.parametrize(
    ("override", "loaded", "cost"),
    [
        ("on", True, 13),
        ("name-only", True, 6),
        ("user-invocable-only", True, 0),
        ("off", False, 0),
        (["odd"], True, 13),
    ],
)
def test_an_override_holds_in_its_project_alone(config_dir, project_dir, override, loaded, cost):
    put_skill(config_dir, "abc", description="12345")
    before = signature([str(project_dir)])
    settings(project_dir / ".claude", skillOverrides={"abc": override})

    items = read_installed([str(project_dir)])

    assert bool(names(items, project_dir)) == loaded
    assert [measure_listing(installed_for(items, each)).own for each in (str(project_dir), "")] == [cost, 13]
    assert signature([str(project_dir)]) != before


@pytest.mark.parametrize("own", [True, False])
@pytest.mark.parametrize("override", ["on", "name-only", "user-invocable-only", "off"])
def test_the_list_names_an_override(db, capsys, config_dir, project_dir, override, own):
    put_skill(project_dir / ".claude" if own else config_dir, "abc")
    settings(project_dir / ".claude", skillOverrides={"abc": override})
    call_command("skills", project=str(project_dir))
    assert ("overridden" in capsys.readouterr().out) == (override != "on")


@pytest.mark.parametrize("tools", ["Read Bash", "[Read, Bash]", "\n  - Read\n  - Bash", "\n  - Bash(git push:*)"])
def test_a_grant_is_pointed_out_however_it_is_written(tools):
    [finding] = inspect(f"---\nallowed-tools: {tools}\n---\n")

    assert "without asking" in finding.message


def test_a_brief_leaves_out_the_files_of_an_excluded_subfolder(db, project_dir):
    for folder in ("web", "private"):
        put_skill(project_dir / folder / ".claude", folder)

    files = ProjectFiles(str(project_dir), [str(project_dir / "private")])

    assert [item.name for item in files.installed] == ["web"]
