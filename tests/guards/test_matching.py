import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.guards.entries import conditions
from ingest.guards.guard import Guard
from ingest.guards.matching import Matcher

RUNS = [
    "npm",
    "npm test",
    "cd src && npm test",
    "false || npm ci; ls",
    "CI=1 npm test 2>&1 | tail -1",
    "git status\nnpm test",
    "(cd web; npm test)",
    'echo "version $(npm view x)"',
    "echo `npm root`",
    "if true; then npm test; fi",
    "for d in a b; do npm test; done",
    "timeout 60 sudo -u web env A=1 npm ci",
    "ls | xargs -n 1 npm view",
    "'npm' test",
    "npm \\\n  test",
    "cat <<EOF > notes\nit's fine\nEOF\nnpm test",
    "git commit -m \"$(cat <<'EOF'\nDon't (ever) say \"hi\nEOF\n)\" && npm test",
    "diff <(npm ls) old",
    "> log npm test",
]
MENTIONS = [
    "pnpm test",
    "npmx",
    "cat npm-debug.log",
    "echo npm test",
    "grep -r 'npm install' .",
    'git commit -m "Drop npm; npm test && npm ci"',
    "git commit -m \"$(cat <<'EOF'\nSwitch\n\nnpm install is gone\nEOF\n)\"",
    "cat <<-EOF\n\tnpm test\n\tEOF",
    "cat <<A <<B\nx\nA\nnpm test\nB",
    "ls # then; npm test",
    "echo '$(npm test)'",
    'echo "\\$(npm test)"',
    "echo $'it\\'s; npm test'",
    "echo a\\; npm test",
    "command -v npm",
    "which npm",
    "npm --version",
    "for tool in npm yarn; do echo $tool; done",
    "case $x in\n yarn|npm) echo old;;\nesac",
    "tools=(\nnpm\nyarn)",
    "[[ -n $a && npm == $b ]]",
    'npm() { pnpm "$@"; }',
    "echo x > npm",
    "echo x &> npm",
    "echo ${a:-;npm }",
    'echo "never closed; npm test',
    "MANAGER=npm make",
]


@pytest.mark.parametrize("line", RUNS)
def test_it_finds_the_command_in_a_compound_line(line):
    assert Matcher(["npm"]).find(line).startswith("npm")


@pytest.mark.parametrize("line", MENTIONS)
def test_it_lets_a_mention_through(line):
    assert Matcher(["npm"]).find(line) == ""


@pytest.mark.parametrize(
    ("ban", "line", "stopped"),
    [
        ("yarn", "cat yarn.lock", False),
        ("git push --force", "git push origin main --force", True),
        ("git push --force", "git -C api push -uf origin main", True),
        ("git push -f", "git push --force", True),
        ("git push --force", "git push --force-with-lease", False),
        ("git push --force", "git push --force --dry-run", False),
        ("git push --force", "git push && git worktree remove --force x", False),
        ("git push --force", "git stash push --force", False),
        ("git commit --no-verify", "git commit -anm x", True),
        ("git commit --no-verify", "git commit -m --no-verify", False),
        ("git commit --no-verify", "git commit -mnew", False),
        ("git commit --no-verify", "git commit -- --no-verify", False),
        ("git add .", "git add ./src", False),
        ("rm -rf", "rm -f -R build", True),
        ("rm -rf", "rm -f build", False),
        ("find -delete", "find . -depth -ls", False),
        ("npm install", "npm --prefix web i zod", True),
        ("npm install", "npm run install", False),
        ("python", ".venv/bin/python x.py", False),
        ("pytest", "uv run pytest", False),
        ("python -m pytest", "python -m pip install pytest", False),
        ("pytest -n auto", "pytest tests -n auto", True),
        ("./seed.sh --reset", "./seed.sh staging --reset", True),
        ("sudo", "sudo make install", True),
    ],
)
def test_flags_count_in_any_position_and_nothing_else_passes_for_them(ban, line, stopped):
    assert bool(Matcher([ban]).find(line)) == stopped


def test_an_allowed_form_excuses_only_itself():
    matcher = Matcher(["npm"], ["npm publish"])
    assert (matcher.find("npm publish --tag next"), matcher.find("npm publish && npm ci")) == ("", "npm ci")


@given(st.lists(st.sampled_from([*" \n\t;&|()<>'\"`$\\#{}=-", "npm", "<<", "case", "[[", "$(", "2"])).map("".join))
def test_no_line_makes_it_raise_or_hang(line):
    assert Matcher(["npm"]).find(line)[:3] in ("", "npm")


def test_the_client_is_told_to_start_it_only_for_likely_calls():
    guard = Guard(commands=("yarn", "git push --force", "git push -d", "npm install", "./x.sh"), message="No.")
    assert conditions(guard) == ["Bash(yarn *)", "Bash(git *push*)", "Bash(npm *)", "Bash(*x.sh*)"]


@pytest.mark.parametrize(("ban", "line"), [("git stash", "git stash list"), ("npm", "npm -v"), ("python", "python -V")])
def test_a_form_that_only_looks_passes(ban, line):
    assert not Matcher([ban]).find(line)
