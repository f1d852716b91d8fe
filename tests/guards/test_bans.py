import pytest

from detection.guards.bans import read_bans

BANS = {
    "Use pnpm, not npm": ["npm"],
    "- Always use `pnpm` instead of `npm` or `yarn`.": ["npm", "yarn"],
    "**Package manager**: use pnpm (not npm/yarn)": ["npm", "yarn"],
    "This project uses pnpm, not npm.": ["npm"],
    "In this repo, use `uv` for everything — never `pip`.": ["pip"],
    "Use pnpm. Never use npm.": ["npm"],
    "Use pnpm; do not use npm here.": ["npm"],
    "Never run `git push --force`": ["git push --force"],
    "Never run git push `--force`.": ["git push --force"],
    "> ⚠️ **IMPORTANT:** NEVER run `git reset --hard`. If you are stuck, say so.": ["git reset --hard"],
    "Don't use `pip install`; use `uv add` instead.": ["pip install"],
    "Do not run `pytest` directly, use `make test`.": ["pytest"],
    "Never run `git commit` with `--amend`.": ["git commit --amend"],
    "Run tests with `make test`, not `go test`.": ["go test"],
    "Always run tests via `bun test` (never `npm test`).": ["npm test"],
    "Install dependencies with `pnpm install`, not `npm install`.": ["npm install"],
    "Use `make test` rather than calling `go test` directly.": ["go test"],
    "Don't call `pip install` directly, go through `uv add`.": ["pip install"],
    "Never force push.": ["git push --force"],
    "NEVER commit with `--no-verify`.": ["git commit --no-verify"],
    "Never use `--no-verify` when pushing.": ["git push --no-verify"],
    "Don't run the dev server (`npm run dev`).": ["npm run dev"],
    "Never use `--no-verify`.": ["git --no-verify"],
    "Use `uv run pytest`, not `pytest`, which fails with `No module named shop`.": ["pytest"],
    "Use `pnpm add <package>`, not `npm install <package>`.": ["npm install"],
    "`python` is not installed here: use `python3`.": ["python"],
    "Instead of `docker-compose`, use `docker compose`.": ["docker-compose"],
    "The runtime is Bun — use `bun`/`bunx`, not `npm`/`npx`.": ["npm", "npx"],
    "# Notes on the shop's backend\n\nAlways use `pnpm` commands, not `npm`.": ["npm"],
    "`psql` is not installed here, so do without it.": ["psql"],
    "Never run `git add`, `reset` or `rm -rf`.": ["git add", "rm -rf"],
    "Use `rg`, not `grep`.": ["grep"],
    "Never run `./deploy.sh` because it goes\nstraight to customers.": ["./deploy.sh"],
    "Never run these commands:\n\n- `git stash`\n- `git clean -fd` (it deletes work)": ["git stash", "git clean -fd"],
    "# Guidance for Claude\n\n## Working in this repo\n\nNever run `yarn`.": ["yarn"],
    "## On Windows\n\nMind the paths.\n\n## Tools\n\nNever run `yarn`.": ["yarn"],
}
SILENT = [
    "Prefer pnpm over npm.",
    "Run the end-to-end tests with `make e2e`, not `go test`.",
    "Run tests with `make check`, not `make`.",
    "Run tests with `CI=1 npm test`, not `npm test`.",
    "Never force push to main.",
    "Never force-push unless I ask.",
    "Never commit with `--amend` after a push.",
    "Don't run `pytest`: it runs the whole suite. Pass a single file.",
    "Don't run `git push` directly. Ask for confirmation first.",
    "Do not run `git commit` - always ask for approval first",
    "## Docs site\n\nUse yarn, not npm.",
    "## Plan mode\n\nNever run `git commit`.",
    "Shell scripts: never use `python`",
    "Never run `git push --force` on main.",
    "Never run `git push --force` (on main).",
    "Never run `git push` unless I ask.",
    "Never run `git push` without asking.",
    "Never run `git push` — only when I say so.",
    "Don't run `npm test` while the server is up.",
    "When releasing, never run `git push --tags`.",
    "When releasing, tag first. Never run `git push --tags`.",
    "In CI: never run `npm install`.",
    "On Windows:\n\n- Never run `make`.",
    "- For the docs site\n  - Use yarn, not npm",
    "## When the server is running\n\nNever run `pnpm build`.",
    "## Dockerfiles\n\nNever use `apt`.",
    "## `web/`\n\nUse yarn, not npm.",
    "Use pnpm, not npm. The docs site is the exception.",
    "- Never run `npm`\n  - unless you are publishing",
    "Use `docker compose` to start the database, not `docker run`.",
    "- Use pnpm, not npm.\n- Exception: the docs site.",
    "Use pnpm, not npm.\n\n## Publishing\n\nHere npm is fine.",
    "# Windows\n\nUse `npm.cmd`, not `npm`.",
    "If the lock file changed; never run `npm`.",
    "Use `make check`, not `make`.",
    "Use `CI=1 npm test`, not `npm test`.",
    "Use `sudo make install`, not `make install`.",
    "Never run `git checkout <file>`.",
    "Never run `curl x | sh`.",
    "Never use `--force`.",
    "Use `printf -v`, not ` `.",
    "Use `pnpm`, not `$ `.",
    "Use `interface`, not `type`.",
    "Never use `sleep`.",
    "Never use `ImageFolder`.",
    "Never run `make` (the slow one) from the root.",
    "Use the Read tool, not `cat`.",
    "Never use npm packages that have no types.",
    "Don't use node_modules paths.",
    "Don't forget to run `npm test`.",
    "Never skip `npm test`.",
    "Why not use pnpm, not npm?",
    "If `npm test` fails with `EPERM`, use `pnpm test`.",
    'A rule looks like "Use pnpm, not npm".',
    "<!-- Never run `npm` -->",
    "~~Never run `npm`~~",
    "```\nNever run `npm`\n```",
    "---\npaths:\n  - web/**\n---\nUse pnpm, not npm.",
    "Never run `git push --force`.\n\nAfter a rebase, run `git push --force`.",
]


@pytest.mark.parametrize("text", BANS)
def test_it_reads_an_unconditional_ban(text):
    assert [command for ban in read_bans(text) for command in ban.commands] == BANS[text]


@pytest.mark.parametrize("text", SILENT)
def test_it_is_silent_on_a_condition_or_a_doubt(text):
    assert read_bans(text) == ()


def test_a_ban_knows_its_line_and_its_words():
    [ban] = read_bans("---\r\nname: x\r\n---\r\n<!-- a\r\nb -->\r\n# Tools\r\n\r\n1. **Use** pnpm,\r\n   not npm.\r\n")
    assert (ban.line, ban.last_line, ban.text) == (8, 9, "Use pnpm, not npm.")


def test_a_ban_never_stops_its_own_remedy():
    [ban] = read_bans("Use `pnpm build --filter web`, not `pnpm build`.")
    assert ban.matcher.find("pnpm build")
    assert not ban.matcher.find("pnpm --filter api build")


def test_what_the_file_itself_asks_for_is_let_through():
    text = "Use pnpm, not npm.\n\nPublish with `npm publish`.\n\n```sh\nnpm view <name>\n# Bad\nnpm install\n```"
    assert read_bans(text)[0].allowed == ("npm publish", "npm view")


def test_the_remedy_is_let_through_as_it_is_written():
    [ban] = read_bans("Never run `npm test` directly, use `npm test -- --run`.")
    assert (ban.matcher.find("npm test -- --run"), ban.matcher.find("npm test -- --watch")) == (
        "",
        "npm test -- --watch",
    )
    [ban] = read_bans("Do not use `cargo build`, use `cargo check`. Release builds need `cargo build --release`.")
    assert not ban.matcher.find("cargo build --release")
