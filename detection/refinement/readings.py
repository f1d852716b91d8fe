"""A correction in a form that can be compared: what it says, and what was done about it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from detection.refinement.document.commands import Command, aligned, fillings, step_name, words_in
from detection.refinement.document.passages import Pulls, Skill, skill_of
from detection.refinement.instructions import is_instruction, requests_in
from detection.refinement.occasions import Occasion, Sign
from detection.refinement.statements import Statement, gist_of, parts_of, read
from ingest.steps.alternatives import is_another_job, mends
from ingest.steps.programs import is_look
from ingest.text.lexicon import FOR_NOW, INSTRUCTION
from ingest.text.notions import ASKING, LATER, notions_in, wants_sooner

SHORT = 160  # Characters. Two longer messages share a word by chance.
FILE = re.compile(r"[\w./-]*\w\.(?:[a-z]{2,4}|example)\b")
_LONG_WORD = re.compile(r"\b[a-z]{6,}\b")
# What has to wait, and what has to come before it.
_WAITS = re.compile(
    r"(?i)\b(?:don'?t|do not|never|no) (?P<banned>[^,.;]+?) (?:before|until|without|unless|blindly)\b"
    r"|\b(?:before|prior to|ahead of|then) (?P<later>[^,.;]+)|(?P<last>[^,.;]+?) (?:after|last|once|at the end)\b"
    r"|\byou (?P<unasked>[^,.;]+?) without\b"
)
_OBJECTS = re.compile(
    r"(?i)\b(?:again|wrong|not|forgot|missing|too|why|needs?|ha(?:s|ve) to|first|before|only|keep|left|every|should)\b"
    r"|\b(?:until|did you|instead|rather|stop|skip|ugh|backwards(?!.compat)|there go(?:es)?|would(?: ha|')ve)\b"
    r"|n'?t\b|[!?]{2}|^(?:\S+ ){1,3}(?:please|pl[sz])\W*$|\bonly,? please|\byou(?:'ve|'re| just)? \w+(?:ed|ing)\b"
)
# A go-ahead, or the news that the user has done their part.
_ASSENT = re.compile(
    r"(?i)\W*(?:ye[sap]+h?|sure|proceed|continue|go (?:ahead|on)|sounds good|(?:run )?(?<!\.)/\w"
    r"|(?:(?!not|you)\w+ )?(?:merged|approved|landed|done)\W*$)"
)
_FORGOTTEN = re.compile(r"(?i)\b(?:forg[eo]t|missed|missing|skipped|you didn'?t(?! use)|never ran)\b")
_OUT_OF_ORDER = re.compile(
    r"(?i)\bbackwards(?!.compat)|\bway a?round\b|\bwrong order|\bswap (?:steps|them|those)|\b(?:goes|comes) last"
)
_ARGUMENT = re.compile(r"\$(?:ARGUMENTS|\d)")  # The client would fill these in.
_OF_ANY_REPAIR = ("restore", "checkout", "reset", "commit", "--amend", "--no-edit", "--staged", "--hard", "HEAD")
_LEADS = re.compile(
    r"(?i) ?(?:don'?t|do not|never) [^,.;]+? before (?P<needed>[^,.;]+)"
    r"|(?P<first>[^,.;]+?),? (?:first|before|then)\b|\b(?:after|once|until|whenever|without) (?P<earlier>[^,.;]+)"
)


@dataclass(frozen=True, eq=False)
class Reading:
    occasion: Occasion
    text: str  # With its typing slips mended.
    skill: Skill

    @cached_property
    def said(self) -> Statement:
        return read(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return gist_of(self.text)

    @cached_property
    def notions(self) -> frozenset[str]:
        return notions_in(self.text)

    @cached_property
    def words(self) -> list[str]:
        """As typed, with the marks that show a tone."""
        return re.findall(r"[a-z]+|[?!]+|->|[\"`]", re.sub(r"(?<=\w)['’](?=\w)", "", self.text[:400].lower()))

    @cached_property
    def flags(self) -> set[str]:
        return set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", self.text))

    @cached_property
    def files(self) -> list[str]:
        return sorted(set(FILE.findall(self.text)))

    @cached_property
    def orders(self) -> list[str]:
        return [each for each in requests_in(self.text) if is_instruction(each)]

    @cached_property
    def objects(self) -> bool:
        """The classifier misses some corrections, and these are the signs of one."""
        cued = INSTRUCTION.search(self.text) or _OBJECTS.search(self.text) or self.said.rejected
        return self.occasion.sign == Sign.CORRECTION or bool(cued or self.repairs or ASKING in self.notions)

    @cached_property
    def assents(self) -> bool:
        objects = self.said.rejected or (self.objects and (self.varied or self.notions))
        return bool(_ASSENT.match(self.text)) and not objects

    @property
    def is_timed(self) -> bool:
        """It wants something done sooner or later."""
        return wants_sooner(self.text) or bool(LATER.search(self.text)) or self.is_out_of_order

    @property
    def is_out_of_order(self) -> bool:
        return bool(_OUT_OF_ORDER.search(self.text))

    @property
    def misses_something(self) -> bool:
        return bool(_FORGOTTEN.search(self.text))

    @property
    def is_for_now(self) -> bool:
        """In "fine this time, but ask me first", only the leniency is."""
        asking = [each for each in re.split(r"[.;!?] | but ", self.text) if ASKING in notions_in(each)]
        return any(map(FOR_NOW.search, asking or [self.text]))

    @cached_property
    def ran(self) -> list[str]:
        """An import has only the two sides of a correction."""
        return self.occasion.ran or [self.occasion.before] * self._has_only_sides

    @cached_property
    def then(self) -> list[str]:
        return self.occasion.steps or [self.occasion.after] * self._has_only_sides

    @property
    def _has_only_sides(self) -> bool:
        sides = (self.occasion.before, self.occasion.after)
        return all(sides) and "\n" not in "".join(sides) and not self.occasion.steps

    @cached_property
    def fresh(self) -> list[str]:
        """What was run in answer, and had not been run before."""
        return [each for each in self.then if each not in self.ran]

    @cached_property
    def repairs(self) -> list[str]:
        return [each for each in self.fresh if mends(each)]

    @cached_property
    def new_steps(self) -> set[str]:
        steps = {step_name(each) for each in self.fresh} - {step_name(each) for each in self.ran}
        return {each for each in steps if not is_look(each)}

    @cached_property
    def new_words(self) -> set[str]:
        """Those of its answer that neither the earlier commands nor the skill's had."""
        old = {part for each in self.ran for word in words_in(each) for part in word.split("=")}
        old |= {part for each in self.skill.root.commands for word in each.words for part in word.split("=")}
        fresh = (self.with_blanks(word) for each in self.fresh for word in words_in(each) if word not in old)
        return {part for word in fresh for part in word.split("=")} - old - {""}

    @cached_property
    def done(self) -> set[str]:
        return parts_of(" ".join(sorted(self.new_words)))

    @cached_property
    def places(self) -> dict[Command, int]:
        """Where each of the skill's commands was first run before it."""
        return self._places(self.ran)

    @cached_property
    def places_again(self) -> dict[Command, int]:
        return self._places(self.then)

    def ran_again(self, command: Command) -> bool:
        """In the very same form."""
        return command in self.places and self.ran[self.places[command]] in self.then

    def _places(self, runs: Sequence[str]) -> dict[Command, int]:
        return {each: at for at, run in reversed(list(enumerate(runs))) for each in self.skill.commands_for(run)}

    @cached_property
    def blanks(self) -> dict[str, str]:
        """What had filled the skill's placeholders, the longest first, and those placeholders."""
        filled: dict[str, str] = {}
        for command, at in self.places.items():
            run = words_in(self.ran[at])
            for index, place in aligned(command.words, run).items():
                filled |= fillings(run[index], command.words[place])
        real = (value for value in filled if value and value != filled[value] and not _ARGUMENT.match(filled[value]))
        return {value: filled[value] for value in sorted(real, key=len, reverse=True)}

    def with_blanks(self, word: str) -> str:
        """An argument that filled one of the skill's placeholders is written as the skill writes it."""
        for value, blank in self.blanks.items():
            whole = word == value or word.endswith((f"={value}", f"/{value}")) or word.startswith(f"{value}.")
            if whole or (len(value) > 3 and not word.startswith("-")):
                word = re.sub(rf"(?<![\w<]){re.escape(value)}(?![\w>])", blank.replace("\\", r"\\"), word)
        return word

    @cached_property
    def varied(self) -> set[str]:
        """The steps that were run again in another form."""
        return {step_name(each) for each in self.fresh if not mends(each) and not is_another_job(each)} & set(
            map(step_name, self.ran)
        )

    @cached_property
    def strays(self) -> list[str]:
        """What was run before it, and not again, although the skill does not ask for it so."""
        dropped = (each for each in self.ran if each not in self.then and not is_look(step_name(each)))
        return [each for each in dropped if not self.skill.has(each)]

    @cached_property
    def last(self) -> list[Command]:
        """The one of the skill's that the agent had come to."""
        found = (self.skill.commands_for(each) for each in reversed(self.ran) if not is_look(step_name(each)))
        return next(filter(None, found), [])

    @cached_property
    def pulls(self) -> Pulls:
        return self.skill.pulls(self.terms)

    @cached_property
    def rejects(self) -> Pulls:
        return self.skill.pulls(self.said.rejected - self.said.wanted)

    @cached_property
    def wants(self) -> Pulls:
        return self.skill.pulls(self.said.wanted - self.said.rejected)

    @cached_property
    def delays(self) -> Pulls:
        return self._pulls_of(_WAITS)

    @cached_property
    def hastens(self) -> Pulls:
        return self._pulls_of(_LEADS)

    @cached_property
    def undoes(self) -> Pulls:
        operands = (word for each in self.repairs for word in words_in(each)[1:] if word not in _OF_ANY_REPAIR)
        return self.skill.pulls(gist_of(re.sub(r"\bun(?=[a-z]{4})", "", " ".join(operands))))

    @cached_property
    def aims(self) -> Pulls:
        """At passages alone, by its words and by what had to be put right."""
        pulls = ((each, self.pulls.get(each, 0) + self.undoes.get(each, 0)) for each in self.skill.passages)
        return {each: pull for each, pull in pulls if pull}

    def _pulls_of(self, pattern: re.Pattern[str]) -> Pulls:
        phrases = (phrase for found in pattern.finditer(self.text[:400]) for phrase in found.groups() if phrase)
        return self.skill.pulls(gist_of(". ".join(phrases)))


def readings_of(occasions: Sequence[Occasion], skill: str) -> list[Reading]:
    """A word that is seen once, and lacks one letter of another that the user typed or had run, is a slip."""
    used = _LONG_WORD.findall(" ".join(" ".join([each.text, *each.steps]) for each in occasions).lower())
    counts = Counter([*used, *_LONG_WORD.findall(skill.lower())])
    slips = {word[:at] + word[at + 1 :]: word for word in used for at in range(1, len(word) - 2) if len(word) > 6}
    slips = {slip: word for slip, word in slips.items() if counts[slip] == 1}

    def mended(each: Occasion) -> str:
        words = "" if each.text == f"{each.before} → {each.after}" else each.text
        return _LONG_WORD.sub(lambda word: slips.get(word[0], word[0]), words)

    return [Reading(each, mended(each), skill_of(skill)) for each in occasions]
