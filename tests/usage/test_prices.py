import re

import pytest

from ingest.pipeline import ingest
from skilldash.usage.prices import load_prices
from tests.transcripts import Transcript

KINDS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def spend_millions(session, model, *millions):
    """One reply, with that many million tokens of input, output, cache reads and cache writes."""
    usage = {kind: count * 1_000_000 for kind, count in zip(KINDS, millions, strict=False)}
    session.reply("Done.").records[-1]["message"].update(model=model, usage=usage)
    return session


@pytest.fixture
def used(config_dir, db):
    def save(model, *millions):
        spend_millions(Transcript(config_dir).user("go"), model, *millions).save()
        ingest()

    return save


@pytest.fixture
def own_prices(data_dir):
    data_dir.mkdir(exist_ok=True)
    return data_dir / "prices.yaml"


def post(client, model, **rates):
    fields = {f"form-0-{name}": value for name, value in {"model": model, **rates}.items()}
    return client.post("/usage/prices/", {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 1, **fields})


def test_it_prices_each_kind_of_token(used, report, client):
    used("claude-sonnet-4-5-20250929", 1, 2, 10, 4)
    assert report()["spend"] == {"usd": 3 + 30 + 3 + 15, "unpricedTokens": 0, "unpricedModels": []}
    page = client.get("/usage/").text
    assert "$51.00" in page and re.search(r"prices of \d+ \w+ 20\d\d", page)


@pytest.mark.parametrize(
    "name", ["us.anthropic.claude-opus-4-5-20251101-v1:0", "anthropic/claude-opus-4.5", "claude-opus-4-5[1m]"]
)
def test_it_knows_a_model_by_a_provider_s_name_for_it(name):
    assert load_prices().of(name) == load_prices().of("claude-opus-4-5") is not None


@pytest.mark.parametrize("name", ["claude-opus-4-99", "gpt-5-turbo", "claude", ""])
def test_it_takes_no_price_from_a_similar_name(name):
    assert load_prices().of(name) is None


def test_it_shows_no_price_for_an_unknown_model(used, report, client):
    used("home-made", 1, 1)
    assert report()["spend"] == {"usd": None, "unpricedTokens": 2_000_000, "unpricedModels": ["home-made"]}
    page = client.get("/usage/").text
    assert "No price" in page and "$" not in page


def test_it_says_what_a_partial_estimate_leaves_out(used, markdown, client):
    used("home-made", 1, 1)
    used("claude-haiku-4-5", 1, 1)
    assert "Estimated spend: $6.00. That leaves out 2M tokens without a price: `home-made`." in markdown()
    assert "leaves out 2M tokens of 1 model" in client.get("/usage/").text


def test_it_prices_each_reply_by_its_own_model(config_dir, report):
    session = spend_millions(Transcript(config_dir).user("go"), "claude-haiku-4-5", 1)
    spend_millions(spend_millions(session, "claude-opus-4-5", 1), "claude-opus-4-5", 1).save()
    found = [(each["key"], each["sessions"], each["spend"]["usd"]) for each in report()["modelStats"]]
    assert found == [("claude-opus-4-5", 1, 10), ("claude-haiku-4-5", 0, 1)]


def test_it_uses_a_price_that_was_given_on_the_page_at_once(used, client):
    used("home-made", 1, 1, 1)
    assert "$" not in client.get("/usage/").text
    assert post(client, "home-made", input=2, output=7).status_code == 302
    assert "$11.00" in client.get("/usage/").text


def test_it_keeps_only_what_differs_from_the_list(used, client, own_prices, report):
    used("claude-haiku-4-5", 1)
    post(client, "claude-haiku-4-5")
    assert own_prices.exists() and report()["spend"]["usd"] is None
    post(client, "claude-haiku-4-5", **load_prices().shipped.models["claude-haiku-4-5"]._asdict())
    assert not own_prices.exists() and report()["spend"]["usd"] == 1


def test_it_keeps_the_other_prices_in_the_user_s_file(used, client, own_prices):
    used("home-made", 1)
    own_prices.write_text("models:\n  other: {input: 1, output: 2}\n")
    post(client, "home-made", input=2, output=7)
    assert set(load_prices().own.models) == {"other", "home-made"}


@pytest.mark.parametrize("rates", [{"input": -1, "output": 1}, {"input": "nan", "output": 1}, {"input": 1}])
def test_it_saves_nothing_from_a_bad_row(used, client, own_prices, rates):
    used("home-made", 1)
    assert "Nothing was saved" in post(client, "home-made", **rates).text
    assert not own_prices.exists()


def test_it_says_that_nothing_was_saved_from_an_incomplete_form(used, client, own_prices):
    used("home-made", 1)
    assert "Nothing was saved" in client.post("/usage/prices/").text
    assert not own_prices.exists()


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"models: [", "is not valid YAML"),
        (b"\xff\x00", "is not valid YAML"),
        (b"- a", "should hold only"),
        (b"date: soon", "should have a date"),
        (b"models: {mine: {input: 1}}", "should give mine `input` and `output`"),
        (b"models: {mine: {input: .nan, output: 1}}", "should give mine a number"),
    ],
)
def test_it_names_the_fault_in_a_broken_file_and_leaves_the_file_alone(used, client, own_prices, content, problem):
    used("claude-haiku-4-5", 1)
    own_prices.write_bytes(content)
    page = client.get("/usage/").text
    assert problem in page and "$1" not in page
    assert problem in post(client, "claude-haiku-4-5", input=2, output=7).text
    assert own_prices.read_bytes() == content
