"""From skills used together to an agent."""

import json
import re
import tarfile

import pytest
from django.core.management import call_command

from detection.composition.groups import Sitting, coactivation
from detection.models import Proposal
from ingest import clock
from ingest.clock import DAY
from ingest.config import Config
from ingest.errors import UserError
from ingest.installed.frontmatter import parse
from ingest.installed.item import item_id
from ingest.models import Project
from skilldash.review.decisions import dismiss, restore
from skilldash.review.inbox import listed
from skilldash.updating import update
from tests.library.files import put, put_skill, text_of
from tests.review.proposals import press
from tests.shared import shared_path
from tests.transcripts import Transcript

pytestmark = pytest.mark.slow


def groups(*sessions, days=2):
    """Each session is a string with a letter for each skill."""
    sittings = [Sitting((str(at),), dict.fromkeys(skills, at * days * DAY)) for at, skills in enumerate(sessions)]
    return sorted("".join(group.skills) for group in coactivation(sittings, Config()).groups)


def test_it_links_a_pair_after_five_sessions_over_seven_days():
    assert groups(*["ab"] * 5) == ["ab"]
    assert groups(*["ab"] * 4, days=9) == []
    assert groups(*["ab"] * 7, days=1) == []


def test_it_does_not_chain_skills_that_never_all_meet():
    assert groups(*["ab", "bc", "ac"] * 5) == ["ab", "ac", "bc"]
    assert groups(*["abc"] * 5) == ["abc"]


def test_it_keeps_a_skill_that_is_used_everywhere_out_of_the_groups():
    assert groups(*["abz", "cdz", "efz", "z"] * 5) == ["ab", "cd", "ef"]


def test_it_makes_no_group_larger_than_five():
    assert max(map(len, groups(*["abcdefghijklmnopqrst"] * 5))) == 5


@pytest.fixture
def pair(shop):
    put_skill(shop.claude, "build", description="Builds a feature. Use when asked to add something.")
    shop.use("build", "release")
    return shop.open("agent")


def test_it_drafts_an_agent_with_the_order_and_the_tools_seen(shop, pair):
    shop.accept(pair)

    agent = parse((shop.claude / "agents/build-then-release.md").read_text())
    assert not agent.problem
    assert (agent.fields["skills"], agent.fields["tools"]) == (["build", "release"], "Bash, Edit, Read")
    assert agent.fields["description"] == (
        "Builds a feature, then prepares a release of the shop. "
        "Use when asked to add something, if the whole job can be handed over."
    )


def test_it_says_what_each_skill_is_for_when_to_move_on_and_what_to_report(pair):
    body = parse(pair.draft).body

    assert "1. `build`: Builds a feature.\n   Move on to `release` when its steps are done and `make` has" in body
    assert "2. `release`: Prepares a release of the shop.\n   You have finished when" in body
    assert "- Each file that you changed, and why.\n- The last result of `make`" in body
    assert not re.search(r"\d+ of \d+|session", body)


def repeat(shop, work, times=5):
    put_skill(shop.claude, "build", description="Builds a feature. Use when asked to add something.")
    for number in range(times):
        work(shop.session().user("add the basket page"), number).reply("Done.").save()
    update()
    return shop.open("agent")


def test_it_freezes_no_command_that_varies_or_fails(shop):
    def work(session, number):
        session.skill("build").bash(f"pytest tests/test_{number}.py")
        return session.skill("release").bash("make check", error=True)

    assert not re.search("pytest|make", repeat(shop, work).draft)


def test_it_takes_no_earlier_command_for_the_end_of_a_step(shop):
    put_skill(shop.claude, "save", body="Stage with `git add`, then commit.\n")

    draft = repeat(shop, lambda session, _: session.skill("build").skill("save").bash("git add a && git commit")).draft

    assert "git add" not in draft


@pytest.mark.parametrize("answer", ["yes", "Ok, go ahead!", "はい、お願いします"])
def test_it_gives_the_tools_of_the_work_after_a_go_ahead(shop, answer):
    def work(session, _):
        session.skill("build").skill("release").read("a.py").reply("Shall I start?")
        return session.user(answer).edit("a.py").bash("make")

    assert parse(repeat(shop, work).draft).fields["tools"] == "Bash, Edit, Read"


def test_it_gives_no_tool_of_the_next_task_and_lets_an_editor_read(shop):
    def work(session, _):
        session.skill("build").call("MultiEdit", {"file_path": "a.py"}).skill("release").bash("make")
        return session.reply("Anything else?").user("ok, what is new in Django?").call("WebSearch", {"query": "it"})

    assert parse(repeat(shop, work).draft).fields["tools"] == "Bash, Edit, Read"


@pytest.mark.parametrize(
    "hand_on", [lambda session: session.command("release"), lambda session: session.user("now ship").skill("release")]
)
def test_it_proposes_a_job_that_the_user_only_passes_on(shop, hand_on):
    assert repeat(shop, lambda session, _: hand_on(session.skill("build").edit("a.py").reply("Built.")).bash("make"))


HELD = {
    "a choice": (lambda each: each.reply("Tabs or cards?").user("cards").skill("release"), "cannot ask you"),
    "a question": (lambda each: each.call("AskUserQuestion", {}).skill("release"), "cannot ask you"),
    "an approval": (lambda each: each.reply("Shall I ship this?").user("yes").skill("release"), "cannot ask you"),
    "other work": (
        lambda each: each.user("fix the footer").edit("b.py").user("ship").skill("release"),
        "cannot ask you",
    ),
    "a last question": (lambda each: each.skill("release").reply("Which version?").user("2.1"), "cannot ask you"),
    "delegation": (lambda each: each.agent("coder").skill("release"), "split among other agents"),
}


@pytest.mark.parametrize("case", HELD)
def test_it_keeps_a_job_that_no_agent_could_do_out_of_the_inbox_and_says_why(client, shop, case):
    middle, reason = HELD[case]

    assert not repeat(shop, lambda session, _: middle(session.skill("build").edit("a.py")).bash("make"))
    assert reason in client.get("/agents/").text


def test_it_proposes_a_job_that_was_steered_only_once(shop):
    def work(session, number):
        session.skill("build").edit("a.py")
        return (session if number else session.reply("Tabs or cards?").user("cards")).skill("release")

    assert repeat(shop, work)


def test_it_holds_back_skills_that_have_no_usual_order(client, shop):
    names = ("build", "release")

    assert not repeat(shop, lambda session, number: session.skill(names[number % 2]).skill(names[1 - number % 2]), 6)
    assert "no usual order" in client.get("/agents/").text


@pytest.mark.parametrize(
    ("skill", "field", "overrides", "reason"),
    [
        ("verify", None, {}, "verify is one of Claude Code&#x27;s own that cannot be preloaded"),
        ("lint", "paths: '*.py'", {}, "lint has paths"),
        ("lint", "disable-model-invocation: yes", {}, "lint has disable-model-invocation"),
        ("lint", "", {"lint": "off"}, "lint is turned off by skillOverrides"),
        ("simplify", None, {"simplify": "user-invocable-only"}, "simplify is turned off by skillOverrides"),
    ],
)
def test_it_proposes_no_agent_of_a_skill_that_would_not_be_preloaded(client, shop, skill, field, overrides, reason):
    if field is not None:
        put_skill(shop.claude, skill, description=f"Lints the code.\n{field}")
    put(shop.claude / "settings.local.json", json.dumps({"skillOverrides": overrides}))
    shop.use(skill, "release")

    page = client.get("/agents/").text

    assert not shop.open("agent")
    assert reason in page
    assert "Draft it" not in page
    client.post("/agents/draft/", {"project": Project.objects.get().id, "skill": [skill, "release"]})
    assert not shop.open("agent")


def test_it_proposes_a_bundled_skill_that_is_preloaded(shop):
    shop.use("simplify", "release")

    assert "1. `simplify`: Simplifies the changed code." in shop.open("agent").draft


def test_it_leaves_out_a_last_skill_that_would_not_be_preloaded(client, shop):
    proposal = repeat(shop, lambda session, _: session.skill("build").skill("release").skill("verify"))

    assert parse(proposal.draft).fields["skills"] == ["build", "release"]
    assert "verify" not in proposal.draft
    assert "verify is left out" in client.get(f"/proposals/{proposal.id}/").text


def test_it_never_skips_a_step_in_the_middle(shop):
    assert not repeat(shop, lambda session, _: session.skill("build").skill("verify").skill("release"))


def test_it_holds_back_a_skill_that_does_not_say_what_it_is_for(client, shop):
    put(shop.claude / "commands/tidy.md", "# Tidy\n")
    shop.use("tidy", "release")

    assert not shop.open("agent")
    assert "tidy has no description" in client.get("/agents/").text


@pytest.mark.parametrize("edited", ["", "Mine"])
def test_it_withdraws_a_proposal_once_a_skill_is_turned_off_unless_it_was_edited(shop, pair, edited):
    Proposal.objects.filter(id=pair.id).update(edited=edited)
    put(shop.config_dir / "settings.json", json.dumps({"skillOverrides": {"build": "off"}}))
    update()

    assert [each.edited for each in listed().filter(kind="agent")] == ([edited] if edited else [])


def test_it_keeps_a_held_back_proposal_that_the_user_restores(shop, pair):
    dismiss([pair.id], clock.now())
    (shop.claude / "skills/build/SKILL.md").unlink()
    update()

    restore([pair.id])
    update()

    assert shop.open("agent") == pair


def test_it_lists_the_users_agents_with_runs_and_failures_above_the_matrix(client, shop, pair):
    for name in ("tester", "idle"):
        put(shop.claude / f"agents/{name}.md", text_of(name))
    put(shop.claude / "agents/broken.md", "No frontmatter")
    session = shop.session().user("go").agent("tester").agent("tester").agent("Explore")
    session.call("Agent", {"subagent_type": "tester"}, "API Error: 500", error=True).save()
    update()

    page = client.get("/agents/")

    rows = [(each.entry.item.name, each.entry.uses, each.failed) for each in page.context["roster"].own]
    assert rows == [("tester", 3, 1), ("broken", 0, 0), ("idle", 0, 0)]
    above = page.text.partition("library-matrix")[0]
    assert all(text in above for text in ('?agent=tester&amp;failed=1">1<', "not loaded", ">Explore</a> (1)"))


def test_it_says_that_an_agent_is_retired_and_not_accepted(client, shop, pair, capsys):
    change = shop.accept(pair)
    client.post(f"/library/{item_id(change.path)}/retire/")

    page = client.get("/agents/").text

    assert "The agent was retired" in page
    assert "accepted" not in page
    assert re.findall("<h2>(Retired|Accepted)", client.get(f"/proposals/{pair.id}/").text) == ["Retired"]
    assert ">Retired<" in client.get("/?state=accepted").text
    call_command("suggest", "--all")
    assert "(new agent, retired," in capsys.readouterr().out
    client.post(re.search(r"/library/retired/\d+/restore/", page)[0])
    assert "Open the agent build-then-release" in client.get("/agents/").text


def test_it_proposes_nothing_more_once_the_agent_exists(shop, pair):
    put(shop.claude / "agents/mine.md", text_of("mine", "Mine\nskills: [release, build]"))
    update()

    assert not shop.open("agent")


def test_it_stays_dismissed_when_the_group_grows(shop, pair):
    dismiss([pair.id], clock.now())

    shop.use("build", "lint", "release", times=8)

    assert [each.state for each in Proposal.objects.filter(kind="agent")] == ["dismissed"]


def test_it_counts_neither_forks_nor_headless_sessions(shop):
    session = shop.session().user("go").skill("build").reply("Ok.").save()
    for _ in range(5):
        session.time += (shop.session().time - session.time) * 2
        session.fork(shop.config_dir).user("more").skill("build").skill("release").save()
        shop.session(entrypoint="sdk-cli").user("go").skill("build").skill("release").save()
    update()

    assert not shop.open("agent")


def test_it_drafts_a_pair_whose_files_are_missing_only_when_asked(client, shop):
    shop.use("build", "release")

    assert "Not on this machine: build." in client.get("/agents/").text
    assert not shop.open("agent")

    for _ in range(2):
        client.post("/agents/draft/", {"project": Project.objects.get().id, "skill": ["build", "release"]})
    shop.use("build", "release", times=1)

    assert Proposal.objects.get(kind="agent").occurrences == 6
    with pytest.raises(UserError, match="needs build, which is not installed"):
        shop.accept(shop.open("agent"))


def test_it_holds_back_the_pair_of_a_real_history(client, db, tmp_path, monkeypatch):
    with tarfile.open(shared_path("data/histories/oh-my-posh.tar.xz")) as archive:
        archive.extractall(tmp_path / "real", filter="data")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(next((tmp_path / "real").rglob("projects")).parent))
    update()

    assert not Proposal.objects.filter(kind="agent")
    assert "Not on this machine: code-changes, conventional-commit." in client.get("/agents/").text


def test_it_shows_pairs_on_their_way(client, shop):
    shop.use("build", "release", times=3)

    assert "2 more sessions and 3 more days" in client.get("/agents/").text


def test_it_proposes_one_user_level_agent_for_several_projects(shop):
    for name in ("plan", "build"):
        put_skill(shop.config_dir, name)
    for day in range(10):
        Transcript(shop.config_dir, f"/code/{day % 2}", day=day * 2).user("go").skill("plan").skill("build").save()
    update()

    shop.accept(Proposal.objects.get(kind="agent"))

    assert (shop.config_dir / "agents/plan-then-build.md").exists()


def test_it_names_the_file_after_an_edited_name_and_refuses_a_bad_one(client, shop, pair):
    assert "lower-case" in press(client, pair, "accept", text=pair.draft.replace("build-then-release", "../x")).text

    press(client, pair, "save", text=pair.draft.replace("build-then-release", "shipper"))
    press(client, pair, "accept")

    assert [path.name for path in (shop.claude / "agents").iterdir()] == ["shipper.md"]


def test_it_refines_a_composed_agent_within_the_same_limits(shop, pair):
    shop.accept(pair)
    for text in ("never use emojis", "no emojis", "stop using emojis"):
        shop.session().user("go").agent(pair.name).reply("Done.").interrupt().user(text).reply("Ok.").save()
    update()

    assert shop.accept().kind == "refinement"
    assert "Never use emojis." in (shop.claude / "agents/build-then-release.md").read_text()


def test_skills_that_the_user_types_in_one_order_are_a_skill_and_no_agent_too(shop):
    put_skill(shop.claude, "audit", description="Audits the change. Use when asked for an audit.")
    assert not repeat(
        shop, lambda session, _: session.edit("a.py").command("build").command("audit").command("release")
    )
    dismiss([Proposal.objects.get(name="build-to-release").id], clock.now(), "")
    update()
    assert not shop.open("agent")
