import pytest
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingest import search
from ingest.models import Session, Source, Turn
from ingest.pipeline import ingest
from skilldash.sessions.highlights import highlighted, snippet
from tests.transcripts import Transcript


def found(query):
    return sorted(Session.objects.filter(search.holding(search.parse_query(query))).values_list("id", flat=True))


@pytest.fixture
def history(db, config_dir):
    english = Transcript(config_dir, id="en").user("Fix CI for the café, or NOT").bash("go test ./cart_total")
    english.read("hidden.py").reply("Unsearchable.").command("ship", "tonight").save()
    Transcript(config_dir, id="ja", day=1).user("ログイン画面のtestを修正して").bash("make 京都").save()
    ingest()
    return english


@pytest.mark.parametrize(
    ("query", "sessions"),
    [
        ("ci", ["en"]),
        ("CAFE", ["en"]),
        ("toni", ["en"]),
        ("/ship", ["en"]),
        ("./cart_total", ["en"]),
        ("fix go", ["en"]),
        ('"go test"', ["en"]),
        ('"test go"', []),
        ('"not go"', []),
        ("NOT", ["en"]),
        ("fix OR make", []),
        ("test", ["en", "ja"]),
        ("ログイン", ["ja"]),
        ("ﾛｸﾞｲﾝ", ["ja"]),
        ("修正", ["ja"]),
        ("画", ["ja"]),
        ("画面のtest　京都", ["ja"]),
        ("正修", []),
        ("hidden", []),
        ("unsearchable", []),
    ],
)
def test_it_finds_typed_messages_and_commands(history, query, sessions):
    assert found(query) == sessions


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from("\"'*^:()-+{}%_\\ \0aAND") | st.characters()))
def test_it_takes_any_text_as_words(history, query):
    if terms := search.parse_query(query):
        assert set(found(query)) <= {"en", "ja"}
    assert "".join(text for text, _ in highlighted(query, terms)) == query


def test_it_finds_what_was_added_or_read_again(history):
    assert found("later") == []
    history.user("Later words").save()
    Source.objects.update(reader_version=0)
    ingest()
    assert found("later ci") == ["en"]


def test_it_leaves_no_word_of_a_deleted_session(history):
    def index_bytes():
        with connection.cursor() as cursor:
            return b"".join(row[0] for row in cursor.execute("SELECT block FROM search_data").fetchall())

    search.update_index()
    assert b"night" in index_bytes()
    Session.objects.filter(id="en").delete()
    search.purge_index()
    assert found("test") == ["ja"]
    assert b"night" not in index_bytes()


def test_it_shows_the_match_in_a_long_text():
    parts = snippet("word " * 200 + "the 修正 Rebase " + "word " * 200, search.parse_query("reba 修正 ord"))
    assert [text for text, matched in parts if matched] == ["修正", "Reba"]
    assert (parts[0][0][0], parts[-1][0][-1]) == ("…", "…")


def test_it_drops_the_rows_of_old_revisions_once_they_outnumber_the_rest(history, monkeypatch):
    monkeypatch.setattr(search, "_SPARE_ROWS", 0)
    for revision in range(20):
        Session.objects.filter(id="en").update(digested_at=revision)
        assert found("test") == ["en", "ja"]
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT count(*) FROM search WHERE words MATCH 'tonight'").fetchone()[0] <= 7


def hits(client, query):
    """For each session that is listed, the message that begins the turn which its first link leads to."""
    texts = dict(Turn.objects.values_list("uuid", "text"))
    return [texts.get(row.hits[0].turn_uuid) for row in client.get("/sessions/", {"q": query}).context["rows"]]


@pytest.mark.parametrize(
    ("query", "word"),
    [
        ("cafe", "café"),
        ("café", "CAFE"),
        ("cafe", "cafe\u0301"),
        ("strasse", "Straße"),
        ("lodz", "Łódź"),
        ("istanbul", "İstanbul"),
        ("οδος", "οδός"),
        ("file", "ﬁle"),
        ("ログイン", "ﾛｸﾞｲﾝ"),
        ("한국", "\u1112\u1161\u11ab\u1100\u116e\u11a8"),
    ],
)
def test_it_finds_and_marks_the_turn_however_a_word_is_spelt(client, config_dir, query, word):
    Transcript(config_dir, id="one").user("hello").reply("Hi.").user(f"große ﬂäche: {word} menu").save()
    ingest()
    assert hits(client, query) == [f"große ﬂäche: {word} menu"]
    assert f"<mark>{word}</mark> menu" in client.get("/sessions/one/", {"q": query}).text


def test_it_leads_to_the_turn_that_has_the_words_as_a_phrase(client, config_dir):
    wanted = "work on " + "this and that, " * 20 + "then make it work"
    Transcript(config_dir).user("work out how to make it").user("make it workable").user(wanted).save()
    Transcript(config_dir, day=1).user("it will work if you make tea").save()
    ingest()
    assert hits(client, "make it work") == [wanted, "it will work if you make tea"]
    assert "<mark>make it work</mark>" in client.get("/sessions/?q=make+it+work").text


def test_it_keeps_the_repeated_words_of_a_phrase(client, config_dir):
    Transcript(config_dir).user("one by hand").user("go one by one").save()
    ingest()
    assert hits(client, "one by one") == ["go one by one"]


def test_it_finds_commands_that_start_no_turn(client, config_dir):
    session = Transcript(config_dir, id="one").user("clear the cache").reply("Done.").user("thanks").reply("Welcome.")
    session.user("<command-name>/clear</command-name>").user("<bash-input>htop</bash-input>").command("ship").save()
    Transcript(config_dir, day=1).user("is it clear").save()
    ingest()
    assert hits(client, "/clear") == ["thanks", "is it clear"]
    assert hits(client, "htop") == ["thanks"]
    assert len(client.get("/sessions/?q=/ship").context["rows"][0].hits) == 1
    assert "/<mark>clear</mark>" in client.get("/sessions/one/?q=/clear").text


def test_it_rebuilds_an_index_that_another_version_made(history):
    search.update_index()
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE search")
        cursor.execute("CREATE VIRTUAL TABLE search USING fts5(words, content='')")
    assert found("cafe") == ["en"]
