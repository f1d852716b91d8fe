"""What is broken comes to the inbox with its repair."""

import json
import os

import pytest
from django.core.management import call_command

from detection.models import Proposal
from detection.repairs.frontmatter import mended
from ingest import clock
from ingest.errors import UserError
from ingest.installed import read_installed
from ingest.installed.frontmatter import parse
from ingest.installed.instructions import instruction_files
from skilldash.review.decisions import dismiss
from skilldash.updating import update
from skilldash.writer.undoing import undo
from tests.library.files import put, put_plugin, put_skill, text_of
from tests.review.proposals import press

REVIEWER = (
    "# Reviewer\n\nYou are a reviewer of database migrations. Be brief.\n\nUse this agent after a schema change.\n"
)


@pytest.fixture(autouse=True)
def _session(shop):
    shop.released().save()


def repairs():
    update()
    return list(Proposal.objects.filter(kind="repair", state="pending").order_by("name"))


def loaded(shop):
    return sorted(item.name for item in read_installed([str(shop.folder)]) if item.loaded)


def tree(folder):
    return {path: path.is_file() and (path.read_bytes(), os.access(path, os.X_OK)) for path in folder.rglob("*")}


def test_like_faults_are_one_proposal_and_one_change(shop):
    for number in range(9):
        put(shop.claude / f"agents/reviewer-{number}.md", REVIEWER)
    before = tree(shop.claude)

    [repair] = repairs()
    change = shop.accept(repair)

    assert "`reviewer-2` and 6 more" in repair.summary
    assert len(loaded(shop)) == 10
    assert parse((shop.claude / "agents/reviewer-0.md").read_text()).fields == {
        "name": "reviewer-0",
        "description": "A reviewer of database migrations. Use this agent after a schema change.",
    }
    assert not repairs()
    undo(change)
    assert tree(shop.claude) == before
    assert repairs() == [repair]


def test_an_agent_gets_only_the_field_that_it_lacks(shop):
    path = put(shop.claude / "agents/Image Maker.md", "---\r\ndescription: Draws.\r\ntools: Read\r\n---\r\nDraw.\r\n")

    shop.accept(*repairs())

    assert path.read_bytes() == b"---\r\ndescription: Draws.\r\ntools: Read\r\nname: image-maker\r\n---\r\nDraw.\r\n"


@pytest.mark.parametrize(
    "text",
    [
        "# Database expert\n\nDesigns schemas.\n",
        "# Agent: dba\n\nDesigns schemas.\n",
        "# DBA\n\n## Role\nDesigns schemas.\n\n## Steps\n1. Read them.\n",
        "# DBA\n\n**Role**: Designs schemas.\n**Scope**: db\n",
    ],
)
def test_an_agent_is_known_by_its_role_without_being_addressed(shop, text):
    path = put(shop.claude / "agents/dba.md", text)

    shop.accept(*repairs())

    assert path.read_text() == f"---\nname: dba\ndescription: Designs schemas.\n---\n{text}"


def test_the_terminal_says_what_is_wrong_and_what_the_repair_costs(shop, capsys):
    put(shop.folder / "CLAUDE.md", "See AGENTS.md.\n")
    put(shop.folder / "AGENTS.md", "Prices are in cents.\n")

    call_command("suggest", "--show", repairs()[0].id)

    assert "tokens to every session" in capsys.readouterr().out


def test_documents_plugins_and_sound_files_are_left_alone(shop):
    put(shop.claude / "agents/INVARIANTS.md", "# Invariants\n\nThis document lists what must hold.\n")
    put(shop.claude / "skills/notes.md", "Some notes on the skills here.\n")
    put_skill(put_plugin(shop.config_dir, "tools"), "odd", "---\ndescription: 'open\n---\nText.\n")
    put(shop.claude / "agents/release.md", text_of("twin"))
    put(shop.claude / "agents/twin.md", REVIEWER)

    assert not repairs()


@pytest.mark.parametrize("place", ["deploy.md", "deploy/skill.md", "ops/deploy/SKILL.md"])
def test_a_misplaced_skill_moves_and_comes_back(shop, place):
    path = put(shop.claude / "skills" / place, text_of("deploy"))
    if path.parent.name == "deploy":
        put(path.parent / "scripts/go.sh", "#!/bin/sh\n").chmod(0o755)
    before = tree(shop.claude)

    change = shop.accept(*repairs())

    assert loaded(shop) == ["deploy", "release"]
    assert not path.exists()
    assert not (shop.claude / "skills/ops").exists()
    assert os.access(shop.claude / "skills/deploy/scripts/go.sh", os.X_OK) == (path.parent.name == "deploy")
    undo(change)
    assert tree(shop.claude) == before


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("---\nname: a\ndescription: Fix: it's anything\n---\n", "Fix: it's anything"),
        ('---\nname: a\ndescription: "Never closed\n---\n', "Never closed"),
        ("---\nname: a\ndescription: Closes #12 and more\n---\n", "Closes #12 and more"),
        ("---\nname: a\ndescription: One --- two\n---\n", "One — two"),
        ("\n\n---\nname: a\ndescription: Late\n---\n", "Late"),
        ("---\nname: a\ndescription:\xa0Pasted\nmetadata:\n\towner: me\n---\n", "Pasted"),
        ("---\nname: a\ndescription: Open\n", "Open"),
        (
            "---\nname: a\ndescription: Use it:\n<example>\nuser: hi\n</example>\nmodel: opus\n---\n",
            "Use it: <example> user: hi </example>",
        ),
    ],
)
def test_frontmatter_is_mended_with_every_value_and_the_body_kept(text, description):
    body = "\n# Title\n\nText: more.\n\n---\n\nThe end.\n"

    document = parse(mended(text + body))

    assert (document.problem, document.string("name"), document.string("description")) == ("", "a", description)
    assert document.body == body


def test_what_the_client_gets_by_with_ranks_below_what_it_skips(shop):
    put_skill(shop.claude, "odd", description="Fix: anything")
    put(shop.claude / "agents/reviewer.md", REVIEWER)

    agents, frontmatter = repairs()

    assert agents.usefulness > frontmatter.usefulness
    assert "other tools reject" in frontmatter.summary


@pytest.mark.parametrize("name", ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"])
@pytest.mark.parametrize("text", ["See `AGENTS.md` for everything.", "```sh\nmake\n", "Notes.\n\n<!-- draft\n"])
def test_an_agents_file_that_is_never_read_is_imported(shop, name, text):
    shared = put(shop.folder / "AGENTS.md", "Use pnpm.\nPrices are in cents.\n")
    path = put(shop.folder / name, text)

    shop.accept(*repairs())

    assert shared in instruction_files(str(shop.folder))
    assert set(text.splitlines()) <= set(path.read_text().splitlines())


@pytest.mark.parametrize(
    ("own", "shared"),
    [
        ("Use pnpm.\n", "Use pnpm.\n"),
        ("Use pnpm.\n", "Codex: read CLAUDE.md first.\n"),
        ("@AGENTS.md\n", "Use pnpm.\n"),
        ("", "Use pnpm.\n"),
    ],
)
def test_a_copy_a_pointer_an_import_or_an_empty_file_needs_no_repair(shop, own, shared):
    put(shop.folder / "CLAUDE.md", own)
    put(shop.folder / "AGENTS.md", shared)

    assert not repairs()


def test_a_call_follows_a_skill_to_its_new_name(shop):
    text = "Run `/cut-version` first. The cut-version skill tags. See /cut-version/help and `/login`.\n"
    notes = put(shop.folder / "CLAUDE.md", text)
    agent = put(
        shop.claude / "agents/shipper.md", "---\nname: shipper\ndescription: Ships.\nskills: [cut-version]\n---\n"
    )
    session = shop.session().user("ship").call("Skill", {"skill": "cut-version"}, "Unknown skill", error=True)
    session.skill("release").reply("Done.").save()

    shop.accept(*repairs())

    assert notes.read_text() == "Run `/release` first. The release skill tags. See /cut-version/help and `/login`.\n"
    assert "skills: [release]" in agent.read_text()


def test_a_name_is_not_guessed(shop):
    for name in ("write-plan-short", "write-plan-long", "check_types"):
        put_skill(shop.claude, name)
    notes = put(
        shop.folder / "CLAUDE.md", "Use the `write-plan` skill, then the check-types skill. Open /write_plan_long.\n"
    )

    shop.accept(*repairs())

    assert notes.read_text() == "Use the `write-plan` skill, then the check_types skill. Open /write_plan_long.\n"


def test_the_page_shows_each_diff_and_a_file_can_be_left_out(client, shop):
    kept, mend = (put(shop.claude / f"agents/{name}.md", REVIEWER) for name in ("one", "two"))
    [repair] = repairs()
    assert client.get(f"/proposals/{repair.id}/").text.count("Leave this file alone") == 2

    press(client, repair, "save", skip=repair.fingerprints[0])
    press(client, repair, "accept", skip=repair.fingerprints[0])

    assert (kept.read_text() == REVIEWER, mend.read_text() == REVIEWER) == (True, False)
    assert not repairs()


def test_nothing_is_written_over_a_file_that_has_changed(shop):
    path = put(shop.claude / "agents/one.md", REVIEWER)
    [repair] = repairs()
    put(path, REVIEWER + "More.\n")

    with pytest.raises(UserError, match="has changed"):
        shop.accept(repair)

    assert path.read_text() == REVIEWER + "More.\n"


def test_a_dismissal_holds_for_its_files_alone(shop):
    put(shop.claude / "agents/one.md", REVIEWER)
    dismiss([repairs()[0].id], clock.now())
    assert not repairs()

    put(shop.claude / "agents/two.md", REVIEWER)

    assert [each.draft.split(":")[0] for each in repairs()] == ["two"]


def test_it_goes_once_the_user_has_mended_the_file(shop):
    path = put(shop.config_dir / "agents/one.md", REVIEWER)
    assert repairs()[0].scope == "user"

    put(path, text_of("one"))

    assert not repairs()


def test_the_report_lists_it_among_the_anomalies(shop, capsys):
    for name in ("one", "two"):
        put(shop.claude / f"agents/{name}.md", REVIEWER)

    call_command("observability", "--json")

    [anomaly] = json.loads(capsys.readouterr().out)["anomalies"]
    assert (anomaly["kind"], "one and two" in anomaly["message"]) == ("file-needs-repair", True)


@pytest.mark.parametrize(
    ("place", "text"),
    [
        ("agents/ro.md", "<!-- v2 -->\n---\nname: ro\ndescription: Reads.\ntools: Read\n---\n\nYou are a reader.\n"),
        ("skills/a/SKILL.md", "---\nname: a\ndescription: Does it.\npaths:\n  - *.ts\n---\nText.\n"),
        ("skills/a/SKILL.md", "---\nname: a\ndescription: Does it.\nallowed-tools: [Read, Grep\n---\nText.\n"),
        ("skills/_disabled/a/SKILL.md", text_of("a")),
        ("skills/ops/a/SKILL.md", text_of("a", body="Read `../shared.md`.\n")),
        ("agents/archive/old.md", REVIEWER),
        ("agents/README.md", "You are welcome to add agents here.\n"),
        ("agents/a.md", "---\nname: a\ndescription: Ships.\nskills: [release, release-staging]\n---\n"),
    ],
)
def test_nothing_is_offered_that_would_change_what_a_file_means(shop, place, text):
    put(shop.claude / place, text)

    assert not repairs()


def test_an_unclosed_block_keeps_the_keys_after_a_blank_line():
    text = "---\nname: a\n\ndescription: Does it: well.\n# why\ndisable-model-invocation:true\n---\n# Title\n"
    expected = {"name": "a", "description": "Does it: well.", "disable-model-invocation": "true"}

    assert parse(mended(text)).fields == expected
    assert parse(mended(text.replace("\n---\n#", "\n\n#").replace("# why\n", ""))).fields == expected


def test_a_private_file_is_not_moved(shop):
    put(shop.claude / "skills/ops/deploy/SKILL.md", text_of("deploy"))
    put(shop.claude / "skills/ops/deploy/key.pem", "x").chmod(0o600)

    assert not repairs()
