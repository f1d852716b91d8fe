"""The skills, agents and instructions that the demo's developer already has."""

import os
from pathlib import Path

_FILES = {
    ".claude/skills/commit-message/SKILL.md": """\
---
name: commit-message
description: Writes the commit message for the staged changes. Use when asked to commit.
---

# Commit message

1. Read the staged changes with `git diff --staged`.
2. Split them if they do two unrelated things.
3. Write the message, and commit.

## Rules

- Write the subject in the imperative, with no full stop.
- Keep the subject under 72 characters.
- Say in the body why the change was needed, and what a reviewer should look at first.
- Name the ticket on the last line when the branch has one.
""",
    ".claude/agents/test-runner.md": """\
---
name: test-runner
description: Runs the whole test suite and reports what failed. Use before a merge.
tools: Bash, Read
---

Run every test, read the full log of each failure, and report the likely cause of each.
""",
    "code/shop/CLAUDE.md": "# Shop\n\nA storefront in TypeScript and React. Browser tests are in `e2e/`.\n",
    "code/shop/.claude/skills/deploy-preview/SKILL.md": """\
---
name: deploy-preview
description: Deploys the current branch to a preview address. Use when asked for a preview or a link to try.
---

# Deploy a preview

1. Check that nothing is uncommitted, since only committed work is deployed.
2. Run `pnpm run deploy:staging`, which builds the branch and uploads it.
3. Open the address that it prints, and check that the front page loads.
4. Give the user the address. A preview is removed after seven days without a visit.
""",
    "code/shop/.claude/skills/a11y-audit/SKILL.md": """\
---
name: a11y-audit
description: Checks a page for accessibility problems. Use after changing a page's markup or styles.
---

1. Run `pnpm run axe` with the page's path.
2. Mend serious findings first. Never silence one.
""",
    "code/shop/.claude/skills/visual-check/SKILL.md": """\
---
name: visual-check
description: Compares a page's screenshots with the approved ones. Use after changing how a page looks.
---

1. Run `pnpm run screenshots` with the page's path.
2. Describe each difference, and ask before approving any.
""",
    "code/shop/.claude/skills/sass-migration/SKILL.md": """\
---
name: sass-migration
description: Helps with styles.
---

Move one Sass file at a time to a CSS module, keeping its class names.
""",
    "code/billing/CLAUDE.md": """\
# Billing

Invoices and payments, in Python with FastAPI and PostgreSQL.

- Use `uv add`, not `pip install`, which leaves the lock file behind.
""",
    "code/billing/.claude/skills/load-test/SKILL.md": """\
---
name: load-test
description: Measures how many requests an endpoint can take. Use when asked about throughput or latency.
---

Run `uv run locust --headless -t 60s` against the local server, and report the median and the 95th percentile.
""",
}


def write_installed(home: Path, at: int) -> None:
    for name, text in _FILES.items():
        path = home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        backdate(path, at)


def backdate(path: Path, at: int) -> None:
    os.utime(path, (at / 1000, at / 1000))
