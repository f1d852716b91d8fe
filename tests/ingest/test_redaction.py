import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.redaction import closing_excerpt, excerpt, redact
from tests.transcripts import Transcript

CONTEXTS = [
    "curl -H 'Authorization: Bearer sk-{}' example.test",
    "Authorization: Basic {}",
    'api_key="{}"',
    "KEY={} npm test",
    "export AWS_SECRET_ACCESS_KEY='{}'",
    '$env:GITHUB_TOKEN = "{}"',
    '{{"password": "{}"}}',
    "db_password: {}",
    "mysql -u root -p{} shop",
    "curl -u pat:{} example.test",
    "postgres://pat:{}@db/shop",
    "example.test/?access_token={}&page=2",
    "deploy --token {}",
    "docker login -u pat -p {}",
    "sshpass -p {} ssh host",
    "the password is {}",
    "git clone https://{}0123456789@example.test/shop.git",
    "example.test/maps?key={}abcdef&zoom=2",
    "db_pass={} ./seed",
    "Server=db;Pwd={};",
    "openssl rsa -passin pass:{}",
    "ALTER USER pat WITH PASSWORD '{}'",
    "aws configure set aws_secret_access_key {}",
    "npm config set //example.test/:_authToken {}",
    "gh secret set DEPLOY --body {}",
    "echo {} | docker login -u pat --password-stdin",
    "mongosh -u pat -p {}",
    "sqlcmd -U sa -P {}",
    "use ghp_{} for it",
    "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
]
secrets = st.text(string.ascii_letters + string.digits, min_size=10, max_size=60).map(lambda text: f"Zq7{text}")
prose = st.text("abc de\n,é", max_size=80)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(CONTEXTS), secrets, prose, prose, st.integers(1, 250))
def test_no_part_of_a_secret_survives_wherever_the_text_is_cut(context, secret, before, after, limit):
    text = f"{before} {context.format(secret)} {after}"
    for kept in (redact(text), excerpt(text, limit), closing_excerpt(text, limit)):
        assert secret[:5] not in kept
    assert redact(text).startswith(before)
    assert redact(text).endswith(after)
    assert redact(redact(text)) == redact(text)


@pytest.mark.parametrize(
    "text",
    [
        "git checkout task-1234567890abc",
        "mkdir -p build && docker run -p 80:80 -u 1:1 web",
        "token = next(tokens)",
        "max_tokens=100",
        "PASS_THRESHOLD=7.5 make",
        "GITHUB_TOKEN=$TOKEN gh pr view",
        "password: str",
        "first_pass=1",
        "docker run --name mongo -p 27017:27017 mongo",
        "git clone https://pat@example.test/shop.git",
        "echo $TOKEN | docker login --password-stdin",
        "please set token expiry to 60",
        "the bearer token expired",
        "https://example.test:8080/a@b",
        "git show 394f81fab87f71aa8938d91ff7a067c524ff344b",
    ],
)
def test_it_leaves_ordinary_text_alone(text):
    assert redact(text) == text


def test_no_secret_reaches_the_data_folder(config_dir, data_dir, skilldash):
    session = Transcript(config_dir)
    for context in CONTEXTS:
        text = context.format("Zq7planted0secret1value")
        session.user(text).bash(text, text, error=True).edit("a.py", text, f"# new\n{text}").write("b.py", text)
        session.call("mcp__db__query", {"sql": text}).refused("make", text).command("ship", text).reply(text)
        session.add("queue-operation", operation="enqueue", content=text).add("ai-title", aiTitle=text)
    session.save()
    skilldash("ingest")
    stored = b"".join(path.read_bytes() for path in data_dir.rglob("*") if path.is_file())
    assert b"[redacted]" in stored
    assert b"Zq7planted" not in stored
