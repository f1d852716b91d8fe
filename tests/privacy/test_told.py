import pytest

from ingest.models import Call
from ingest.pipeline import ingest
from ingest.redaction import redact
from tests.privacy.traces import traces
from tests.transcripts import Transcript

PASSWORD = "Wint3r-" + "Gale77"


@pytest.mark.parametrize("in_parts", [False, True])
def test_a_password_stays_masked_when_the_agent_uses_it(transactional_db, config_dir, data_dir, in_parts):
    session = Transcript(config_dir).user(f"the password for the staging db is {PASSWORD}").reply("Noted.")
    if in_parts:
        session.save()
        ingest()

    session.bash(f"./login.sh admin {PASSWORD}").reply(f"I got in with {PASSWORD} at once.").save()
    ingest()

    assert Call.objects.get().target == "./login.sh admin [redacted]"
    assert not traces(data_dir, PASSWORD)


@pytest.mark.parametrize("form", ["{} is the admin password", "Password\n{}"])
def test_a_password_is_known_before_or_below_its_name(form):
    assert PASSWORD not in redact(form.format(PASSWORD))
