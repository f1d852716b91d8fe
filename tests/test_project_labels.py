import pytest

from ingest.models import Project
from ingest.pipeline import ingest
from skilldash.projects import labels
from skilldash.updating import update
from tests.transcripts import Transcript


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["/code/acme/cli", "/code/tools/cli"], ["cli (acme)", "cli (tools)"]),
        (["/a/src/cli", "/b/src/cli", "/b/cli"], ["cli (a/src)", "cli (b/src)", "cli (b)"]),
        (["C:\\code\\cli", "D:\\code\\cli"], ["cli (C:/code)", "cli (D:/code)"]),
        (["/cli", "/code/cli"], ["cli (/cli)", "cli (code)"]),
        (["/code/cli", "/code/renamed"], ["cli (code)", "cli (renamed)"]),
        (["", "/code/cli"], ["cli (no folder)", "cli (code)"]),
        (["/code/cli"], ["cli"]),
    ],
)
def test_it_adds_the_nearest_folders_that_tell_namesakes_apart(paths, expected):
    found = labels(Project(id=id, name="cli", path=path) for id, path in enumerate(paths))
    assert [found[id] for id in range(len(paths))] == expected


@pytest.mark.parametrize("address", ["/", "/sessions/", "/patterns/"])
def test_it_tells_namesakes_apart_on_the_pages_that_list_projects(client, config_dir, address):
    for owner, program in (("acme", "pnpm"), ("tools", "yarn")):
        for day in range(4):
            session = Transcript(config_dir, f"/code/{owner}/cli", day=day).user(f"look into ticket {day}")
            session.bash(f"{program} run verify", f"Error: {owner.upper()}_URL is not set here", error=True)
            session.bash(f"{program} run verify --{owner}").save()
    ingest()
    update()
    page = client.get(address).text
    assert ">cli (acme)</option>" in page and ">cli (tools)</option>" in page
