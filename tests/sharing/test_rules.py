"""A rule goes where each chosen agent reads it, and hides nothing that any of them read before."""

import pytest

from detection.repairs.unread import find_unread
from ingest import clock
from skilldash.review.batches import accept_batch, batch_of
from skilldash.writer.undoing import undo
from tests.candidates.test_landing import git
from tests.library.files import put
from tests.sharing.agents import ALL, CLAUDE, CODEX, GEMINI, OPENCODE, RULE, accepted, holding, plan_of, rule, tree, use
from tests.sharing.layouts import AGENTS, CLAUDE_MD, GEMINI_MD, LAYOUTS, OLD, OVERRIDE, lay_out

pytestmark = pytest.mark.django_db

LIMIT = 32 * 1024


def filler(size):
    return "x" * (size - 1) + "\n"


def warned(proposal):
    return " ".join(plan_of(proposal).warnings)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_takes_the_fewest_files_and_undo_leaves_no_trace(project_dir, layout):
    files, expected = LAYOUTS[layout]
    lay_out(project_dir, files)
    use(project_dir, *ALL)
    change = accepted(rule(project_dir))
    assert holding(project_dir) == expected
    undo(change)
    assert tree(project_dir) == files


@pytest.mark.parametrize(
    ("used", "chosen", "files", "expected"),
    [
        ([CLAUDE], [], {}, {CLAUDE_MD}),
        ([CODEX], [], {}, {AGENTS}),
        ([GEMINI], [], {AGENTS: OLD}, {GEMINI_MD}),
        ([OPENCODE], [], {CLAUDE_MD: OLD}, {CLAUDE_MD}),
        ([CLAUDE, CODEX], [], {}, {AGENTS}),
        ([CLAUDE, CODEX], [], {CLAUDE_MD: OLD}, {CLAUDE_MD, AGENTS}),
        ([CLAUDE, CODEX], [CLAUDE], {AGENTS: OLD}, {".claude/rules/standing-rules.md"}),
        ([CLAUDE, CODEX], [CODEX], {CLAUDE_MD: OLD}, {AGENTS}),
    ],
)
def test_it_reaches_those_that_are_chosen_and_spares_the_others(project_dir, used, chosen, files, expected):
    lay_out(project_dir, files)
    use(project_dir, *used)
    accepted(rule(project_dir, client=chosen))
    assert holding(project_dir) == expected
    assert not find_unread(str(project_dir))


def test_it_names_an_agent_that_cannot_be_spared(project_dir):
    lay_out(project_dir, {AGENTS: OLD})
    use(project_dir, CODEX, OPENCODE)
    assert "OpenCode will get it too, by reading AGENTS.md" in warned(rule(project_dir, client=[CODEX]))


def test_it_explains_an_override_file(project_dir):
    lay_out(project_dir, {CLAUDE_MD: OLD})
    use(project_dir, *ALL)
    assert f"so Codex gets {OVERRIDE}" in warned(rule(project_dir))


def test_a_rule_for_all_projects_goes_into_each_agents_own_file(project_dir, config_dir, scratch_home):
    use(project_dir, *ALL)
    change = accepted(rule(project_dir, scope=["user"]))
    assert holding(scratch_home) == {".codex/AGENTS.md", ".gemini/GEMINI.md", ".config/opencode/AGENTS.md"}
    assert holding(config_dir) == {CLAUDE_MD}
    undo(change)
    assert tree(scratch_home) == tree(config_dir) == {}


def test_a_personal_rule_is_never_put_into_a_shared_file(project_dir):
    lay_out(project_dir, {})
    use(project_dir, CLAUDE, CODEX)
    proposal = rule(project_dir, personal=["on"])
    assert "Codex will not get the rule" in warned(proposal)
    accepted(proposal)
    assert holding(project_dir) == {"CLAUDE.local.md"} and not git(project_dir, "status", "--porcelain")
    assert "Codex has no file" in plan_of(rule(project_dir, name="b", personal=["on"], client=[CODEX])).obstacle


def test_the_page_says_that_a_personal_rule_does_not_reach_codex(client, project_dir):
    lay_out(project_dir, {})
    use(project_dir, CLAUDE, CODEX)
    page = client.get(f"/proposals/{rule(project_dir, personal=['on']).id}/").text
    assert "Codex will not get the rule. Codex has no file for rules that are only yours in one project." in page


def test_an_agent_that_has_the_rule_does_not_get_it_twice(project_dir):
    lay_out(project_dir, {AGENTS: RULE})
    use(project_dir, CODEX, GEMINI)
    assert [each.path for each in accepted(rule(project_dir)).with_parts()] == [str(project_dir / GEMINI_MD)]
    assert "already holds these lines" in plan_of(rule(project_dir, name="again")).obstacle


@pytest.mark.parametrize(
    ("files", "clients", "expected"),
    [
        ({AGENTS: filler(LIMIT - 100)}, [CODEX], ""),
        ({AGENTS: filler(LIMIT - 5)}, [CODEX], "first 32 KiB of a project's instructions, and would cut this rule off"),
        ({AGENTS: f"## Standing rules\n\n- A.\n\n## More\n{filler(LIMIT)}"}, [CODEX], "but not the end of AGENTS.md"),
        ({AGENTS: filler(LIMIT)}, [OPENCODE], ""),
        ({AGENTS: filler(LIMIT), ".codex/config.toml": "project_doc_max_bytes = 65536"}, [CODEX], ""),
        ({AGENTS: filler(LIMIT), ".codex/config.toml": "= not TOML"}, [CODEX], "would cut this rule off"),
    ],
)
def test_it_warns_of_what_codex_would_cut_off(project_dir, files, clients, expected):
    lay_out(project_dir, files)
    use(project_dir, *clients)
    found = warned(rule(project_dir))
    assert expected in found and ("Codex reads only" in found) == bool(expected)


def test_the_files_above_a_project_count_towards_the_limit(project_dir):
    lay_out(project_dir, {AGENTS: filler(LIMIT)})
    put(project_dir / "web" / AGENTS, OLD)
    use(project_dir / "web", CODEX)
    assert "would cut this rule off" in warned(rule(project_dir / "web"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_rules_accepted_together_share_their_files_and_are_undone_singly(project_dir, layout):
    files, expected = LAYOUTS[layout]
    lay_out(project_dir, files)
    use(project_dir, *ALL)
    ids = [rule(project_dir, f"- Mind {name}.\n", name).id for name in ("one", "two")]

    first, second = accept_batch(ids, batch_of(ids, clock.now()).fingerprint, clock.now())

    assert holding(project_dir, "- Mind one.\n- Mind two.\n") == expected
    undo(first)
    assert (holding(project_dir, "one"), holding(project_dir, "two")) == (set(), expected)
    undo(second)
    assert tree(project_dir) == files


def test_one_rule_of_a_batch_does_not_hide_another(project_dir):
    lay_out(project_dir, {})
    use(project_dir, CLAUDE, CODEX)
    ids = [rule(project_dir, "- Both.\n", "a").id, rule(project_dir, "- Claude.\n", "b", client=[CLAUDE]).id]
    accept_batch(ids, batch_of(ids, clock.now()).fingerprint, clock.now())
    assert set(tree(project_dir)) == {AGENTS, ".claude/rules/standing-rules.md"}


def test_rules_that_fit_singly_are_warned_of_together(project_dir):
    lay_out(project_dir, {AGENTS: filler(LIMIT - 300)})
    use(project_dir, CODEX)
    rules = [rule(project_dir, f"- Mind {f'{name} ' * 50}.\n", name) for name in ("one", "two")]
    assert not any(map(warned, rules))
    assert [name for name, _ in batch_of(["one", "two"], clock.now()).warnings] == ["two"]
