"""No route and no sequence of refinements gets past the limits, and undoing gives back the exact bytes."""

import random

import pytest

from detection.models import Proposal
from detection.refinement.guardrails import changed_characters
from ingest.clock import DAY
from ingest.errors import UserError
from skilldash.library.editing import save_text
from skilldash.models import Change
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.undoing import undo
from skilldash.writer.writing import write
from tests.library.files import put
from tests.library.shop import RELEASE

pytestmark = pytest.mark.slow
START = 1_000 * DAY


def refine(shop, after, now, *, evidence=3, path=None, kind=Change.Kind.REFINEMENT):
    """Straight at the writer, past everything that a page or a command would check first."""
    path = path or shop.path
    details = {"hunks": [{"evidence": [{}] * evidence}]}
    id = str(Proposal.objects.count())
    proposal = Proposal.objects.create(id=id, kind="refinement", target=str(path), details=details)
    return write(Plan(kind, shop.folder, (FileWrite(path, path.read_bytes(), after),)), now, proposal)


def grown(shop, characters):
    return shop.path.read_bytes() + b"x" * (characters - 1) + b"\n"


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [("a b c", "a b c", 0), ("use npm here", "use pnpm here", 7), ("a\n", "a\nbb\n", 3), ("日本語", "日本人", 2)],
)
def test_it_counts_characters_added_plus_removed(before, after, changed):
    assert changed_characters(before, after) == changed


def test_it_allows_twenty_percent_and_not_a_character_more(shop):
    fifth = len(RELEASE) // 5
    with pytest.raises(UserError, match="may change 20%"):
        refine(shop, grown(shop, fifth + 1), START)
    assert shop.text == RELEASE

    refine(shop, grown(shop, fifth), START)

    assert len(shop.text) == len(RELEASE) + fifth


def test_it_refuses_too_little_evidence(shop):
    with pytest.raises(UserError, match="3 pieces of evidence"):
        refine(shop, grown(shop, 5), START, evidence=2)


def test_it_refuses_a_refinement_that_is_called_an_edit(shop):
    with pytest.raises(UserError, match="20%"):
        refine(shop, b"All new", START, kind=Change.Kind.EDIT)


def test_it_keeps_the_cooldown_through_a_hand_edit_and_a_link(shop):
    refine(shop, grown(shop, 5), START)
    put(shop.path, RELEASE + "Mine.\n")
    (shop.claude / "skills/alias").symlink_to(shop.path.parent, target_is_directory=True)

    for path in (shop.path, shop.claude / "skills/alias/SKILL.md"):
        with pytest.raises(UserError, match="cooldown ends in 1 day,"):
            refine(shop, grown(shop, 5), START + 7 * DAY - 1, path=path)
    assert refine(shop, grown(shop, 5), START + 7 * DAY)


@pytest.mark.parametrize("relief", ["undo", "hand edit", "own edit"])
def test_it_stops_at_sixty_percent_until_an_undo_or_the_users_edit(shop, relief):
    changes = [refine(shop, grown(shop, len(RELEASE) // 5), START + week * 7 * DAY) for week in range(3)]
    with pytest.raises(UserError, match="may change 60%"):
        refine(shop, grown(shop, 10), START + 30 * DAY)

    if relief == "undo":
        undo(changes[-1])
    elif relief == "hand edit":
        put(shop.path, shop.text + "Mine.\n")
    else:
        save_text(shop.item, "Rewritten. " * 20 + "\n", shop.item.digest, START)

    assert refine(shop, grown(shop, 10), START + (15 if relief == "undo" else 30) * DAY)


def test_it_lets_settings_tighten_the_limits_but_not_loosen_them(shop, data_dir):
    put(data_dir / "config.yaml", "refinement_max_change: 0.01\n")
    with pytest.raises(UserError, match="may change 1%"):
        refine(shop, grown(shop, 50), START)

    put(data_dir / "config.yaml", "refinement_max_change: 0.9\n")
    with pytest.raises(UserError, match="refinement_max_change"):
        refine(shop, grown(shop, 500), START)


def distance(before, after):
    """A measure of its own, and a lower bound of any word diff: the words that one side has and the other lacks."""
    old, new = before.decode().split(), after.decode().split()
    return sum(len(word) * abs(old.count(word) - new.count(word)) for word in {*old, *new})


def mutated(content, chance):
    words = content.split(b" ")
    for _ in range(chance.choice([1, 4, 8, 12, 30])):
        at = chance.randrange(len(words))
        words[at : at + chance.randrange(2)] = [f"wörd{chance.randrange(10**4)}".encode()]
    return b" ".join(words)


@pytest.mark.parametrize("seed", range(12))
def test_it_holds_for_any_sequence_and_undoes_to_the_exact_bytes(shop, seed):
    chance = random.Random(seed)
    baseline = (chance.choice(["", "\ufeff"]) + RELEASE.replace("\n", chance.choice(["\n", "\r\n"]))).encode()
    put(shop.path, baseline).chmod(chance.choice([0o600, 0o644, 0o755]))
    mode, now, standing, times, refusals = shop.path.stat().st_mode, START, [], [], set()
    for _ in range(50):
        now += chance.choice([0, 1, 6, 7, 7, 9]) * DAY
        before, move = shop.path.read_bytes(), chance.random()
        if move < 0.04:
            baseline = put(shop.path, mutated(before, chance)).read_bytes()
            standing.clear()
        elif move < 0.15 and standing:
            change, earlier = standing.pop()
            undo(change)
            times.pop()
            assert shop.path.read_bytes() == earlier
        else:
            after = mutated(before, chance)
            try:
                standing.append((refine(shop, after, now), before))
            except UserError as error:
                refusals.add(str(error))
                assert shop.path.read_bytes() == before
                continue
            assert distance(before, after) <= 0.2 * len(before.decode())
            assert distance(baseline, after) <= 0.6 * len(baseline.decode())
            assert all(now - earlier >= 7 * DAY for earlier in times)
            times.append(now)
    for change, _ in reversed(standing):
        undo(change)

    assert times and refusals
    assert (shop.path.read_bytes(), shop.path.stat().st_mode) == (baseline, mode)
