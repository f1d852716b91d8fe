"""A project with a skill, and sessions that use it."""

from detection.models import Proposal
from detection.refinement.proposals import assess_item
from ingest import clock
from ingest.config import load_config
from ingest.installed import read_installed
from skilldash.review.choices import saved_choices
from skilldash.review.decisions import accept
from skilldash.updating import update
from tests.library.files import put_skill
from tests.transcripts import Transcript

RELEASE = """\
---
name: release  # as in the folder
description: Prepares a release of the shop. Use when asked to release.
metadata: {owner: 'web team'}
---

# Release

A release goes out from a clean checkout, once the checks pass on the branch that is being released.
Version numbers follow the calendar, and the person on duty that week signs each one off in the team's channel.

## Steps

1. Run `npm install` so that the lock file is honoured.
2. Check the build with `make check`.
3. Build the bundle:

   ```sh
   ./scripts/bundle.sh --target <name>
   ```

4. Commit the new version number.

## Rules

- Add a Co-Authored-By trailer.
- A release that changes the database schema needs a note for the operators, with the way back.

## Examples

A usual version number is 2026.03.1, and an urgent fix on top of that one becomes 2026.03.2.
"""
EMOJI = ("no emojis in the notes please", "why did you add emoji again?", "stop using emojis")
TAGS = ("never sign tags with gpg", "no, don't use gpg for the tag", "stop signing with gpg")


class Shop:
    def __init__(self, config_dir, folder):
        self.config_dir, self.folder, self.day = config_dir, folder, 0
        self.claude = folder / ".claude"
        self.path = put_skill(self.claude, "release", RELEASE)

    @property
    def item(self):
        return next(item for item in read_installed([str(self.folder)]) if item.path == self.path)

    @property
    def text(self):
        return self.path.read_bytes().decode()

    def session(self, **fields):
        self.day += 2
        return Transcript(self.config_dir, self.folder, day=self.day, **fields)

    def released(self, **fields):
        return self.session(**fields).user("cut a release").skill("release").edit("VERSION").reply("Released.")

    def correct(self, *texts):
        for text in texts:
            self.released().interrupt().user(text).edit("NOTES.md").reply("Sorry, mended.").save()
        update()

    def use(self, *skills, times=5):
        for _ in range(times):
            session = self.session().user("add the basket page")
            for skill in skills:
                session.skill(skill).read("a.py").edit("a.py").bash("make")
            session.reply("Done.").save()
        update()

    def open(self, kind="refinement"):
        return Proposal.objects.filter(kind=kind, state="pending").first()

    def lessons(self, now=None):
        return assess_item(self.item, load_config(), now or clock.now()).lessons

    def accept(self, proposal=None, now=None):
        proposal = proposal or self.open()
        return accept(proposal, saved_choices(proposal), now or clock.now())
