import os
import subprocess
from datetime import timedelta

import pytest

from detection.guards.rules import broken_bans
from detection.models import Proposal
from ingest import clock
from ingest.models import Project, Session
from skilldash.forgetting import Selection, forget
from skilldash.review import decisions
from skilldash.review.choices import saved_choices
from skilldash.review.inbox import listed
from skilldash.updating import update
from tests.guards.shop import RULE
from tests.review.proposals import propose
from tests.transcripts import START

pytestmark = pytest.mark.slow


def test_a_rule_broken_in_three_sessions_gets_a_guard_and_not_before(shop):
    path = shop.write()
    first, _ = shop.break_rule(2, "cd web && npm install zod")
    first.fork(shop.config_dir).user("Go on").bash("npm ci").save()
    shop.session().bash("cat npm-debug.log").bash("pnpm install").save()
    assert shop.proposals() == []
    [rule] = broken_bans(path)
    assert (rule.ban.line, rule.ban.text, rule.sessions, rule.proposal_id) == (3, "Use pnpm, not npm.", 2, "")
    breach = rule.breaches[0]
    assert (breach.session_id, breach.turn_uuid) == (first.id, first.records[0]["uuid"])
    assert (breach.at, breach.command) == (clock.milliseconds(START + timedelta(1, 10)), "npm install zod")

    shop.break_rule(1)
    [proposal] = shop.proposals()
    assert (proposal.name, proposal.home, proposal.occurrences) == ("no-npm", "guard", 3)
    assert 0.35 < proposal.usefulness < 1
    assert broken_bans(path)[0].proposal_id == proposal.id


@pytest.mark.parametrize(
    "path", ["CLAUDE.local.md", "AGENTS.md", ".claude/rules/tools.md", "../CLAUDE.md", "../config/CLAUDE.md", "memory"]
)
def test_it_reads_every_file_that_the_client_loads(shop, path):
    [session, *_] = shop.break_rule()
    written = shop.write(path=session.path.parent / "memory/MEMORY.md" if path == "memory" else path)
    assert len(shop.proposals()) == len(broken_bans(written)) == 1


def test_a_file_that_is_not_loaded_or_is_contradicted_bans_nothing(shop):
    hidden, general = shop.write(path="AGENTS.md"), shop.write(path="../config/CLAUDE.md")
    shop.write("Install with `npm ci`.\n")
    shop.break_rule()
    assert shop.proposals() == broken_bans(hidden) == broken_bans(general) == []


def test_a_projects_own_ban_lets_through_what_another_file_asks_for(shop):
    shop.write("Look packages up with `npm view`.\n", "../config/CLAUDE.md")
    assert '"npm view"' in shop.propose().draft


def test_only_sessions_that_began_after_the_rule_count(shop):
    shop.break_rule(4)
    path = shop.write(day=2 + 7 / 86400)  # The second session is open by then.
    assert shop.proposals() == []
    assert broken_bans(path)[0].sessions == 2


def test_what_the_user_asked_for_is_no_breach(shop):
    path = shop.write(f"{RULE}- Never run `git commit`.\n")
    shop.session("commit this").bash("git commit -m x").save()
    shop.session("This once, run npm audit").bash("npm audit").save()
    update()
    assert broken_bans(path) == []


def test_a_later_edit_of_the_file_keeps_the_rules_date(shop):
    proposal = shop.propose()
    shop.write(f"Intro.\n\n{RULE}", day=30)
    assert [(each.id, each.details["rule"]["line"]) for each in shop.proposals()] == [(proposal.id, 5)]


def test_the_journal_dates_a_rule_that_skilldash_wrote(shop):
    rule = propose(shop.folder, home="rule", draft="- Use pnpm, not npm.\n")
    decisions.accept(rule, saved_choices(rule), clock.milliseconds(START + timedelta(1.5)))
    shop.break_rule(4)
    assert [each.occurrences for each in shop.proposals()] == [3]


def test_the_agents_own_edit_dates_a_rule(shop):
    shop.session().edit("CLAUDE.md", "# Shop", RULE).bash("npm ci").save()
    shop.write(day=30)
    shop.break_rule()
    assert [each.occurrences for each in shop.proposals()] == [3]


def test_git_dates_a_rule_and_nothing_that_the_project_names_is_run(shop):
    ran = shop.folder / "ran"
    shop.write(f"{RULE}\nNever run `touch {ran}`. !`touch {ran}`\n", day=30)
    environment = {**os.environ, "GIT_COMMITTER_DATE": START.isoformat()}
    commit = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm rules"
    programs = f"git config diff.x.textconv 'touch {ran}' && git config filter.x.clean 'touch {ran}'"
    subprocess.run(f"{commit} && {programs}", shell=True, cwd=shop.folder, env=environment, check=True)
    shop.write("*.md diff=x filter=x\n", ".gitattributes")
    shop.break_rule()
    assert [each.details["rule"]["since"] for each in shop.proposals()] == [clock.milliseconds(START)]
    assert not ran.exists()


def test_a_command_past_the_stored_start_of_a_line_counts(shop):
    assert shop.propose(command=f"echo {'word ' * 300} && npm ci").occurrences == 3


def test_it_goes_with_its_rule(shop):
    shop.propose()
    shop.write("# Shop\n")
    assert shop.proposals() == []


def test_a_dismissed_guard_stays_away_when_its_rule_is_reworded(shop):
    decisions.dismiss([shop.propose().id], clock.now())
    shop.write("Never run `npm` or `yarn`.\n")
    shop.break_rule()
    assert [each.state for each in shop.proposals()] == ["dismissed"]


def test_a_rule_in_two_files_gets_one_guard(shop):
    shop.write(path="CLAUDE.local.md")
    assert shop.propose().name == "no-npm"


def test_it_outlives_retention(shop):
    proposal = shop.propose()
    Session.objects.filter(id=proposal.session_ids[0]).delete()
    assert [each.occurrences for each in shop.proposals()] == [3]


def test_it_does_not_outlive_forgetting(shop):
    forget(Selection(session=shop.propose().session_ids[0]))
    assert not Proposal.objects.filter(kind="guard").exists()


def test_a_dismissal_outlives_forgetting_everything(shop):
    decisions.dismiss([shop.propose().id], clock.now())
    forget(Selection(everything=True))
    shop.break_rule()
    assert [each.state for each in shop.proposals()] == ["dismissed"]


def test_an_excluded_project_shows_neither_guard_nor_breach(shop):
    shop.propose()
    Project.objects.update(excluded=True)
    assert list(listed().filter(kind="guard")) == broken_bans(shop.folder / "CLAUDE.md") == []


def test_the_notice_counts_it(shop, data_dir):
    shop.propose(times=5)
    assert "1 suggestion" in (data_dir / "notices/notices.json").read_text()
