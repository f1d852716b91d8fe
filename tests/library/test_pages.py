"""The library's pages."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from detection.models import Proposal
from ingest import clock
from ingest.installed import read_installed
from ingest.installed.item import item_id
from ingest.models import Turn
from skilldash.library.editing import save_text
from skilldash.library.versions import versions_of
from skilldash.models import Change
from skilldash.updating import update
from skilldash.writer import undoing
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.writing import write
from tests.library.files import put, put_plugin, put_skill, text_of
from tests.library.shop import EMOJI, RELEASE

pytestmark = pytest.mark.slow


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

    assert all(text in page for text in (">release<", ">standup<", ">tools:lint<", "of 30,000 characters"))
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


def describe(client, shop, description, digest=None):
    form = {"description": description, "digest": digest or shop.item.digest}
    return client.post(f"/library/{shop.item.id}/description/", form, follow=True)


@pytest.mark.parametrize(
    ("old", "shown"),
    [
        ("Fixes issue #12 and more", "Fixes issue #12 and more"),
        ("Posts to the # channel", "Posts to the # channel"),
        ("Fixes issue #12\n  and more", "Fixes issue #12 and more"),
        ("Fixes the\n  issue #12", "Fixes the issue #12"),
        ('"Never closed', "Never closed"),
        ("'Never closed\n\n  over lines", "Never closed over lines"),
        ("Runs on\nwithout an indent", "Runs on without an indent"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_it_shows_and_replaces_the_whole_of_a_description_that_yaml_misreads(client, shop, url, old, shown, newline):
    text = "---\nname: release\ndescription: {}\nmodel: opus  # kept\n---\nBody\n"
    put(shop.path, text.format(old).replace("\n", newline))
    assert f">{shown}</textarea>" in client.get(url).text

    describe(client, shop, "Ships #1.")

    assert shop.text == text.format("'Ships #1.'").replace("\n", newline)


def test_it_keeps_a_comment_that_is_set_off_from_the_description(client, shop, url):
    put(shop.path, text_of("release", "Old  # why"))

    describe(client, shop, "New")

    assert shop.text == text_of("release", "New  # why")


@pytest.mark.parametrize(
    ("text", "typed", "digest", "problem"),
    [
        (RELEASE, "Mine --- all", None, "cannot hold ---"),
        (RELEASE, "Mine", "stale", "has changed since"),
        ("---\nname: [a\n  b: : c\ndescription: Old\n---\n", "Mine", None, "too broken"),
    ],
)
def test_it_gives_back_a_description_that_it_cannot_save(client, shop, url, text, typed, digest, problem):
    put(shop.path, text)

    page = describe(client, shop, typed, digest).text

    assert problem in page
    assert f">{typed}</textarea>" in page
    assert shop.text == text


@pytest.mark.parametrize("action", ["edit", "description"])
def test_it_gives_back_what_was_typed_for_a_file_that_has_gone(client, shop, url, action):
    client.post(f"{url}retire/")

    page = client.post(f"{url}{action}/", {"text": "<Mine>", "description": "<Mine>", "save": ""}).text

    assert "&lt;Mine&gt;</textarea>" in page


@pytest.mark.parametrize("submit", [save, describe])
def test_a_double_click_on_save_saves_once_and_reports_no_failure(client, shop, url, submit):
    digest = shop.item.digest
    submit(client, shop, "Mine\n", digest)

    page = submit(client, shop, "Mine\n", digest)

    assert [str(each) for each in page.context["messages"]] == ["Saved release."]
    assert Change.objects.count() == 1


def test_two_saves_that_both_read_the_old_file_make_one_change(shop):
    item = shop.item

    assert save_text(item, "Mine", item.digest, 1) == save_text(item, "Mine", item.digest, 2)


def test_saving_the_same_text_is_no_failure(client, shop, url):
    assert [each.level_tag for each in save(client, shop, RELEASE).context["messages"]] == ["info"]


@pytest.mark.parametrize("file", ["skills/release/SKILL.md", "agents/tester.md"])
def test_a_double_click_on_retire_retires_once(client, shop, url, file):
    url = f"/library/{item_id(put(shop.claude / file, text_of('tester')))}/"
    client.post(f"{url}retire/")

    assert client.post(f"{url}retire/").url == client.get(url).url == "/library/"
    assert Change.objects.count() == 1
    assert client.post("/library/0123456789/retire/").status_code == 404


def test_it_warns_before_and_after_retiring_a_skill_that_an_agent_preloads(client, shop, url):
    warning = "The agent shipper preloads release"
    assert "Retire anyway" not in client.get(url).text
    put(shop.config_dir / "agents/shipper.md", text_of("shipper", "Ships.\nskills: [release]"))

    assert warning in client.get(url).text
    assert warning in client.post(f"{url}retire/", follow=True).text


def test_it_does_not_warn_if_a_namesake_takes_the_skills_place(client, shop, url):
    put(shop.claude / "agents/shipper.md", text_of("shipper", "Ships.\nskills: [release]"))
    own = put_skill(shop.config_dir, "release")

    assert "Retire anyway" not in client.get(f"/library/{item_id(own)}/").text


def test_it_warns_of_retiring_an_agent_that_a_skill_runs_in(client, shop, url):
    put_skill(shop.claude, "audit", description="Audits.\ncontext: fork\nagent: scout")
    agent = put(shop.claude / "agents/scout.md", text_of("scout"))

    assert "The skill audit runs in scout" in client.get(f"/library/{item_id(agent)}/").text


def rollback_form(client, url, number=1):
    page = client.get(f"{url}compare/?from={number}").text
    return f"{url}versions/{number}/roll-back/", {"shown": re.search(r'name="shown" value="(\w+)"', page)[1]}


def labels(shop):
    return [each.label for each in versions_of(shop.item)]


def test_it_rolls_nothing_back_from_a_stale_page(client, shop, url):
    save(client, shop, "Second\n")
    form = rollback_form(client, url)
    save(client, shop, "Unseen\n")

    page = client.post(*form, follow=True).text

    assert "has changed since that page was shown" in page
    assert "Unseen" in page
    assert shop.text == "Unseen\n"


def test_it_shows_all_that_a_rollback_removes_whichever_versions_are_compared(client, shop, url):
    for text in ("Second\n", "Latest\n"):
        save(client, shop, text)

    assert "Latest" in client.get(f"{url}compare/?from=1&to=2").text


def test_a_rollback_is_one_change_that_can_be_undone(client, shop, url):
    shop.correct(EMOJI[2])
    refinement = shop.accept().proposal
    save(client, shop, "Third\n")
    form = rollback_form(client, url)

    client.post(*form)
    undo = list(client.post(*form, follow=True).context["messages"])[-1].extra_tags
    assert (shop.text, labels(shop), shop.open()) == (RELEASE, ["As found"], refinement)

    client.post(undo)
    assert (shop.text, labels(shop)) == ("Third\n", ["As found", "Refined", "Edited"])
    assert Proposal.objects.get(id=refinement.id).state == "accepted"
    assert "cooldown ends" in client.get(url).text.lower()


def test_rollbacks_are_undone_in_turn(client, shop, url):
    for text in ("Second\n", "Third\n"):
        save(client, shop, text)
    for number in (2, 1):
        client.post(*rollback_form(client, url, number))

    texts = [undoing.undo(undoing.find_change(None)) and shop.text for _ in range(4)]

    assert texts == ["Second\n", "Third\n", "Second\n", RELEASE]


def test_a_rollback_is_not_in_the_way_of_undoing_the_version_that_it_restored(client, shop, url):
    for text in ("Second\n", "Third\n"):
        save(client, shop, text)
    client.post(*rollback_form(client, url, 2))

    undoing.undo(Change.objects.earliest("id"))

    assert shop.text == RELEASE
    assert not Change.objects.filter(state="written")


def test_a_rollback_leaves_the_other_files_of_a_change_alone(client, shop, url):
    other = put_skill(shop.claude, "other")
    writes = tuple(FileWrite(path, path.read_bytes(), b"Mended") for path in (shop.path, other))
    write(Plan(Change.Kind.EDIT, shop.folder, writes), clock.now())

    client.post(*rollback_form(client, url))

    assert (shop.text, other.read_text()) == (RELEASE, "Mended")
    assert labels(shop) == ["As found", "Edited", "Rolled back"]
