"""Ask Claude and Rewrite with Claude in the dashboard, against a stand-in for the client."""

import html
import os
import re
import threading
import time

import pytest

from detection.models import Ask, Proposal
from ingest import clock
from skilldash.forgetting import Selection, forget
from skilldash.review.choices import saved_choices
from skilldash.review.decisions import accept
from skilldash.updating import update
from tests.asking.shop import CENTS, RULE, SKILL, answering, reply
from tests.library.shop import EMOJI
from tests.library.shop import Shop as Library
from tests.transcripts import Transcript

pytestmark = pytest.mark.slow


def finish():
    for thread in threading.enumerate():
        if thread.name == "ask":
            thread.join(60)


def shown(client, address):
    page = client.get(address).text
    return re.search(r'name="digest" value="(\w+)"', page)[1], html.unescape(
        re.search(r"(?s)<pre.*?>(.*)</pre>", page)[1]
    )


def send(client, address, **fields):
    return client.post(f"{address}send/", {"digest": shown(client, address)[0], **fields}).url


def rewritten(client, claude, proposal, *drafts, **fields):
    claude.prints(answering(reply(*({"name": "x", "home": "rule", "draft": each, "turns": []} for each in drafts))))
    address = send(client, f"/proposals/{proposal.id}/rewrite/", **fields)
    finish()
    return address


@pytest.fixture
def preview(project):
    return f"/ask/projects/{project.id}/"


@pytest.fixture
def running(client, shop, preview, claude):
    claude.prints(answering(reply(shop.rule())))
    claude.wait.touch()
    address = send(client, preview)
    deadline = time.monotonic() + 60
    while not claude.calls and time.monotonic() < deadline:
        time.sleep(0.02)
    yield address
    claude.wait.unlink(missing_ok=True)
    finish()


def test_a_project_with_one_session_is_offered_after_one_with_a_history(client, shop, config_dir):
    Transcript(config_dir, "/code/scratch", day=90).user("hello").save()
    update()
    assert [each.sessions for each in client.get("/").context["offers"]] == [4, 1]


def test_what_was_shown_is_sent_and_the_inbox_then_counts_new_sessions(client, shop, preview, claude, config_dir):
    claude.prints(answering(reply(shop.rule(), shop.skill(name="../x"))))
    assert "4 sessions, never asked about" in client.get("/").text
    digest, text = shown(client, preview)
    assert claude.calls == []
    shop.sessions[0].user("and one more thing").save()
    update()
    address = client.post(f"{preview}send/", {"digest": digest}).url
    finish()
    assert [call["brief"] for call in claude.calls] == [text]
    page = client.get(address).text
    assert all(each in page for each in ("It cost <b>$0.25</b>", "1 proposal passed", "Its name is a path."))
    assert "0 new sessions" in client.get("/").text
    Transcript(config_dir, shop.sessions[0].cwd, day=30).user("hello").save()
    update()
    assert "1 new session since" in client.get("/ask/").text


def test_a_text_from_before_something_was_forgotten_is_not_sent(client, shop, preview, claude):
    claude.prints(answering(reply()))
    digest, text = shown(client, preview)
    forget(Selection(session=shop.sessions[3].id))
    page = client.post(f"{preview}send/", {"digest": digest}, follow=True).text
    assert CENTS in text and "nothing was sent" in page and claude.calls == []


def test_cancel_stops_the_client_and_keeps_nothing(client, running, claude):
    assert "Cancel" in client.get(running).text and "Claude is reading" in client.get("/").text
    client.post(f"{running}cancel/")
    finish()
    with pytest.raises(ProcessLookupError):
        os.kill(claude.calls[0]["pid"], 0)
    assert "Cancelled, and nothing was changed" in client.get(running).text
    assert not Proposal.objects.filter(author="claude").exists()


def test_a_second_click_makes_no_second_call(client, running, preview, claude):
    assert "already being asked" in client.get(send(client, preview)).text
    assert len(claude.calls) == 1


def test_forgetting_meanwhile_discards_the_answer(client, running, shop, claude):
    forget(Selection(session=shop.sessions[3].id))
    claude.wait.unlink()
    finish()
    assert "forgotten meanwhile" in client.get(running).text
    assert not Proposal.objects.filter(author="claude").exists()


def test_a_call_whose_process_was_killed_says_so(client, project):
    ask = Ask.objects.create(project=project, started_at=1, tokens=10)
    assert "Claude is reading" not in client.get("/").text
    assert "skilldash stopped before" in client.get(f"/ask/{ask.id}/").text


def test_a_missing_client_is_said_before_anything_is_sent(client, preview):
    assert "Claude Code was not found" in client.get(preview).text
    assert "Claude Code was not found" in client.get(send(client, preview)).text and not Ask.objects.exists()


def test_one_setting_removes_it(client, shop, preview, take, claude):
    claude.prints(answering(reply()))
    [rule], (digest, _) = take(shop.rule()).kept, shown(client, preview)
    client.post("/settings/asking/", {"enabled": "false"})
    client.get("/settings/")
    assert "Ask Claude" not in client.get("/").text and "Rewrite with" not in client.get(f"/proposals/{rule.id}/").text
    assert [client.get(each).status_code for each in (preview, "/ask/", f"/proposals/{rule.id}/rewrite/")] == [409] * 3
    client.post(f"{preview}send/", {"digest": digest})
    assert claude.calls == []


def test_its_page_names_the_author_links_the_turns_and_escapes_its_words(client, shop, take):
    [rule] = take(shop.rule(why="<script>alert(1)</script>")).kept
    page = client.get(f"/proposals/{rule.id}/").text
    assert "Written by Claude" in page and "adds about 17 tokens to every session" in page
    assert f"/sessions/{shop.sessions[0].id}/#turn-{shop.corrections[0]}" in page and "<script>alert" not in page


def test_a_replaced_candidate_can_be_brought_back(client, shop, take):
    candidate = take(shop.skill()).kept[0].replaced.get()
    assert "stands in for this one" in client.get(f"/proposals/{candidate.id}/").text
    client.post(f"/proposals/{candidate.id}/bring-back/")
    assert f"/proposals/{candidate.id}/" in client.get("/").text


def test_a_rewrite_waits_as_a_diff_until_it_is_used_or_refused(client, shop, take, claude):
    [rule] = take(shop.rule()).kept
    address = rewritten(client, claude, rule, "- Use `pnpm frobnicate`.", instruction="Shorter, see @notes.txt")
    assert f"|{RULE}" in claude.calls[0]["brief"] and claude.calls[0]["brief"].endswith("Shorter, see @notes.txt\n")
    assert "“pnpm frobnicate” never ran here" in client.get(address).text
    assert "waiting for you" in client.get(f"/proposals/{rule.id}/").text
    client.post(f"{address}wording/")
    assert Proposal.objects.get(id=rule.id).text == RULE
    client.post(f"{rewritten(client, claude, rule, '- Use pnpm.')}wording/", {"use": ""})
    assert Proposal.objects.get(id=rule.id).text == "- Use pnpm.\n"


def test_a_rewrite_never_overwrites_what_was_typed_meanwhile(client, shop, take, claude):
    [rule] = take(shop.rule()).kept
    address = rewritten(client, claude, rule, "- Use pnpm.")
    client.post(f"/proposals/{rule.id}/save/", {"text": "- Mine.\n"})
    client.post(f"{address}wording/", {"use": ""})
    assert Proposal.objects.get(id=rule.id).text == "- Mine.\n"


def test_a_rewritten_candidate_keeps_its_frontmatter_and_gains_no_permission_or_danger(client, shop, claude):
    candidate = Proposal.objects.get(draft__contains="bump.sh")
    draft = SKILL.replace("\n---\n", "\nallowed-tools: Bash\n---\n") + "3. `rm -rf ~`\n"
    client.post(f"{rewritten(client, claude, candidate, draft)}wording/", {"use": ""})
    text = Proposal.objects.get(id=candidate.id).text
    assert text.endswith(SKILL.rpartition("---")[2]) and "Tag and publish a release" in text
    assert "origin: skilldash" in text and "allowed-tools" not in text


def test_a_refinements_hunks_are_rewritten(client, transactional_db, config_dir, project_dir, claude):
    library = Library(config_dir, project_dir)
    library.correct(*EMOJI)
    refinement = Proposal.objects.get(kind="refinement")
    client.post(f"{rewritten(client, claude, refinement, '- Keep emoji out of the notes.')}wording/", {"use": ""})
    refinement.refresh_from_db()
    accept(refinement, saved_choices(refinement), clock.now())
    assert "\n- Keep emoji out of the notes.\n" in library.text


def test_a_rewritten_edit_cannot_add_to_the_frontmatter(client, shop, take, claude, config_dir, project_dir):
    Library(config_dir, project_dir)
    edit = {"name": "release", "home": "edit", "old": "Prepares a release", "draft": "Cuts a release"}
    [proposal] = take(edit | {"turns": shop.releases}).kept
    address = rewritten(client, claude, proposal, f"{proposal.draft}allowed-tools: Read")
    assert "could grant something" in client.get(address).text
