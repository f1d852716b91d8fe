import pytest

from ingest.config import Config, load_config
from ingest.config_file import save_config
from ingest.errors import UserError


@pytest.fixture
def file(data_dir):
    data_dir.mkdir()
    return data_dir / "config.yaml"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("threshold: many", "threshold should be a valid integer, not 'many'"),
        ("threshold: yes", "threshold cannot be true"),
        ("treshold: 3", "treshold is not a setting; did you mean threshold"),
        ("refinement_max_change: 0.5", "refinement_max_change should be less than or equal to 0.2"),
        (f"max_sessions: {10**22}", "max_sessions should be less than"),
        ("defer_days: 99999999999", "defer_days should be less than"),
        ("enabled: maybe", "enabled should be a valid boolean"),
        ("sources: {a: b}", "sources should be a list of folders"),
        ("exclude_projects: [shop]", "exclude_projects should hold whole paths"),
        ("threshold: 3\nthreshold: 4", "threshold is set twice"),
        ("threshold: 3\n\tenabled: false", "line 2"),
        ("threshold:\xa03\nenabled: false", "no-break space"),
        ("threshold = 3", "setting: value"),
    ],
)
def test_an_error_names_the_key(file, text, message):
    file.write_bytes(text.encode())
    with pytest.raises(UserError, match=message):
        load_config()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_reads_the_file_as_people_write_it(file, encoding):
    file.write_bytes("# é\r\n\r\nsources: ~/é\r\nexclude_projects:\r\nmax_age_days: off\r\n".encode(encoding))
    assert load_config() == Config(sources=("~/é",))


def test_it_sees_an_edit_at_once(file):
    for threshold in (4, 5, 4):
        file.write_text(f"threshold: {threshold}")
        assert load_config().threshold == threshold


def test_an_unchanged_file_is_not_checked_twice(file, skilldash):
    file.write_text("sources: [/nowhere]\nthreshold: 4")
    skilldash("ingest")
    assert "pydantic" not in skilldash("ingest", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_saving_keeps_comments_and_layout(file, newline):
    before = "# Mine\nthreshold:   4  # why\nmax_sessions:\nsources:\n- /a  # laptop\n# old\n- /b # desktop\n\n# end"
    after = (
        '# Mine\nthreshold:   5  # why\nmax_sessions: 9\nsources:\n- /a  # laptop\n# old\n- "/c: d"\n\n# end\n'
        "enabled: false\n"
    )
    file.write_bytes(before.replace("\n", newline).encode())
    save_config({"threshold": "5", "max_sessions": 9, "sources": ["/a", "/c: d"], "enabled": False, "defer_days": 7})
    assert file.read_bytes() == after.replace("\n", newline).encode()


def test_saving_a_bad_value_writes_nothing(file):
    with pytest.raises(UserError, match="refinement_cooldown_days"):
        save_config({"threshold": 5, "refinement_cooldown_days": 1})
    assert not file.exists()


def test_saving_goes_through_a_link(file, tmp_path):
    (tmp_path / "dotfile").write_text("threshold: 4\n")
    file.symlink_to(tmp_path / "dotfile")
    save_config({"threshold": 5})
    assert (tmp_path / "dotfile").read_text() == "threshold: 5\n"
