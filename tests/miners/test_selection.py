import subprocess

import pytest

from detection.evidence.roles import role_of
from detection.models import Proposal, StoredPattern
from detection.selection import weights
from detection.selection.features import WEIGHED
from ingest import clock
from ingest.analysis.checks import is_check
from skilldash.review import decisions
from skilldash.updating import update
from tests.candidates.habits import regenerate_fixtures
from tests.miners.test_rules import say
from tests.transcripts import Transcript


def test_every_feature_has_a_fitted_weight():
    assert weights.WEIGHTS.keys() == WEIGHED.keys()


@pytest.mark.parametrize("command", ["npx mocha", "python -m unittest", "cargo nextest run", "mvn package"])
def test_ingest_and_detection_agree_on_what_is_a_check(history, command):
    history.session().user("go on").bash(command)
    [call] = history.sessions()[0].calls
    assert is_check(call) and role_of(call.steps[0].name).check


def usefulness(name):
    update()
    return Proposal.objects.get(name=name).usefulness


def test_a_dismissal_lowers_what_is_of_the_same_sort_and_no_other(history, config_dir):
    say(history, "Always write prices in cents.", "Never log customer addresses.")
    regenerate_fixtures(config_dir, "/code/shop", range(4))
    history.sessions()
    before = usefulness("always-write-prices-cents"), usefulness("regenerate-invoice-fixtures")
    decisions.dismiss([Proposal.objects.get(name="never-log-customer-addresses").id], clock.now(), "")
    assert usefulness("always-write-prices-cents") < before[0]
    assert usefulness("regenerate-invoice-fixtures") == before[1]


def track(project_dir, *names):
    (project_dir / "tools").mkdir()
    for name in (*names, *map(str, range(10))):
        (project_dir / name).touch()
    for arguments in (["init", "-q"], ["add", "-A"]):
        subprocess.run(["git", *arguments], cwd=project_dir, check=True)


@pytest.mark.parametrize(("script", "offered"), [("tools/fixtures.sh", True), ("tools/other.sh", False)])
def test_it_leaves_out_a_job_whose_script_is_gone(db, config_dir, project_dir, script, offered):
    track(project_dir, script)
    regenerate_fixtures(config_dir, project_dir, range(4))
    update()
    assert Proposal.objects.exists() == offered
    assert StoredPattern.objects.filter(reason="tools/fixtures.sh is no longer in the project.").exists() != offered


@pytest.mark.parametrize(("script", "offered"), [("tools/types.sh", True), ("tools/other.sh", False)])
def test_a_rule_is_over_once_its_script_is_gone(db, config_dir, project_dir, script, offered):
    track(project_dir, script)
    rule = "From now on, always run `./tools/types.sh` after changing the schema"
    Transcript(config_dir, project_dir).user("add a field").edit("schema.py").user(rule).reply("OK.").save()
    update()
    assert Proposal.objects.exists() == offered


@pytest.mark.parametrize(
    ("tracked", "loose", "offered"),
    [
        (["package-lock.json"], "", False),
        (["pnpm-lock.yaml"], "package-lock.json", True),
        (["package-lock.json", "tools/pnpm-lock.yaml"], "", True),
        (["package-lock.json"], "pnpm-lock.yaml", True),
        ([], "package-lock.json", True),
        (["tools/package-lock.json"], "", True),
        (["package-lock.json", "pnpm-workspace.yaml"], "", True),
    ],
)
def test_a_rule_is_over_once_the_project_has_another_package_manager(
    db, config_dir, project_dir, tracked, loose, offered
):
    track(project_dir, *tracked)
    (project_dir / loose).touch()
    Transcript(config_dir, project_dir).user("add a field").edit("a.ts").user("From now on use pnpm, not npm").save()
    update()
    assert Proposal.objects.exists() == offered
