"""The guard that a proposal stands for: as drafted, and with what the user has chosen on its page."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from detection.agents_in_use import claude_code_missing
from detection.candidates.inbox import pattern_of
from detection.guards.bans import guard_for, read_bans
from detection.guards.calls import Matched, matched_calls
from detection.guards.lessons import implied_bans
from detection.models import Proposal
from detection.safety.text import one_clean_line
from ingest.errors import UserError
from ingest.guards.guard import MODES, Guard, Mode, parse_guard
from ingest.guards.matching import Matcher

Fields = Mapping[str, list[str]]
FIELDS = ("mode", "commands", "allowed", "message")


def chosen_guard(proposal: Proposal, fields: Fields) -> tuple[Guard, list[Matched]]:
    """With its backtest: every stored call of the project that it matches."""
    guard = parse_guard(proposal.draft) if proposal.kind == Proposal.Kind.GUARD else lesson_guard(proposal)
    given = {name: fields[name][-1] for name in FIELDS if fields.get(name)}
    guard = replace(
        guard,
        commands=_lines(given["commands"]) if "commands" in given else guard.commands,
        allowed=_lines(given["allowed"]) if "allowed" in given else guard.allowed,
        message=one_clean_line(given.get("message", guard.message)),
    )
    calls = [] if guard.problem else _backtest(guard.matcher, proposal)
    mode = next((mode for mode in MODES if mode == given.get("mode")), starting_mode(calls))
    return replace(guard, mode=mode), calls


def starting_mode(calls: Iterable[Matched]) -> Mode:
    return "remind" if any(each.succeeded for each in calls) else "stop"


def lesson_guard(proposal: Proposal) -> Guard:
    """For a candidate whose text is a rule's."""
    if problem := claude_code_missing("A guard", proposal.project.path if proposal.project else ""):
        raise UserError(problem)
    bans = [ban for ban in read_bans(proposal.text) if ban.is_certain or _backtest(ban.matcher, proposal)]
    if not bans and not proposal.edited and (pattern := pattern_of(proposal)):
        bans = implied_bans(pattern, proposal.text)
    if not bans:
        raise UserError(
            f"{proposal.name} bans no command, so it cannot be a guard. "
            "A guard needs a line such as “Use `pnpm`, not `npm`” or “Never run `git push --force`”."
        )
    return guard_for(bans)


def _backtest(matcher: Matcher, proposal: Proposal) -> list[Matched]:
    return matched_calls(matcher, [proposal.project_id] if proposal.project_id else [])


def _lines(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(" ".join(line.split()) for line in text.splitlines() if line.strip()))
