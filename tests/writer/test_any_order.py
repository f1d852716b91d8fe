"""Accepts, hand edits, undos, rollbacks and kills in a seeded order, against a model of whose text is whose."""

import json
import os
import random
import re
import textwrap
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from detection.models import Proposal
from detection.refinement.guardrails import changed_characters
from detection.refinement.proposals import allowance_at
from ingest.clock import DAY
from ingest.config import load_config
from ingest.errors import UserError
from skilldash.library.versions import roll_back, versions_of
from skilldash.models import Change
from skilldash.writer import journal
from skilldash.writer.undoing import Blocked, BuiltOn, EditedSince, describe_undone, undo
from tests.library.files import put
from tests.writer.plans import snapshot
from tests.writer.test_killed import killed_at
from tests.writer.workshop import append, swap

pytestmark = pytest.mark.slow
SEEDS = int(os.environ.get("SKILLDASH_TEST_SEEDS", 12))
STARTS = (
    None,
    "Be brief.",
    "# Shop\n\nBe brief.\n",
    "\ufeff# Shop\r\n\r\n## Build\r\n\r\n- Run make.",
    "- One.\n- Two.\n",
)


class Run:
    def __init__(self, shop, seed):
        self.shop, self.chance, self.by_hand = shop, random.Random(seed), seed % 4 > 0
        if start := self.chance.choice(STARTS):
            put(shop.rules, start)
        if self.chance.random() < 0.4:
            put(shop.settings, '{"model": "opus", "hooks": {"PreToolUse": []}}')
        self.start = snapshot(shop.folder)
        self.instructions = (shop.rules, shop.personal, shop.agents, shop.folder / ".claude/rules/mine.md")
        self.mine = {path: self.lines(path) for path in (shop.rules, shop.personal, shop.skill, shop.exclude)}
        self.permissions, self.touched = [], set()
        self.written = {}  # By change: its file, and the word that only it wrote.
        self.replaced = {}  # By change: the user's line that it replaced.
        self.disowned = set()  # Words that the user has deleted, reworded or added to.
        self.beneath = {}  # By sub-bullet of the user's: the word of the line that they put it under.
        self.excluded = set()  # Changes whose file must stay out of git.

    def word(self):
        return "".join(self.chance.choices("bcdfghjklmnpqrstvwxz", k=14))

    def text(self, path):
        return path.read_bytes().decode("utf-8-sig") if path.exists() else ""

    def lines(self, path):
        return [line for line in self.text(path).splitlines() if line.strip()]

    def standing(self):
        return list(Change.objects.listed().filter(state="written"))

    def accept_rule(self):
        word, personal = self.word(), self.chance.random() < 0.35
        forms = ["- {0}.", "{0}.", "- {0}:\n\n  ```sh\n  {0}\n  ```", "- {0} {1} {2}. {2} {1}.", "{0} {1}. {2} {1}."]
        change = self.shop.rule(self.chance.choice(forms).format(word, self.word(), self.word()), personal)
        self.written[change.id] = (Path(change.path), word)
        self.mine.setdefault(Path(change.path), [])
        self.excluded |= {change.id} if personal else set()

    def accept_skill(self):
        name = self.word()
        self.written[self.shop.new_skill(name).id] = (self.shop.folder / f".claude/skills/{name}/SKILL.md", "skill")

    def accept_guard(self):
        word = self.word()
        change = self.shop.guard(word)
        self.written[change.id] = (self.shop.settings, word)
        self.excluded.add(change.id)

    def accept_refinement(self):
        shop, word = self.shop, self.word()
        shop.now += self.chance.choice([1, 7, 7, 7]) * DAY
        own = [line for line in self.mine[shop.skill] if line.startswith("- ") and line not in self.replaced.values()]
        old = self.chance.choice(own) if own and self.chance.random() < 0.4 else ""
        is_cooling = any(each.kind == "refinement" and shop.now - each.at < 7 * DAY for each in self.standing())
        try:
            change = shop.refine(old, f"- {word}") if old else shop.refine("## Rules\n", f"## Rules\n- {word}\n")
        except UserError as error:
            assert ("cooldown" in str(error)) == is_cooling
            return
        assert not is_cooling
        self.written[change.id], self.replaced[change.id] = (shop.skill, word), old

    def add_line(self):
        path, line = self.chance.choice(list(self.mine)), f"- {self.word()}"
        lines = self.text(path).splitlines(keepends=True)
        at = self.chance.randint(6 * (path == self.shop.skill), len(lines))
        while at < len(lines) and lines[at].startswith("   "):  # Not into the middle of a wrapped sentence.
            at += 1
        if self.chance.random() < 0.5 or at == len(lines) or at == 0:
            path.parent.mkdir(exist_ok=True)
            path.touch()
            append(path, "\n" * bool(lines and not lines[-1].endswith("\n")) + line + self.chance.choice(["", "\n"]))
        else:
            mark = "\ufeff" * path.read_bytes().startswith(b"\xef")
            put(path, mark + "".join([*lines[:at], line + "\n", *lines[at:]]))
        self.mine[path].append(line)
        self.touched.add(path)

    def edit_accepted_line(self):
        found = [id for id, (path, word) in self.written.items() if path in self.mine and word in self.text(path)]
        if not (found := [id for id in found if self.written[id][1] not in self.disowned]):
            return
        path, word = self.written[id := self.chance.choice(found)]
        passages = re.findall(rf".*{word}.*(?:\n   .*)*\n?", self.text(path))
        ways = [self.delete, self.reword, self.move, self.shorten, self.rewrap, self.change_bullet, self.add_beneath]
        self.chance.choice(ways)(id, path, word, passages)
        self.touched.add(path)

    def delete(self, id, path, word, passages):
        for passage in passages:
            swap(path, passage, "")
        self.disowned.add(word)

    def reword(self, id, path, word, passages):
        swap(path, word, f"{word} or so")
        self.mine[path] += passages[0].replace(word, f"{word} or so").splitlines()
        self.disowned.add(word)

    def move(self, id, path, word, passages):
        to = self.chance.choice(self.instructions) if path in self.instructions else path
        for passage in passages:
            swap(path, passage, "")
        put(to, to.read_bytes().decode() + "\n" + "".join(passages) if to.exists() else "".join(passages))
        self.moved(id, to)

    def shorten(self, id, path, word, passages):
        swap(path, passages[0], re.sub(r"(?s)(?<=[a-z]\.)\s+\w.*\.", "", passages[0]))

    def rewrap(self, id, path, word, passages):
        old = passages[0].rstrip("\r\n")
        swap(path, old, textwrap.fill(" ".join(old.split()), self.chance.randint(20, 60), subsequent_indent="   "))

    def change_bullet(self, id, path, word, passages):
        swap(path, passages[0], re.sub(r"^[-*+] ", self.chance.choice(["* ", "+ ", "1. "]), passages[0]))

    def add_beneath(self, id, path, word, passages):
        line = f"   - {self.word()}"
        swap(path, passages[0], f"{passages[0].rstrip()}\n{line}\n")
        self.mine[path].append(line)
        self.beneath[line] = word
        self.disowned.add(word)

    def rename_file(self):
        old, new = self.shop.rules, self.shop.agents
        if not old.exists() or new.exists():
            return
        old.rename(new)
        self.mine[new], self.mine[old] = self.mine[old], self.chance.choice([[], ["@AGENTS.md"]])
        if self.mine[old]:
            put(old, "@AGENTS.md\n")
        for id in [id for id, (path, _) in self.written.items() if path == old]:
            self.moved(id, new)
        self.touched |= {old, new}

    def moved(self, id, to):
        if to != self.written[id][0]:
            self.excluded.discard(id)
        self.written[id] = (to, self.written[id][1])
        self.mine.setdefault(to, [])
        self.touched.add(to)

    def change_line_endings(self):
        if (path := self.chance.choice(list(self.mine))).exists():
            path.write_bytes(re.sub(rb"\r?\n", self.chance.choice([b"\n", b"\r\n"]), path.read_bytes()))
            self.touched.add(path)

    def delete_file(self):
        path = self.chance.choice([self.shop.rules, self.shop.personal, self.shop.settings])
        path.unlink(missing_ok=True)
        self.disowned |= {word for each, word in self.written.values() if each == path}
        (self.permissions if path == self.shop.settings else self.mine[path]).clear()
        self.touched.add(path)

    def permit(self):
        self.permissions.append(f"Bash({self.word()})")
        self.shop.permit(self.permissions[-1])

    def undo(self):
        if standing := self.standing():
            with suppress(Blocked):
                self.checked_undo(self.chance.choice(standing), anyway=self.chance.random() < 0.3)

    def killed_undo(self):
        if standing := self.standing():
            change, before = self.chance.choice(standing), snapshot(self.shop.folder)
            with suppress(Blocked):
                killed_at(self.chance.randint(1, 14), lambda: undo(change))
            journal.recover()
            change.refresh_from_db()
            if change.state == "written":
                assert snapshot(self.shop.folder) == before
            else:
                self.check_report(change, before)

    def roll_back(self):
        if item := self.shop.item(self.chance.choice([self.shop.rules, self.shop.personal, self.shop.skill])):
            target, before = self.chance.choice(versions_of(item)), snapshot(self.shop.folder)
            try:
                roll_back(item, str(target.number))
            except UserError:
                assert snapshot(self.shop.folder) == before and item.path in self.touched
            else:
                assert item.path.read_bytes() == target.content

    def checked_undo(self, change, anyway):
        before = snapshot(self.shop.folder)
        try:
            assert undo(change, anyway=anyway)
        except Blocked as error:
            assert snapshot(self.shop.folder) == before and change in self.standing()
            if isinstance(error, EditedSince):
                assert error.edits[0].path in self.touched
                assert change.is_rollback or self.written[change.id][1] in self.disowned
            else:
                assert isinstance(error, BuiltOn) and change.is_rollback and error.later in self.standing()
            raise
        self.check_report(change, before)

    def check_report(self, change, before):
        after, said = snapshot(self.shop.folder), describe_undone(change)
        changed = {name for name in {*before, *after} if before.get(name, False) != after.get(name, False)}
        claimed = 0
        for clause in change.outcome.split("; "):
            name = re.search(rf"{re.escape(self.shop.folder.as_posix())}/(\S+)", clause.replace("\\", "/"))[1]
            wrote = clause.startswith(("removed", "restored", "took it out"))
            assert (name in changed) == wrote or clause.startswith("left your edit"), said
            assert (name not in after) == (clause.startswith("removed") or "already gone" in clause), said
            claimed += (name in changed) * (1 + int((re.findall(r"and (\d+) more", clause) or [0])[0]))
        assert claimed == len(changed), said
        path, word = self.written.get(change.id, (None, ""))
        if path in self.mine:
            stands, is_left = word in self.text(path), "left your edit" in said
            # Whatever the user writes in the place of a replacement is their edit of it.
            assert stands == is_left or (is_left and self.replaced.get(change.id)), said + self.text(path)
        assert ("pending again" in said) == Proposal.objects.filter(changes=change, state="pending").exists()

    def check(self):
        shop, standing = self.shop, {each.id: each for each in self.standing()}
        assert not Change.objects.unsettled().exists()
        for path, lines in self.mine.items():
            # The user's rewording or deleting of a replacement is their last word on the line that it replaced.
            away = [
                line for id, line in self.replaced.items() if id in standing or self.written[id][1] in self.disowned
            ]
            assert not Counter(lines) - Counter(self.lines(path)) - Counter(away), self.text(path)
            assert all(self.lines(path).count(line) <= lines.count(line) for line in lines if "```" not in line)
            for line in self.beneath.keys() & lines:
                assert re.search(rf"{self.beneath[line]}.*\n(   .*\n)*{line}", self.text(path)), self.text(path)
        settings = json.loads(self.text(shop.settings) or "{}")
        assert settings.get("permissions", {}).get("allow", []) == self.permissions
        states = dict(Change.objects.listed().values_list("id", "proposal__state"))
        for id, (path, word) in self.written.items():
            assert states[id] == ("accepted" if id in standing else "pending")
            if word not in self.disowned:
                assert (word in self.text(path)) == (id in standing), self.text(path)
                if id in standing and id in self.excluded:
                    assert f"/{path.relative_to(shop.folder).as_posix()}" in self.lines(shop.exclude)
        for path in {*self.instructions, shop.skill} - self.touched:
            if item := shop.item(path):
                versions = [each for each in versions_of(item) if each.label != "As found"]
                own = [id for id in sorted(standing) if self.written.get(id, [None])[0] == path]
                assert [each.change and each.change.id for each in versions] == own
        if shop.skill not in self.touched:
            allowance = allowance_at(shop.skill, self.text(shop.skill), load_config())
            refinements = [each for each in standing.values() if each.kind == "refinement"]
            assert allowance.baseline.encode() == self.start[".claude/skills/release/SKILL.md"]
            assert allowance.spent == sum(changed_characters(*map(bytes.decode, each.contents)) for each in refinements)
            assert allowance.cooldown_until == max((each.at + 7 * DAY for each in refinements), default=0)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_it_never_loses_a_line_of_the_users_and_never_reports_what_did_not_happen(shop, seed):
    run = Run(shop, seed)
    moves = {run.accept_rule: 6, run.accept_refinement: 4, run.accept_guard: 2, run.accept_skill: 1}
    moves |= {run.undo: 5, run.killed_undo: 2, run.roll_back: 3}
    if run.by_hand:
        moves |= {run.add_line: 4, run.edit_accepted_line: 6, run.change_line_endings: 1, run.permit: 1}
        moves |= {run.delete_file: 0.5, run.rename_file: 1}
    for move in run.chance.choices(list(moves), list(moves.values()), k=40):
        move()
        run.check()

    while standing := run.standing():
        with suppress(BuiltOn):
            run.checked_undo(run.chance.choice(standing), anyway=True)
        run.check()

    if not run.by_hand:
        assert snapshot(shop.folder) == run.start
