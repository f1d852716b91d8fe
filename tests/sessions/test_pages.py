import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ingest import clock
from ingest.models import Project, Session, Turn
from ingest.pipeline import ingest
from tests.browser import assert_accessible
from tests.transcripts import Transcript

MARKUP = '<img src=x onerror="alert(1)">'


def write_history(config_dir):
    shop = Transcript(config_dir, id="shop").user("Fix the cart").skill("deps").read("a.py").edit("a.py")
    shop.bash("npm test", "1 failing", error=True).refused("npm i", "use pnpm").bash("pnpm i").agent("Explore")
    shop.user("Tidy it").read("a.py").edit("a.py").bash("pnpm test").reply("Tidy.").save()
    Transcript(config_dir, "/code/blog", id="blog", day=3).command("post").bash("hugo", error=True).save()
    ingest()


@pytest.fixture
def history(db, config_dir):
    write_history(config_dir)


def listed(client, query):
    return [row.session.id for row in client.get(f"/sessions/?{query}").context["rows"]]


def correction():
    return Turn.objects.get(text="use pnpm")


@pytest.mark.parametrize(
    ("query", "sessions"),
    [
        ("", ["blog", "shop"]),
        ("q=pnpm", ["shop"]),
        ("q=%22*", []),
        ("since=2026-03-04", ["blog"]),
        ("until=2026-03-03", ["shop"]),
        ("intent=debug", ["shop"]),
        ("workflow=Refactor-Safe", ["shop"]),
        ("skill=deps", ["shop"]),
        ("skill=*&since=2026-03-04", ["blog"]),
        ("skill=gone", []),
        ("outcome=failure", ["blog"]),
        ("kind=correction", ["shop"]),
        ("command=post", ["blog"]),
        ("agent=Explore", ["shop"]),
        ("agent=Explore&failed=1", []),
        ("step=pnpm+test", ["shop"]),
        ("step=pnpm+test&failed=1", []),
        ("step=hugo&failed=1", ["blog"]),
        ("failed=1&q=hugo", ["blog"]),
    ],
)
def test_it_filters_the_list(client, history, query, sessions):
    assert listed(client, query) == sessions


def test_it_filters_by_project_and_by_local_time(client, history):
    blog = Session.objects.get(id="blog")
    start = clock.local_time(blog.started_at)
    assert listed(client, f"project={blog.project_id}") == ["blog"]
    assert listed(client, f"weekday={start.weekday()}&hour={start.hour}") == ["blog"]
    assert listed(client, f"hour={(start.hour + 5) % 24}") == []


@pytest.mark.parametrize("query", ["project=x", "since=0001-01-01", "until=9999-12-31", "hour=99", "skill=%00"])
def test_it_reports_a_bad_filter_and_leaves_it_out(client, history, query):
    response = client.get(f"/sessions/?{query}&page=x")
    assert "is left out" in response.text
    assert len(response.context["rows"]) == 2


def test_it_hides_an_excluded_project(client, history):
    Project.objects.filter(name="shop").update(excluded=True)
    assert listed(client, "") == ["blog"]
    assert client.get("/sessions/shop/").status_code == client.get(f"/turns/{correction().uuid}/").status_code == 404


@pytest.mark.parametrize("address", ["/sessions/", "/sessions/?q=pnpm&skill=deps", "/sessions/shop/"])
def test_it_needs_no_more_queries_for_more_sessions(client, history, config_dir, address):
    def queries():
        client.get(address)
        with CaptureQueriesContext(connection) as captured:
            client.get(address)
        return len(captured)

    few = queries()
    for day in range(5, 15):
        Transcript(config_dir, day=day).user("pnpm").skill("deps").bash("pnpm i").save()
    ingest()
    assert queries() == few <= 20


def test_it_says_what_to_do_with_no_sessions(client, db):
    assert "No sessions yet" in client.get("/sessions/").text
    assert "No session matches" in client.get("/sessions/?q=x").text


def test_it_links_a_matching_command_to_its_turn(client, history):
    tidy = Turn.objects.get(text="Tidy it")
    assert f"#turn-{tidy.uuid}" in client.get('/sessions/?q="pnpm test"').text


def test_it_shows_the_timeline(client, history):
    text = client.get("/sessions/shop/").text
    for shown in ("1 failing", "typed when refusing a call", "Before", "chosen by the model", "Explore: Look", "Tidy."):
        assert shown in text


def test_it_leads_from_a_turn_to_its_place(client, history):
    uuid = correction().uuid
    assert client.get(f"/turns/{uuid}/").url == f"/sessions/shop/#turn-{uuid}"
    assert f'id="turn-{uuid}"' in client.get("/sessions/shop/").text
    assert client.get("/turns/gone/").status_code == 404


def test_it_relabels_a_message_only_by_post(client, history):
    address = f"/turns/{correction().uuid}/kind/"
    assert client.get(f"{address}?kind=other").status_code == 405
    client.post(address, {"kind": "praise"})
    assert correction().kind == "correction"
    assert "teaching, your label" in client.post(address, {"kind": "teaching"}, follow=True).text


def test_it_keeps_markup_as_text(client, db, config_dir):
    odd = Transcript(config_dir, f"/code/{MARKUP}", id="odd", gitBranch=MARKUP).user(MARKUP).skill(MARKUP)
    odd.bash(f"run {MARKUP}", MARKUP, error=True).call(f'{MARKUP}\n"', {}).agent(MARKUP).edit(f"{MARKUP}/a.py")
    odd.refused(MARKUP, f"no, {MARKUP}").reply(MARKUP).save()
    ingest()
    for address in ("/sessions/", "/sessions/odd/"):
        text = client.get(address, {"q": MARKUP, "agent": MARKUP}).text
        assert "&lt;" in text
        assert "<img src=x" not in text


def test_it_loads_the_calls_of_a_long_session_on_demand(page, client, config_dir):
    long = Transcript(config_dir, id="long").user("Go")
    for number in range(260):
        long.bash(f"make part{number}")
    long.save()
    ingest()
    assert "part259" not in client.get("/sessions/long/").text
    assert "part259" in client.get("/sessions/long/?calls=1").text
    page.goto("/sessions/long/")
    page.get_by_text("260 calls").click()
    page.get_by_text("make part259").wait_for()
    assert page.locator("h1").count() == 1


def test_it_searches_relabels_and_undoes_in_a_browser(page, config_dir):
    write_history(config_dir)
    page.goto("/sessions/")
    page.get_by_role("searchbox").fill("pnpm")
    page.keyboard.press("Enter")
    page.locator("mark").first.wait_for()
    assert_accessible(page)
    page.get_by_role("link", name="1 message").click()
    page.locator(":target").get_by_text("Relabel").click()
    assert_accessible(page)
    page.get_by_role("button", name="teaching").click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_text("labelled automatically again").wait_for()
    assert correction().kind == "correction"
