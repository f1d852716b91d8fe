from detection.mining import mine_project
from detection.patterns import Kind
from ingest.config import Config
from ingest.timeline import SessionData


def test_it_says_after_which_edit_a_command_is_run(history):
    history.background(8)
    for _ in range(4):
        history.change().edit("api/openapi.yaml").bash("cd /code/shop/web && pnpm run client")
    assert history.only_held()[1] == "- After editing `api/openapi.yaml`, run `pnpm run client` in `web/`.\n"


def test_it_never_proposes_an_everyday_command_file_or_tool(history):
    for _ in range(6):
        history.change().read("README.md").bash("ls").bash("curl localhost").bash("npm").bash("git status")
    found = {(each.kind, each.key) for each in history.patterns()}
    assert {(Kind.COMMAND, "curl"), (Kind.FILE, "README.md"), (Kind.TOOL, "Bash")} <= found
    assert history.candidates() == []


def test_it_counts_sessions_known_only_by_a_summary():
    summary = {"topCommands": ["terraform plan", "git"], "topFiles": ["infra/main.tf"], "topTools": ["Bash"]}
    sessions = [SessionData(str(number), 1, "/code/shop", str(number), summary=summary) for number in range(3)]
    command = next(each for each in mine_project(sessions, [], Config()) if each.key == "terraform plan")
    assert (command.sessions, command.left_out, command.context.files) == (3, "", ["infra/main.tf"])


def test_it_reports_how_each_way_of_working_has_fared(history):
    for _ in range(2):
        history.change().bash("cargo test")
    (approach,) = history.patterns(Kind.APPROACH)
    assert (approach.key, approach.context.success_rate, len(approach.quotes)) == ("Refactor-Safe", 1, 2)
    assert approach.left_out
