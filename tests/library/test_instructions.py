"""Instruction files and hooks in the library."""

import json
import re

import pytest
from django.core.management import CommandError, call_command

from detection.models import Proposal
from ingest.installed.item import item_id
from ingest.installed.memory import memory_index
from skilldash.library.catalogue import load_instructions
from skilldash.library.instructions import setups
from skilldash.updating import update
from tests.library.files import put

pytestmark = pytest.mark.slow
NOTES = """\
# Shop

The shop sells bicycle parts to workshops. Prices are kept in cents, and every amount carries its currency.
Orders are never changed once they have been placed: a correction is a new order that refers to the old one.

- `docs/setup.md`: how to get a working checkout
- `docs/old-plan.md`: the plan
- Check your work with `npm run verify`.
"""


@pytest.fixture
def notes(shop):
    return put(shop.folder / "CLAUDE.md", NOTES)


def test_it_lists_each_file_with_what_it_costs(shop, notes):
    put(notes, "@docs/style.md\n<!-- " + "unseen " * 100 + "-->\n")
    put(shop.folder / "docs/style.md", "word " * 330)
    put(shop.folder / "AGENTS.md", "Other words.")
    put(shop.claude / "rules/api.md", "---\npaths: [api/**]\n---\n" + "word " * 660)
    put(memory_index(str(shop.folder)), "- A note\n")
    put(shop.config_dir / "CLAUDE.md", "Be brief.")
    shop.released().save()
    update()

    mine, project = setups(load_instructions())

    assert [(row.item.name, row.tokens, row.when) for row in project.files] == [
        ("CLAUDE.md", 5, "in every session"),
        (".claude/rules/api.md", 1000, "once api/** is read"),
        ("docs/style.md", 500, "in every session"),
        ("AGENTS.md", 4, "never read"),
        ("MEMORY.md", 3, "in every session"),
    ]
    assert (mine.tokens, project.tokens) == (3, 508)


def test_it_counts_how_often_a_hook_runs_and_runs_nothing(client, shop, notes, capsys):
    mark = shop.folder / "ran"
    put(notes, f"!`touch {mark}`\n\n@{mark}\n")
    handler = [{"type": "command", "command": f"touch {mark} --token=ghp_{'a1B2' * 9}"}]
    hooks = {
        "PostToolUse": [{"matcher": "Edit|Write", "hooks": handler}],
        "Stop": "odd",
        "SessionStart": [{"hooks": handler}],
    }
    put(shop.claude / "settings.json", json.dumps({"hooks": hooks}))
    shop.released().edit("a.py").write("b.py").bash("make").save()
    update()

    pages = client.get("/library/").text + client.get(f"/library/{item_id(notes)}/").text
    call_command("skills")

    for text in (pages, capsys.readouterr().out):
        assert re.search("(?i)runs about 3 times a session", text)
        assert "what it prints goes to the model" in text
        assert "a1B2" not in text
    assert not mark.exists()


def test_a_command_that_keeps_failing_is_replaced_under_the_guardrails(shop, notes):
    for _ in range(3):
        assert not shop.open()
        session = (
            shop.session().user("check it").bash("npm run verify", 'npm error Missing script: "verify"', error=True)
        )
        session.bash("npm run check").reply("Done.").save()
        update()

    shop.accept()

    assert notes.read_text() == NOTES.replace("run verify", "run check")
    for _ in range(3):
        look(shop, "docs/old-plan.md")
    assert not shop.open()


def look(shop, gone, found=""):
    session = shop.session().user("get going")
    session.call("Read", {"file_path": f"{shop.folder}/{gone}"}, "File does not exist.", error=True)
    (session.read(found) if found else session).reply("Done.").save()
    update()


def test_a_path_follows_its_file(client, shop, notes):
    put(shop.folder / "handbook/setup.md", "Steps.")
    for _ in range(3):
        look(shop, "docs/setup.md", "handbook/setup.md")

    assert "Mend a path that is gone" in client.get(f"/proposals/{shop.open().id}/").text
    shop.accept()

    assert notes.read_text() == NOTES.replace("docs/setup", "handbook/setup")


@pytest.mark.parametrize(
    ("gone", "opened", "place"),
    [
        ("src/db.rs", "src/db/orders.rs", "src/db/"),
        ("web/cart.js", "web/cart.ts", "web/cart.ts"),
        ("src/db.rs", "src/db/schema.sql", ""),
        ("config/app.json", "config/app.yaml", ""),
    ],
)
def test_a_module_that_was_split_or_ported_is_followed_without_a_failure(shop, notes, gone, opened, place):
    put(notes, f"{NOTES}Start from `{gone}`.\n")
    put(shop.folder / opened, "x")
    for _ in range(3):
        shop.session().user("get going").read(opened).reply("Done.").save()
    update()

    assert (shop.open().draft if shop.open() else "") == (place and f"{NOTES}Start from `{place}`.\n")


def test_the_terminal_shows_where_each_turn_found_a_path(shop, notes, capsys):
    put(shop.folder / "handbook/setup.md", "Steps.")
    for _ in range(3):
        look(shop, "docs/setup.md", "handbook/setup.md")

    call_command("suggest", "--show", shop.open().id)

    assert capsys.readouterr().out.count("docs/setup.md → handbook/setup.md") == 3


def test_a_failing_command_that_the_file_names_is_not_also_offered_as_a_new_rule(shop, notes):
    for _ in range(4):
        session = shop.session().user("check it")
        session.bash("npm run verify 2>&1 | tail", 'npm error Missing script: "verify"').bash("npm run check")
        session.bash("python -m pytest", "bash: python: command not found", error=True).bash("python3 -m pytest").save()
    update()
    rules = Proposal.objects.filter(kind="candidate", state="pending").values_list("summary", flat=True)

    assert ["python3" in each for each in rules.all()] == [True]
    shop.accept()
    update()
    assert "npm run check" in notes.read_text()
    assert ["python3" in each for each in rules.all()] == [True]


def test_a_reminder_that_names_the_file_is_not_offered_as_a_new_rule(shop, notes):
    put(notes, f"{NOTES}- Never use inline imports; always import at the top of the file.\n")
    session = shop.session().user("add the basket").edit("a.py").reply("Done.")
    session.user("never use inline imports, it's in CLAUDE.md").edit("a.py").save()
    update()

    assert not shop.open("candidate")


def test_the_entry_of_a_file_that_is_nowhere_goes(shop, notes):
    for _ in range(3):
        look(shop, "docs/old-plan.md")

    assert shop.open().draft == NOTES.replace("- `docs/old-plan.md`: the plan\n", "")


def test_a_path_that_is_back_needs_nothing(shop, notes):
    for _ in range(3):
        look(shop, "docs/old-plan.md")

    put(shop.folder / "docs/old-plan.md", "Back.")
    look(shop, "other.md")

    assert not shop.open()


def test_it_can_be_edited_but_not_retired(client, shop, notes):
    shop.released().save()
    update()
    [item] = load_instructions()

    client.post(f"/library/{item.id}/edit/", {"text": "Short.\n", "digest": item.digest, "save": "1"})
    client.post(f"/library/{item.id}/retire/")

    assert notes.read_text() == "Short.\n"
    with pytest.raises(CommandError, match="cannot be retired"):
        call_command("skills", "CLAUDE.md", "--retire")


@pytest.mark.parametrize(
    ("line", "gone"),
    [
        ("After the build, delete `dist/index.js`.", "dist/index.js"),
        ("Start from `web/index.js`.", "web/index.js"),
        ("- `config/keys.yml` must never be committed", "config/keys.yml"),
    ],
)
def test_a_namesake_is_no_move_and_a_rule_is_no_entry(shop, notes, line, gone):
    put(notes, f"{NOTES}{line}\n")
    put(shop.folder / "src/index.js", "x")
    for _ in range(3):
        look(shop, gone, "src/index.js")

    assert not shop.open()


@pytest.mark.parametrize(
    ("event", "group", "more", "cost"),
    [
        ("PreToolUse", {"hooks": [{"command": "x", "if": "Bash(git push *)"}]}, {}, "runs for Bash(git push *)"),
        ("SessionStart", {"matcher": "compact", "hooks": [{"command": "x"}]}, {}, "runs when that happens"),
        ("Stop", {"hooks": [{"command": "x"}]}, {"disableAllHooks": True}, "never runs, because of disableAllHooks"),
    ],
)
def test_a_hook_that_seldom_or_never_runs_says_so(shop, notes, event, group, more, cost):
    put(shop.claude / "settings.json", json.dumps({"hooks": {event: [group]}, **more}))
    shop.released().bash("ls").save()
    update()

    assert [row.cost for setup in setups(load_instructions()) for row in setup.hooks] == [cost]
