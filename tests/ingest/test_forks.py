from itertools import permutations

import pytest

from ingest.models import Call, Session
from ingest.pipeline import ingest
from tests.ingest.snapshot import snapshot, start_afresh
from tests.transcripts import Transcript

pytestmark = pytest.mark.django_db


def owners():
    return dict(Call.objects.values_list("target", "session_id"))


def test_a_copy_has_one_owner_in_whichever_order_the_files_are_read(config_dir):
    parent = Transcript(config_dir).user("start").bash("one")
    fork = parent.fork(config_dir).user("another way").bash("two")
    grandchild = fork.fork(config_dir).user("a third way").bash("three")
    parent.user("carry on").bash("four")
    results = []
    for order in permutations([parent.save(), fork.save(), grandchild.save()]):
        start_afresh()
        for session in order:
            ingest([session.path])
        assert owners() == {"one": parent.id, "two": fork.id, "three": grandchild.id, "four": parent.id}
        assert set(Session.objects.values_list("family", flat=True)) == {parent.id}
        results.append(snapshot())
    assert all(result == results[0] for result in results)


def test_it_believes_a_copy_that_names_its_original(config_dir):
    parent = Transcript(config_dir).user("start").bash("one")
    fork = parent.fork(config_dir, forkedFrom={"sessionId": parent.id}).save()
    parent.user("carry on").save()
    ingest([fork.path])
    ingest([parent.path])
    assert owners() == {"one": parent.id}
    assert Session.objects.get(id=fork.id).output_tokens == 0


def test_a_shared_marker_does_not_make_a_family(config_dir):
    planning = Transcript(config_dir).user("plan it").interrupt().save()
    doing = Transcript(config_dir, day=1)
    doing.records.append(planning.records[-1])
    doing.user("Implement the following plan:\n\n# Cart").bash("make").save()
    ingest()
    assert set(Session.objects.values_list("family", flat=True)) == {planning.id, doing.id}
