"""Merging two projects and separating them again leaves each proposal with its evidence."""

import pytest

from detection.models import Proposal
from ingest.models import Project
from skilldash.updating import update
from tests.review.proposals import press
from tests.transcripts import Transcript

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]

PNPM, TABS = "Always use pnpm, not npm, in this repo", "Never commit the generated fixtures folder"


@pytest.fixture
def teach(config_dir, tmp_path):
    days = iter(range(100))

    def run(name, words, times=4):
        (folder := tmp_path / name).mkdir(exist_ok=True)
        for _ in range(times):
            Transcript(config_dir, folder, day=next(days)).user(words).bash("ls").save()
        update()
        return Project.objects.get(path=str(folder))

    return run


def merge(client, project, into):
    client.post(f"/settings/projects/{project.id}/merge/", {"into": into.id})


def separate(client, project):
    client.post(f"/settings/projects/{project.id}/separate/")


def edit(client, proposal):
    press(client, proposal, "save", text="- Use pnpm, and nothing else.\n")


@pytest.mark.parametrize("when", ["before", "while merged", "under an older version"])
@pytest.mark.parametrize("act", ["edit", "dismiss"])
def test_a_proposal_goes_back_with_its_evidence(client, teach, tmp_path, when, act):
    shop, blog = teach("shop", TABS), teach("blog", PNPM)
    if when != "before":
        merge(client, blog, shop)
    proposal = Proposal.objects.get(draft__contains="pnpm")
    edit(client, proposal) if act == "edit" else press(client, proposal, "dismiss")
    if when == "before":
        merge(client, blog, shop)
    if when == "under an older version":
        Project.objects.update(before_merge={})
    separate(client, blog)
    assert Proposal.objects.get(project=blog) == proposal
    assert "fixtures" in Proposal.objects.get(project=shop).draft
    if act == "edit":
        press(client, proposal, "accept")
        assert [path.parent.name for path in tmp_path.glob("*/CLAUDE*.md")] == ["blog"]


@pytest.mark.parametrize("edited_in", ["shop", "blog"])
def test_an_edit_stays_with_its_project_although_the_other_has_more_of_the_same(client, teach, edited_in):
    own = teach(edited_in, PNPM, 3)
    edit(client, proposal := Proposal.objects.get())
    other = teach("blog" if edited_in == "shop" else "shop", "hello", 1)
    shop, blog = sorted((own, other), key=lambda each: each.name, reverse=True)
    merge(client, blog, shop)
    teach(other.name, PNPM, 6)
    separate(client, blog)
    proposal.refresh_from_db()
    assert (proposal.project, "nothing else" in proposal.edited) == (own, True)


def test_a_refinement_goes_with_its_file(client, teach):
    shop, blog = teach("shop", "hello", 1), teach("blog", "hi", 1)
    merge(client, blog, shop)
    for each in (shop, blog):
        target = f"{each.path}/.claude/skills/a/SKILL.md"
        Proposal.objects.create(id=each.name, kind="refinement", state="dismissed", project=shop, target=target)
    separate(client, blog)
    assert dict(Proposal.objects.values_list("id", "project__name")) == {"shop": "shop", "blog": "blog"}
