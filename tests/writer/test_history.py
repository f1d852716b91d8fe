"""What History and `skilldash undo` say, and their ways past an edit or a folder that is gone."""

import io

import pytest
from django.core.management import CommandError, call_command

from skilldash.candidates.rule_files import rule_plan
from skilldash.models import Change
from tests.review.proposals import state_of
from tests.writer.workshop import swap

RULE = "- Use pnpm, not npm.\n"


def run(*arguments):
    call_command("undo", *map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


def press(client, change, **fields):
    return client.post(f"/history/{change.id}/undo/", fields, follow=True).text


def test_it_names_the_rule_and_the_project(shop, client):
    change = shop.rule(RULE, name="use-pnpm")
    shop.accept(rule_plan("- Be brief.", None), "be-brief")
    page = client.get("/history/").text
    assert (title := f"Added the rule use-pnpm to CLAUDE.md in {shop.folder.name}") in page
    assert title in client.get(f"/history/{change.id}/").text
    assert "Added the rule be-brief to CLAUDE.md for all projects" in page
    change.proposal.delete()
    assert "Added the rule “Use pnpm, not npm.” to CLAUDE.md" in client.get("/history/").text


@pytest.mark.parametrize("kind", ["rule", "new_skill", "guard"])
def test_it_says_that_the_folder_has_gone_and_follows_it_when_told(shop, tmp_path, kind):
    first, second = (getattr(shop, kind)(name) for name in ("first", "second"))
    renamed = shop.folder.rename(shop.folder.with_name("renamed"))
    with pytest.raises(CommandError, match=r"no longer at .* --moved-to"):
        run(first.id)
    with pytest.raises(CommandError, match="Nothing of change"):
        run(first.id, "--moved-to", tmp_path)
    assert state_of(first.proposal) == "accepted"
    assert Change.objects.get(id=second.id).path == second.path

    assert str(renamed) in run(first.id, "--moved-to", renamed)
    assert f"removed {renamed}" in run()
    assert sorted(path.name for path in renamed.rglob("*") if path.is_file()) == ["SKILL.md", "exclude"]
    assert not shop.folder.exists()


def test_the_page_asks_where_the_folder_is_and_lets_it_go(shop, client):
    change = shop.rule(RULE)
    renamed = shop.folder.rename(shop.folder.with_name("renamed"))
    assert "Where it is now" in press(client, change)
    assert "full path." in press(client, change, moved_to="renamed")
    assert "changed no file" in press(client, change, anyway="", moved_to="")
    assert (state_of(change.proposal), (renamed / "CLAUDE.md").read_text()) == ("pending", RULE)


def test_both_routes_offer_to_keep_a_rewording(shop, client):
    change = shop.rule(RULE)
    swap(shop.rules, "not", "never")
    with pytest.raises(CommandError, match="--anyway"):
        run()
    assert "Undo, and keep my edit" in press(client, change)
    assert "left your edit in" in press(client, change, anyway="")
    assert "left your edit in" in client.get(f"/history/{change.id}/").text
    assert "never" in shop.rules.read_text()
