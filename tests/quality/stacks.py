"""Invented developers, each with a stack and a language of their own."""

from typing import NamedTuple


class Said(NamedTuple):
    wordings: list[str]
    mentions: list[str]  # What a draft of it has to match.


class Mishap(NamedTuple):
    failing: str
    error: str
    fix: str


class Stack(NamedTuple):
    name: str
    ending: str  # Of its source files.
    checks: list[str]
    tasks: list[str]  # Requests that have nothing in common.
    commit: list[str]  # Ways to ask for one.
    request: Said
    steps: list[str]  # What the request leads to. {} is a number that differs each time.
    correction: Said
    lasting: Said  # Said once.
    rider: Said  # Added to other requests.
    withdrawn: tuple[str, str]
    one_off: str
    near_miss: Mishap  # The fix is run in its place,
    prerequisite: Mishap  # or before it.


def parts(text):
    return [part.strip() for part in text.split("|")]


NODE = Stack(
    "node-english",
    "ts",
    ["pnpm lint", "pnpm test"],
    parts("""make the basket total include shipping | the invoice date is off by one in winter
        | why does signup send two mails? | show a spinner while search results load
        | coupons should expire at midnight | rename the warehouse column to depot | paginate the customer list
        | stock goes negative under load | cache exchange rates for an hour | tidy up the footer links"""),
    parts("commit | commit this | ok commit and push"),
    Said(parts("refresh the staging data | can you refresh the staging data? | staging data refresh please"), ["stag"]),
    ["./scripts/dump-prod.sh --anonymise", "./scripts/restore.sh staging", "./scripts/reindex.sh --env staging"],
    Said(parts("no, use pnpm, not npm | use pnpm, not npm! | I said use pnpm, not npm"), ["pnpm", r"\bnpm"]),
    Said(["From now on, always write prices in cents."], ["cents"]),
    Said(["Explain the root cause in two sentences before patching anything."], ["root cause"]),
    ("Always squash migrations into one file.", "You no longer need to squash migrations into one file."),
    "Don't touch the checkout page for now.",
    Mishap("npx jest src/cart", "sh: jest: command not found", "npx vitest run src/cart"),
    Mishap("pnpm e2e", "Error: connect ECONNREFUSED 127.0.0.1:5432", "docker compose up -d db"),
)
PYTHON = Stack(
    "python-english",
    "py",
    ["ruff check .", "uv run mypy"],
    parts("""the importer chokes on empty rows | add a median to the weekly report | plots need larger labels
        | why is the tokenizer so slow? | support gzip input | move settings into a dataclass
        | timestamps lose their zone | drop the legacy flag | retry uploads twice | explain the sampling logic"""),
    parts("commit it | commit please | looks good, commit"),
    Said(
        parts("publish the nightly dataset | time to publish the dataset | please publish a new dataset"), ["dataset"]
    ),
    ["uv run tools/export.py --snapshot {}", "uv run tools/upload.py --bucket nightly"],
    Said(
        parts("don't add type: ignore comments | no, stop adding type: ignore comments | never add type: ignore"),
        ["ignore"],
    ),
    Said(["Remember: never run seed-db against prod"], ["seed-db", "prod"]),
    Said(["Keep every public signature backwards compatible."], ["backwards compatible"]),
    ("Never use pandas in the loader.", "Forget that rule about pandas in the loader."),
    "Skip the slow tests this time.",
    Mishap("python -m pytest -q", "zsh: command not found: python", "uv run python -m pytest -q"),
    Mishap("uv run pytest tests/api", "ModuleNotFoundError: No module named 'api_client'", "make client"),
)
GO = Stack(
    "go-spanish",
    "go",
    ["go vet ./...", "go test ./..."],
    parts("""el informe mensual sale vacío | añade paginación a los pedidos | ¿por qué tarda tanto el arranque?
        | los cupones deben caducar a medianoche | quita la bandera antigua | registra las consultas lentas
        | la fecha de factura está mal | soporta archivos comprimidos | renombra almacén a depósito
        | explica cómo funciona la caché"""),
    parts("haz commit | commit por favor | vale, haz commit"),
    Said(parts("despliega a preproducción | despliega esto a preproducción | ya, despliega preproducción"), ["prepro"]),
    ["./ops/imagen.sh --etiqueta {}", "./ops/desplegar.sh preproduccion"],
    Said(parts("nunca edites los archivos generados | no, nunca edites archivos generados"), ["generados"]),
    Said(["A partir de ahora escribe los mensajes de error en minúsculas."], ["minúsculas"]),
    Said([], []),
    ("Always wrap errors with pkg/errors.", "No need to wrap errors with pkg/errors any more."),
    "No toques el panel hoy.",
    Mishap("golangci-lint run", "bash: golangci-lint: command not found", "./bin/golangci-lint run"),
    Mishap("go build ./cmd/api", "pattern dist/*: no such file or directory", "make assets"),
)
RUBY = Stack(
    "ruby-japanese",
    "rb",
    ["bundle exec rubocop", "bundle exec rspec"],
    parts("""検索結果が表示されないので直して | ログイン画面の色を変えたい | 在庫の計算がずれている
        | 請求書に税率を追加して | 起動が遅い理由を調べて | クーポンは深夜に失効させたい
        | 顧客一覧をページ分割して | 古いフラグを消して | 為替レートをキャッシュして | フッターのリンクを整えて"""),
    parts("コミットして | コミットお願いします | じゃあコミット"),
    Said(parts("ステージングにデプロイして | ステージングへデプロイお願いします"), ["ステージング"]),
    ["bin/build-image --tag {}", "bin/deploy staging --wait"],
    Said(parts("コミットメッセージは必ず日本語で書いて | コミットメッセージは必ず日本語にして"), ["日本語"]),
    Said(["今後はマイグレーションに必ずロールバックを書いてください"], ["ロールバック"]),
    Said(["原因を説明してから修正方針を相談してください。"], ["相談"]),
    ("今後はビューでヘルパーを使わないで", "ビューのヘルパーはもう使ってもいい"),
    "今回は管理画面を触らないで",
    Mishap("rake db:migrate", "rbenv: rake: command not found", "bundle exec rake db:migrate"),
    Mishap("bundle exec cucumber", "Connection refused - connect(2) for 127.0.0.1:6379", "docker compose up -d redis"),
)
JAVA = Stack(
    "java-german",
    "java",
    ["./mvnw spotless:apply", "./mvnw verify"],
    parts("""der Monatsbericht ist leer | Bestellungen brauchen eine Seitenzahl | warum startet alles so langsam?
        | Gutscheine sollen um Mitternacht verfallen | entferne den alten Schalter | protokolliere lange Abfragen
        | das Rechnungsdatum stimmt nicht | unterstütze gepackte Dateien | benenne Lager in Depot um
        | erkläre den Zwischenspeicher"""),
    parts("bitte committen | commit | ja, commit"),
    Said(parts("Testdaten neu einspielen | bitte die Testdaten neu einspielen | Testdaten einspielen"), ["testdaten"]),
    ["./db/leeren.sh --schema test", "./db/einspielen.sh --stand {}"],
    Said(parts("niemals Lombok verwenden | nein, niemals Lombok verwenden!"), ["lombok"]),
    Said(["Ab jetzt immer Konstruktor-Injektion statt Feld-Injektion."], ["konstruktor"]),
    Said([], []),
    ("Never commit the generated sources.", "It is fine to commit the generated sources again."),
    "Heute bitte nichts am Kassenmodul ändern.",
    Mishap("mvn -q test", "zsh: command not found: mvn", "./mvnw -q test"),
    Mishap("./mvnw -pl web package", "Could not find artifact com.example:core:jar", "./mvnw -pl core install"),
)
STACKS = (NODE, PYTHON, GO, RUBY, JAVA)
