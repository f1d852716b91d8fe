"""The written rules that are still being broken."""

import os

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from detection.breaches.rules import broken_rules
from ingest.installed.item import item_id
from skilldash.library.catalogue import load_instructions
from skilldash.updating import update
from tests.library.files import put
from tests.transcripts import START

pytestmark = pytest.mark.slow
RULES = """\
# Shop

- Never run `git push --force`.
- Never use inline imports; always import at the top of the file.
- Do not add Co-Authored-By lines to commits.
- Always run the linter before you commit.
- Do not edit files in `src/generated/` by hand.
- Never edit `*.lock` unless a merge has broken it.
- `text.py`: name and PIN settings
- After a change, build the site and fix any issues.
"""


def write_rules(shop, day=0):
    path = put(shop.folder / "CLAUDE.md", RULES)
    os.utime(path, (START.timestamp() + day * 86400,) * 2)
    return path


def answer(shop, text):
    return shop.session().user("add the basket").edit("a.py").reply("Done.").user(text).edit("a.py").save()


def broken_lines():
    update()
    return [rule.line for item in load_instructions() for rule in broken_rules(item)]


def test_the_page_and_the_command_show_each_with_its_turns(client, shop, capsys):
    path = write_rules(shop)
    sessions = [
        shop.session().user("send it up").bash("git push origin main --force").save(),
        answer(shop, "no, never use inline imports"),
        shop.session().user("add a field").edit("src/generated/api.ts").save(),
    ]
    update()

    page = client.get(f"/library/{item_id(path)}/").text
    call_command("skills", "CLAUDE.md")

    assert all(f"/sessions/{session.id}/#turn-" in page for session in sessions)
    assert "3 rules still broken" in client.get("/library/").text
    for text in (page, capsys.readouterr().out):
        assert text.count("1 time in 1 session") == 3
        assert "no, never use inline imports" in text
        assert "src/generated/api.ts" in text


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("no inline imports! I told you", [4]),
        ("you used an inline import again, move it to the top", [4]),
        ("again, no Co-Authored-By in commits", [5]),
        ("you forgot to run the linter before the commit", [6]),
        ("no, use an inline import here", []),
        ("no, don't run the linter before this commit", []),
        ("no, the text should show the name and the PIN", []),
        ("that's wrong, fix only the issues that are still valid", []),
    ],
)
def test_a_correction_counts_if_it_says_what_the_rule_says(shop, text, lines):
    write_rules(shop)
    answer(shop, text)

    assert broken_lines() == lines


@pytest.mark.parametrize(
    ("asked", "path"),
    [("patch api.ts by hand", "src/generated/api.ts"), ("go on", "src/generated.ts"), ("go on", "yarn.lock")],
)
def test_an_edit_that_was_asked_for_or_may_be_allowed_breaks_nothing(shop, asked, path):
    write_rules(shop)
    shop.session().user(asked).edit(path).save()

    assert broken_lines() == []


def test_what_happened_before_the_rule_was_written_does_not_count(shop):
    answer(shop, "no, never use inline imports")
    shop.session().user("add a field").edit("src/generated/api.ts").save()
    write_rules(shop, day=shop.day + 1)

    assert broken_lines() == []


def test_the_library_asks_no_more_for_more_files_and_more_forbidden_edits(client, shop):
    def queries_after(names):
        for name in names:
            put(shop.claude / f"rules/{name}.md", "- Always spell out the units.\n")
            shop.session().user("add a field").edit(f"src/generated/{name}.ts").save()
        update()
        with CaptureQueriesContext(connection) as queries:
            assert "1 rule still broken" in client.get("/library/").text
        return len(queries)

    write_rules(shop)
    assert queries_after("ab") == queries_after("cdef")
