"""What happens in the demo's storefront. Each scene takes a recording and how many times it has played before."""

from skilldash.demo.recording import Recording

_FEATURES = (
    ("wishlist", "Add a heart button to product cards that saves to a wishlist"),
    ("coupon", "Shoppers need a field for coupon codes in the basket"),
    ("sizes", "Build a size guide that opens from the product page"),
    ("stock", "Make sold-out items show when they are expected back"),
    ("gift", "Create a gift wrapping option for checkout"),
    ("reviews", "Implement star ratings under each product's title"),
    ("pickup", "Add store pickup as a delivery choice"),
    ("compare", "Let people compare up to three jackets side by side"),
    ("recent", "Put recently viewed items at the bottom of the front page"),
)
_BUGS = (
    ("basket", "total", "The basket total is wrong after removing the last item, please fix"),
    ("search", "query", "Searching with an apostrophe gives an error page"),
    ("account", "address", "There's a bug where saved addresses lose their postcode"),
    ("gallery", "zoom", "Zooming is broken on Safari"),
    ("checkout", "payment", "Double clicking Pay places two orders, can you fix that?"),
    ("catalogue", "paging", "商品一覧の2ページ目でエラーが出ます。原因を調べて直してください"),
)
_PAGES = (
    ("checkout", "Tighten the spacing of the payment form"),
    ("basket", "The quantity stepper needs bigger tap targets"),
    ("account", "Restyle order history as cards"),
    ("search", "Move the filters into a drawer on phones"),
    ("product", "Give the price more contrast in dark mode"),
    ("home", "Swap the hero banner for the autumn one"),
    ("help", "Turn the FAQ into an accordion"),
)
_RELEASES = (
    "Cut a release for {}",
    "Time to cut release {}",
    "cut the {} release and publish the notes",
    "Can you cut a release? It should be {}",
)
_REVIEWS = (
    "Go through the review comments on PR {} and reply to each thread",
    "There are new review comments on PR {}, address them and reply to each thread",
    "address the review comments on PR {}",
)
_PNPM = ("use pnpm, not npm", "no, use pnpm instead of npm", "use pnpm, never npm")
_SUBJECTS = (
    "no, keep the subject under 50 characters",
    "too long, keep the subject under 50 characters",
    "keep the subject under 50 characters please",
)


def feature(session: Recording, n: int) -> None:
    name, request = _FEATURES[n]
    session.branch = f"feature/{name}"
    session.user(request).agent("Explore", f"Find where {name} belongs")
    if n % 3 == 0:
        session.ask("Should this work without signing in?", "Yes, keep it in local storage")
    session.run(f"rg -il {name} src").read("src/app/routes.tsx")
    if n % 2 == 0:
        package = ("zustand", "clsx", "date-fns", "zod", "swr")[n // 2]
        session.refuse(f"npm install {package}", _PNPM[n % 3]).run(f"pnpm add {package}")
    session.write(f"src/{name}/{name.title()}.tsx", f"export async function load{name.title()}() {{")
    for language in ("en", "de", "ja"):
        session.edit(f"locales/{language}.json", "{", f'{{\n  "{name}.title": "…",')
    session.run("pnpm run typecheck").reply("It is in place, with its text in all three languages.")
    if n % 2:
        _commit(session, f"Add the {name} component along with its translations and route", n // 2)


def bug(session: Recording, n: int) -> None:
    area, file, report = _BUGS[n]
    session.branch = f"fix/{area}"
    test = f"pnpm run e2e {area}"
    session.user(report).read(f"src/{area}/{file}.ts").run(f"rg -n {file} src/{area}")
    session.fail(test, "Error: connect ECONNREFUSED 127.0.0.1:5432").run("docker compose up -d postgres").run(test)
    session.edit(f"src/{area}/{file}.ts", f"return {file};", f"return checked({file});").run(test)
    if n % 2:
        session.agent("test-runner", "Run every test", failed=n > 1)
    session.reply("The value was used before it was checked. The browser tests pass now.")


def restyle(session: Recording, n: int) -> None:
    page, request = _PAGES[n]
    session.branch = f"design/{page}"
    session.user(request).read(f"src/{page}/page.module.css").edit(f"src/{page}/page.module.css", "8px", "12px")
    session.skill("a11y-audit").run(f"pnpm run axe /{page}").skill("visual-check").run(f"pnpm run screenshots /{page}")
    session.reply("No accessibility findings, and only the intended parts of the screenshots changed.")


def preview(session: Recording, n: int) -> None:
    """The script that the skill names is renamed after the second time."""
    session.branch = f"design/{_PAGES[n][0]}"
    session.command("deploy-preview").run("git status --short")
    if n > 1:
        session.fail("pnpm run deploy:staging", "ERR_PNPM_NO_SCRIPT  Missing script: deploy:staging")
    session.run(f"pnpm run deploy:{'preview' if n > 1 else 'staging'}").reply("The preview is up.")


def release(session: Recording, n: int) -> None:
    version = f"2.{n + 3}.0"
    session.user(_RELEASES[n % 4].format(version))
    if n % 2:
        session.call("Skill", {"skill": "cut-release"}, "Unknown skill: cut-release", failed=True)
    session.run("pnpm changeset version").edit("CHANGELOG.md", "## Unreleased", f"## {version}")
    session.run("pnpm run build").run("pnpm run size-limit").run(f"git tag v{version}").run("git push --follow-tags")
    session.run(f"gh release create v{version} --generate-notes").reply(f"Version {version} is tagged and published.")
    session.built_in("exit")


def review(session: Recording, n: int) -> None:
    number, area = 212 + 17 * n, _FEATURES[n][0]
    session.branch = f"feature/{area}"
    session.built_in("clear").user(_REVIEWS[n % 3].format(number)).run(f"gh pr checkout {number}")
    session.run(f"gh api repos/acme/shop/pulls/{number}/comments --paginate")
    session.read(f"src/{area}/state.ts").edit(f"src/{area}/state.ts", "items: any", "items: Item[]")
    session.run("pnpm run lint --fix").run("git commit --fixup HEAD").run("git push")
    session.run(f"gh pr comment {number} --body-file reply.md").reply("Every thread has an answer.")


def _commit(session: Recording, subject: str, n: int) -> None:
    session.user("commit this").skill("commit-message").run("git diff --staged")
    session.refuse(f'git commit -m "{subject}"', _SUBJECTS[n % 3])
    session.run(f'git commit -m "{" ".join(subject.split()[:4])}"').reply("Committed.")
