"""From skills used together to an agent."""

import tarfile

import pytest

from detection.composition.groups import Sitting, coactivation
from detection.models import Proposal
from ingest import clock
from ingest.clock import DAY
from ingest.config import Config
from ingest.errors import UserError
from ingest.installed.frontmatter import parse
from skilldash.review.decisions import dismiss
from skilldash.updating import update
from tests.library.files import put, put_skill, text_of
from tests.review.proposals import press
from tests.shared import shared_path
from tests.transcripts import Transcript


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
    assert "Use when asked to add something, and the whole task" in agent.fields["description"]
    assert "1. Follow `build`: Builds a feature.\n2. Follow `release`: Prepares a release" in agent.body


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


def test_it_shows_a_pair_whose_files_are_missing_and_says_so(client, shop):
    shop.use("build", "release")

    assert "Not on this machine: build." in client.get("/agents/").text
    with pytest.raises(UserError, match="needs build, which is not installed"):
        shop.accept(shop.open("agent"))


def test_it_finds_the_pair_in_a_real_history(client, db, tmp_path, monkeypatch):
    with tarfile.open(shared_path("data/histories/oh-my-posh.tar.xz")) as archive:
        archive.extractall(tmp_path / "real", filter="data")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(next((tmp_path / "real").rglob("projects")).parent))
    update()

    assert [each.details["order"] for each in Proposal.objects.filter(kind="agent")] == [
        ["code-changes", "conventional-commit"]
    ]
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
