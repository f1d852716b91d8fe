import pytest

from tests.quality.choosing import inbox
from tests.quality.fit import examples_of, fit
from tests.quality.histories import load
from tests.quality.keys import Shown, Wanted, flaws_of, precision, recall, tally
from tests.quality.planted import plant
from tests.quality.stacks import NODE, STACKS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("stack", STACKS, ids=lambda stack: stack.name)
def test_it_offers_each_planted_habit_once_and_nothing_else(tmp_path, stack):
    history = load(plant(tmp_path / "planted", [stack]), stack.name)
    shown = inbox(history.proposed)
    found = [[wanted.id for wanted in history.key if wanted.is_in(each)] or each.draft for each in shown]
    assert sorted(found, key=str) == sorted([wanted.id] for wanted in history.key)
    assert not [flaw for each in shown for flaw in flaws_of(each.draft)]


def test_the_fit_follows_the_keys(tmp_path):
    examples = examples_of(load(plant(tmp_path / "planted", [NODE]), NODE.name))
    unwanted = [(features, wanted and not features.get("ban"), share) for features, wanted, share in examples]
    assert fit(unwanted)[1]["ban"] < fit(examples)[1]["ban"]


def test_a_repeat_and_a_draft_from_other_sessions_earn_nothing():
    key = [Wanted("a", "rule", 3, ["pnpm"], ["1", "2"]), Wanted("b", "rule", 1, ["cents"], ["3", "4"])]
    ranked = [Shown("", "Use pnpm", ["1", "2"]), Shown("", "pnpm!", ["1", "2"]), Shown("", "cents", ["3", "9"])]
    counts = tally([*ranked, Shown("", "1. Make the changes (4 of 6 sessions).", [])], key)
    assert (recall(counts), precision(counts), counts["flawed"]) == (0.75, 0.25, 1)
