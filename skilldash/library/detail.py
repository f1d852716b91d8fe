"""What one item's page, and `skills NAME`, show."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q

from detection.candidates.catalogue import decode_pattern
from detection.models import StoredPattern
from detection.refinement.guardrails import Allowance
from detection.refinement.lessons import Lesson, LessonKind, counted
from detection.refinement.occasions import Occasion, Sign
from detection.refinement.proposals import allowance_of, assess_item
from detection.refinement.scanning import load_occasions
from ingest.config import load_config
from ingest.installed import Installed, ItemKind
from ingest.models import Activation, AgentRun, Session
from ingest.redaction import redact
from skilldash.library.catalogue import Entry, load_entries
from skilldash.library.versions import Version, versions_of

_RECENT = 8
_REMARKS = 20
_RENDERED = 200_000  # Characters.


@dataclass(frozen=True)
class Detail:
    entry: Entry
    lessons: list[Lesson]
    allowance: Allowance
    cooldown: str
    corrections: list[Occasion]
    uses: list[Activation] | list[AgentRun]  # Newest first, as are the versions.
    versions: list[Version]

    @property
    def frontmatter(self) -> str:
        item = self.entry.item
        return redact(item.text.removesuffix(item.body).strip("\ufeff\r\n"))

    @property
    def body(self) -> str:
        body = self.entry.item.body
        return redact(body[:_RENDERED]) + ("\n\n…" if len(body) > _RENDERED else "")

    @property
    def needed(self) -> int:
        return self.allowance.config.refinement_corrections

    def progress(self, lesson: Lesson) -> str:
        count = len(lesson.evidence)
        if lesson.against:
            return f"Conflict: {count} against {len(lesson.against)}"
        if count > self.needed:
            return counted(lesson.counts)
        mixed = lesson.counts[lesson.noun] < count
        return f"{count} of {self.needed}{f': {counted(lesson.counts)}' if mixed else f' {lesson.noun}'}"

    @property
    def rows(self) -> list[tuple[Lesson, str]]:
        return [(lesson, self.progress(lesson)) for lesson in self.lessons]

    @property
    def shared_rows(self) -> list[tuple[Lesson, str]]:
        return [row for row in self.rows if not _is_lone(row[0])]

    @property
    def lone_corrections(self) -> list[Occasion]:
        return [lesson.evidence[0] for lesson in self.lessons if _is_lone(lesson)]

    @property
    def has_remarks(self) -> bool:
        return any(lesson.kind == LessonKind.CORRECTION for lesson in self.lessons)

    @cached_property
    def other_remarks(self) -> list[Occasion]:
        """Replies that count for nothing until the user joins them to a lesson."""
        corrections = (lesson for lesson in self.lessons if lesson.kind == LessonKind.CORRECTION)
        counting = {each.turn_uuid for lesson in corrections for each in (*lesson.evidence, *lesson.against)}
        found = load_occasions(str(self.entry.item.path))
        return [each for each in found if each.sign == Sign.REMARK and each.turn_uuid not in counting][-_REMARKS:]

    @cached_property
    def extensions(self) -> list[tuple[StoredPattern, list[str]]]:
        """Patterns that this file mostly covers, each with what the file lacks."""
        item = self.entry.item
        covered = StoredPattern.objects.filter(status=StoredPattern.Status.FILTERED, reason__contains=f" {item.name} ")
        return [
            (row, overlap.missing)
            for row in covered.order_by("-sessions")[:_RECENT]
            for overlap in decode_pattern(row.data).overlaps[:1]
            if overlap.path == str(item.path) and overlap.missing and row.sessions >= self.needed
        ]


def _is_lone(lesson: Lesson) -> bool:
    return lesson.kind == LessonKind.CORRECTION and len(lesson.evidence) == 1 and not lesson.against


def detail_of(item: Installed, items: list[Installed], now: int) -> Detail:
    config = load_config()
    entry = next(each for each in load_entries(items) if each.item.path == item.path)
    # Nearly every message after a skill asks for something; one such request is not yet a sign of anything.
    lessons = [
        lesson
        for lesson in assess_item(item, config, now).lessons
        if len(lesson.evidence) > 1 or lesson.kind != LessonKind.FOLLOW_UP
    ]
    corrections = [each for each in load_occasions(str(item.path)) if each.sign == Sign.CORRECTION]
    allowance = allowance_of(item, config)
    return Detail(
        entry, lessons, allowance, allowance.cooldown(now), corrections, _uses(entry), versions_of(item)[::-1]
    )


def _uses(entry: Entry) -> list[Activation] | list[AgentRun]:
    column = "agent_type" if entry.item.kind == ItemKind.AGENT else "skill"
    projects, names = {project for project, _ in entry.used_as}, {name for _, name in entry.used_as}
    own = Q(session__in=Session.objects.listed().filter(project__in=projects), **{f"{column}__in": names})
    if entry.item.kind == ItemKind.AGENT:
        return list(AgentRun.objects.filter(own).select_related("session").order_by("-at")[:_RECENT])
    return list(Activation.objects.filter(own).select_related("session").order_by("-at")[:_RECENT])
