"""The library's pages."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ingest.installed import read_installed
from ingest.models import Turn
from skilldash.library.versions import versions_of
from skilldash.updating import update
from tests.library.files import put, put_plugin, put_skill, text_of
from tests.library.shop import EMOJI, RELEASE


@pytest.fixture
def url(shop):
    shop.correct(*EMOJI[:2])
    return f"/library/{shop.item.id}/"


def save(client, shop, text, digest=None):
    form = {"text": text.replace("\n", "\r\n"), "digest": digest or shop.item.digest, "save": ""}
    return client.post(f"/library/{shop.item.id}/edit/", form, follow=True)


def test_it_says_what_to_do_when_it_is_empty(client, db):
    assert "No skills, commands or agents yet" in client.get("/library/").text
    assert "No two skills have met yet" in client.get("/agents/").text


def test_it_lists_every_level_with_the_budget(client, shop, url):
    put(shop.config_dir / "commands/standup.md", "Say what changed.")
    put_skill(put_plugin(shop.config_dir, "tools"), "lint")

    page = client.get("/library/").text

    assert all(text in page for text in (">release<", ">standup<", ">tools:lint<", "of 8,000 characters"))
    assert ">release<" not in client.get("/library/?level=user").text


def test_it_lists_in_a_fixed_number_of_queries(client, shop, url):
    with CaptureQueriesContext(connection) as few:
        client.get("/library/")
    count = len(few)
    for name in "abcde":
        put_skill(shop.claude, name)
    shop.use(*"abcde", times=2)

    with CaptureQueriesContext(connection) as many:
        client.get("/library/")

    assert len(many) == count


def test_it_shows_progress_activations_and_corrections(client, url):
    page = client.get(url).text

    assert all(text in page for text in ("2 of 3 corrections", EMOJI[0], "by the model", "<h4>Steps</h4>"))


def test_it_shows_a_hostile_file_as_text_and_masks_its_secrets(client, shop, url):
    put(shop.path, text_of("release", "<img src=x>", "<script>x</script> ![a](//b.test/c) ghp_" + "a1B2" * 9))

    page = client.get(url).text.partition('id="description"')[0]

    assert not any(text in page for text in ("<script>x", "<img src=x", 'b.test/c" alt', "a1B2a1B2"))


def test_it_shows_what_a_pattern_that_it_mostly_covers_would_add(client, shop):
    put(shop.path, RELEASE + "\nRun `./scripts/sign.sh`, `./scripts/notes.sh` and `./scripts/upload.sh`.\n")
    for _ in range(6):
        session = shop.session().user("hmm")
        for script in ("sign", "notes", "upload", "announce"):
            session.bash(f"./scripts/{script}.sh")
        session.reply("Done.").save()
        shop.session().user("what is a basket?").read("a.py").reply("A list.").save()
    update()

    assert "<code>./scripts/announce.sh</code>" in client.get(f"/library/{shop.item.id}/").text


def test_it_finds_an_item_by_name(client, shop, url):
    assert client.get("/library/find/?name=release").url == url
    assert "Nothing matches" in client.get("/library/find/?name=gone&project=9", follow=True).text


def test_it_saves_an_edit_and_keeps_each_lines_ending(client, shop, url):
    put(shop.path, "One\r\nTwo\nThree\r\n")

    save(client, shop, "One\nTwo\nThree\nFour\n")

    assert shop.text == "One\r\nTwo\nThree\r\nFour\r\n"


def test_it_keeps_what_was_typed_when_the_file_has_changed(client, shop, url):
    digest = shop.item.digest
    put(shop.path, "Theirs\n")

    page = save(client, shop, "Mine\n", digest).text

    assert "has changed since you opened it" in page
    assert "Mine" in page
    assert shop.text == "Theirs\n"


def test_it_changes_only_the_description(client, shop, url):
    client.post(f"{url}description/", {"description": "Ships: all.", "digest": shop.item.digest})

    assert shop.text == RELEASE.replace("Prepares a release of the shop. Use when asked to release.", "'Ships: all.'")


@pytest.mark.parametrize("action", ["edit", "description", "retire", "versions/1/reinstate"])
def test_it_never_changes_a_plugins_file(client, config_dir, db, action):
    path = put_skill(put_plugin(config_dir, "tools"), "lint")
    [item] = read_installed()

    client.post(f"/library/{item.id}/{action}/", {"text": "x", "description": "x", "digest": item.digest, "save": ""})

    assert path.read_text() == item.text


def test_it_never_writes_through_a_link_out_of_the_project(client, shop, url, tmp_path):
    outside = put(tmp_path / "elsewhere.md", RELEASE)
    shop.path.unlink()
    shop.path.symlink_to(outside)

    assert "leads outside" in save(client, shop, "Mine\n").text
    assert outside.read_text() == RELEASE


def test_it_retires_a_whole_folder_and_restores_it(client, shop, url):
    put(shop.path.parent / "references/notes.md", "Notes")

    page = client.post(f"{url}retire/", follow=True)
    assert not shop.path.parent.exists()
    assert (shop.claude / "retired/skills/release/references/notes.md").exists()

    client.post(f"/library/retired/{page.context['retired'][0].id}/restore/")
    assert shop.text == RELEASE


def test_it_rolls_back_several_versions(client, shop, url):
    for text in ("Second\n", "Third\n"):
        save(client, shop, text)
    assert "Third" in client.get(f"{url}compare/?from=1&to=3").text

    client.post(f"{url}versions/1/roll-back/")

    assert shop.text == RELEASE


def test_it_stops_at_a_hand_edit_and_shows_it(client, shop, url):
    save(client, shop, "Second\n")
    put(shop.path, "Second\nHandmade\n")
    save(client, shop, "Second\nHandmade\nFourth\n")

    page = client.post(f"{url}versions/1/roll-back/", follow=True).text
    assert "A hand edit is in the way" in page
    assert shop.text == "Second\nHandmade\nFourth\n"

    client.post(f"{url}versions/1/reinstate/", {"digest": shop.item.digest})
    assert shop.text == RELEASE
    assert [each.label for each in versions_of(shop.item)] == [
        "As found",
        "Edited",
        "Edited by hand",
        "Edited",
        "Edited",
    ]


def test_it_detaches_a_correction_and_assigns_it_again(client, shop, url):
    turn = Turn.objects.get(text=EMOJI[0])
    correction = f"/library/corrections/{turn.uuid}/"
    assert correction in client.get(f"/sessions/{turn.session_id}/").text

    client.post(f"{correction}detach/{shop.item.id}/")
    assert "1 of 3 corrections" in client.get(url).text

    client.post(f"{correction}assign/", {"item": shop.item.id})
    assert "2 of 3 corrections" in client.get(url).text


@pytest.mark.parametrize("action", ["retire", "description", "versions/1/roll-back"])
def test_it_changes_nothing_on_get(client, url, action):
    assert client.get(f"{url}{action}/").status_code == 405
