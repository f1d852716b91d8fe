import os

import pytest

from ingest import digest, reading
from ingest.analysis.intent import intent_of
from ingest.models import Session
from ingest.pipeline import ingest
from tests.transcripts import REFUSAL, Transcript


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("FIX the broken build", "debug"),
        ("please clean up and optimize this", "refactor"),
        ("Testing needs more coverage", "test"),
        ("how does the cart work", "explore"),
        ("READMEをupdateして", "document"),
        ("a prefix for the latest padding", ""),
    ],
)
def test_it_finds_the_intent_at_word_starts(text, intent):
    assert intent_of(text) == intent


def test_it_takes_a_sessions_intent_from_all_that_was_typed(analysed, talk):
    talk.user("Implement the following plan:\n\n# Add, create and build").reply("Done.")
    session = analysed(talk.user("add a page").reply("Done.").user("fix the bug").reply("Done."))
    assert ([turn.intent for turn in session.turns], session.intent) == (["", "implement", "debug"], "debug")


@pytest.mark.parametrize(
    ("work", "outcome"),
    [
        (lambda t: t.reply("Hello."), ""),
        (lambda t: t.bash("make", error=True).edit("a.c").bash("make"), "success"),
        (lambda t: t.edit("a.c").bash("ls missing", error=True), "success"),
        (lambda t: t.edit("a.c").bash("make test", error=True).bash("git commit -m x"), "partial"),
        (lambda t: t.edit("a.c").bash("make test | tail", "FAIL cart_test"), "partial"),
        (lambda t: t.edit("a.c").bash("./report | tail", "error: printed on purpose"), "success"),
        (lambda t: t.edit("a.c").interrupt(), "partial"),
        (lambda t: t.read("a.c").bash("make", error=True), "failure"),
        (lambda t: t.refused("make"), ""),
    ],
)
def test_it_judges_a_turn_by_where_it_stopped(analysed, talk, work, outcome):
    session = analysed(work(talk.user("Go")))
    assert (session.turns[0].outcome, session.outcome) == (outcome, outcome)


def debugs(talk, fails):
    return talk.read("a.py").bash("rg total").bash("pytest", error=fails).edit("a.py").bash("pytest")


@pytest.mark.parametrize(
    ("text", "work", "workflow"),
    [
        ("Go", lambda t: t.write("tests/test_a.py").bash("pytest", error=True).edit("a.py").bash("pytest"), "TDD"),
        ("Go", lambda t: t.write("a_test.go").bash("go test | tail", "FAIL a").edit("a.go").bash("go test"), "TDD"),
        ("Go", lambda t: t.write("tests/test_a.py").bash("pytest").edit("a.py").bash("pytest"), ""),
        ("Go", lambda t: t.write("latest.py").bash("pytest", error=True).edit("a.py").bash("pytest"), ""),
        ("Go", lambda t: debugs(t, fails=True), "Debug-Systematic"),
        ("Go", lambda t: debugs(t, fails=False), "Refactor-Safe"),
        ("Fix the bug", lambda t: debugs(t, fails=False), "Debug-Systematic"),
        ("Go", lambda t: t.call("Grep", {"pattern": "x"}).read("a.py").write("b.py"), "Explore-Then-Implement"),
        ("Go", lambda t: t.read("a.py").edit("a.py").bash("git status"), ""),
        ("Go", lambda t: t.read("a.py").edit("a.py").user("Now check").bash("pytest"), ""),
    ],
)
def test_it_finds_a_workflow_by_evidence_within_a_turn(analysed, talk, text, work, workflow):
    assert analysed(work(talk.user(text))).workflow == workflow


def test_it_records_answers_and_plans_as_key_decisions(analysed, talk):
    answered = 'User has answered your questions: "Which store?"="SQLite", "Cache?"="No". You can now continue.'
    talk.user("Plan the cart").call("AskUserQuestion", {"questions": [{"question": "Which store?"}]}, answered)
    talk.call("ExitPlanMode", {"plan": "# Cart"}, f"{REFUSAL} the user said:\nsmaller steps", error=True)
    talk.call("ExitPlanMode", {"plan": "# Cart, in steps"})
    talk.user("Plan tax").call("ExitPlanMode", {"plan": "# Tax"}, REFUSAL, error=True).interrupt()
    assert [(d["kind"], d["subject"], d["answer"]) for d in analysed(talk).summary["keyDecisions"]] == [
        ("answer", "Which store?", "SQLite"),
        ("answer", "Cache?", "No"),
        ("plan-sent-back", "Cart", "smaller steps"),
        ("plan-approved", "Cart, in steps", ""),
    ]


def test_a_long_question_is_not_given_as_its_own_answer(analysed, talk):
    question = "Shall we go ahead with the plan? " * 30
    answered = f'User has answered your questions: "{question}"="Yes". You can now continue.'
    talk.user("Plan the cart").call("AskUserQuestion", {"questions": [{"question": question}]}, answered)

    assert [each["answer"] for each in analysed(talk).summary["keyDecisions"]] == [""]


def test_it_records_each_phase_with_its_files_and_outcome(analysed, talk):
    talk.user("Hello").reply("Hello.").command("gsd:execute-phase", "05").edit("src/a.ts").user("More").edit("src/b.ts")
    session = analysed(talk.command("gsd:plan-phase", "6.1").bash("make", error=True))
    assert [turn.phase for turn in session.turns] == ["", "5", "5", "6.1"]
    assert [(p["phase"], p["commands"], p["files"], p["outcome"]) for p in session.summary["phases"]] == [
        ("5", ["/gsd:execute-phase"], ["src/a.ts", "src/b.ts"], "success"),
        ("6.1", ["/gsd:plan-phase"], [], "failure"),
    ]


@pytest.mark.parametrize("uses_gsd", [True, False])
def test_it_reads_the_phase_from_the_state_file_of_a_gsd_project(analysed, config_dir, project_dir, uses_gsd):
    (project_dir / ".planning").mkdir()
    (project_dir / ".planning/STATE.md").write_text("# State\n\n**Phase:** 3 of 8 (Checkout)\n")
    if uses_gsd:
        os.makedirs(project_dir / ".claude/commands/gsd")
    newest = analysed(Transcript(config_dir, project_dir, day=9).user("Go").edit("a.py"))
    older = analysed(Transcript(config_dir, project_dir).user("Go").edit("a.py"))
    assert [(p["phase"], p["name"]) for p in newest.summary["phases"]] == [("3", "Checkout")] * uses_gsd
    assert older.summary["phases"] == []


def test_only_the_newest_session_gets_the_stated_phase_in_a_long_reading(db, config_dir, project_dir, monkeypatch):
    monkeypatch.setattr(reading, "PIECE_BYTES", 1)
    monkeypatch.setattr(digest, "_CHUNK", 1)
    os.makedirs(project_dir / ".claude/commands/gsd")
    (project_dir / ".planning").mkdir()
    (project_dir / ".planning/STATE.md").write_text("**Phase:** 3 of 8 (Checkout)\n")
    ingest([Transcript(config_dir, project_dir, day=day).user("Go").edit("a.py").save().path for day in range(4)])
    assert [len(each.summary["phases"]) for each in Session.objects.order_by("started_at")] == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("name", "path", "code"),
    [
        ("Repository", "a.py", "class OrderRepository:"),
        ("Factory", "src/WidgetFactory.java", ""),
        ("Singleton", "a.ts", "static getInstance() {"),
        ("Strategy", "pricing/strategies/flat.py", ""),
        ("Observer", "a.js", "class Bus extends EventEmitter {"),
        ("Adapter", "a.go", "type StripeAdapter struct {"),
        ("Dependency Injection", "a.ts", "@Injectable()"),
        ("Error-First Handling", "a.go", "if err != nil {"),
        ("REST API Design", "a.py", '@app.get("/orders")'),
        ("Async", "a.rs", "async fn load() {"),
        ("Decorator", "a.py", "@functools.wraps(view)"),
        ("Context Manager", "a.py", "def __enter__(self):"),
        ("Builder", "a.kt", "class QueryBuilder {"),
    ],
)
def test_it_reports_a_design_pattern_from_a_clear_sign(analysed, talk, name, path, code):
    [found] = analysed(talk.user("Go").write(path, code)).summary["designPatterns"]
    assert (found["name"], found["confidence"], len(found["indicators"])) == (name, 0.5, 1)


def test_it_reports_mvc_and_workflows_as_design_patterns(analysed, talk):
    talk.user("Go").read("app/models/a.rb").edit("app/controllers/a_controller.rb").bash("bundle exec rspec")
    assert [found["name"] for found in analysed(talk).summary["designPatterns"]] == ["MVC", "Refactor-Safe"]


def test_it_sees_no_design_pattern_in_prose_or_a_passing_word(analysed, talk):
    talk.user("Go").write("docs/factory.md", "class OrderFactory").write("satisfactory.py", "# clone the Repository")
    assert analysed(talk.edit("models.py").edit("views.py")).summary["designPatterns"] == []
