"""Only the sessions of agents that load the file can say whether it helped."""

import pytest

from detection.effect.results import Verdict
from tests.clients.logs import Codex
from tests.effect.acceptance import accept_the_rule, since, stumble, the_answer


@pytest.mark.parametrize(("file", "counted"), [("AGENTS.md", 6), ("CLAUDE.md", 0)])
def test_codex_counts_only_for_a_file_that_it_loads(work, scratch_home, project_dir, file, counted):
    (project_dir / file).write_text("- Use tabs.\n")
    work(range(4), stumble)
    assert accept_the_rule().path == str(project_dir / file)
    for day in since(6):
        log = Codex(scratch_home, project_dir, day=day).user(f"change part {day}").edit(f"src/{day}.ts")
        log.shell("pnpm run verify --local").reply("Done.").save()
    answer = the_answer()
    assert answer.comparison.recurrence.after.sessions == counted
    assert answer.verdict == (Verdict.HELPED if counted else Verdict.TOO_EARLY)
