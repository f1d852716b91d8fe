"""Periods, projects, models and agents against each other."""

import re

import pytest
from django.core.management import CommandError
from django.db.models import F

from ingest.models import Session, Tally
from ingest.pipeline import ingest
from skilldash.usage import activity
from skilldash.usage.scope import Scope
from tests.transcripts import Transcript
from tests.usage.test_costs import link, words
from tests.usage.test_page import busy, links

WEEK = "?since=2026-03-02&until=2026-03-08"


def headline(page, label):
    return words(re.search(rf"<dt>{label} .*?</div>", page, re.DOTALL)[0])


def compared(page, name):
    table = re.search(rf'id="compare-{name}".*?<tbody>(.*?)</tbody>', page, re.DOTALL)[1]
    return [words(row) for row in re.findall("<tr>.*?</tr>", table, re.DOTALL)], links(table)


def calls(config_dir, day, failed, passed):
    session = Transcript(config_dir, day=day).user("build it")
    for number in range(failed + passed):
        session.bash("make", "boom", error=number < failed)
    session.save()


@pytest.fixture
def two_agents(config_dir, db):
    first, second = busy(config_dir), Transcript(config_dir).user("list the files").bash("ls").save()
    ingest()
    Session.objects.filter(id=second.id).update(client="codex")
    return first, second


def test_it_gives_each_headline_its_change_on_as_many_days_before(config_dir, usage):
    for day in (-8, -7, -1, 0, 3, 6, 7):
        busy(config_dir, day=day)
    page = usage(WEEK)
    assert "23 Feb 2026 to 1 Mar 2026" in page
    assert headline(page, "Sessions").endswith("3 Up 50% from 2")
    assert headline(page, "Skill activations").endswith("6 Up 50% from 4")
    assert headline(page, "Failed calls").endswith("17% Same")


def test_it_moves_a_rate_by_points(config_dir, usage):
    calls(config_dir, -7, failed=20, passed=20)
    calls(config_dir, 0, failed=2, passed=38)
    page = usage(WEEK)
    assert headline(page, "Failed calls").endswith("5.0% Down 45 points from 50%")
    assert '<span class="good">Down' in page


def test_it_calls_no_change_good_or_bad_that_rests_on_a_few_calls(config_dir, usage):
    calls(config_dir, -7, failed=2, passed=3)
    calls(config_dir, 0, failed=1, passed=4)
    assert '<span class="">Down 20 points' in usage(WEEK)


def test_it_compares_the_halves_of_a_range_that_has_nothing_before_it(config_dir, usage):
    for day in (0, 3, 8, 10, 11, 14):
        busy(config_dir, day=day)
    page = usage()
    assert headline(page, "Sessions").endswith("6 Up 4× by halves: 1, then 4")
    assert link(page, "its second") == "?since=2026-03-10&until=2026-03-16"


def test_the_halves_leave_out_no_early_days(config_dir, usage):
    for day in (0, 1, 2, 3, 4, 16, 22, 26):
        busy(config_dir, day=day)
    assert headline(usage(), "Sessions").endswith("by halves: 4, then 3")


def test_it_gives_no_change_on_a_short_history_and_offers_a_range_with_one(config_dir, usage):
    for day in range(8):
        busy(config_dir, day=day)
    page = usage()
    assert "usage-change" not in page
    assert "usage-change" in usage(links(re.search('<a href="[^"]*">compare the last 4 days', page)[0])[0])


def test_it_reports_the_period_before_as_json(config_dir, report):
    for day in (-8, -3, 0, 3):
        busy(config_dir, day=day)
    found = report("--since", "2026-03-02", "--as-of", "2026-03-08")
    assert (found["counts"]["sessions"], found["previous"]["sessions"]) == (2, 1)
    assert report()["previous"] is None


def test_it_compares_projects_and_leads_to_their_sessions(config_dir, usage, client):
    shop, blog = busy(config_dir), Transcript(config_dir, "/code/blog").user("list the files").bash("ls").save()
    rows, urls = compared(usage(), "projects")
    assert rows[0].startswith("shop 1 1 of 6 17%") and rows[1].startswith("blog 1 0 of 1 0%")
    listed = client.get(urls[1]).text
    assert blog.id in listed and shop.id not in listed


def test_it_adds_up_the_smallest_of_many_projects(config_dir, usage, report):
    for number in range(34):
        Transcript(config_dir, f"/code/p{number}").user("list the files").bash("ls").save()
    rows, _ = compared(usage(), "projects")
    assert len(rows) == 31 and rows[-1].startswith("4 others 4 0 of 4")
    assert len(report()["projectStats"]) == 34


def test_it_offers_no_choice_of_agent_to_someone_with_only_claude_code(config_dir, usage):
    busy(config_dir)
    page = usage()
    assert 'name="client"' not in page and "compare-clients" not in page


def test_it_compares_agents(two_agents, usage, report):
    rows, _ = compared(usage(), "clients")
    assert rows[0].startswith("Claude Code 1 1 of 6") and rows[1].startswith("Codex 1 0 of 1")
    assert {each["key"]: each["toolCalls"] for each in report()["clientStats"]} == {"claude-code": 6, "codex": 1}


def test_it_keeps_to_one_agent_in_every_figure_and_link(two_agents, usage, report):
    page = usage("?client=codex")
    assert "0 of 1" in headline(page, "Failed calls")
    assert all("client=codex" in url for url in links(page) if url.startswith(("/sessions/?", "?")))
    found = report("--client", "codex")
    assert (found["client"], found["counts"]["toolCalls"], found["skillStats"]) == ("codex", 1, [])


def test_it_counts_a_call_without_a_recorded_result_in_no_rate(two_agents, usage):
    Tally.objects.filter(session=two_agents[1].id).update(unknown_calls=F("calls"))
    page = usage()
    assert "1 of 6" in headline(page, "Failed calls") and "leaves out 1 call without a recorded result" in page


def test_it_leaves_out_an_agent_that_was_switched_off(two_agents, usage, data_dir):
    assert "compare-clients" in usage()
    (data_dir / "config.yaml").write_text("disabled_agents: [codex]")
    page = usage()
    assert "compare-clients" not in page and "1 of 6" in headline(page, "Failed calls")


def test_it_says_when_an_agent_has_no_sessions_or_does_not_exist(two_agents, usage, report):
    assert "No sessions with OpenCode" in usage("?client=opencode")
    assert "There is no such agent. That filter is ignored." in usage("?client=hal")
    with pytest.raises(CommandError, match="--client takes one of claude-code, "):
        report("--client", "hal")


@pytest.mark.parametrize(
    ("days", "shown"),
    [
        (range(20), "2 Mar 2026 to 21 Mar 2026"),
        ([0], "24 Feb 2026 to 2 Mar 2026"),
        ([-60, *range(20)], "2 Mar 2026 to 21 Mar 2026"),
        ([-300, *range(0, 20, 19)], "2 Mar 2026 to 21 Mar 2026"),
        (range(-180, 20, 11), "22 Dec 2025 to 20 Mar 2026"),
    ],
)
def test_it_fits_the_default_range_to_the_activity(config_dir, usage, days, shown):
    for day in days:
        Transcript(config_dir, day=day).user("list the files").save()
    assert f"All projects, {shown}" in usage()


def test_it_adds_up_quarters_that_a_caller_has_made_or_picked(config_dir, db):
    busy(config_dir), busy(config_dir, day=1)
    ingest()
    stored = activity.quarters_of(Scope())
    assert activity.totals(Scope(), stored[::-1]) == activity.totals(Scope(), stored)
    shared = activity.Quarter(stored[0].at, ["one", "two"], stored[0].sums)
    assert (found := activity.totals(Scope(), [shared])).sessions == 2 and found.turns == 2
