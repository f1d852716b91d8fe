import os
import re
import stat

import pytest
from django.db import connection
from django.test import Client
from django.urls import URLPattern, get_resolver

from skilldash.web import sign_in
from skilldash.web.keys import cookie_name, secret_key
from tests.review.proposals import form_of, propose, state_of


@pytest.fixture
def stranger(db):
    return Client()


@pytest.mark.parametrize("path", ["/", "/history/", "/freshness/", "/proposals/run-checks/", "/nowhere/"])
def test_it_shows_a_stranger_only_how_to_get_in(stranger, project_dir, path):
    propose(project_dir)
    response = stranger.get(path)
    assert response.status_code == 403
    assert "skilldash serve" in response.text
    assert "run-checks" not in response.text


def test_it_exchanges_a_token_for_a_lasting_cookie_once(stranger):
    token = sign_in.issue_token()
    response = stranger.get("/history/", {"token": token, "page": 2})
    cookie = response.cookies[cookie_name("owner")]
    assert response.url == "/history/?page=2"
    assert cookie["httponly"] and cookie["max-age"] > 30 * 24 * 3600
    assert stranger.get("/").status_code == 200
    assert "used already" in Client().get("/", {"token": token}).text


def test_it_lets_a_signed_in_browser_reuse_its_address(client):
    assert client.get("/?token=spent").url == "/"


@pytest.mark.parametrize("token", ["guess", "../secret-key", "\x00", "é" * 5000])
def test_it_refuses_a_wrong_token(stranger, token):
    sign_in.issue_token()
    assert stranger.get("/", {"token": token}).status_code == 403


def test_it_refuses_an_expired_token(stranger, data_dir):
    token = sign_in.issue_token()
    os.utime(next((data_dir / "tokens").iterdir()), (0, 0))
    assert stranger.get("/", {"token": token}).status_code == 403


def test_it_refuses_the_cookie_of_another_data_folder(client, stranger, monkeypatch, tmp_path):
    name, value = sign_in.owner_cookie()
    monkeypatch.setenv("SKILLDASH_HOME", str(tmp_path / "other"))
    stranger.cookies[cookie_name("owner")] = value
    assert cookie_name("owner") != name
    assert stranger.get("/").status_code == 403


def test_it_never_redirects_elsewhere(client, project_dir):
    assert not client.get("/", {"token": "x"}, PATH_INFO="//elsewhere.invalid/").url.startswith("//")
    assert client.post("/inbox/defer/", {"next": "http://elsewhere.invalid/"}).url == "/"


@pytest.mark.parametrize("path", ["/", "/static/css/base.css"])
def test_it_refuses_another_host_name(client, path):
    assert client.get(path, headers={"Host": "rebound.invalid"}).status_code == 400


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://testserver:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
    ],
)
def test_it_refuses_requests_made_by_another_origin(client, project_dir, headers):
    proposal = propose(project_dir)
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/proposals/run-checks/accept/", form_of(client, proposal), headers=headers).status_code == 403
    assert state_of(proposal) == "pending"


def test_it_follows_a_link_from_another_site(client):
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status_code == 200


def test_it_requires_the_csrf_token(client, project_dir):
    proposal, strict = propose(project_dir), Client(enforce_csrf_checks=True)
    strict.cookies = client.cookies
    form = form_of(strict, proposal)
    refused = strict.post("/proposals/run-checks/defer/", {**form, "csrfmiddlewaretoken": ""})
    assert (refused.status_code, state_of(proposal)) == (403, "pending")
    assert "Reload the page" in refused.text
    strict.post("/proposals/run-checks/defer/", form)
    assert state_of(proposal) == "deferred"


def test_it_changes_nothing_on_get(client, project_dir):
    """Every route of the application, with the id of something that exists."""
    propose(project_dir)
    routes = [each for each in get_resolver().url_patterns if isinstance(each, URLPattern)]
    statements = []

    def note(execute, sql, *arguments):
        statements.append(sql)
        return execute(sql, *arguments)

    with connection.execute_wrapper(note):
        for route in routes:
            path = re.sub("<[^>]*>", "run-checks", re.sub("<int:[^>]*>", "1", str(route.pattern)))
            assert client.get(f"/{path}").status_code < 500
    assert not [sql for sql in statements if sql.split()[0].upper() in ("INSERT", "UPDATE", "DELETE")]
    assert not list(project_dir.iterdir())


@pytest.mark.parametrize("path", ["/", "/nowhere/"])
def test_it_sends_a_strict_policy_with_every_page(client, stranger, path):
    for response in (client.get(path), stranger.get(path)):
        policy = response["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and "http" not in policy
        assert response["Cache-Control"] == "no-store"


@pytest.mark.skipif(os.name != "posix", reason="Windows has no permission bits.")
def test_it_keeps_one_secret_key_for_its_owner_alone(data_dir):
    assert secret_key() == secret_key()
    assert stat.S_IMODE((data_dir / "secret-key").stat().st_mode) == 0o600
    assert stat.S_IMODE(data_dir.stat().st_mode) == 0o700
