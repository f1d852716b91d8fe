from detection.patterns import Kind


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
    assert text.startswith("- With every fix or feature, update the docs without waiting to be asked.")


def test_it_reminds_of_a_check_that_the_agent_skips(history):
    history.background(10)
    for words in ("e2e fails", "just e2e is failing", "can you fix e2e"):
        session = history.change().reply("Done.").user(words)
        session.bash("just e2e", f"error: {words}", error=True).edit("src/a.rs").bash("just e2e")
    assert history.only()[1].startswith("- Run `just e2e` before calling a change done")


def test_it_words_a_repeated_question_as_an_order(history):
    history.background(4)
    for words in ("is there a changelog entry?", "what about the changelog entry?", "no changelog entry yet?") * 2:
        history.change().reply("Done.").user(words).reply("Not yet.")
    assert history.only()[1].startswith("- With every fix or feature, check for changelog entry without waiting")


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
