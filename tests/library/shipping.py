"""A skill with steps of every form, and corrections of it."""

from skilldash.updating import update
from tests.library.files import put

SHIP = """\
---
name: release
description: Ships a finished branch of the shop. Use when asked to ship.
---

# Shipping

A branch goes out once its author is content with it, and the person on duty that week is told in the team's channel.
Anything that changes the database schema needs a note for the operators, with the way back spelt out in full.

1. Open a pull request with `gh pr create --fill`.
2. Merge with `gh pr merge --squash`.
3. Bring the infrastructure into line with `terraform apply`.
4. Refresh the demonstration data:

   ```sh
   ./scripts/seed-db.sh --reset staging
   ./scripts/smoke.sh
   ```

5. Stage everything with `git add -A`, and push with `git push`.

Give each entry of the changelog a fitting emoji, such as a rocket or a bug. Entries are for the operators.
"""


def correct(shop, ran, texts, then=()):
    for text in texts:
        session = shop.session().user("ship it").skill("release")
        for command in ran:
            session.bash(command)
        session.reply("Done.").user(text)
        for command in then:
            session.bash(command)
        session.reply("Understood.").save()
    update()
    return shop.open().draft if shop.open() else shop.text


def added(draft):
    return [line for line in draft.splitlines() if line[3:] not in [each[3:] for each in SHIP.splitlines()]]


def refined(ship, body, ran, texts, then=()):
    """What becomes of a body below enough prose for the edit to fit."""
    prose = SHIP.partition("1. ")[0] * 2
    put(ship.path, prose + body)
    return correct(ship, ran, texts, then).removeprefix(prose)
