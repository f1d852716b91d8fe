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
