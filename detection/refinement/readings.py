"""A correction in a form that can be compared: what it says, and what was done about it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from detection.evidence.commands import usual_command
from detection.refinement.blanks import with_blanks
from detection.refinement.deeds import Deed, deed_of, step_name
from detection.refinement.instructions import is_instruction, requests_in
from detection.refinement.mentions import mentions_in
from detection.refinement.occasions import Occasion, Sign
from detection.refinement.outline import outline_of
from detection.refinement.passages import Pulls, pulls_of
from detection.refinement.statements import Statement, gist_of, parts_of, read, terms_of, words_of
from ingest.text.lexicon import FOR_NOW, INSTRUCTION, WANTING
from ingest.text.notions import ASKING, LATER, notions_in, wants_sooner
from ingest.text.terms import BY_PRODUCT_TERMS
from ingest.text.thesaurus import RIVALS

SHORT = 160  # Characters. Two longer messages share a word by chance.
_LONG_WORD = re.compile(r"\b[a-z]{6,}\b")
# A go-ahead, or the news that the user has done their part.
_ASSENT = re.compile(
    r"(?i)\W*(?:ye[sap]+h?|sure|proceed|continue|go (?:ahead|on)|sounds good|(?:run )?(?<!\.)/\w"
    r"|(?:(?!not|you)\w+ )?(?:merged|approved|landed|done)\W*$)"
)
_AS_WELL = re.compile(r"(?i)\b(?:too(?=\W*$|[,.!])|as well\b|(?:^|\b(?:and|to|should) )also\b)")
_IN_ITS_PLACE = re.compile(r"(?i)\b(?:wrong|instead|should|must|only|ha(?:s|ve) to be|dropped|switched|no longer)\b")
_OBJECTS = re.compile(
    r"(?i)\b(?:again|wrong|not|forgot|missing|too|why|needs?|ha(?:s|ve) to|first|before|only|keep|left|every|should)\b"
    r"|\b(?:until|did you|instead|rather|stop|skip|ugh|backwards(?!.compat)|there go(?:es)?|would(?: ha|')ve)\b"
    r"|n'?t\b|[!?]{2}|^(?:\S+ ){1,3}(?:please|pl[sz])\W*$|\bonly,? please|\byou(?:'ve|'re| just)? \w+(?:ed|ing)\b"
)


@dataclass(frozen=True, eq=False)
class Reading:
    occasion: Occasion
    text: str  # With its typing slips mended.
    deed: Deed
    skill: str = ""  # The text that it corrects.

    @cached_property
    def pulls(self) -> Pulls:
        """By its words, and by the files that had to be put right."""
        files = [each.partition(" -- ")[2] for each in self.deed.mended] + [e for e in self.deed.remedies if "." in e]
        return pulls_of(gist_of(self.text) | terms_of(" ".join(files)), self.skill)

    @cached_property
    def aim(self) -> frozenset[str]:
        """The terms that few passages have, of the one that it speaks of most."""
        best = max(self.pulls, key=lambda each: (self.pulls[each], -each.line), default=None)
        terms = best.terms - BY_PRODUCT_TERMS if best else ()
        return frozenset(term for term in terms if 0 < len(pulls_of([term], self.skill)) <= 2)

    @cached_property
    def said(self) -> Statement:
        return read(self.text)

    @cached_property
    def terms(self) -> set[str]:
        return parts_of(self.text)

    @cached_property
    def done(self) -> set[str]:
        """The terms that the new commands, and the new parts of old ones, have."""
        changed = (word for each in self.deed.rewrites for word in (*each.old, *each.new))
        operands = (word for word in self._first_added.split() if not word.startswith("-"))
        return parts_of(" ".join([*changed, *map(step_name, self.deed.added), *operands]))

    @cached_property
    def answer(self) -> set[str]:
        """What the agent first did otherwise, where commands were all that it did. Its cause may go unsaid."""
        if not self.occasion.direct or len(self.text) > SHORT:
            return set()
        swaps = {f"{later} before {one}" for one, later in self.deed.overtaken}
        return self.deed.changes | self.deed.repairs | swaps | {step_name(self._first_added)} - {""}

    @cached_property
    def redoes(self) -> bool:
        """The agent did its work again, in another way or after another step. That shows an objection as words do."""
        return bool(self.answer and (self.deed.changes or self.deed.repairs or self.deed.redone))

    @property
    def is_for_now(self) -> bool:
        """In "fine this time, but ask me first", only the leniency is."""
        asking = [each for each in re.split(r"[.;!?] | but ", self.text) if ASKING in notions_in(each)]
        return any(map(FOR_NOW.search, asking or [self.text]))

    @property
    def misses_a_step(self) -> bool:
        return bool(wants_sooner(self.text) or LATER.search(self.text) or WANTING.intersection(words_of(self.text)))

    @property
    def _first_added(self) -> str:
        return self.deed.added[0] if self.occasion.direct and self.deed.added else ""

    @cached_property
    def notions(self) -> frozenset[str]:
        return notions_in(self.text)

    @cached_property
    def rivals(self) -> set[str]:
        """Those that it names of the things among which a project chooses one."""
        return {each for group in RIVALS for each in group if " " not in each and terms_of(each) & self.terms}

    @cached_property
    def orders(self) -> list[str]:
        return [each for each in requests_in(self.text) if is_instruction(each)]

    @cached_property
    def objects(self) -> bool:
        """The classifier misses some corrections, and these are the signs of one."""
        cued = INSTRUCTION.search(self.text) or _OBJECTS.search(self.text) or self.said.rejected
        changed = parts_of(" ".join(word for each in self.deed.rewrites for word in each.new))
        put_right = self.deed.mended or self.terms & changed
        return self.occasion.sign == Sign.CORRECTION or bool(cued or put_right or ASKING in self.notions)

    @cached_property
    def marks(self) -> set[str]:
        """What is run after a go-ahead or a long brief is no answer to it."""
        answered = self.objects or self.terms & self.done
        return self.deed.changes | (self.deed.remedies if answered else set()) if len(self.text) <= SHORT else set()


def readings_of(occasions: Sequence[Occasion], skill: str) -> list[Reading]:
    seen = " ".join([skill, *(" ".join([each.text, *each.steps]) for each in occasions)])
    counts = Counter(_LONG_WORD.findall(seen.lower()))
    slips = {word[:at] + word[at + 1 :]: word for word in counts for at in range(1, len(word) - 2) if len(word) > 6}
    slips = {slip: word for slip, word in slips.items() if counts[slip] == 1}

    def mended(text: str) -> str:
        return _LONG_WORD.sub(lambda word: slips.get(word[0], word[0]), text)

    own = {each.text for each in mentions_in(outline_of(skill))}
    found = (Reading(each, mended(_words(each)), _deed(each, own), skill) for each in occasions)
    return [each for each in found if each.occasion.sign == Sign.CORRECTION or _may_correct(each)]


def shared_answer(readings: Sequence[Reading]) -> set[str]:
    return set.intersection(*(each.answer for each in readings))


def usual_form(runs: Sequence[tuple[Reading, str]]) -> str:
    """The command that several answers are forms of."""
    forms = Counter(with_blanks(command, each.occasion.ran, each.skill) for each, command in runs)
    [(form, count)] = forms.most_common(1)
    if count * 2 > len(runs) and all(form != command for _, command in runs):
        return form
    return usual_command((each.occasion.turn_uuid, command) for each, command in runs)


def wants_both(readings: Sequence[Reading]) -> bool:
    """What was run in another form is wanted beside the first: "the docs too"."""
    replaces = any(each.said.swap or each.said.rejected or _IN_ITS_PLACE.search(each.text) for each in readings)
    as_well = not replaces and any(_AS_WELL.search(each.text) for each in readings)
    return as_well or any(_names_a_task_left_out(each) or _names_both_in_turn(each) for each in readings)


def _names_both_in_turn(reading: Reading) -> bool:
    """ "Export after the update", where the export was then run in the same form as the update."""
    swaps = (parts_of(" ".join(each.old + each.new)) for each in reading.deed.rewrites if each.old and each.new)
    return bool(LATER.search(reading.text)) and any(len(terms) > 1 and terms <= reading.terms for terms in swaps)


def _names_a_task_left_out(reading: Reading) -> bool:
    """A flag or a program that was forgotten takes the place of the one that was used. A task does not."""
    forgotten = re.search(r"(?i)\b(?:forgot|missed) (?:the |to run )?(\w\S*\w)\W*$", reading.text)
    tasks = (each.new[-1].rpartition("=")[2] for each in reading.deed.rewrites if each.after and each.new)
    return forgotten is not None and forgotten[1] in tasks


def _may_correct(remark: Reading) -> bool:
    assent = (
        _ASSENT.match(remark.text)
        and not remark.said.rejected
        and not (remark.objects and (remark.deed.changes or remark.notions))
    )
    return bool(remark.terms and not assent) or (remark.redoes and bool(_OBJECTS.search(remark.text)))


def _words(occasion: Occasion) -> str:
    """An import has only the two sides."""
    return "" if occasion.text == f"{occasion.before} → {occasion.after}" else occasion.text


def _deed(occasion: Occasion, own: set[str]) -> Deed:
    if occasion.steps or "\n" in occasion.before + occasion.after or not (occasion.before and occasion.after):
        return deed_of(occasion.ran, occasion.steps, own, sooner=wants_sooner(occasion.text))
    return deed_of([occasion.before], [occasion.after])
