import pytest

from detection.models import Proposal, StoredPattern
from skilldash.updating import update
from tests.candidates.habits import COMMANDS, regenerate_fixtures
from tests.transcripts import Transcript

pytestmark = pytest.mark.slow


@pytest.fixture
def sessions(db, config_dir, project_dir):
    made = regenerate_fixtures(config_dir, project_dir, range(2))
    update()
    return made


def test_it_says_what_to_do_without_patterns(client):
    assert "Nothing recurs yet" in client.get("/patterns/").text


def test_it_lists_what_is_below_the_threshold_with_the_reason(client, sessions, django_assert_num_queries):
    with django_assert_num_queries(6):
        page = client.get("/patterns/?status=below").context["page"]
    assert len(page) > 1
    assert all(row.reason and row.sessions < 3 for row in page)


def test_it_filters_by_words_kind_and_project(client, sessions):
    def kinds(query):
        return {row.kind for row in client.get(f"/patterns/?{query}").context["page"]}

    assert kinds("q=snapshot&kind=command") == {"command"}
    assert not kinds("q=nothing-like-it") | kinds("project=user") | kinds(f"project={'9' * 30}")
    assert kinds("status=all&order=odd&page=odd")


def test_every_pattern_has_a_page_and_can_become_a_candidate(client, sessions):
    for row in StoredPattern.objects.all():
        assert client.get(f"/patterns/{row.id}/").status_code == 200
        page = client.post(f"/patterns/{row.id}/candidate/", follow=True)
        assert not page.context["plan"].obstacle


def test_a_candidate_made_by_hand_stays_and_gathers_evidence(client, sessions, config_dir, project_dir):
    row = StoredPattern.objects.filter(kind="routine").latest("usefulness")
    assert client.get(f"/patterns/{row.id}/candidate/").status_code == 405
    for _ in range(2):
        client.post(f"/patterns/{row.id}/candidate/")
    made = Proposal.objects.get()
    regenerate_fixtures(config_dir, project_dir, [3])
    update()
    assert Proposal.objects.get(id=made.id).occurrences == 3


def test_it_makes_a_candidate_of_a_single_turn(client, sessions):
    client.post(f"/turns/{sessions[0].request_uuid}/candidate/")
    update()
    made = Proposal.objects.get()
    assert (made.occurrences, made.turn_uuids) == (1, [sessions[0].request_uuid])
    assert COMMANDS[0] in made.draft
    assert "no longer stored" in client.post("/turns/unknown/candidate/", follow=True).text


def test_it_shows_markup_from_a_transcript_as_text(client, config_dir):
    for day in range(3):
        session = Transcript(config_dir, day=day).user("<script>alert(1)</script> ship the widget")
        session.call('mcp__x__<img src="x">\n', {}).bash("make '<b id=x>'").save()
    update()
    ids = StoredPattern.objects.values_list("id", flat=True)
    paths = [
        "/patterns/",
        *(f"/patterns/{id}/" for id in ids),
        *(f"/proposals/{p.id}/" for p in Proposal.objects.all()),
    ]
    pages = "".join(client.get(path).text for path in paths)
    assert "&lt;" in pages
    assert not [markup for markup in ("<script>alert", '<img src="x"', "<b id=x>") if markup in pages]
