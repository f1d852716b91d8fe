"""Asking a model to reword one proposal: the brief for that, and the checks on its answer."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from detection.asking.brief import Brief
from detection.asking.checks.drafts import safe_changes
from detection.asking.checks.edits import check_grants
from detection.asking.checks.lookups import Lookups
from detection.asking.checks.quotations import Said
from detection.asking.editing import new_lines
from detection.asking.grounds import Grounds
from detection.asking.history import History, load_history
from detection.asking.project_files import ProjectFiles
from detection.asking.reply import Item, Refusal, items_of, without_bars
from detection.asking.sections import commands, setup
from detection.asking.sections.conversation import conversation
from detection.asking.sections.mishaps import mishaps
from detection.drafting.environment import render
from detection.models import Proposal
from detection.safety import make_safe
from detection.safety.markdown import split_frontmatter, write_frontmatter
from ingest.config import Config
from ingest.errors import UserError
from ingest.installed.frontmatter import parse, set_field
from ingest.models import Project, Session
from ingest.privacy.exclusion import excluded_folders
from ingest.privacy.loss import among
from ingest.redaction import MASK

Texts = Mapping[str, str]  # What the user can edit: a refinement's hunks by id, or the one text of any other.


@dataclass(frozen=True)
class Rewrite:
    texts: dict[str, str]
    grounds: Grounds  # Only its notes and doubts are filled in.


def write_rewrite_brief(proposal: Proposal, texts: Texts, config: Config) -> Brief:
    """It ends where the user's instruction, if they give one, is added."""
    history, files = _surroundings(proposal, config)
    if history.withheld & (cited := set(proposal.turn_uuids)):
        raise UserError("Some of its evidence reaches into an excluded folder, so it is not sent.")
    sessions = [replace(each, turns=[turn for turn in each.turns if turn.uuid in cited]) for each in history.sessions]
    evidence = History(history.project, [each for each in sessions if each.turns])
    parts = {
        "instructions": setup.instructions(history, files, 5000),
        "conversation": conversation(evidence, 6000),
        "mishaps": mishaps(evidence, 2500),
        "commands": commands.commands(evidence, 2000),
    }
    text = render(
        "rewrite.md.j2",
        name=history.line(proposal.name, 80),
        home="edit" if proposal.kind == Proposal.Kind.REFINEMENT else proposal.home,
        texts=["\n".join(f"|{line}" for line in history.tidy(text).splitlines()) for text in texts.values()],
        **{name: part.text.strip() or "(None.)" for name, part in parts.items()},
    )
    return Brief(text, frozenset(evidence.turns), len(evidence.sessions), other_agents=evidence.other_agents)


def check_rewrite(proposal: Proposal, texts: Texts, reply: object, config: Config) -> Rewrite:
    items = items_of(reply)
    drafts = [without_bars(each.draft) for each in items if isinstance(each, Item) and each.draft.strip()]
    if not len(drafts) == len(items) == len(texts):
        raise UserError("Claude's answer does not hold one draft for each text. Nothing was changed.")
    history, files = _surroundings(proposal, config)
    lookups, rewrite = Lookups(history, files, Said(history)), Rewrite({}, Grounds())
    try:
        for (key, old), draft in zip(texts.items(), drafts, strict=True):
            rewrite.texts[key] = new = _safe(old, draft, proposal.home == Proposal.Home.RULE, rewrite.grounds)
            lookups.check(new_lines(new, old), rewrite.grounds)
    except Refusal as refusal:
        raise dropped(refusal) from None
    return rewrite


def dropped(refusal: Refusal) -> UserError:
    return UserError(f"Claude's wording was dropped, and nothing was changed. {refusal}")


def _safe(old: str, draft: str, rule: bool, grounds: Grounds) -> str:
    """The frontmatter stays as the user has it, but for the description."""
    frontmatter, body = split_frontmatter(old)
    new_body = split_frontmatter(draft.lstrip())[1] if frontmatter and not rule else draft
    if frontmatter and (description := parse(draft.lstrip()).string("description")):
        safe = parse(make_safe(write_frontmatter({"description": " ".join(description.split())})).text)
        with suppress(UserError):
            frontmatter = set_field(frontmatter, "description", safe.string("description"))
    changed = safe_changes(body, new_body, grounds, rule=rule)
    grounds.notes += [f"Withheld because it {reason}: {command}" for command, reason in changed.withheld]
    if not changed.text.strip():
        raise Refusal("Nothing of it is safe to keep.")
    if changed.text.count(MASK) > old.count(MASK):
        raise Refusal("It would write over a secret that the model was not shown.")
    check_grants(old, frontmatter + changed.text)
    return frontmatter + changed.text


def _surroundings(proposal: Proposal, config: Config) -> tuple[History, ProjectFiles]:
    """One project's, also for a proposal whose evidence spans several."""
    cited = Session.objects.filter(id__in=among(proposal.session_ids))
    if cited.filter(project__excluded=True).exists():
        raise UserError("Some of its evidence is from an excluded project, so it is not sent.")
    latest = cited.order_by("-ended_at").first()
    project = proposal.project or (latest.project if latest else None)
    if project is None:
        return History(Project(id=0, path="", name=""), []), ProjectFiles("", [])
    return load_history(project, config, whole=True), ProjectFiles(project.path, excluded_folders(config))
