import html
import re
from datetime import UTC, datetime

import pytest

from ingest.analysis.labels import relabel
from ingest.installed.item import item_id
from ingest.models import Project, Turn
from ingest.pipeline import ingest
from tests.transcripts import Transcript

CHARTS = ["activity", "week", "tokens", "activations", "skills", "commands", "agents", "durations", "failures"]
CHARTS += ["failing", "corrections", "intent", "workflow"]


def busy(config_dir, cwd="/code/shop", **when):
    session = Transcript(config_dir, cwd, **when).user("fix the cart bug").skill("lint").read("a.py").edit("a.py")
    session.bash("make test", "boom", error=True).bash("make test").agent("reviewer", totalDurationMs=4000)
    return session.interrupt().command("ship").reply("Done.").save()


def figure(page, name):
    return re.search(rf'<figure[^>]* id="chart-{name}".*?</figure>', page, re.DOTALL)[0]


def table(page, name):
    rows = re.findall(r"<tr><th scope=\"row\">(.*?)</tr>", figure(page, name), re.DOTALL)
    return [[html.unescape(cell) for cell in re.split("(?:<[^>]*>)+", row) if cell] for row in rows]


def links(text):
    return [html.unescape(url) for url in re.findall(r'href="([^"]*)"', text)]


def test_it_says_what_to_do_without_sessions(usage):
    assert "No sessions yet" in usage()


def test_it_draws_every_chart_for_one_session_of_long_ago(config_dir, usage):
    busy(config_dir, day=-900)
    page = usage()
    assert re.findall(r'<figure[^>]* id="chart-(\w+)"', page) == CHARTS
    for name in CHARTS:
        drawn = figure(page, name)
        assert drawn.count("chart-axis-title") == 2 and drawn.count("<title>") == len(table(page, name)) > 0, name


def test_it_leads_from_every_mark_to_the_sessions_behind_it(config_dir, usage, client):
    behind, earlier = busy(config_dir), busy(config_dir, day=-30)
    elsewhere = busy(config_dir, "/code/blog")
    ingest()
    page = usage(f"?project={Project.objects.get(name='shop').id}&since=2026-03-01&until=2026-03-03")
    for url in {url for name in CHARTS for url in links(figure(page, name))}:
        listed = client.get(url).text
        assert (behind.id in listed, earlier.id in listed, elsewhere.id in listed) == (True, False, False), url


def test_it_shows_the_report_s_figures_with_their_denominators(config_dir, usage, report):
    busy(config_dir)
    page, counts = usage(), report()["counts"]
    assert (counts["failedCalls"], counts["toolCalls"], counts["turns"]) == (1, 6, 2)
    assert table(page, "failures") == [["Mon 2 Mar 2026", "17% (1 of 6)"]]
    assert table(page, "failing") == [["make test", "50% (1 of 2)"]]
    assert table(page, "corrections")[0][2] == "50% (1 of 2)"
    assert table(page, "skills") == [["lint", *"1010", "2 Mar 2026"], ["ship", *"1100", "2 Mar 2026"]]


@pytest.mark.parametrize(
    ("name", "day", "hour"),
    [
        ("America/Los_Angeles", "Sun 1 Mar 2026", "Sunday, 22:00 to 23:00"),
        ("Asia/Kathmandu", "Mon 2 Mar 2026", "Monday, 12:00 to 13:00"),
    ],
)
def test_it_uses_the_user_s_time_zone(config_dir, usage, zone, name, day, hour):
    zone(name)
    busy(config_dir, start=datetime(2026, 3, 2, 6, 20, tzinfo=UTC))
    page = usage()
    assert (table(page, "activity")[0][0], table(page, "week")[0][0]) == (day, hour)


def test_it_follows_summer_time(config_dir, usage, zone):
    zone("Europe/Berlin")
    for day in (23, 30):
        busy(config_dir, start=datetime(2026, 3, day, 9, tzinfo=UTC))
    assert [row[0] for row in table(usage(), "week")] == ["Monday, 10:00 to 11:00", "Monday, 11:00 to 12:00"]


@pytest.mark.parametrize(("days", "grain"), [(200, "week"), (1000, "month")])
def test_it_groups_a_long_range_and_loses_nothing(config_dir, usage, days, grain):
    for day in (-days, -1, 0):
        busy(config_dir, day=day)
    page = usage("?since=2000-01-01")
    assert f"Activity by {grain}" in page
    assert sum(int(row[1]) for row in table(page, "activity")) == 6


def test_it_draws_rates_by_week_once_days_would_be_noise(config_dir, usage):
    for day in (-40, 0, 1):
        busy(config_dir, day=day)
    page = usage()
    assert len(table(page, "activity")) == 3
    assert table(page, "failures")[1] == ["2 Mar to 3 Mar 2026", "17% (2 of 12)"]


def test_it_offers_a_way_out_of_an_empty_range(config_dir, usage):
    busy(config_dir)
    assert "Show the latest activity" in usage("?since=2020-01-01&until=2020-12-31")


@pytest.mark.parametrize(
    "query", ["since=soon", "until=9999-12-31", "since=2026-04-01&until=2026-03-02", "project=x", f"project={'9' * 30}"]
)
def test_it_reports_a_bad_filter_and_still_shows_data(config_dir, usage, query):
    busy(config_dir)
    page = usage(f"?{query}")
    assert "That filter is ignored" in page and table(page, "activity")


def test_it_links_each_finding_to_its_remedy(config_dir, usage, install):
    path = install("idle", days=60)
    session = Transcript(config_dir).user("go").skill("lint")
    asked = session.records[0]["uuid"]
    session.call("Skill", {"skill": "commit"}, "Unknown skill: commit", error=True)
    for _ in range(3):
        session.call("Agent", {"subagent_type": "reviewer"}, "API Error", error=True)
    session.save()
    assert links(re.search('id="advice".*?</section>', usage(), re.DOTALL)[0]) == [
        "/sessions/?since=2026-02-24&until=2026-03-02&agent=reviewer&failed=1",
        f"/library/{item_id(path)}/#description",
        f"/library/{item_id(path)}/#retire",
        f"/sessions/{session.id}/#turn-{asked}",
    ]


def test_it_shows_a_hostile_name_as_text(config_dir, usage):
    name = '"><script>x</script>\n&'
    Transcript(config_dir).user("go").skill(name).agent(name, totalDurationMs=5).save()
    assert "<script>x" not in usage()


def test_it_shows_every_change_at_once(config_dir, usage, install):
    session = busy(config_dir)
    assert table(usage(), "activity")[0][1] == "2"
    session.user("and the footer").reply("Done.").save()
    assert table(usage(), "corrections")[0][1] == "0% (0 of 3)"
    relabel(Turn.objects.get(text="and the footer").uuid, "correction")
    assert table(usage(), "corrections")[0][1] == "33% (1 of 3)"
    path = install("idle", days=60)
    assert "never been loaded" in usage()
    path.unlink()
    assert "never been loaded" not in usage()


def test_it_needs_a_fixed_number_of_queries(config_dir, client, django_assert_max_num_queries):
    for day in range(15):
        busy(config_dir, day=day)
    ingest()
    with django_assert_max_num_queries(48):
        client.get("/usage/")
    with django_assert_max_num_queries(15):
        client.get("/usage/")


def test_it_folds_unused_skills_into_one_line_that_opens_on_their_remedies(config_dir, usage, install):
    busy(config_dir)
    paths = [install(f"idle-{number}", days=60) for number in range(5)]

    shown, _, folded = re.search('id="advice".*?</section>', usage(), re.DOTALL)[0].partition("</summary>")

    assert "5 skills are installed but have never been loaded." in shown
    assert "idle-" not in shown
    assert all(f"/library/{item_id(path)}/#retire" in folded for path in paths)
