import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError
from markdown_it import MarkdownIt

from ingest.models import Project
from tests.transcripts import START, Transcript

SECTIONS = ["Captured Volume", "Top Skills", "Top Commands", "Agent Invocations", "Anomalies", "Suggestions"]


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def failed_run(transcript, agent):
    return transcript.call("Agent", {"subagent_type": agent}, "API Error: 500", error=True)


def messages(found):
    return [each["message"] for each in found]


def test_it_prints_six_sections_even_without_sessions(markdown):
    text = markdown()
    assert re.findall("^## (.*)", text, re.MULTILINE) == SECTIONS
    assert "No sessions are stored" in text


def test_it_keeps_the_json_shape(config_dir, report):
    session = Transcript(config_dir).command("gsd:plan-phase", "5 --fast").skill("lint")
    session.agent("reviewer", totalDurationMs=3000).agent("reviewer", totalDurationMs=1000).save()
    found = report()
    assert datetime.fromisoformat(found["generatedAt"]).tzinfo == UTC
    counts = {"skillEvents": 2, "commandEvents": 1, "agentEvents": 4, "agentPairs": 2, "installedSkills": 0}
    assert found["counts"].items() >= counts.items()
    assert found["skillStats"][1].items() >= {"key": "lint", "count": 1, "lastSeen": "2026-03-02T09:00:15.000Z"}.items()
    assert found["commandStats"] == [{"key": "/gsd:plan-phase", "count": 1}]
    agent = {"agent": "reviewer", "invocations": 2, "completed": 2, "failed": 0, "avgDurationMs": 2000}
    assert found["agentStats"][0].items() >= agent.items()
    assert found["anomalies"] == found["suggestions"] == []


def test_it_cuts_only_the_markdown_to_ten_rows(config_dir, markdown, report):
    session = Transcript(config_dir).user("go")
    for number in range(12):
        session.skill(f"skill-{number:02}")
    session.save()
    assert markdown().count("`skill-") == 10
    assert len(report()["skillStats"]) == 12


def test_it_writes_to_a_file_instead(config_dir, markdown, tmp_path):
    Transcript(config_dir).user("go").skill("日本語").save()
    assert markdown("--out", tmp_path / "new" / "report.md") == ""
    assert "`日本語`" in (tmp_path / "new" / "report.md").read_text(encoding="utf-8")
    markdown("--json", "--out", tmp_path / "report.json")
    assert json.loads((tmp_path / "report.json").read_text())["skillStats"][0]["key"] == "日本語"


def test_it_covers_one_project(config_dir, report):
    for project, count in (("shop", 3), ("blog", 1)):
        for _ in range(count):
            Transcript(config_dir, f"/code/{project}").user("go").skill(f"{project}-skill").bash("make").save()
    for project, count in (("shop", 3), ("blog", 1)):
        found = report("--project", f"/code/{project}")
        assert [(each["key"], each["count"]) for each in found["skillStats"]] == [(f"{project}-skill", count)]
        assert found["counts"]["sessions"] == count


def test_it_reports_nothing_for_a_folder_without_sessions(config_dir, report, project_dir):
    Transcript(config_dir, "/code/blog").user("go").skill("lint").save()
    assert report("--project", project_dir)["counts"]["skillEvents"] == 0


def test_it_leaves_out_an_excluded_project(config_dir, report, data_dir):
    Transcript(config_dir, "/code/blog").user("go").skill("lint").save()
    assert report()["counts"]["skillEvents"] == 1
    (data_dir / "config.yaml").write_text("exclude_projects: [/code/blog]")
    assert report()["counts"]["skillEvents"] == 0
    assert not Project.objects.filter(excluded=False).exists()


def test_it_counts_records_and_not_session_starts(config_dir, report):
    session = Transcript(config_dir).user("go").skill("early")
    session.time += timedelta(days=10)
    session.user("again").skill("late").bash("make").save()
    assert [each["key"] for each in report("--as-of", "2026-03-05")["skillStats"]] == ["early"]
    found = report("--as-of", "2026-03-12", "--since", "3d")
    assert [each["key"] for each in found["skillStats"]] == ["late"]
    assert (found["counts"]["sessions"], found["counts"]["turns"], found["counts"]["toolCalls"]) == (1, 1, 2)


def test_it_counts_a_fork_s_copies_once(config_dir, report):
    original = Transcript(config_dir).user("go").skill("lint").save()
    original.fork(config_dir).user("more").bash("make").save()
    found = report()
    assert (found["counts"]["skillEvents"], found["counts"]["toolCalls"], found["tokens"]["output"]) == (1, 2, 100)


def test_it_follows_a_session_that_grows(config_dir, report):
    session = Transcript(config_dir).user("go").bash("make").save()
    assert report()["counts"]["toolCalls"] == 1
    session.bash("make", error=True).refused("rm x").save()
    assert (report()["counts"]["toolCalls"], report()["counts"]["failedCalls"]) == (3, 1)


@pytest.mark.parametrize(
    "arguments",
    [
        ("--since", "soon"),
        ("--as-of", "2026-13-01"),
        ("--as-of", "9999-12-31"),
        ("--project", "/no/such"),
        ("--dry-run",),
    ],
)
def test_it_names_a_bad_value(markdown, arguments):
    with pytest.raises(CommandError, match=re.escape(arguments[-1])):
        markdown(*arguments)


@pytest.mark.parametrize("name", ["a|b", "a\\|b", "a\\\\|b", "x`<b>y", "\x1b[2Jz\n## Top | \x9b", "[x](http://x)\\"])
def test_it_keeps_a_hostile_name_in_its_cell(config_dir, markdown, name):
    session = Transcript(config_dir).user("go").skill(name)
    for _ in range(3):
        failed_run(session, name)
    session.save()
    text = markdown()
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)
    html = MarkdownIt("commonmark").enable("table").render(text)
    assert (html.count("<h2>"), html.count("<code>"), "<b>" in html, "<a " in html) == (6, 3, False, False)
    assert re.search(r"</code></td>\s*<td[^>]*>3</td>", html)


def test_it_is_silent_about_unloaded_skills_until_any_has_loaded(config_dir, report, install):
    install("idle", days=60)
    Transcript(config_dir).user("go").bash("make").save()
    assert report()["anomalies"] == []
    Transcript(config_dir).user("go").skill("other").save()
    found = report()
    assert found["anomalies"] == [
        {"kind": "skill-never-loaded", "message": 'Skill "idle" is installed but has never been loaded.'}
    ]
    assert found["counts"]["installedSkills"] == 1


def test_it_does_not_report_what_was_installed_yesterday(config_dir, report, install):
    install("fresh", days=1)
    install("ship", days=1, command=True)
    Transcript(config_dir).user("go").skill("other").save()
    assert report()["anomalies"] == report()["suggestions"] == []


def test_it_suggests_idle_skills_and_unused_commands(config_dir, report, install):
    for name in ("idle", "busy"):
        install(name, days=90)
    for name in ("ship", "tidy"):
        install(name, days=90, command=True)
    Transcript(config_dir, start=days_ago(40.5)).user("go").skill("idle").skill("busy").command("tidy").save()
    Transcript(config_dir, start=days_ago(2)).user("go").skill("busy").save()
    expected = [
        'Skill "idle" has not been loaded for 40 days.',
        'Command "/ship" is installed but has never been used.',
    ]
    assert messages(report()["suggestions"]) == messages(report("--since", "7d")["suggestions"]) == expected
    assert report("--since", "7d")["anomalies"] == []
    assert messages(report("--as-of", days_ago(30).date())["suggestions"])[0].startswith('Command "/ship"')


def test_it_takes_a_project_s_skill_for_unused_whatever_its_namesake_does(config_dir, project_dir, report, install):
    install("deploy", days=60, root=project_dir / ".claude")
    install("shared", days=60)
    Transcript(config_dir, project_dir, start=days_ago(1)).user("go").bash("make").save()
    Transcript(config_dir, "/code/blog", start=days_ago(1)).user("go").skill("deploy").skill("shared").save()
    assert ["deploy" in each for each in messages(report("--project", project_dir)["anomalies"])] == [True]


@pytest.mark.parametrize(("failed", "completed", "reported"), [(2, 1, True), (2, 0, False), (2, 2, False)])
def test_it_reports_an_agent_that_fails_over_half_of_three_runs(config_dir, report, failed, completed, reported):
    session = Transcript(config_dir).user("go")
    for _ in range(failed):
        failed_run(session, "reviewer")
    for _ in range(completed):
        session.agent("reviewer")
    session.save()
    assert [each["kind"] for each in report()["anomalies"]] == ["agent-fails-more-than-completes"] * reported


def test_it_gives_an_unfinished_run_no_duration(config_dir, report):
    Transcript(config_dir).user("go").agent("scout", "async_launched").save()
    found = report()
    expected = {"invocations": 1, "completed": 0, "failed": 0, "unfinished": 1, "background": 1, "avgDurationMs": None}
    assert found["agentStats"][0].items() >= expected.items()
    assert (found["counts"]["agentEvents"], found["counts"]["agentPairs"]) == (1, 0)


def test_it_counts_runs_that_overlap_in_one_session_as_parallel(config_dir, report):
    session = Transcript(config_dir).user("go").agent("scout", totalDurationMs=15_000)
    session.agent("scout", totalDurationMs=1000).agent("scout", totalDurationMs=1000).save()
    Transcript(config_dir, start=START).user("go").agent("scout", totalDurationMs=15_000).save()
    assert report()["agentStats"][0]["parallel"] == 2


def test_it_lists_a_skill_as_wanted_until_it_exists(config_dir, report, markdown, install):
    Transcript(config_dir).user("go").call("Skill", {"skill": "commit"}, "Unknown skill: commit", error=True).save()
    assert (report()["skillStats"], report()["wantedSkills"][0]["key"]) == ([], "commit")
    assert "`commit` does not exist" in markdown()
    install("commit", days=0)
    assert report()["wantedSkills"] == []


def test_it_gives_unused_skills_one_line(config_dir, report, markdown, install):
    names = [f"idle-{number:02}" for number in range(26)]
    for name in (*names, "old-a", "old-b"):
        install(name, days=90)
    for name in ("old-ab", "ship"):
        install(name, days=90, command=True)
    Transcript(config_dir, start=days_ago(40)).user("go").skill("old-a").skill("old-b").save()

    found = report()

    [anomaly] = found["anomalies"]
    assert (anomaly["kind"], anomaly["names"]) == ("skill-never-loaded", names)
    assert all(f'"{name}"' in anomaly["message"] for name in names)
    assert messages(found["suggestions"]) == [
        '2 skills have not been loaded for 30 days or more: "old-a", "old-b".',
        '2 commands are installed but have never been used: "/old-ab", "/ship".',
    ]
    [line] = [line for line in markdown().splitlines() if "idle-" in line]
    assert line.startswith("- 26 skills are installed but have never been loaded: `idle-00`, ")
    assert line.endswith("`idle-09`, and 16 more with `--json`.")
