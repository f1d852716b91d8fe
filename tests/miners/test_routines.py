from detection.patterns import Kind
from tests.miners.history import commands

CHECKS = ["just fmt", "cargo clippy --all-targets -- -D warnings", "just test"]


def checked(history, steps=CHECKS, **fields):
    session = history.change(**fields)
    for step in steps:
        session.bash(step)
    return session


def test_it_finds_steps_in_their_usual_order(history):
    for _ in range(4):
        checked(history)
    checked(history, CHECKS[::-1])
    routine, text = history.only_held()
    assert (routine.name, routine.sessions, commands(routine)) == ("format-lint-test", 5, CHECKS)
    assert "# Format, lint and test" in text


def test_it_splits_compound_commands_and_skips_what_lies_between(history):
    for _ in range(4):
        history.change().bash("just fmt && git status | head").edit("src/x.rs").bash("timeout 90 just test 2>&1 | tail")
    assert commands(history.only_held()[0]) == ["just fmt", "timeout 90 just test"]


def test_it_drops_a_sequence_that_is_always_inside_a_longer_one(history):
    for _ in range(3):
        checked(history)
    assert [each.key for each in history.patterns(Kind.ROUTINE)] == ["just fmt → cargo clippy → just test"]


def test_a_variation_is_part_of_the_commoner_routine(history):
    for _ in range(7):
        checked(history, ["just fmt", "just test"])
    for _ in range(3):
        checked(history, ["just fmt", "just typecheck", "just test"])
    routine, _ = history.only_held()
    assert commands(routine) == ["just fmt", "just test"]


def test_it_puts_placeholders_where_arguments_vary(history):
    for name in ("cart", "mail", "stock", "tax"):
        checked(history, ["bin/rails db:test:prepare", f"bundle exec rspec spec/models/{name}_spec.rb --fail-fast"])
    assert commands(history.only_held()[0])[1] == "bundle exec rspec spec/models/<file> --fail-fast"


def test_it_counts_mcp_tools_and_powershell_as_steps(history):
    for _ in range(4):
        history.change().call("PowerShell", {"command": r".\build.ps1 -Task Pack"}).call("mcp__feed__publish", {})
    assert commands(history.only_held()[0]) == [r".\build.ps1 -Task Pack", "mcp__feed__publish"]


def test_it_knows_a_compiled_program_under_any_name(history):
    for name in ("/tmp/a", "./try", "/tmp/b2", "../out"):
        checked(history, [f"gcc -O2 -o {name} main.c", f"{name} render --width 80"])
    assert commands(history.only_held()[0]) == ["gcc -O2 -o <binary> main.c", "<binary> render --width 80"]


def test_it_leaves_out_a_step_that_usually_fails(history):
    for _ in range(4):
        history.change().bash("make verify", "make: *** No rule to make target", error=True).bash("just fmt").bash(
            "just test"
        )
    assert commands(history.only_held(Kind.ROUTINE)[0]) == ["just fmt", "just test"]


def test_it_finds_nothing_in_reading_editing_and_looking_at_git(history):
    for _ in range(12):
        history.change().bash("git status").bash("git diff").reply("Done.").user("yes").edit("src/a.rs").user(
            "continue"
        )
    assert history.candidates() == []


def test_it_does_not_take_headless_sessions_for_habits(history):
    for _ in range(5):
        checked(history, entrypoint="sdk-cli")
    assert history.patterns() == []


def test_it_counts_a_family_of_forks_once(history, config_dir):
    original = checked(history)
    for _ in range(3):
        history.transcripts.append(original.fork(config_dir).user("again").bash("just fmt").bash("just test"))
    assert history.candidates() == []


def test_a_program_whose_name_begins_with_edit_is_a_command(history):
    steps = ["just fmt", "editorconfig-checker --disable-indent-size", "just test"]
    for _ in range(4):
        checked(history, steps)
    routine, text = history.only_held()
    assert commands(routine) == steps
    assert f"`{steps[1]}`" in text
