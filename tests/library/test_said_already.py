"""The skill says what the user wants, and the agent did otherwise. No edit may undo it."""

import pytest

from tests.library.shipping import refined


@pytest.mark.parametrize(
    ("body", "ran", "texts", "then"),
    [
        (
            "Run `gh pr create --draft --fill`.\n",
            ["gh pr create --fill"],
            ["make it a draft", "PRs start as drafts", "--draft. every time"],
            [],
        ),
        (
            "1. `gh pr checks <n>`\n2. `gh pr merge <n> --squash`\n",
            ["gh pr checks 7", "gh pr merge 7 --merge"],
            ["we squash here", "one commit per PR, use --squash", "squash and merge, always"],
            [],
        ),
        (
            "- Use sentence case for headings.\n",
            [],
            ["we use sentence case", "why is every word capitalised", "not title case again, use sentence case"],
            [],
        ),
        (
            "Use Google style:\n\n```python\nArgs:\n```\n",
            [],
            ["we use google style, not :param:", "Args: sections please", "not the sphinx stuff. google format"],
            [],
        ),
        (
            "1. Commit.\n2. Push with `git push`.\n   Never push with `--force`.\n",
            ["git push --force"],
            ["never use --force", "no force pushing, ever", "if the push is rejected you don't force it"],
            [],
        ),
        (
            "1. `git fetch`\n2. `git switch -c <name> origin/develop`\n",
            ["git fetch", "git switch -c cart origin/main"],
            ["we branch off develop", "base it on develop", "wrong base again. origin/develop!"],
            ["git switch -C cart origin/develop"],
        ),
        (
            "1. `make build`\n2. `make migrate`\n3. `make rollout`\n",
            ["make build", "make rollout", "make migrate"],
            ["migrate first, then roll out", "migrate before the rollout", "backwards again. migrate, THEN rollout"],
            [],
        ),
    ],
)
def test_it_is_left_as_it_is(ship, body, ran, texts, then):
    assert refined(ship, body, ran, texts, then) == body


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        (
            "Use sentence case for buttons and headings.\n",
            ["we use sentence case", "Why Is Every Word Capitalised", "design flagged the title case again"],
        ),
        (
            "Write the subject in the imperative.\n",
            ["Fix, not Fixed", "we write subjects in the imperative here", "past tense again. write a command"],
        ),
        (
            "Keep it plain and factual, with no hype or emoji.\n",
            ["too salesy. lose the rockets", "plain tone, no emoji", "no hype, keep it dry"],
        ),
        (
            "List the stale branches and ask which may go. Delete those with `git branch -D <name>`.\n",
            ["check with me before deleting", "ask me before you delete", "you deleted them without asking"],
        ),
        (
            "1. Read the setting.\n2. Add the variable to `.env.example`.\n3. Test it.\n",
            ["add it to .env.example too", "forgot .env.example again", "every new var goes in .env.example"],
        ),
    ],
)
def test_a_line_that_sides_with_the_user_is_neither_reversed_nor_repeated(ship, body, texts):
    assert refined(ship, body, [], texts) == body
