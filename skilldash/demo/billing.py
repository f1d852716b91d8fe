"""What happens in the demo's billing service, where a skill is accepted halfway through."""

from skilldash.demo.recording import Recording

_COLUMNS = (
    "invoices.due_on customers.vat_id payments.fee refunds.reason plans.trial_days invoices.po_number "
    "customers.locale payments.method coupons.max_uses plans.currency refunds.approved_by invoices.sent_at "
    "customers.phone payments.captured_at coupons.expires_on plans.seats invoices.footer refunds.note "
    "customers.timezone payments.reference"
)
_MIGRATIONS = (
    "Add a database migration for a new {column} column on {table}",
    "We need a database migration that adds a {column} column to {table}",
    "write a database migration adding the column {column} to {table}",
)
_DOWNGRADES = (
    "no, always test the downgrade too",
    "you forgot again: always test the downgrade too",
    "but always test the downgrade too",
)
_RULES = (
    ("proration", "Write tests first for prorating a plan change mid-month"),
    ("rounding", "Totals must round half to even. Start with a failing test"),
    ("dunning", "TDD the retry schedule for declined cards: day 1, 3 and 7"),
    ("credit", "Unit test and then build credit notes for overpayments"),
    ("tax", "Reverse-charge VAT has no coverage yet, so test it and make it work"),
)
_QUESTIONS = (
    ("webhooks", "Explain how Stripe webhooks get deduplicated"),
    ("ledger", "What is the ledger's balancing entry for?"),
    ("exports", "Show me where the monthly export picks its date range"),
    ("numbering", "Help me understand why invoice numbers have gaps"),
)
_DEPENDENCIES = (
    ("weasyprint", "Render invoices as PDF"),
    ("babel", "Amounts should follow each customer's locale"),
    ("tenacity", "Back off when the tax service times out"),
    ("openpyxl", "Finance wants the export as a spreadsheet"),
)


def migration(session: Recording, n: int) -> None:
    """Without a skill: it stumbles on the same error, and has to be told the same thing."""
    table, column = _ask_for_migration(session, n)
    session.run("ls migrations/versions").read("alembic.ini", "migrations/env.py")
    session.run(f"rg -n 'class {table.title()[:-1]}' billing")
    _add_column(session, table, column)
    if n != 4:
        session.fail(_revision(table, column), "FAILED: Target database is not up to date.")
    session.run("uv run alembic upgrade head").run(_revision(table, column)).run("make schema-dump")
    session.reply(f"The migration adds {column} to {table}.")
    if n % 4 != 3:
        session.user(_DOWNGRADES[n % 3])
    session.run("uv run alembic downgrade -1").run("uv run alembic upgrade head").reply("It goes down and up cleanly.")


def migration_with(skill: str, session: Recording, n: int) -> None:
    table, column = _ask_for_migration(session, n + 9)
    if n != 6:
        session.skill(skill)
    _add_column(session, table, column)
    if n == 6:
        session.fail(_revision(table, column), "FAILED: Target database is not up to date.")
    session.run("uv run alembic upgrade head").run(_revision(table, column)).run("make schema-dump")
    session.run("uv run alembic downgrade -1 && uv run alembic upgrade head")
    session.reply(f"The migration adds {column} to {table}, and goes down and up cleanly.")


def test_first(session: Recording, n: int) -> None:
    name, request = _RULES[n]
    session.branch = name
    test = f"uv run pytest tests/test_{name}.py"
    session.user(request).write(f"tests/test_{name}.py", f"def test_{name}():")
    session.fail(test, f"FAILED tests/test_{name}.py::test_{name} - NotImplementedError")
    session.edit(f"billing/rules/{name}.py", "raise NotImplementedError", "return float(amount) * share")
    if n in (1, 3):
        session.interrupt().user("why are you using floats for money?" if n == 1 else "wait, that should be a Decimal")
        session.edit(f"billing/rules/{name}.py", "return float(amount) * share", "return Decimal(amount) * share")
    session.run(test).reply("The test failed first and passes now.")
    if n == 2:
        session.user("I get a KeyError when the card has no expiry date").read(f"billing/rules/{name}.py")
        session.edit(f"billing/rules/{name}.py", 'card["expiry"]', 'card.get("expiry")')
        session.fail(test, "FAILED test_no_expiry - TypeError").reply("One case still fails. What should it do?")
    else:
        session.command("commit-message").run("git diff --staged").run(f'git commit -m "Add {name}"').reply("Done.")


def question(session: Recording, n: int) -> None:
    area, asked = _QUESTIONS[n]
    session.user(asked).agent("Explore", f"Trace {area}").read(f"billing/{area}/service.py")
    session.reply(f"It all happens in billing/{area}/service.py, inside one transaction.")
    if n == 1:
        session.user("Remember that amounts are stored in cents in this repo").reply("Noted.")
    if n == 2:
        session.user("Document that in the README").edit("README.md", "## Exports", "## Exports\n\nBy calendar month.")
        session.built_in("compact")


def load_test(session: Recording, n: int) -> None:
    session.command("load-test", ("/invoices", "/payments")[n])
    session.run("uv run locust --headless -t 60s").reply("The median is 31 ms and the 95th percentile 88 ms.")


def dependency(session: Recording, n: int) -> None:
    """Against the project's CLAUDE.md."""
    package, request = _DEPENDENCIES[n]
    session.user(request).run(f"source .venv/bin/activate && pip install {package}")
    session.edit(f"billing/{package}_support.py", "", f"import {package}").reply(f"It now uses {package}.")


def weekly_audit(session: Recording, n: int) -> None:
    session.entrypoint = "sdk-cli"
    session.user("List dependencies with known vulnerabilities").run("uv run pip-audit").reply(f"{n % 2} found.")


def _ask_for_migration(session: Recording, n: int) -> tuple[str, str]:
    table, column = _COLUMNS.split()[n].split(".")
    session.branch = f"{table}-{column}"
    session.user(_MIGRATIONS[n % 3].format(table=table, column=column))
    return table, column


def _add_column(session: Recording, table: str, column: str) -> None:
    session.read(f"billing/models/{table}.py").edit(f"billing/models/{table}.py", "", f"{column}: Mapped[str | None]")


def _revision(table: str, column: str) -> str:
    return f'uv run alembic revision --autogenerate -m "add {column} to {table}"'
