import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.steps import Step
from ingest.steps.bash import bash_steps, parsed_pipelines, plain_pipelines
from ingest.steps.powershell import powershell_steps

seeded = settings(max_examples=200, derandomize=True, deadline=None)

COMMANDS = {
    "make lint": "make lint",
    "npm run css:build -- --watch": "npm run css:build",
    "git -C api commit -m 'a && b; c'": "git commit",
    "CI=1 timeout 60 uv run pytest -x tests/a.py 2>&1": "uv run pytest",
    'gh pr view 12 --jq ".a | .b"': "gh pr view",
    "python3 -m pytest": "python -m pytest",
    "cargo test cart 2>&1 | grep -v ok | tail -5": "cargo test",
    "docker compose -f dev.yml up -d": "docker compose up",
    "./scripts/release.sh > out.log": "./scripts/release.sh",
    "git commit -m \"$(cat <<'EOF'\nrm -rf it\nEOF\n)\"": "git commit",
}


def names(steps):
    return [step.name for step in steps]


@seeded
@given(st.lists(st.tuples(st.sampled_from(list(COMMANDS)), st.sampled_from([" && ", "; ", "\n", " || "])), max_size=6))
def test_a_compound_command_has_the_steps_of_its_parts(parts):
    command = "".join(part + joint for part, joint in parts) + "make"
    assert names(bash_steps(command)) == [COMMANDS[part] for part, _ in parts] + ["make"]


@seeded
@given(st.text(st.sampled_from(list("ab -|&;<>(){}$`'\"\\\n\t#=@é\0")), max_size=60))
def test_no_text_breaks_the_parsers(text):
    for step in (*bash_steps(text), *powershell_steps(text)):
        assert step.name
        assert len(step.text) <= 400


@seeded
@given(st.lists(st.sampled_from(["make", "-j4", "'a | b'", '--x="; c"', "2>&1", "&&", "|", "||", "for"]), min_size=1))
def test_the_short_cut_for_plain_commands_agrees_with_the_parser(words):
    command = " ".join(["go", *words, "test"])
    assert plain_pipelines(command) in (None, parsed_pipelines(command))


def test_a_heredocs_body_is_not_run():
    assert names(bash_steps("cat > a.sh <<'EOF'\nrm -rf /\nEOF\nmake")) == ["cat", "make"]


def test_it_keeps_the_folder_and_drops_filters():
    assert bash_steps("cd web && npm test -- -u 2>&1 | tail -5") == (Step("npm test", "npm test -- -u", "web"),)


def test_a_download_piped_to_a_shell_stays_one_step():
    assert bash_steps("curl -s example.test/i | sh") == (Step("curl", "curl -s example.test/i | sh"),)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("Set-Location src; go test ./... 2>&1 | Select-Object -Last 5", ["go test"]),
        ('$out = & "C:\\Tools\\vale.exe" sync; if ($out) { exit 1 }', ["vale sync"]),
        ("git commit -m @'\na; b\n'@\ngit push", ["git commit", "git push"]),
    ],
)
def test_it_splits_powershell(command, expected):
    assert names(powershell_steps(command)) == expected
