"""One bad file stops nothing. The large inputs would take hours if the work grew faster than they do."""

import os

import pytest

from ingest.config import Config, load_config
from ingest.errors import UserError
from ingest.models import Session, Source, Turn
from ingest.pasting import without_marked
from ingest.pipeline import ingest
from ingest.sources import signature
from ingest.transcripts.decoding import decode_line
from ingest.transcripts.resuming import launch_folder
from ingest.transcripts.walking import MAX_DEPTH
from tests.transcripts import REFUSAL, Transcript

pytestmark = pytest.mark.django_db
posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes and links")


@pytest.fixture
def good(config_dir):
    return Transcript(config_dir).user("go").save()


@pytest.fixture(params=["found", "named"])
def read(request, config_dir):
    return lambda: ingest([config_dir] if request.param == "named" else [])


@posix
@pytest.mark.parametrize("name", [b"caf\xe9.jsonl", b"caf\xe9/a.jsonl"])
def test_a_name_that_is_not_utf8_is_reported(good, config_dir, read, name):
    path = good.path.parent / os.fsdecode(name)
    try:
        path.parent.mkdir(exist_ok=True)
        path.write_text(Transcript(config_dir).user("other").text())
    except OSError:
        pytest.skip("this file system has no such names")
    [warning] = read().warnings
    assert b"its name is not UTF-8" in warning.encode()
    assert Session.objects.get().id == good.id
    with pytest.raises(UserError, match="not UTF-8"):
        ingest([path])


@posix
def test_a_pipe_is_never_opened(good, config_dir, read):
    os.mkfifo(pipe := good.path.with_name("pipe.jsonl"))
    good.path.with_name("link.jsonl").symlink_to(pipe)
    agent = Transcript(config_dir, id=good.id, isSidechain=True).reply("Done.")
    agent.path = good.path.with_suffix("") / "subagents" / "agent-a1.jsonl"
    os.mkfifo(agent.save().path.with_suffix(".meta.json"))
    report = read()
    assert (report.files, ["not a regular file" in each for each in report.warnings]) == (2, [True, True])
    assert launch_folder(pipe) == ""


@posix
def test_loops_of_links_end_and_each_file_is_read_once(good, config_dir, tmp_path, read):
    folder = good.path.parent
    for name, target in {
        "a": folder,
        "b": folder.parent,
        "c": tmp_path,
        "d": folder / "d",
        "../-alias": folder,
    }.items():
        (folder / name).symlink_to(target)
    Transcript(tmp_path / "not-linked").user("other").save()
    linked = Transcript(tmp_path / "disk", "/code/blog").user("linked").save()
    (folder.parent / "linked").symlink_to(linked.path.parent)
    before = signature(Config())
    assert read().files == 2
    assert Source.objects.filter(path=good.path).exists()
    linked.user("more").save()
    assert signature(Config()) != before


def test_folders_past_the_limit_are_reported(good, read):
    good.path.parent.joinpath(*["a"] * (MAX_DEPTH + 5)).mkdir(parents=True)
    report = read()
    assert (report.files, len(report.warnings)) == (1, 1)
    assert f"more than {MAX_DEPTH} folders deep" in report.warnings[0]


@pytest.mark.parametrize(
    "piece", ["x <system-reminder>", "x <ide_selection ", '<pasted_content id="1">', "x </a>\n<a>", "<a ", "\n", " "]
)
def test_any_number_of_unclosed_tags_is_read(config_dir, piece):
    text = f"go {piece * 200_000} on"
    Transcript(config_dir).user(text).call("Bash", {}, f"{REFUSAL} the user said: {text}", error=True).save()
    assert ingest().warnings == []
    assert [len(text) <= 4000 for text in Turn.objects.values_list("text", flat=True)] == [True, True]


def test_past_the_limit_on_tags_all_of_them_are_one_paste(config_dir):
    Transcript(config_dir).user(f"go {'x <system-reminder>' * 10_000} on").save()
    ingest()
    turn = Turn.objects.get()
    assert without_marked(turn.text, turn.pasted) == "go x\non"


def test_a_line_of_broken_records_is_given_up():
    assert decode_line(b'{"parentUuid":?' * 1_000_000) == ([], False)


def bomb(merging):
    rows = (
        f"k{n}: &k{n} " + ("{<<: [%s]}" if merging else "[%s]") % ", ".join([f"*k{n - 1}"] * 9) for n in range(1, 30)
    )
    return "\n".join(["k0: &k0 {a: b}", *rows, "sources: *k29"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (bomb(merging=False), "more than 5,000 values"),
        (bomb(merging=True), "more than 5,000 values"),
        ("sources: " + "[" * 5000, "nested more than 10 deep"),
        ("threshold: " + "1:" * 40_000 + "1", "more than 4,096 characters"),
        ("# note\n" * 100_000, "more than 100,000 characters"),
        ("sources: &a [*a]", "should be a valid string"),
    ],
    ids=["aliases", "merges", "depth", "value", "size", "cycle"],
)
def test_settings_past_a_limit_are_refused(data_dir, text, message):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "config.yaml").write_text(text)
    with pytest.raises(UserError, match=message):
        load_config()


def test_settings_may_use_an_alias(data_dir):
    data_dir.mkdir(exist_ok=True)
    (data_dir / "config.yaml").write_text("sources: &old [/old]\nexclude_projects: *old\n")
    assert load_config().exclude_projects == ("/old",)
