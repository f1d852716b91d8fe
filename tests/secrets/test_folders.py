import json

import pytest

from ingest.config_file import save_config
from ingest.models import Project, Session
from ingest.pipeline import ingest
from ingest.projects import find_project
from ingest.secrets.paths import masked_file, masked_path
from tests.privacy.traces import traces
from tests.secrets.forms import HEX, made_up
from tests.transcripts import Transcript

BODY = made_up(36)
FOLDER = f"/code/gh{'p'}_{BODY}/shop"


@pytest.mark.parametrize(("prefix", "body"), [("gh" + "p_", BODY), ("dop_v1_", made_up(64, HEX)), ("xai-", BODY)])
def test_a_token_in_a_folders_name_is_not_stored(prefix, body, config_dir, data_dir, skilldash):
    session = Transcript(config_dir, f"/code/{prefix}{body}").user("go").edit("src/cart.py").save()
    skilldash("ingest")
    session.user("and on").save()
    [listed] = json.loads(skilldash("ingest") and skilldash("sessions", "--json").stdout)
    assert (listed["metrics"]["userMessages"], listed["topFiles"]) == (2, ["src/cart.py"])
    assert traces(data_dir, body) == []


@pytest.mark.parametrize("name", ["sk-dashboard-2031", "token=abc", made_up(32, HEX), "key-value-store-for-sessions2"])
def test_other_folders_keep_their_names(name):
    assert masked_path(f"/code/{name}") == masked_file(f"/code/{name}") == f"/code/{name}"


@pytest.mark.django_db
def test_its_file_is_read_once_and_its_project_is_found(config_dir):
    Transcript(config_dir, FOLDER).user("go").save()
    assert (ingest().files, ingest().files) == (1, 0)
    assert find_project(FOLDER) == Project.objects.get(path__regex=r"^/code/\[redacted\]-\w{8}/shop$")


@pytest.mark.django_db
@pytest.mark.parametrize("entry", [FOLDER, masked_path(FOLDER)], ids=["as typed", "as shown"])
def test_it_can_be_excluded(config_dir, entry):
    Transcript(config_dir, FOLDER).user("before").save()
    ingest()
    save_config({"exclude_projects": [entry]})
    Transcript(config_dir, FOLDER).user("after").save()
    ingest()
    assert (Session.objects.count(), Session.objects.listed().count()) == (1, 0)
