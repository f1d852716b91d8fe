import io
import os
import zipfile

import pytest

from detection.models import Proposal
from ingest import clock
from skilldash.models import Change
from skilldash.review import decisions
from skilldash.review.deferrals import wake_deferred
from skilldash.review.downloads import download
from skilldash.review.suggesting import as_json
from tests.review.proposals import form_of, press, propose, skill_text, state_of
from tests.writer.plans import new_skill, snapshot


@pytest.fixture
def proposal(db, project_dir):
    return propose(project_dir)


@pytest.fixture
def file(project_dir):
    return project_dir / ".claude/skills/run-checks/SKILL.md"


def test_it_writes_the_text_that_was_shown_once(client, proposal, file):
    form = form_of(client, proposal)
    press(client, proposal, "accept", form)
    page = press(client, proposal, "accept", form)
    assert file.read_bytes() == skill_text().encode()
    assert (state_of(proposal), Change.objects.count()) == ("accepted", 1)
    assert str(file) in page.text


def test_it_writes_what_was_shown_although_the_draft_has_moved_on(client, proposal, file):
    form = form_of(client, proposal)
    Proposal.objects.update(draft=skill_text() + "2. Unseen.\n")
    press(client, proposal, "accept", form)
    assert file.read_text() == skill_text()


def test_it_writes_nothing_when_the_text_is_not_what_was_shown(client, proposal, file):
    form = form_of(client, proposal)
    del form["text"]
    Proposal.objects.update(draft=skill_text() + "2. Unseen.\n")
    assert "not what was shown" in press(client, proposal, "accept", form).text
    assert not file.exists()


def test_it_writes_nothing_without_the_hashes(client, proposal, file):
    client.post("/proposals/run-checks/accept/", {"text": skill_text()})
    assert not file.exists()


def test_it_writes_text_that_was_just_typed(client, proposal, file):
    text = skill_text() + "2. Report the result.\n"
    press(client, proposal, "accept", text=text.replace("\n", "\r\n"))
    assert file.read_bytes() == text.encode()


def test_it_writes_into_a_folder_that_was_just_typed_and_offers_it_next_time(client, proposal, project_dir, tmp_path):
    project_dir.rename(moved := tmp_path / "moved")
    press(client, proposal, "accept", folder=str(moved))
    press(client, propose(project_dir, "second"), "accept")
    assert sorted(path.name for path in (moved / ".claude/skills").iterdir()) == ["run-checks", "second"]


def test_it_shows_an_existing_file_before_changing_it(client, project_dir, tmp_path):
    rule = propose(project_dir, home="rule", draft="- Use uv.\n")
    (file := tmp_path / "CLAUDE.md").write_text("# Mine\n")
    assert "Review it again" in press(client, rule, "accept", folder=str(tmp_path)).text
    form = form_of(client, rule)
    file.write_text("# Changed\n")
    assert "Review it again" in press(client, rule, "accept", form).text
    assert file.read_text() == "# Changed\n"
    press(client, rule, "accept")
    assert "- Use uv." in file.read_text()


def test_it_keeps_edits_until_they_are_discarded(client, proposal):
    assert "Mine." in press(client, proposal, "save", text=skill_text() + "Mine.").text
    assert "Mine." not in press(client, proposal, "reset").text


def test_it_keeps_a_file_that_appeared_since_the_page_was_shown(client, proposal, file):
    form = form_of(client, proposal)
    file.parent.mkdir(parents=True)
    file.write_text("mine")
    press(client, proposal, "accept", form)
    assert (file.read_text(), state_of(proposal)) == ("mine", "pending")


@pytest.mark.parametrize("name", ["../../escape", "/escape", "Has Spaces"])
def test_it_refuses_a_name_that_is_no_folder_name(client, proposal, project_dir, name):
    press(client, proposal, "save", text=skill_text(name))
    press(client, proposal, "accept")
    assert not snapshot(project_dir)


def test_it_offers_another_folder_or_a_download_when_the_project_is_gone(client, proposal, project_dir):
    project_dir.rmdir()
    assert "is gone from this machine" in press(client, proposal, "accept").text
    assert not project_dir.exists()
    response = press(client, proposal, "download")
    assert (response.filename, response.getvalue()) == ("SKILL.md", skill_text().encode())


def test_it_downloads_several_files_as_an_archive(project_dir):
    name, content = download(new_skill(project_dir))
    assert name == "deploy.zip"
    assert zipfile.ZipFile(io.BytesIO(content)).read("deploy/references/notes.md") == b"notes\n"


@pytest.mark.skipif(os.name != "posix", reason="Needs links.")
def test_it_refuses_a_claude_folder_that_leads_out_of_the_project(client, proposal, project_dir, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (project_dir / ".claude").symlink_to(outside)
    assert "leads out of the project" in press(client, proposal, "accept").text
    assert not snapshot(outside)


def test_it_explains_a_read_only_folder_and_keeps_the_edit(client, proposal, project_dir, monkeypatch):
    form, mkdir = form_of(client, proposal), os.mkdir

    def refuse(path, *arguments):
        """Permission bits would not stop a test that runs as root."""
        if str(path).startswith(str(project_dir)):
            raise PermissionError(13, "Permission denied", str(path))
        mkdir(path, *arguments)

    monkeypatch.setattr(os, "mkdir", refuse)
    page = press(client, proposal, "accept", form, text=skill_text() + "Mine.\n").text
    assert "Permission denied" in page and "Mine." in page
    assert state_of(proposal) == "pending" and not Change.objects.exists()


def test_it_puts_a_user_level_skill_in_the_config_folder(client, project_dir, config_dir):
    press(client, propose(project_dir, scope="user"), "accept")
    assert (config_dir / "skills/run-checks/SKILL.md").exists()


def test_it_returns_a_deferred_proposal_after_the_configured_days(proposal, data_dir):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "config.yaml").write_text("defer_days: 2")
    assert decisions.defer([proposal.id], 0) and not decisions.defer([proposal.id], clock.DAY)
    wake_deferred(2 * clock.DAY - 1)
    assert state_of(proposal) == "deferred"
    wake_deferred(2 * clock.DAY)
    assert state_of(proposal) == "pending"


def test_it_keeps_a_dismissal_and_its_reason_until_it_is_restored(client, proposal, file):
    form = form_of(client, proposal)
    press(client, proposal, "dismiss", form, reason="We use CI")
    wake_deferred(clock.now() + 999 * clock.DAY)
    assert "restore it before" in press(client, proposal, "accept", form).text
    assert "We use CI" in client.get("/?state=dismissed").text and not file.exists()
    client.post("/inbox/restore/?id=run-checks")
    assert (state_of(proposal), proposal.reason) == ("pending", "")


@pytest.mark.parametrize("button", ["defer", "dismiss", "save"])
def test_it_leaves_an_accepted_proposal_alone(client, proposal, button):
    form = form_of(client, proposal)
    press(client, proposal, "accept", form)
    press(client, proposal, button, form, text="late")
    client.post("/inbox/restore/?id=run-checks")
    assert (state_of(proposal), proposal.text) == ("accepted", skill_text())


def test_it_moves_on_to_the_next_proposal(client, proposal, project_dir):
    second = propose(project_dir, "second")
    assert press(client, proposal, "defer").redirect_chain == [("/proposals/second/", 302)]
    assert press(client, second, "dismiss").redirect_chain == [("/", 302)]


@pytest.mark.parametrize("folder", ["relative", "/nul\x00", "/" + "long" * 2000, "~nobody-at-all/x"])
@pytest.mark.parametrize("home", ["skill", "rule"])
def test_it_survives_any_folder(client, project_dir, home, folder):
    assert press(client, propose(project_dir, home=home), "save", folder=folder).status_code == 200


def test_it_shows_a_file_that_cannot_be_read_as_an_obstacle(client, project_dir):
    rule = propose(project_dir, home="rule", draft="- Use uv.\n")
    (project_dir / "CLAUDE.md").mkdir()
    (project_dir / ".claude/rules/standing-rules.md").mkdir(parents=True)
    assert as_json(rule, 0)["state"] == "pending"
    assert "Cannot be written yet" in client.get("/proposals/run-checks/").text
    assert press(client, rule, "accept").status_code == 200
    assert state_of(rule) == "pending"
