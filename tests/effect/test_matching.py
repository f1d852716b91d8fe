import pytest

from detection.effect.aims import Aim, candidate_aim, said_in
from detection.effect.matching import learn_matcher
from detection.effect.measuring import measure, turns_of
from detection.effect.phrasing import learn_phrasing
from detection.patterns import Action, Kind, Occurrence, Pattern, Recovery, Rule
from ingest.history import load_sessions
from ingest.models import Session
from ingest.pipeline import ingest
from ingest.text.terms import words_of
from tests.transcripts import Transcript

ASKS = [words_of(text) for text in ("publish the release notes", "release notes please", "draft the release notes")]


@pytest.fixture
def turns(db):
    def read(transcript):
        transcript.save()
        ingest()
        return turns_of(load_sessions(Session.objects.filter(id=transcript.id)))[0]

    return read


def found(aim, session):
    return list(learn_matcher(aim, []).opportunities(session))


def test_it_learns_the_words_that_set_the_examples_apart():
    examples = [
        words_of(text) for text in ("fix the flaky payment test", "fix flaky payment specs", "payment is flaky")
    ]
    phrasing = learn_phrasing(examples, [*examples, *[words_of("fix the header")] * 20])
    assert phrasing.matches(words_of("the payment suite is flaky again"))
    assert not phrasing.matches(words_of("fix the footer"))


def test_it_learns_japanese():
    examples = [words_of(text) for text in ("リリースノートを作成して", "リリースノートの作成をお願い")]
    phrasing = learn_phrasing(examples, examples)
    assert phrasing.matches(words_of("今日のリリースノートを作成")) and not phrasing.matches(words_of("テストを修正"))


def test_it_learns_nothing_from_examples_that_share_nothing():
    assert not learn_phrasing([{"a"}, {"b"}], []).matches({"a"})


def test_it_counts_the_calls_of_a_correction_towards_the_job(config_dir, turns):
    session = Transcript(config_dir).user("publish the release notes").skill("notes").bash("make notes")
    session.refused("git push", "no, don't push, that is wrong").bash("make draft").reply("Done.")
    (job,) = found(Aim(requests=ASKS, skill="notes"), turns(session.user("explain the cart").read("cart.py")))
    assert (job.calls, job.corrected, job.loaded, job.chosen) == (3, True, True, True)


def test_it_keeps_a_skill_loaded_for_the_rest_of_the_session(config_dir, turns):
    session = Transcript(config_dir).user("publish the release notes").bash("make").user("explain the cart").read("a")
    session.command("notes").bash("make").user("publish the release notes").bash("make")
    jobs = found(Aim(requests=ASKS, skill="notes"), turns(session))
    assert [(job.loaded, job.chosen) for job in jobs] == [(False, False), (True, False), (True, False)]


def test_it_notices_a_file_that_was_left_out(config_dir, turns):
    aim = Aim(files=["api/*.py", "docs/api.md"])
    forgot = Transcript(config_dir).user("add an endpoint").write("api/cart.py")
    later = Transcript(config_dir).user("add an endpoint").write("api/cart.py").user("now the rest").edit("docs/api.md")
    assert [[job.troubled for job in found(aim, turns(each))] for each in (forgot, later)] == [[True], [False]]


def test_it_matches_a_routine_by_most_of_its_steps(config_dir, turns):
    session = Transcript(config_dir).user("tidy up").bash("make fmt && make lint").user("look at it").bash("make lint")
    assert len(found(Aim(steps=["make fmt", "make lint", "make docs"]), turns(session))) == 1


def test_it_leaves_out_the_rest_of_a_session_that_was_open_at_the_acceptance(config_dir, turns):
    session = turns(Transcript(config_dir).user("change the cart").edit("a.py").user("change the login").edit("b.py"))
    calls = measure(Aim(), [session], accepted_at=session[1].turn.at).calls
    assert (calls.before.opportunities, calls.after.opportunities) == (1, 0)


def test_it_finds_a_reminder_among_the_lines_that_always_come_with_it(config_dir, turns):
    lines = ("Write prices in cents.", "Leave the vendor folder alone.", "Ask before adding packages or services.")
    sessions = [turns(Transcript(config_dir, day=day).user("\n".join(lines)).edit("a.py")) for day in range(3)]
    cited = [Occurrence(each.unit, each.unit, 1, each.turn.uuid, each.turn.at) for (each,) in sessions]
    pattern = Pattern(Kind.RULE, "price cent", cited, rules=[Rule(lines[0], 3)])
    aim = candidate_aim(pattern, "", said_in(pattern, (each for (each,) in sessions)))
    assert [job.troubled for session in sessions for job in found(aim, session)] == [True] * 3


def test_a_command_with_a_blank_inside_a_word_is_known_by_the_words_before(config_dir, turns):
    fix = Recovery("pytest", "No module named cart", 3, 3, instead="uv run pytest tests/test_<name>.py")
    aim = candidate_aim(Pattern(Kind.RECOVERY, "pytest", [], recoveries=[fix]), "", {})
    assert found(aim, turns(Transcript(config_dir).user("check it").bash("uv run pytest tests/test_sync.py -q")))


def test_a_chain_of_skills_has_its_occasion_where_most_of_them_are_used(config_dir, turns):
    actions = [Action(f"skill {name}", 3) for name in ("simplify", "review", "commit")]
    aim = candidate_aim(Pattern(Kind.ROUTINE, "chain", [], actions=actions, features={"chain": 1}), "finish", {})
    alone = Transcript(config_dir).user("simplify it").skill("simplify").bash("make")
    most = Transcript(config_dir).user("simplify it").skill("simplify").bash("make").user("commit").skill("commit")
    assert [len(found(aim, turns(each))) for each in (alone, most)] == [0, 1]
