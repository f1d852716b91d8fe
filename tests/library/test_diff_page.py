"""Deciding on a refinement."""

import pytest

from detection.models import Proposal
from detection.refinement.proposals import allowance_of
from detection.refresh import refresh
from ingest import clock
from ingest.config import Config
from skilldash.writer.undoing import undo
from skilldash.writer.writing import FileChanged
from tests.library.files import put
from tests.library.shop import EMOJI, RELEASE, TAGS
from tests.review.proposals import form_of, press, state_of

pytestmark = pytest.mark.slow


@pytest.fixture
def proposal(shop):
    shop.correct(*EMOJI, *TAGS)
    return shop.open()


def hunk_id(proposal, word):
    return next(hunk["id"] for hunk in proposal.details["hunks"] if word in hunk["title"])


def test_it_shows_the_corrections_behind_each_hunk_and_both_meters(client, proposal):
    page = client.get(f"/proposals/{proposal.id}/").text

    assert page.count('class="diff library-hunk"') == 2
    assert all(text in page for text in (EMOJI[0], TAGS[0], "of 20%", "of 60%"))


def test_it_writes_only_the_accepted_hunks_and_never_offers_the_others_again(client, shop, proposal):
    press(client, proposal, "save", **{f"hunk-{hunk_id(proposal, 'gpg')}": "reject"})
    press(client, proposal, "accept")

    assert ("emoji" in shop.text, "gpg" in shop.text) == (True, False)
    shop.correct(*TAGS)
    refresh(clock.now() + 8 * clock.DAY)
    assert not shop.open()


def test_it_writes_an_edited_hunk_in_the_files_line_endings(client, shop):
    put(shop.path, RELEASE.replace("\n", "\r\n"))
    shop.correct(*EMOJI)
    proposal = shop.open()

    press(client, proposal, "save", **{f"wording-{hunk_id(proposal, 'emoji')}": "- Plain text only.\n- Always."})
    press(client, proposal, "accept")

    assert shop.text == RELEASE.replace("back.\n", "back.\n- Plain text only.\n- Always.\n").replace("\n", "\r\n")


def test_a_hunk_that_was_just_reworded_or_rejected_is_accepted_at_once(client, shop, proposal):
    choices = {f"wording-{hunk_id(proposal, 'emoji')}": "- Plain text.", f"hunk-{hunk_id(proposal, 'gpg')}": "reject"}
    press(client, proposal, "accept", **choices)

    assert shop.text == RELEASE.replace("back.\n", "back.\n- Plain text.\n")


def test_rewording_one_hunk_does_not_let_an_unseen_one_through(client, shop):
    shop.correct(*EMOJI)
    form = form_of(client, proposal := shop.open())
    shop.correct(*TAGS)
    assert len(shop.open().details["hunks"]) == 2

    page = press(client, proposal, "accept", form, **{f"wording-{hunk_id(proposal, 'emoji')}": "- Plain text."}).text

    assert "not what was shown" in page and "- Plain text." in page
    assert shop.text == RELEASE


def test_it_keeps_the_users_choices_when_fresh_evidence_rewords_a_hunk(client, shop, proposal):
    choices = {f"wording-{hunk_id(proposal, 'emoji')}": "- Plain text.", f"hunk-{hunk_id(proposal, 'gpg')}": "reject"}
    press(client, proposal, "save", **choices)

    shop.correct("never use any emoji", "always avoid gpg for signing tags")
    assert "Never use any emoji." in shop.open().draft
    shop.accept()

    assert shop.text == RELEASE.replace("back.\n", "back.\n- Plain text.\n")


def test_it_explains_an_edit_that_goes_over_the_limit(client, shop, proposal):
    press(client, proposal, "save", **{f"wording-{hunk_id(proposal, 'emoji')}": "word " * 100})

    page = press(client, proposal, "accept").text

    assert "one refinement may change 20%" in page
    assert shop.text == RELEASE


def test_it_ignores_a_whole_text_that_is_posted(client, shop, proposal):
    press(client, proposal, "accept", text="Something else entirely")

    assert "Something else" not in shop.text


def test_it_writes_nothing_to_a_changed_file_and_makes_the_diff_afresh(client, shop, proposal):
    form = form_of(client, proposal)
    mine = put(shop.path, RELEASE.replace("# Release\n", "# Release\n\nMine.\n")).read_bytes()

    assert "nothing was written" in press(client, proposal, "accept", form).text
    assert shop.path.read_bytes() == mine

    press(client, proposal, "accept")
    assert "Mine." in shop.text
    assert "with the way back.\n- " in shop.text


def test_it_asks_a_command_to_look_again_at_a_changed_file(shop, proposal):
    put(shop.path, "\n".join([RELEASE, "Mine."]))

    with pytest.raises(FileChanged):
        shop.accept(proposal)

    assert "Mine." in shop.open().draft


@pytest.mark.parametrize("text", [None, RELEASE + "\nNever use emojis in notes.\n\nNever sign tags with gpg.\n"])
def test_it_says_when_the_file_is_gone_or_needs_it_no_longer(client, shop, proposal, text):
    put(shop.path, text) if text else shop.path.unlink()

    page = press(client, proposal, "accept").text

    assert "no longer" in page
    assert state_of(proposal) == "pending"


def test_it_returns_to_the_inbox_after_an_undo(shop, proposal):
    undo(shop.accept(proposal))
    refresh(clock.now())

    assert [each.id for each in Proposal.objects.filter(kind="refinement", state="pending")] == [proposal.id]
    change = shop.accept()
    assert allowance_of(shop.item, Config()).spent == len(change.after) - len(change.before)


def test_the_skills_page_tells_a_rejected_hunk_from_a_dismissal(client, shop, proposal):
    press(client, proposal, "save", **{f"hunk-{hunk_id(proposal, 'gpg')}": "reject"})
    press(client, proposal, "accept")

    page = client.get(f"/library/{shop.item.id}/").text

    assert ("You rejected this hunk" in page, "You dismissed" in page) == (True, False)
