import pytest

from detection.drafting import draft
from detection.patterns import Kind


@pytest.mark.parametrize(
    ("failing", "error", "working", "line"),
    [
        (
            "pytest -q",
            "zsh: command not found: pytest",
            "poetry run pytest -q",
            "Use `poetry run pytest`, not `pytest`",
        ),
        ("python tools/seed.py", "zsh: command not found: python", "python3 tools/seed.py", "`python3 tools/seed.py`"),
        ("mix test", "Could not find a Mix.Project", "cd server && mix test", "Run `mix test` from `server/`."),
        ("./gradlew check", "ERROR: JAVA_HOME is not set", "JAVA_HOME=/opt/jdk ./gradlew check", "JAVA_HOME="),
        ("git add app/[id]/a.ts", "zsh: no matches found: app/[id]/a.ts", "git add 'app/[id]/a.ts'", "Quote the"),
    ],
)
def test_it_learns_the_form_of_a_command_that_works(history, failing, error, working, line):
    for _ in range(3):
        history.change().bash(failing, error, error=True).bash(working)
    recovery, text = history.only(Kind.RECOVERY)
    assert recovery.home == "rule"
    assert line in text
    assert "3 failed calls" in recovery.reason


def test_a_fix_is_not_lost_inside_the_routine_whose_step_fails(history):
    for number in range(8):
        session = history.change().bash("just lint")
        if number < 3:
            session.bash("just test", f"error: relation 'orders_{number}' does not exist", error=True).bash(
                "just db-migrate"
            )
        session.bash("just test")
    recovery, text = history.only()
    assert recovery.kind == Kind.RECOVERY
    assert "error: relation '<name>' does not exist" in text
    assert "run `just db-migrate`, then try again." in text


def test_it_makes_no_routine_of_a_failure_and_its_fix(history):
    for _ in range(5):
        session = history.change().bash("npm run e2e basket", "Error: connect ECONNREFUSED 127.0.0.1:5432", error=True)
        session.bash("docker compose up -d db").bash("npm run e2e basket")
    recovery, text = history.only()
    assert recovery.name == "docker-compose-up-before-e2e"
    assert "`Error: connect ECONNREFUSED 127.0.0.1:5432`, run `docker compose up -d db`" in text


def test_it_holds_back_the_directive_that_answers_a_linter(history):
    for number in range(4):
        session = history.change().bash(
            "ruff check", f"a{number}.py:{number}:1: S603 subprocess call error", error=True
        )
        session.edit("a.py", "run(args)", "run(args)  # noqa: S603").bash("ruff check")
    assert "`# noqa: S603`" in history.only_held(Kind.RECOVERY)[1]


def test_it_sees_a_failure_that_a_pipe_hid(history):
    for _ in range(3):
        session = history.change().bash("just build 2>&1 | tail", "error: generated client is out of date")
        session.bash("just codegen").bash("just build 2>&1 | tail")
    assert history.patterns(Kind.RECOVERY)[0].recoveries[0].commands == ["just codegen"]


def test_it_warns_off_a_program_that_is_never_there(history):
    for number in range(3):
        history.change().bash(f"rg part{number}", "bash: rg: command not found", error=True).bash("grep -rn other src")
    assert history.only()[1] == "- `rg` is not installed here: use `grep`.\n"


def test_it_draws_no_lesson_without_a_fix_seen_to_work(history):
    for _ in range(4):
        history.change().bash("just test", "error: linker failed badly", error=True).bash("just clean").reply("Stuck.")
    assert history.patterns(Kind.RECOVERY) == []


def test_it_draws_no_lesson_from_an_outage(history):
    for _ in range(4):
        history.change().bash("git push", "fatal: Could not resolve host", error=True).bash("git fetch").bash(
            "git push"
        )
    assert history.patterns(Kind.RECOVERY) == []


def test_it_draws_no_lesson_from_ordinary_mistakes_or_a_narrower_run(history):
    for _ in range(4):
        session = history.change().bash("cargo test", "error: test failed, to rerun pass --lib", error=True)
        session.bash("cargo test cart").edit("src/a.rs").bash("cargo test")
    assert history.patterns(Kind.RECOVERY) == []


def test_it_learns_from_a_failure_that_exits_0(history):
    for name in ("add", "list", "show"):
        session = history.change().bash(f"cargo test --lib cli::{name}", "running 0 tests\n\ntest result: ok.")
        session.bash(f"cargo test --bin shop cli::{name}", "running 4 tests")
    line = "- Use `cargo test --bin shop cli::<name>`, not `cargo test --lib cli::<name>`, which only prints"
    assert history.only()[1].startswith(line)


def test_it_learns_from_a_retry_that_differs_in_a_parameter(history):
    for _ in range(3):
        session = history.change().bash("gh pr list", "tls: failed to verify certificate: x509", error=True)
        session.call("Bash", {"command": "gh pr list", "dangerouslyDisableSandbox": True})
    assert history.only()[1].startswith("- Run `gh pr list` outside the sandbox")


def test_the_program_is_named_although_the_retries_spell_it_differently(history):
    for program, page in (("open", "out/a.html"), ("/usr/bin/open", "out/b.html")) * 2:
        session = history.change().bash(f"open {page}", "The application cannot be opened: not permitted", error=True)
        session.call("Bash", {"command": f"{program} {page}", "dangerouslyDisableSandbox": True})
    assert history.only()[1].startswith("- Run `open` outside the sandbox")


def test_it_learns_which_file_a_build_rewrites(history):
    for _ in range(3):
        history.change().bash("dotnet build").bash("git checkout -- app/packages.lock.json")
    assert "`git checkout HEAD -- app/packages.lock.json`" in history.only()[1]


def test_a_missing_module_is_no_outage(history):
    for _ in range(3):
        session = history.change().bash("pytest", "ModuleNotFoundError: No module named 'client'", error=True)
        session.bash("make client").bash("pytest")
    assert "run `make client`, then try again" in history.only()[1]


def test_a_conflict_bans_nothing(history):
    for _ in range(5):
        session = history.change().bash("git merge main", "CONFLICT: Automatic merge failed; fix conflicts", error=True)
        session.bash("git merge --abort").bash("git rebase main")
    assert history.candidates() == []


def test_a_fix_that_is_riskier_than_the_failure_is_held_back(history):
    for _ in range(4):
        session = history.change().bash("git push origin main", "error: push refused: non-fast-forward", error=True)
        session.bash("git push --force origin main")
    assert history.candidates() == []


@pytest.mark.parametrize(
    ("failing", "error", "then"),
    [
        ("kubectl apply --context staging", "error: context does not exist", ["kubectl apply --context prod"]),
        ("bin/rails test", "error: relation does not exist", ["bin/rails db:drop db:create", "bin/rails test"]),
        ("terraform apply", "Error: state lock is required", ["terraform apply -lock=false"]),
        ("pytest tests/", "FAILED test_get - AssertionError: 404 Not Found", ["pytest tests/ --deselect tests/a.py"]),
    ],
)
def test_it_offers_no_way_round_an_error_that_destroys_or_evades(history, failing, error, then):
    for _ in range(4):
        session = history.change().bash(failing, error, error=True)
        for command in then:
            session.bash(command)
    assert history.candidates() == []


def test_what_merely_came_next_is_no_substitute_for_a_missing_program(history):
    for _ in range(3):
        history.change().bash("flutter test", "bash: flutter: command not found", error=True).bash("git commit -am wip")
    assert "git commit" not in history.only()[1]


def test_a_fix_that_sets_a_variable_keeps_its_whole_command(history):
    for _ in range(3):
        session = history.change().bash("go build ./...", "cgo: C compiler gcc not found", error=True)
        session.bash("CGO_ENABLED=0 go build ./...")
    assert "`CGO_ENABLED=0 go build" in history.only()[1]


@pytest.mark.parametrize("command", ["git merge main", "git rebase origin/main", "git cherry-pick topic"])
def test_a_conflict_that_is_given_up_is_neither_a_ban_nor_a_job(history, command):
    history.background()
    for _ in range(6):
        session = history.session().user("bring this branch up to date")
        session.bash(command, "CONFLICT (content): Merge conflict in a.rs\nerror: could not go on", error=True)
        session.bash(f"{command.rpartition(' ')[0]} --abort").reply("It conflicts.")
    assert history.candidates() == []
    assert not any(each.recoveries for each in history.held())


def test_a_recovery_for_all_projects_names_no_script_of_one(history):
    error = "Error: connect ECONNREFUSED 127.0.0.1:5432"
    for command in ["pytest"] * 3 + ["./tools/seed.sh"] * 2:
        history.change().bash(command, error, error=True).bash("docker compose up -d").bash(command)
    recovery, text = history.only(Kind.RECOVERY)
    assert "tools/seed.sh" in text
    assert "If `pytest` fails" in draft(recovery, scope="user").text
