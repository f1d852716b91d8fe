"""The Library lists every agent's skills and instructions, and shares a skill with those that lack it."""

import json
import re

import pytest
from django.core.management import CommandError

from ingest import clock
from ingest.errors import UserError
from skilldash.library import catalogue, editing, sharing
from skilldash.library.budgets import listing_in
from skilldash.models import Change
from skilldash.writer.undoing import BuiltOn, undo
from tests.library.files import put, put_plugin, put_skill, text_of
from tests.review.test_commands import run
from tests.sharing.agents import ALL, CLAUDE, CODEX, GEMINI, NAME, OPENCODE, accepted, skill, tree, use
from tests.sharing.layouts import AGENTS, CLAUDE_MD, GEMINI_MD, OLD

pytestmark = pytest.mark.django_db


@pytest.fixture
def shop(project_dir):
    use(project_dir, *ALL)
    return project_dir


def item(name=NAME):
    return catalogue.find_item(catalogue.load_items(), name)


@pytest.mark.parametrize(
    ("path", "text", "clients"),
    [
        (".agents/skills/a/SKILL.md", text_of("a"), (CODEX, GEMINI, OPENCODE)),
        (".claude/skills/a/SKILL.md", text_of("a"), (CLAUDE, OPENCODE)),
        (".codex/skills/a/SKILL.md", text_of("a"), (CODEX,)),
        (".gemini/skills/a/SKILL.md", text_of("a"), (GEMINI,)),
        (".opencode/skills/a/SKILL.md", text_of("a"), (OPENCODE,)),
        (".agents/skills/group/a/SKILL.md", text_of("a"), (CODEX, OPENCODE)),
        (".agents/skills/a/SKILL.md", "---\ndescription: No name.\n---\nBody\n", (CODEX,)),
        (".gemini/skills/a/SKILL.md", b"\xff\xfe\0", ()),
        ("../home/.agents/skills/a/SKILL.md", text_of("a"), (CODEX, GEMINI, OPENCODE)),
        ("../home/.config/opencode/skills/a/SKILL.md", text_of("a"), (OPENCODE,)),
    ],
)
def test_it_says_which_agents_load_a_skill(client, shop, path, text, clients):
    put((shop / path).resolve(), text)
    (found,) = catalogue.load_items()
    assert found.clients == clients
    assert "Loaded by" in client.get(f"/library/{found.id}/").text


def test_a_linked_skill_is_listed_once_where_it_lies(client, shop):
    accepted(skill(shop))
    (found,) = catalogue.load_items()
    assert (found.path, found.clients) == (shop / ".agents/skills" / NAME / "SKILL.md", ALL)
    assert "Claude Code, Codex, Gemini CLI and OpenCode" in client.get("/library/").text


def test_it_says_which_agents_load_each_instruction_file(client, shop, scratch_home):
    for path in (shop / AGENTS, shop / CLAUDE_MD, shop / GEMINI_MD, scratch_home / ".codex" / AGENTS):
        put(path, OLD)
    found = {each.name: each for each in catalogue.load_instructions()}
    assert {name: each.clients for name, each in found.items()} == {
        AGENTS: (CODEX, OPENCODE),
        CLAUDE_MD: (CLAUDE,),
        GEMINI_MD: (GEMINI,),
        f".codex/{AGENTS}": (CODEX,),
    }
    assert all("Loaded by" in client.get(f"/library/{each.id}/").text for each in found.values())


def test_it_marks_a_file_that_codex_cuts_off(client, shop):
    put(shop / AGENTS, "word\n" * 8000)
    assert "Codex reads only the first 32 KiB" in client.get("/library/").text


def test_it_filters_by_agent(client, shop):
    put_skill(shop / ".codex", "for-codex")
    put_skill(shop / ".gemini", "for-gemini")
    assert [each.item.name for each in client.get("/library/?client=codex").context["page"]] == ["for-codex"]


def test_someone_with_only_claude_code_sees_no_other_agent(client, project_dir):
    use(project_dir, CLAUDE)
    put_skill(project_dir / ".claude", NAME)
    put_skill(project_dir / ".agents", "a-colleagues")
    put(project_dir / GEMINI_MD, OLD)
    pages = [client.get(url).text for url in ("/library/", f"/library/{item().id}/")]
    assert not re.findall(r"Loaded by|Codex|a-colleagues|GEMINI\.md|Share it", "".join(pages))


def test_the_listing_is_measured_by_claude_codes_model_and_skills(project_dir):
    use(project_dir, CLAUDE, model="claude-sonnet-4-5")
    use(project_dir, CODEX, CODEX, model="gpt-5")
    put_skill(project_dir / ".codex", NAME)
    listing = listing_in(catalogue.load_items(), str(project_dir))
    assert (listing.model, listing.skills) == ("claude-sonnet-4-5", 0)


def test_another_agents_own_skill_can_be_edited_and_retired(shop, scratch_home):
    file = put_skill(scratch_home / ".codex", NAME)
    editing.save_text(item(), text_of(NAME, body="New.\n"), item().digest, clock.now())
    assert file.read_text().endswith("New.\n")
    editing.retire(item(), clock.now())
    assert list(tree(scratch_home / ".codex/retired")) == [f"skills/{NAME}/SKILL.md"]


@pytest.mark.parametrize(
    ("root", "links"), [(".claude", [".agents"]), (".agents", [".claude"]), (".codex", [".claude", ".agents"])]
)
def test_sharing_links_a_skill_for_the_others_and_undo_takes_the_links_back(client, shop, root, links):
    put_skill(shop / root, NAME)
    before, address = tree(shop), f"/library/{item().id}/share/"
    plan = client.get(address).context["plan"]
    assert tree(shop) == before

    for _ in range(2):
        client.post(address, {"client": plan.clients, "shown": plan.fingerprint})

    assert tree(shop) == before | {f"{each}/skills/{NAME}": f"-> ../../{root}/skills/{NAME}" for each in links}
    assert item().clients == ALL
    (change,) = Change.objects.listed()
    assert "a link to" in client.get(f"/history/{change.id}/").text
    undo(change)
    assert tree(shop) == before


def test_it_shares_nothing_that_was_not_shown(client, shop):
    put_skill(shop / ".claude", NAME)
    assert "nothing was written" in client.post(f"/library/{item().id}/share/", {"client": CODEX, "shown": "x"}).text
    assert not Change.objects.exists()


def test_without_links_it_copies_the_whole_folder_unless_that_holds_secrets(shop):
    put(shop / ".git/config", "symlinks = false\n")
    put(put_skill(shop / ".claude", NAME).parent / "references/notes.md", "Notes.\n")
    change = sharing.share(item(), ALL, clock.now())
    assert tree(shop / ".agents") == tree(shop / ".claude")
    undo(change)
    put(item().path.parent / ".env", "KEY=1\n")
    assert "too large or private" in sharing.plan_sharing(item(), ALL).obstacle


def test_it_refuses_what_would_not_load_or_would_clash(shop, config_dir):
    put_skill(shop / ".claude", "nameless", "---\ndescription: Has no name.\n---\nBody\n")
    put_skill(shop / ".claude", "twice")
    put_skill(shop / ".codex", "twice", body="Another.\n")
    put_skill(put_plugin(config_dir, "kit"), "inside")
    refusals = {
        "nameless": "has no name",
        str(shop / ".claude/skills/twice/SKILL.md"): "already",
        "kit:inside": "plugin",
    }
    for name, why in refusals.items():
        with pytest.raises(UserError, match=why):
            sharing.share(item(name), ALL, clock.now())
    assert not (shop / ".agents").exists()


def test_a_shared_skill_is_not_undone_from_under_its_links(shop):
    added = accepted(skill(shop, client=[CLAUDE]))
    shared = sharing.share(item(), ALL, clock.now())
    with pytest.raises(BuiltOn):
        undo(added)
    assert undo(shared) and undo(added) and tree(shop) == {}


@pytest.mark.django_db(transaction=True)
def test_the_command_shares_and_lists(shop):
    put_skill(shop / ".claude", NAME)
    put(shop / GEMINI_MD, OLD)
    assert f"Linked {shop / '.codex/skills' / NAME}" in run("skills", NAME, "--share", "--for", CODEX)
    assert [each["clients"] for each in json.loads(run("skills", "--json"))] == [[CLAUDE, CODEX, OPENCODE]]
    assert [each["clients"] for each in json.loads(run("skills", "--json", "--instructions"))] == [[GEMINI]]
    assert "claude-code,codex,opencode" in run("skills")
    with pytest.raises(CommandError, match="goes with --share"):
        run("skills", NAME, "--for", CODEX)
