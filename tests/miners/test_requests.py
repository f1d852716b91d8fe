import pytest

from detection.drafting import draft
from detection.mining import pattern_of_turn
from detection.patterns import Kind, Known
from tests.miners.history import commands

PARAGRAPH = (
    "Triage the crash reports in /data/{}/inbox. Group them by stack trace before reading any. "
    "Ignore builds older than the current release. Never paste customer addresses into a ticket."
)
FINDING = (
    "The {} helper retries on every exception, but a ValidationError can never succeed on a second attempt. "
    "Callers therefore wait for the whole backoff before they see it. Consider retrying only on transport errors."
)


def deploy(session, words, number):
    session.user(words).bash(f"./ops/ship.sh --env staging --build {number}").bash("flyctl status --app shop-staging")


def test_it_groups_different_wordings_and_gives_the_steps_that_follow(history):
    history.background()
    wordings = [
        "deploy to staging",
        "can you deploy this to staging?",
        "ok, staging deploy please",
        "deploy it on staging",
    ]
    for number, words in enumerate(wordings):
        deploy(history.change(), words, 100 + number)
    request, text = history.only()
    assert (request.kind, request.name, request.sessions) == (Kind.REQUEST, "deploy-staging", 4)
    assert commands(request)[0].startswith("./ops/ship.sh --env staging --build <")
    assert "Use when asked to deploy staging." in text


def test_it_reads_japanese(history):
    tasks = [
        "検索結果が表示されないので直して",
        "ログイン画面の色を変えたい",
        "在庫の計算がずれている",
        "請求書に税率を追加して",
    ]
    wordings = [
        "コミットしてプッシュして",
        "コミットとプッシュをお願いします",
        "じゃあcommitしてpushして",
        "変更をコミット、プッシュ",
    ]
    for number, (task, words) in enumerate(zip(tasks * 2, wordings * 2, strict=True)):
        session = history.session().user(f"{task}（{number}）").edit(f"app/{number}.ts").reply("完了").user(words)
        session.bash(f"git add app/{number}.ts && git commit -m 'feat: {number}'").bash("git push origin main")
    request, text = history.only_held(Kind.REQUEST)
    assert request.name == "commit-push"
    assert commands(request) == ["git add <files>", 'git commit -m "<message>"', "git push origin main"]
    assert "コミットしてプッシュして" in text


def test_it_reads_a_language_that_it_has_no_words_for(history):
    history.background()
    for number, words in enumerate(["julkaise testiympäristöön", "voitko julkaista testiympäristöön?"] * 2):
        deploy(history.change(), words, 100 + number)
    assert history.only()[0].sessions == 4


def test_it_survives_a_typing_slip(history):
    history.background()
    for number, words in enumerate(["deploy"] * 5 + ["deplo"]):
        deploy(history.change(), words, 100 + number)
    request, text = history.only()
    assert request.sessions == 6
    assert '"deplo"' not in text


def test_it_keeps_the_sentences_of_a_retyped_paragraph(history):
    history.background(4)
    for month in ("may", "june", "july"):
        history.session().user(PARAGRAPH.format(month)).read("a.txt")
    request, text = history.only()
    assert request.argument == "path"
    assert "- Never paste customer addresses into a ticket." in text
    assert "- Triage the crash reports in <path>" in text
    assert "june" not in text


def test_it_does_not_take_a_retyped_list_for_pasted_text(history):
    steps = "\n".join(f"- {sentence}." for sentence in PARAGRAPH.format("x").split(". ") * 2)
    for _ in range(3):
        history.session().user(f"Follow these steps exactly:\n{steps}").read("a.txt")
    assert "Group them by stack trace" in history.only()[1]


def test_it_counts_the_arguments_of_a_slash_command_as_typed(history):
    for month in ("may", "june", "july"):
        history.session().command("helper", PARAGRAPH.format(month)).read("a.txt")
    assert "stack trace" in history.only()[1]


def test_it_takes_a_message_resent_to_restarted_sessions_for_one(history):
    for _ in range(3):
        history.session(day=0).user(PARAGRAPH.format("may")).read("a.txt")
    assert history.candidates() == []


def test_it_takes_no_topic_for_a_request(history):
    history.background()
    for words in ("the basket is slow", "basket badge overlaps", "empty basket crashes", "persist the basket"):
        history.session().user(words).edit("src/basket.rs").bash("./tools/preview.sh")
    assert history.candidates(Kind.REQUEST) == []


def test_it_names_a_request_after_the_skill_that_the_agent_looked_for(history):
    history.background()
    for number in range(4):
        session = history.change().user("deploy to staging")
        session.call("Skill", {"skill": "ship-it"}, "Unknown skill: ship-it", error=True).bash(
            f"./ops/ship.sh {number}0"
        )
    request, _ = history.only()
    assert request.name == "ship-it"
    assert "4 failed calls" in request.reason


def test_it_holds_back_a_request_whose_steps_any_agent_takes(history):
    history.background()
    for number in range(10):
        session = history.change().user("commit and push" if number < 3 else "commit")
        session.bash("git add -A").bash(f"git commit -m 'x{number}'")
        if number < 3:
            session.bash("git push")
    assert history.candidates() == []
    assert history.only_held(Kind.REQUEST)[0].sessions == 10


def test_it_makes_no_instructions_of_a_pasted_review_finding(history):
    history.background(4)
    for name in ("fetchRates", "sendMail", "load_stock", "syncCart"):
        history.session().user(f"Reviewer comment:\n{FINDING.format(name)}").edit("src/a.rs").bash("cargo test")
    assert history.candidates() == []


@pytest.mark.parametrize("gap", ["\n", " "])
def test_it_makes_nothing_of_an_error_that_is_pasted_again(history, gap):
    error = (
        "git@github.com: Permission denied (publickey).\nfatal: Could not read from remote repository.\n\n"
        f"Please make sure you have the correct access rights{gap}and the repository exists."
    )
    for lead_in in ("hmm\n", "push failed:\n\n", "hmm "):
        history.change().reply("Done.").user(lead_in + error).bash("ssh-add -l").bash("git push")
    assert history.candidates() == []
    assert not [each for each in history.held() if "access rights" in draft(each).text]


def test_it_names_a_job_by_the_users_words_and_gives_no_empty_title(history):
    history.background()
    scripts = ["./scripts/dump-prod.sh", "./scripts/scrub.sh --pii", "./scripts/load.sh staging"]
    for _ in range(5):
        session = history.session().user("refresh the staging data")
        for script in scripts:
            session.bash(script)
    request, text = history.only()
    assert request.name == "refresh-staging-data"
    assert text.endswith("".join(f"{number}. `{script}`\n" for number, script in enumerate(scripts, 1)))


def test_it_takes_a_steps_title_from_the_descriptions(history):
    history.background()
    for _ in range(3):
        session = history.session().user("refresh the staging data")
        session.call("Bash", {"command": "./scripts/dump.sh", "description": "Dump the production database"})
    assert "1. Dump the production database: `./scripts/dump.sh`" in history.only()[1]


def test_one_job_in_three_wordings_is_one_pattern(history):
    history.background()
    for words in ("fix the tests", "tests are failing, fix them", "please make the tests pass") * 3:
        session = history.change().reply("Done.").user(words)
        session.bash("just test", f"error: {words}", error=True).edit("src/a.rs").bash("just test")
    assert len(history.candidates()) <= 1
    assert len(history.candidates(Kind.REQUEST) + history.held(Kind.REQUEST)) <= 1


def test_a_call_that_posts_says_so_and_keeps_its_field(history):
    history.background()
    for number in range(4):
        session = history.session().user("answer the review comments")
        session.bash(f"gh api repos/acme/shop/pulls/1{number}/comments")
        session.bash(
            f"gh api repos/acme/shop/pulls/1{number}/comments/9{number}/replies -X POST -f body='a/b {number}'"
        )
    [text] = [draft(each).text for each in history.patterns(Kind.REQUEST)]
    assert "Post the replies" in text
    assert "-X POST -f body=" in text


def test_skills_that_the_user_runs_in_one_order_are_a_chain(history):
    for _ in range(3):
        history.change().command("tidy").command("audit").command("ship", "--draft")
    assert "2. Run the `audit` skill.\n3. Run the `ship` skill with `--draft`." in history.only()[1]


def test_a_chain_never_runs_past_a_decision(history):
    for number in range(3):
        session = history.session().command("plan").reply("Which one?").user(f"option {number}, but simpler")
        session.reply("Fine.").command("build").command("ship")
    assert history.candidates() == []


def test_it_makes_a_pattern_of_a_single_turn(history):
    session = history.session().user("Rotate the staging certificate. Keep the old one for a week.")
    uuid = session.last_uuid
    session.bash("./ops/certs.sh rotate --keep 7")
    text = draft(pattern_of_turn(history.sessions()[0], uuid)).text
    assert "./ops/certs.sh rotate --keep 7" in text
    assert "- Keep the old one for a week." in text


def test_a_value_that_follows_the_request_is_a_placeholder_and_in_no_name(history):
    history.background()
    for place in ("prod", "staging") * 3 + ("prod",):
        session = history.session().user(f"deploy the site to {place}").bash("make image")
        session.call("Bash", {"command": f"./ops/deploy.sh --env {place}", "description": f"Deploy to {place}"})
    request, text = history.only()
    assert request.name == "deploy-site"
    assert text.endswith("2. Deploy: `./ops/deploy.sh --env <env>`\n")


def test_a_scripts_argument_does_not_cost_it_its_step(history):
    history.background()
    for name in ("acme", "globex", "initech", "umbrella"):
        session = history.session().user(f"onboard the new customer {name}")
        session.bash(f"./scripts/tenant.sh {name}").bash(f"make seed TENANT={name}")
    assert commands(history.only()[0]) == ["./scripts/tenant.sh <name>", "make seed TENANT=<tenant>"]


def test_it_carries_the_users_proviso(history):
    history.background()
    for number in range(4):
        deploy(history.session(), "deploy to staging, but only if nobody is testing", 100 + number)
    request, text = history.only()
    assert (request.name, "- Only if nobody is testing.\n" in text) == ("deploy-staging", True)


def test_steps_that_the_user_keeps_correcting_are_no_skill(history):
    history.background()
    for _ in range(4):
        session = history.session().user("refresh the staging data").bash("./dump.sh").bash("./load.sh").reply("Done.")
        session.user("no! you skipped anonymizing, that is wrong").reply("Sorry.")
    assert history.candidates(Kind.REQUEST) == []


@pytest.mark.parametrize(
    "words", ["lgtm", "looks good", "carry on", "ok, start", "thanks, that works", "it's broken again", "no, staging"]
)
def test_an_acknowledgement_or_a_complaint_is_no_trigger(history, words):
    history.background()
    for number in range(4):
        deploy(history.change().reply("Shall I?"), words, 100 + number)
    assert history.candidates() == []


@pytest.mark.parametrize(
    "pasted",
    [
        "hmm git@github.com: Permission denied (publickey). fatal: Could not read from remote repository. "
        "Please make sure you have the correct access rights and the repository exists.",
        "what's this?\nInvalid hook call. Hooks can only be called inside of the body of a function component.\n"
        "Do not call Hooks inside other built-in Hooks.\nMake sure that you have only one copy of React in the app.",
        "bundle says\nDon't run Bundler as root. Installing your bundle as root will break this application for all.",
    ],
)
def test_a_programs_advice_is_not_the_users(history, pasted):
    for _ in range(3):
        history.change().reply("Done.").user(pasted).read("a.txt")
    assert history.candidates() == []


@pytest.mark.parametrize("asked", [True, False])
def test_it_leaves_committing_to_the_user_only_if_they_then_ask_for_it(history, asked):
    history.background()
    for _ in range(5):
        session = history.session().user("regenerate the price list").bash("./tools/prices.sh").edit("docs/prices.md")
        session.bash("./tools/publish-prices.sh").reply("Done.")
        if asked:
            session.user("commit it").bash("git commit -am prices")
    assert ("Leave committing to the user." in history.only()[1]) == asked


def test_a_trigger_does_not_keep_the_comma_before_that_days_value(history):
    history.background()
    for number in range(4):
        session = history.session().user(f"cut a release, 1.{number}.0").bash(f"./scripts/bump.sh 1.{number}.0")
        session.bash("./scripts/publish.sh").reply("Done.")
    assert history.only()[0].triggers == ["cut a release"]


@pytest.mark.parametrize(
    ("middle", "kept"),
    [
        ("python scripts/anonymize.py {}", "python scripts/anonymize.py"),
        ("scp -r dump/ ops@web1:/srv/dump", "scp -r dump/ ops@web1:/srv/dump"),
        ("curl -X POST https://staging.example/admin/reset", "curl -X POST https://staging.example/admin/reset"),
    ],
)
def test_a_job_loses_no_step_that_ran_every_time(history, middle, kept):
    history.background()
    for region in ("eu", "us", "asia", "uk", "brazil"):
        session = history.session().user(f"refresh the staging data for {region}").bash("./scripts/dump-prod.sh")
        session.bash(middle.format(region)).bash("./scripts/load-staging.sh").reply("Done.")
    [_, step, _] = commands(history.only()[0])
    assert step.startswith(kept)


@pytest.mark.parametrize(
    ("call", "title"),
    [
        ("issues/1{} --method PATCH", "Update the issue:"),
        ("issues/1{} -X DELETE", "Delete the issue:"),
        ("pulls/1{}/merge -X PUT", "Merge it:"),
        ("git/refs/heads/feat-{} -X DELETE", "Delete the ref:"),
    ],
)
def test_a_call_is_titled_by_what_it_does(history, call, title):
    history.background()
    for number in range(4):
        history.session().user("wind up the ticket").bash(f"gh api repos/acme/shop/{call.format(number)}")
    [text] = [draft(each).text for each in history.patterns(Kind.REQUEST)]
    assert title in text


@pytest.mark.parametrize(("file", "kept"), [("dump.sql", True), ("notes/{}.txt", False)])
def test_a_job_keeps_the_cleaning_up_that_it_always_ends_with(history, file, kept):
    history.background()
    for word in ("red", "green", "blue", "grey"):
        session = history.session().user("refresh the staging data")
        session.bash("./scripts/dump.sh").bash("./scripts/load.sh").bash(f"rm -f {file.format(word)}")
    assert ("rm -f" in history.only()[1]) == kept


@pytest.mark.parametrize(
    "steps",
    [
        ["./dump.sh", "cp -r data backups/{}", "rm -rf data", "./load.sh"],
        ["./dump.sh", "./load.sh", "cp -r data backups/{}", "rm -rf data"],
        ["mv .env .env.bak", "./dump.sh", "./load.sh", "mv .env.bak .env"],
    ],
)
def test_no_removal_is_drafted_without_the_backup_that_went_before_it(history, steps):
    history.background()
    for word in ("red", "green", "blue", "grey"):
        session = history.session().user("refresh the staging data")
        for step in steps:
            session.bash(step.format(word))
    assert history.only()[1].endswith("1. `./dump.sh`\n2. `./load.sh`\n")


@pytest.mark.parametrize(("folder", "scopes"), [("/home/.claude", ["user"]), ("/code/{}/.claude", ["project"] * 2)])
def test_a_chain_is_for_all_projects_only_if_its_skills_are(history, folder, scopes):
    for project in ("shop", "blog") * 3:
        history.change(f"/code/{project}").command("tidy").command("audit").command("ship")
    known = [Known("audit", f"{folder.format(each)}/skills/audit/SKILL.md", "Audits.") for each in ("shop", "blog")]
    assert [each.scope for each in history.candidates(known=known)] == scopes


def test_a_chain_for_all_projects_has_no_path_of_one_in_its_arguments(history):
    for project in ("shop", "blog") * 3:
        session = history.change(f"/code/{project}").command("tidy", f"apps/{project}-web")
        session.command("audit").command("ship", "--draft")
    chain, text = history.only()
    assert chain.scope == "user"
    assert "-web" not in text
    assert "`--draft`" in text
