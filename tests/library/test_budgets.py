"""The skill listing's budget is the one that this user's sessions have."""

import json

import pytest

from skilldash.library.budgets import listing_in
from skilldash.library.catalogue import load_items
from skilldash.updating import update
from tests.library.files import put, put_skill
from tests.library.real_client import needs_client, run_client

pytestmark = pytest.mark.slow


def work(shop, model, *attachments, context=10):
    session = shop.session().user("add the basket")
    for attachment in attachments:
        session.add("attachment", attachment=attachment)
    usage = {"input_tokens": 1, "cache_read_input_tokens": context, "output_tokens": 1}
    content = [{"type": "text", "text": "Done."}]
    session.add("assistant", message={"id": session.id, "model": model, "content": content, "usage": usage}).save()
    update()


def listed(*entries):
    return {"type": "skill_listing", "content": "\n".join(f"- {each}" for each in entries)}


def listing(shop):
    return listing_in(load_items(), str(shop.folder))


@pytest.mark.parametrize(
    ("model", "budget"),
    [
        ("claude-sonnet-4-20250514", 8_000),
        ("claude-haiku-4-5-20251001", 8_000),
        ("us.anthropic.claude-opus-4-6-v1", 8_000),
        ("claude-opus-4-7", 30_000),
        ("claude-sonnet-5-6", 30_000),
        ("glm-5", 30_000),
    ],
)
def test_it_goes_by_the_usual_model(shop, model, budget):
    for each in (model, model, "claude-3-5-haiku"):
        work(shop, each)

    assert (listing(shop).model, listing(shop).budget) == (model, budget)


def test_nobody_is_told_to_retire_skills_that_fit(client, shop):
    for number in range(20):
        put_skill(shop.claude, f"job-{number}", description="word " * 60)
    work(shop, "claude-opus-5-6")
    assert "retire what you do not use" not in client.get("/library/").text

    for _ in range(2):
        work(shop, "claude-haiku-4-5")
    assert "retire what you do not use" in client.get("/library/").text


@pytest.mark.parametrize(
    "signs",
    [
        {"context": 250_000},
        {"attachments": [{"type": "model", "identity": {"modelId": "claude-opus-4-6[1m]"}}]},
        {"attachments": [listed("long: " + "x" * 9000)]},
    ],
)
def test_it_sees_that_an_older_model_has_the_large_context(shop, signs):
    work(shop, "claude-opus-4-6", *signs.get("attachments", ()), context=signs.get("context", 10))

    assert listing(shop).budget == 40_000


def test_a_listing_that_was_cut_shows_the_budget(shop):
    work(shop, "claude-opus-5-6", listed("release", "loop: " + "x" * 2991, "gone: " + "x" * 2981))

    assert (listing(shop).budget, listing(shop).bundled) == (6_000, 3_000)


@pytest.mark.parametrize(
    ("settings", "budget", "bundled"),
    [
        ({"skillListingBudgetFraction": 0.02}, 60_000, 6_450),
        ({"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "12000"}}, 12_000, 6_450),
        ({"disableBundledSkills": True}, 30_000, 0),
        ({"skillListingBudgetFraction": "much", "env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": 0}}, 30_000, 6_450),
    ],
)
def test_settings_change_it(shop, settings, budget, bundled):
    put(shop.claude / "settings.json", json.dumps(settings))

    assert (listing(shop).budget, listing(shop).bundled) == (budget, bundled)


@needs_client
@pytest.mark.parametrize(
    ("model", "settings", "budget"),
    [
        ("sonnet", {}, 30_000),
        ("claude-sonnet-4-5", {}, 8_000),
        ("claude-opus-4-6[1m]", {}, 40_000),
        ("sonnet", {"skillListingBudgetFraction": 0.005}, 15_000),
        ("sonnet", {"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "12000"}}, 12_000),
    ],
)
def test_the_client_cuts_its_listing_at_that_budget(shop, tmp_path, model, settings, budget):
    for number in range(150):
        put_skill(shop.config_dir, f"job-{number}", description="word " * 60)
    put(shop.config_dir / "settings.json", json.dumps(settings))
    run_client(tmp_path, [{"args": ["--model", model], "turns": ["hello"]}])
    update()

    [transcript] = shop.config_dir.glob("projects/*/*.jsonl")
    attachments = (json.loads(line).get("attachment", {}) for line in transcript.read_text().splitlines())
    sent = next(each["content"] for each in attachments if each.get("type") == "skill_listing")
    assert len(sent) == pytest.approx(budget, abs=310)
    assert listing(shop).budget == pytest.approx(budget, abs=310)
    assert listing(shop).over
