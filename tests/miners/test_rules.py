import pytest

from detection.patterns import Kind, Known
from ingest.models import Turn


def test_it_finds_an_instruction_inside_different_requests(history):
    history.background(4)
    for task, rule in (
        ("Log slow queries.", "Never edit the generated protobuf files."),
        ("Drop the legacy flag.", "Don't edit generated protobuf files by hand!"),
        ("Speed up checkout.", "Never edit generated protobuf files."),
    ):
        history.session().user(f"{task} {rule}").edit("src/a.rs")
    rule, text = history.only()
    assert (rule.kind, rule.home) == (Kind.RULE, "rule")
    assert text in ("- Never edit generated protobuf files.\n", "- Never edit the generated protobuf files.\n")


def test_it_finds_a_japanese_instruction(history):
    for words in (
        "コミットメッセージは必ず日本語で書いて",
        "コミットメッセージは必ず日本語にして",
        "必ず日本語のコミットメッセージで",
    ):
        history.change().reply("完了").user(words).reply("はい")
    assert "日本語" in history.only()[1]


def test_it_finds_a_follow_up_that_the_user_always_has_to_ask_for(history):
    history.background(4)
    for words in ("update the docs", "can you update the docs for the new flag?", "please update docs too") * 2:
        history.change().reply("Done.").user(words).edit(f"docs/{len(history.transcripts)}.md")
    rule, text = history.only()
    assert rule.kind == Kind.RULE
    assert text == "- After a change, update the docs. Don't wait to be asked.\n"


def test_it_makes_a_rule_and_no_skill_of_a_correction_that_leads_to_a_command(history):
    history.background(4)
    for words in (
        "No, use pnpm, never npm.",
        "don't use npm, use pnpm",
        "I said pnpm, never npm",
        "No, use pnpm, not npm",
    ):
        history.change().bash("npm install").reply("Done.").user(words).bash("pnpm install")
    assert history.only()[0].kind == Kind.RULE


def test_it_makes_no_rule_of_short_replies(history):
    for words in ("no problem", "no, skip that one", "yes", "go ahead") * 3:
        history.change().reply("Shall I?").user(words).reply("Fine.")
    assert history.candidates() == []


def say(history, *messages):
    for words in messages:
        history.change().reply("Done.").user(words).reply("Understood.")


@pytest.mark.parametrize("sessions", [3, 6])
@pytest.mark.parametrize(
    "wordings",
    [
        ["use pnpm, not npm"],
        ["no, use pnpm not npm", "We use pnpm here, not npm!", "pnpm, not npm"],
        ["no, use pnpm, not npm", "we use pnpm here", "this is a pnpm project, stop using npm"],
        ["don't use npm, use pnpm", "use pnpm instead of npm", "wrong again: use pnpm, never npm"],
    ],
)
def test_a_repeated_correction_is_one_rule(history, wordings, sessions):
    for words in (wordings * sessions)[:sessions]:
        history.change().bash("npm install").reply("Done.").user(words).bash("pnpm install")
    rule, text = history.only()
    assert (rule.home, rule.sessions, text) == ("rule", sessions, "- Use pnpm, not npm.\n")


def test_a_lasting_instruction_that_is_the_whole_message_is_one_rule(history):
    for _ in range(4):
        history.session().user("from now on, always write prices in cents").reply("Understood.")
    rule, text = history.only()
    assert (rule.home, rule.sessions, text) == ("rule", 4, "- Always write prices in cents.\n")


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("Remember: never run seed-db against prod", "- Never run seed-db against prod.\n"),
        ("Thanks. Going forward, put helpers in their own module.", "- Put helpers in their own module.\n"),
        ("Write prices in cents from now on", "- Write prices in cents.\n"),
        ("Make sure you always run gofmt before committing", "- Always run gofmt before committing.\n"),
        ("Always squash commits. But only on branches.", "- Always squash commits, but only on branches.\n"),
        (
            "When working on iOS:\nalways run pod install first",
            "- When working on iOS, always run pod install first.\n",
        ),
        ("from now on:\n- use tabs", "- Use tabs.\n"),
        ("A partir de ahora escribe los errores en minúsculas.", "- Escribe los errores en minúsculas.\n"),
    ],
)
def test_once_is_enough_for_what_is_meant_to_last(history, words, line):
    history.session().user(words).reply("Understood.")
    assert history.only()[1] == line


@pytest.mark.parametrize(
    "words",
    [
        "never mind",
        "Never mind the footer, it is fine",
        "don't touch the checkout page",
        "always failing, this build",
        "never do that again",
        "From now on I will be away on Fridays",
        "Remember that we renamed the basket yesterday?",
        "In the future we may want a second currency",
        "You always forget to update the changelog",
        "we never finished the coupon migration",
        "Always fails on the second attempt",
        "never-ending spinner on the orders page",
        "always show the discount badge on the product card",
        "Every time you refresh the page the cart empties",
        "whenever you're ready, push the branch",
        "in this project, add a dark mode toggle",
        "remember to call the accountant about the VAT",
        "remember when we moved billing? do the same for refunds",
        "Always use the mock gateway in this PR",
        "from now on until the release, skip the e2e tests",
        "Always run migrations before tests? or is that optional?",
        "Change the banner text to this:\nNever miss a deal again!",
        "The vendor wrote:\nAlways rotate credentials every month.",
        "Nunca había visto este error en producción",
        "Immer noch der gleiche Fehler beim Login",
        "всегда падает на втором тесте",
        "以后再说，先修复登录问题",
    ],
)
def test_once_is_not_enough_for_anything_else(history, words):
    say(history, words)
    assert history.candidates() == []


def test_never_mind_teaches_nothing(history):
    say(history, *["never mind"] * 4)
    assert history.candidates() == []
    assert not Turn.objects.filter(kind="teaching").exists()


@pytest.mark.parametrize(
    "words",
    [
        "don't push yet",
        "don't run the migrations for now",
        "merge it and deploy to prod",
        "don't change any code, just explain",
        "no, use the second option, not the first",
        "lint complains: Do not use Array index in keys",
    ],
)
def test_an_order_for_one_moment_is_no_rule_however_often_it_comes(history, words):
    say(history, *[words] * 5)
    assert history.candidates() == []


@pytest.mark.parametrize(
    ("first", "later", "kept"),
    [
        ("Always squash migrations into one file.", "You no longer need to squash migrations into one file.", []),
        ("Never use pandas in the loader.", "Forget that rule about pandas in the loader.", []),
        ("always run the e2e suite before committing", "stop running e2e, it takes too long", []),
        ("from now on, always write prices in cents", "forget the cents rule", []),
        ("From now on, always add a changelog entry", "forget what I said about the changelog", []),
        ("Always sign the release tags", "I changed my mind about the tags", []),
        ("Never use mocks in tests", "mocks are fine in tests now", []),
        ("Never push to main", "feel free to push to main", []),
        ("Never push to main", "you can push to main this time", ["main"]),
        ("Never use mocks in tests", "the tests are fine now", ["tests"]),
        ("Never edit the generated files", "the generated files are fine, the bug is in the template", ["files"]),
        ("Never push to main", "you can push the branch and open a PR against main", ["main"]),
        ("Never push to main", "you can push now, but not to main", ["main"]),
        ("Never use pandas in the loader", "I don't think we can use pandas in the loader", ["loader"]),
        ("Always sign the release tags", "forget what I said about the release date", ["tags"]),
        ("Always indent templates with tabs.", "From now on, always indent templates with spaces.", ["spaces"]),
    ],
)
def test_what_was_taken_back_is_no_rule(history, first, later, kept):
    say(history, first, later)
    assert [each.rules[0].text.split()[-1] for each in history.candidates()] == kept


def test_what_was_taken_back_does_not_return_as_a_skill(history):
    say(history, *["from now on, always format the code with yapf"] * 4, "from now on, format the code with ruff")
    listed = [each for each in history.patterns() if each.held or not each.left_out]
    assert [(each.home, each.rules[0].text) for each in listed] == [("rule", "format the code with ruff")]


@pytest.mark.parametrize(
    ("words", "lasts"),
    [
        ("From now on use the feat/login-42 branch", False),
        ("from now on, push everything to PR #412", False),
        ("Always mention ticket SHOP-17 in the commit message", False),
        ("Always name branches like feat/login-42", True),
        ("Always name branches feat/<topic>", True),
        ("Always use #333 for body text", True),
        ("Always name branches feat/short-description", True),
        ("Never mock the database in tests, that's how we missed issue 412", True),
        ("Always write files as UTF-8", True),
    ],
)
def test_an_instruction_about_one_piece_of_work_is_no_rule(history, words, lasts):
    say(history, words)
    assert len(history.candidates()) == lasts


@pytest.mark.parametrize("words", ["never mind", "looks good", "still broken"])
def test_a_mere_reaction_is_not_even_held_back(history, words):
    history.background()
    say(history, *[words] * 5)
    assert history.held() == history.candidates() == []


def test_a_clause_that_rides_on_other_requests_is_a_rule_in_any_script(history):
    for task in ("縮圖載入太慢", "視窗縮放之後位置跑掉", "快捷鍵沒有反應", "深色模式顏色不對"):
        history.session().user(f"{task}。先分析原因再跟我討論方案").read("a.swift").reply("好")
    assert "先分析原因再跟我討論方案" in history.only()[1]


def test_it_takes_the_wording_of_the_agents_note(history):
    note = "---\ndescription: Log expected retries at info, never at warning\ntype: feedback\n---\nIt is noise."
    session = history.change().reply("Done.").user("no, retries are expected, so log them at info")
    session.call("Write", {"file_path": "/home/ana/.claude/projects/shop/memory/logging.md", "content": note})
    assert history.only()[1] == "- Log expected retries at info, never at warning.\n"


@pytest.mark.parametrize("later", ["use bun, not pnpm", "we moved back to npm", "npm is fine now", "use npm, not pnpm"])
def test_a_correction_ends_when_the_user_changes_sides(history, later):
    say(history, *["use pnpm, not npm"] * 3, later)
    assert history.candidates() == []


def test_the_next_message_can_take_it_back(history):
    history.change().user("Always add a changelog entry").reply("Fine.").user("never mind, ignore what I just said")
    assert history.candidates() == []


def test_two_instructions_on_one_matter_both_stay(history):
    say(history, "never run seed-db against prod", "Always run seed-db against staging after a reset")
    assert all(line in history.only()[1] for line in ("Never run seed-db against prod.", "staging after a reset."))


def test_one_lesson_in_two_wordings_is_one_line(history):
    say(history, "always run the linter before committing", "never commit without running the linter")
    assert history.only()[1].count("linter") == 1


def test_it_leaves_out_what_a_shorter_line_already_orders(history):
    say(history, "never push directly to main")
    assert history.candidates(known=[Known("", "/code/shop/CLAUDE.local.md", "- Never push to main.")]) == []


def test_no_rule_is_for_all_projects_if_one_of_them_says_the_opposite(history):
    said = [("shop", "use pnpm, not npm"), ("blog", "use pnpm, not npm")] * 2 + [("wiki", "use yarn, not pnpm")] * 3
    for project, words in said:
        history.change(f"/code/{project}").reply("Done.").user(words).reply("Understood.")
    assert history.only()[0].scope == "project"


@pytest.mark.parametrize(
    ("words", "times", "rule"),
    [
        ("In the frontend folder, use pnpm, not npm", 3, "Use pnpm, not npm, in the frontend folder"),
        ("in the frontend folder, don't use npm, use pnpm", 6, "Use pnpm, not npm, in the frontend folder"),
        ("When you write tests, don't mock the database", 3, "When you write tests, don't mock the database"),
        ("In the billing module, never round a price", 1, "Never round a price in the billing module"),
        ("In other words, never mock the database", 3, "Never mock the database"),
        ("For the record, don't use default exports", 3, "Don't use default exports"),
        ("In fact, don't mock the database", 3, "Don't mock the database"),
        ("Keep in mind for the future: never run seed-db against prod", 1, "Never run seed-db against prod"),
        ("For next time, write prices in cents", 1, "Write prices in cents"),
    ],
)
def test_it_keeps_an_opening_condition_and_drops_a_mere_lead_in(history, words, times, rule):
    say(history, *[words] * times)
    assert history.only()[1] == f"- {rule}.\n"


def test_a_condition_that_passes_makes_no_rule(history):
    say(history, *["In this PR, never touch the schema", "For now, use pnpm, not npm"] * 3)
    assert history.candidates() == []


@pytest.mark.parametrize(
    "wordings",
    [
        ["不要用npm，以后都用pnpm", "说过了，不要用npm，用pnpm", "不要用npm，请用pnpm"],
        ["npmではなくpnpmを使って", "npm じゃなくて pnpm を使ってください", "use pnpm, not npm"],
    ],
)
def test_a_contrast_without_spaces_keeps_both_sides(history, wordings):
    say(history, *wordings)
    rule, text = history.only()
    assert (rule.sessions, "pnpm" in text, "npm" in text.replace("pnpm", "")) == (3, True, True)


@pytest.mark.parametrize(("third", "shared"), [("tsc", True), ("pnpm --filter web exec tsc", False)])
def test_a_rule_for_all_projects_contradicts_none(history, third, shared):
    for project, command in {"shop": "tsc", "blog": "tsc", "site": third}.items():
        for _ in range(3):
            history.change(f"/code/{project}").reply("Done.").user(f"always run `{command}` before you finish")
    assert [each.scope for each in history.candidates()] == (["user"] if shared else ["project"] * 3)


@pytest.mark.parametrize(
    ("words", "times"),
    [
        ("In the meantime, always skip the e2e tests", 1),
        ("In this file, never use console.log", 1),
        ("Remember for later: call Anna about the invoice", 1),
        ("For the future, add a retry to the webhook handler", 1),
        ("If that fails, use yarn, not npm", 3),
        ("If so, don't change the public API", 3),
    ],
)
def test_an_order_for_one_occasion_is_no_rule_however_it_opens(history, words, times):
    say(history, *[words] * times)
    assert history.candidates() == []


def test_opposite_rules_for_two_places_are_two_rules(history):
    rules = ["use npm, not pnpm, in the backend folder", "use pnpm, not npm, in the frontend folder"]
    say(history, *["In the backend folder, use npm, not pnpm", "In the frontend folder, use pnpm, not npm"] * 3)
    assert sorted((each.rules[0].text, each.sessions) for each in history.candidates()) == [(each, 3) for each in rules]


def test_a_ban_that_is_given_on_different_occasions_holds_on_all(history):
    occasions = ("when you commit", "when you commit something", "when you open a PR")
    say(history, *(f"{each}, don't add co-author lines" for each in occasions))
    assert history.only()[1] == "- Don't add co-author lines.\n"


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("always push directly to main", "never push directly to main"),
        ("always squash commits before merging", "never squash commits before merging"),
        ("always use tabs, never spaces", "always use spaces, never tabs"),
        ("always use tabs for indentation", "always use spaces for indentation"),
        ("for tests, use vitest, not jest", "for tests, use jest, not vitest"),
        ("use vitest, not jest", "for tests, use jest, not vitest"),
        ("use pnpm, not npm", "use yarn, not npm"),
        ("always run `make lint` before committing", "always run `cargo clippy` before committing"),
    ],
)
def test_projects_that_disagree_each_keep_their_own_rule(history, usual, other):
    for project, words in {"shop": usual, "blog": usual, "api": other}.items():
        for _ in range(3):
            history.change(f"/code/{project}").reply("Done.").user(words)
    assert [(each.scope, each.sessions) for each in history.candidates()] == [("project", 3)] * 3
