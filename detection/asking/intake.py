"""Taking a reply in: each proposal is checked, and those that hold go into the inbox."""

import re
from dataclasses import dataclass, field
from itertools import count

import msgspec
from django.db import transaction
from django.db.models import Max, Q

from detection.asking.advice import follow_advice
from detection.asking.checks import drafts, evidence
from detection.asking.checks.edits import check_edit
from detection.asking.checks.lookups import Lookups
from detection.asking.checks.quotations import Said
from detection.asking.checks.repeats import is_near, is_repeat, marks_of
from detection.asking.editing import is_tightening, new_lines
from detection.asking.grounds import Grounds
from detection.asking.history import load_history
from detection.asking.project_files import ProjectFiles
from detection.asking.reply import Dropped, Item, Refusal, advice_of, items_of, shown
from detection.candidates.names import taken_names
from detection.candidates.rule_lines import holds_rule
from detection.confidence import standing
from detection.models import Proposal
from detection.notices import write_notices
from detection.observations import checksum
from detection.safety import SafeDraft
from detection.standing import OPEN, set_evidence
from detection.usefulness import counted
from ingest.config import Config
from ingest.installed.frontmatter import parse
from ingest.lock import ingest_lock
from ingest.models import Project
from ingest.privacy.exclusion import excluded_folders

_SUMMARY = 300


@dataclass
class Intake:
    kept: list[Proposal] = field(default_factory=list)
    dropped: list[Dropped] = field(default_factory=list)
    deferred: list[Dropped] = field(default_factory=list)  # Mined candidates.


def take_reply(project: Project, reply: object, config: Config, now: int) -> Intake:
    """Under the lock, so that nothing is forgotten between being checked and being stored."""
    items, intake = items_of(reply), Intake()
    with ingest_lock():
        checker = _Checker(project, config, now)
        for item in items:
            if isinstance(item, Dropped):
                intake.dropped.append(item)
                continue
            try:
                intake.kept.append(checker.check(item, intake.kept))
            except Refusal as refusal:
                intake.dropped.append(Dropped(shown(item.name), str(refusal)))
        checker.store(intake.kept)
        intake.deferred = follow_advice(project, advice_of(reply), config, now)
    write_notices()
    return intake


class _Checker:
    def __init__(self, project: Project, config: Config, now: int) -> None:
        self.project, self.config, self.now = project, config, now
        self.history = load_history(project, config, whole=True)
        self.files, self.said = ProjectFiles(project.path, excluded_folders(config)), Said(self.history)
        self.lookups = Lookups(self.history, self.files, self.said)
        nearby = Proposal.objects.filter(Q(project=project) | Q(scope=Proposal.Scope.USER))
        self.earlier = list(nearby.exclude(kind=Proposal.Kind.GUARD).best_first())  # No text stands in for a guard.
        self.replacing: dict[str, list[str]] = {}

    def check(self, item: Item, kept: list[Proposal]) -> Proposal:
        proposal = Proposal(author=Proposal.Author.CLAUDE, project=self.project, created_at=self.now)
        grounds = evidence.gather(item, self.history, self.said)
        draft = (self._edit if item.home == "edit" else self._new)(item, proposal, grounds)
        self.lookups.check(new_lines(draft.text, grounds.old), grounds)
        self._describe(proposal, item, draft, grounds)
        if twin := next((each for each in kept if is_repeat(proposal, each) or _same_file(proposal, each)), None):
            clash = "edits the same file as" if _same_file(proposal, twin) else "repeats"
            raise Refusal(f"It {clash} {twin.name}, higher in the same reply.")
        self._place(proposal, item, grounds, kept)
        return proposal

    def store(self, kept: list[Proposal]) -> None:
        """In the reply's order, and ahead of what earlier replies left waiting."""
        with transaction.atomic():
            written = Proposal.objects.filter(author=Proposal.Author.CLAUDE, project=self.project)
            top = int(written.aggregate(top=Max("usefulness", default=0))["top"]) + 1
            for rank, proposal in enumerate(kept):
                proposal.usefulness = round(top + 0.99 - rank / 100, 2)
                forerunner = Proposal.objects.filter(id=proposal.id)
                if forerunner.exists() and not forerunner.untouched().exists():
                    continue  # The user has decided or edited its forerunner in the last moment.
                proposal.save()
                Proposal.objects.untouched().filter(id__in=self.replacing[proposal.id]).update(replaced_by=proposal)

    def _new(self, item: Item, proposal: Proposal, grounds: Grounds) -> SafeDraft:
        taken = taken_names(self.files.installed, Proposal.Scope.PROJECT, self.project.path)
        proposal.kind, proposal.home = Proposal.Kind.CANDIDATE, item.home
        proposal.name = drafts.safe_name(item.name, item.home, taken)
        evidence.require_support(item, grounds, self.history, self.said, self.config.threshold)
        draft = drafts.safe_draft(item.draft, proposal.name, item.home, grounds)
        if holder := next((each for each in self.files.loaded if holds_rule(each.text.encode(), draft.text)), None):
            raise Refusal(f"{self.files.name_of(holder.path)} says it already.")
        return draft

    def _edit(self, item: Item, proposal: Proposal, grounds: Grounds) -> SafeDraft:
        file, draft = check_edit(item, grounds, self.files, self.config, self.now)
        if not is_tightening(file.home, grounds.old, draft.text):
            evidence.require_support(item, grounds, self.history, self.said, self.config.threshold)
        proposal.kind, proposal.home = Proposal.Kind.REFINEMENT, file.home
        proposal.name, proposal.target = file.name, str(file.path)
        return draft

    def _describe(self, proposal: Proposal, item: Item, draft: SafeDraft, grounds: Grounds) -> None:
        turns = grounds.turns
        proposal.draft, proposal.turn_uuids = draft.text, [turn.turn_uuid for turn in turns]
        if turns:
            set_evidence(proposal, {turn.session_id for turn in turns}, [turn.at for turn in turns], self.now)
        why = "" if drafts.has_count(item.why) else shown(item.why, _SUMMARY)
        proposal.summary = why if why and item.home == "edit" else summary_of(proposal)
        rests = f"rests on {counted(proposal.occurrences, 'session')}" if turns else "only shortens the file"
        proposal.details = {
            "grounds": msgspec.to_builtins(grounds),
            "why": why,
            "withheld": draft.withheld,
            "reason": f"Written by Claude; it {rests}.",
            "standing": str(standing(proposal.occurrences, self.config)),
        }
        proposal.fingerprints = [msgspec.to_builtins(marks_of(proposal), order="deterministic")]

    def _place(self, proposal: Proposal, item: Item, grounds: Grounds, kept: list[Proposal]) -> None:
        """It takes the place of its own untouched forerunner, and stands in for the candidates that it covers."""
        candidates = (each for each in self.earlier if each.kind == Proposal.Kind.CANDIDATE)
        named = [each for each in candidates if {each.id, each.name} & {*item.replaces} and is_near(proposal, each)]
        alike = [each for each in self.earlier if is_repeat(proposal, each)]
        for each in (*alike, *(each for each in named if each.state == Proposal.State.DISMISSED)):
            if each.state not in OPEN or (each.by_claude and not _is_untouched(each)):
                done = each.state if each.state != Proposal.State.PENDING else "edited"
                raise Refusal(f"You have {done} the same before, as {each.name}.")
        ids = (f"c{checksum(self.project.path, proposal.name, attempt)[:9]}" for attempt in count())
        used = {*Proposal.objects.values_list("id", flat=True), *(each.id for each in kept)}
        forerunners = (each.id for each in alike if each.by_claude and each.id not in self.replacing)
        proposal.id = next(forerunners, "") or next(id for id in ids if id not in used)
        standing_in = () if grounds.unrelated else (*named, *alike)
        covered = (each for each in standing_in if each.project == self.project and not each.by_claude)
        self.replacing[proposal.id] = [each.id for each in covered]


def summary_of(proposal: Proposal) -> str:
    """A skill's description, or the start of the lines."""
    is_skill = proposal.kind == Proposal.Kind.CANDIDATE and proposal.home == Proposal.Home.SKILL
    text = parse(proposal.text).string("description") if is_skill else re.sub(r"^\s*[-*] |\*\*", "", proposal.text)
    return shown(text, _SUMMARY)


def _is_untouched(proposal: Proposal) -> bool:
    return Proposal.objects.untouched().filter(id=proposal.id).exists()


def _same_file(one: Proposal, other: Proposal) -> bool:
    return bool(one.target) and one.target == other.target
