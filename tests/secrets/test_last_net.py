import pytest

from detection.asking.brief import write_brief
from detection.safety import Level, inspect
from detection.safety.randomness import random_words, without_random
from ingest.config import load_config
from ingest.models import Project
from skilldash.updating import update
from tests.secrets.forms import CAPITALS, HEX, LETTERS, made_up
from tests.transcripts import Transcript

RANDOM = [
    made_up(16),
    made_up(32, HEX),
    made_up(24, CAPITALS),
    made_up(30, LETTERS[:52]),
    made_up(28, LETTERS[:26] + LETTERS[52:]),
    "-".join(made_up(10, seed=seed) for seed in range(3)),
    f"{made_up(13)}/{made_up(12)}+{made_up(14)}==",
    "-".join(made_up(length, HEX) for length in (8, 4, 4, 4, 12)),
    "Tr0ub" + "4dor&3",
    "Tulipfern" + "990",
    "otter" + "fern77!",
]


@pytest.mark.parametrize("word", RANDOM)
def test_a_draft_points_out_what_looks_random(word):
    [finding] = inspect(f"# Deploy\n\nRun `./deploy {word}` first.\n")
    assert (finding.level, finding.line, finding.excerpt) == (Level.WARNING, 3, word)


@pytest.mark.parametrize(
    "word",
    [
        "TestGetGitDirInPath_NotARepo",
        "getModuleJobForImport",
        "convertUtf8ToBase64String",
        "src/components/Checkout2/OrderSummaryV2.tsx",
        "migrations/20310105120000_add_oauth2_tokens.sql",
        "x86_64-unknown-linux-musl",
        "20310105T055235Z",
        "394f81fab87f",
        "actions/setup-Node@v4",
        "Shop/Cart#1234",
        "ReadUint16",
        "Curve25519",
        "lodash@^4",
        "main@7b2cbe2a",
        "Release%20Notes%202031",
    ],
)
def test_names_do_not_look_random(word):
    assert random_words(word) == []


def test_a_path_loses_only_its_random_part():
    assert without_random(f"uploads/customers/{made_up(24)}/invoices") == "uploads/customers/[redacted]/invoices"


@pytest.mark.django_db
def test_nothing_random_leaves_in_a_brief(config_dir, project_dir):
    text = " ".join(RANDOM)
    (project_dir / "CLAUDE.md").write_text(f"Deploy with {text}\n")
    (skill := project_dir / ".claude/skills/ship/SKILL.md").parent.mkdir(parents=True)
    skill.write_text(f"---\nname: ship\ndescription: Ship with {text}\n---\nGo.\n")
    for day in range(6):
        session = Transcript(config_dir, project_dir, day=day).user(f"always deploy the shop with {text}")
        session.bash(f"./deploy {text}", f"error: bad {text}", error=True).reply(text).bash(f"./deploy -f {text}")
        session.write("CLAUDE.md", text).bash(f"git commit -m '{text}'").user(f"no, use {text}").save()
    update()
    brief = write_brief(Project.objects.get(), load_config()).text
    assert "always deploy the shop with [redacted]" in brief
    assert [word for word in RANDOM if word.lower() in brief.lower()] == []
