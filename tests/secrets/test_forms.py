import json
import tarfile

import pytest

from ingest.redaction import MASK, redact, secrets_in
from ingest.secrets.rule import Rule
from ingest.text.terms import words_of
from tests.privacy.traces import traces
from tests.secrets.forms import HARMLESS, PASSWORDS, everyday_forms, lines
from tests.shared import shared_path
from tests.transcripts import Transcript

FORMS = everyday_forms()


@pytest.mark.parametrize("form", dict.fromkeys(form for form, _ in FORMS))
def test_it_masks_the_secret_and_nothing_else(form):
    masked = form.replace("§", MASK)
    for secret in (secret for each, secret in FORMS if each == form):
        text = form.replace("§", secret)
        assert redact(text) == masked
        assert redact(f"İlk adım\n{text}\nthen go on") == f"İlk adım\n{masked}\nthen go on"
        assert secrets_in(text) == [secret]
    assert secrets_in(masked) == []


@pytest.mark.parametrize("text", lines(HARMLESS))
def test_harmless_text_stays_whole(text):
    assert redact(text) == text


def test_published_skills_stay_whole():
    with tarfile.open(shared_path("data/skills.tar.xz")) as archive:
        texts = [archive.extractfile(each).read().decode(errors="replace") for each in archive if each.isfile()]
    assert len(texts) > 50
    assert [secret for text in texts for secret in secrets_in(text)] == []


def test_no_form_reaches_the_data_folder(config_dir, data_dir, skilldash):
    session = Transcript(config_dir)
    for form, secret in FORMS:
        text = form.replace("§", secret)
        session.user(text).bash(text, text, error=True).write("a.py", text).reply(text)
        if form.startswith('{"'):
            session.call("mcp__browser__type", json.loads(text))
    session.save()
    skilldash("ingest")
    assert traces(data_dir, MASK)
    assert traces(data_dir, *{secret for _, secret in FORMS}) == []


@pytest.mark.parametrize("words", ["log in with admin@shop.example /", "here is my api key"])
def test_a_password_in_a_repeated_request_reaches_no_draft(config_dir, skilldash, words):
    for day in range(6):
        request = f"{words} {PASSWORDS[1]} and check that the checkout page works"
        Transcript(config_dir, day=day).user(request).bash("make seed").bash("npx playwright test checkout").save()
    found = skilldash("discover", "--all", "--json").stdout
    assert json.loads(found)["candidates"]
    assert PASSWORDS[1] not in found


def test_a_mask_is_no_word_to_name_or_trigger_a_skill_by():
    assert words_of(f"deploy with the key {MASK}") == words_of("deploy with the key")


@pytest.mark.parametrize("piece", ["key", "password is ", "mysql ", "a1B", "-----BEGIN PRIVATE KEY", "://a/1a", "sk-"])
def test_the_work_grows_in_step_with_the_text(piece, monkeypatch):
    tried, span_at = [], Rule.span_at
    monkeypatch.setattr(Rule, "span_at", lambda *arguments: tried.append(1) or span_at(*arguments))
    redact(piece * 5000)
    assert len(tried) <= 12 * 5000
