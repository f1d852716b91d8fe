import pytest

from ingest.analysis.labels import relabel
from ingest.errors import UserError
from ingest.models import Source, Turn
from ingest.pipeline import ingest
from tests.transcripts import REFUSAL

REVIEW = (
    "Review comment on the PR:\n\nsrc/cart.ts:41\nThis is wrong when the cart is empty: the total should be zero, "
    "but the function doesn't return early. Consider a guard clause instead of the nested condition."
)


@pytest.fixture
def worked(talk):
    return talk.user("Add a total to the cart").edit("src/cart.ts").bash("npm test").reply("The cart has a total.")


@pytest.mark.parametrize(
    "text",
    [
        "no, use pnpm instead of npm",
        "why are you still using lodash?",
        "That's wrong, the total must include tax",
        "revert that, I didn't ask for a new helper",
        "don't use npm, use pnpm",
        "Actually, put it in utils rather than in the component",
        "No, always run the linter first",
        "違います。npmではなくpnpmを使ってください",
        "なんでまだlodashを使っているんですか？",
        "いや、その変更は元に戻して",
        "npmじゃなくてpnpmを使って",
        "不对，应该用 pnpm 而不是 npm",
        "Nein, nimm stattdessen pnpm",
        "Нет, это неправильно, верни как было",
    ],
)
def test_it_finds_a_correction_by_its_words(analysed, worked, text):
    assert analysed(worked.user(text).reply("Done.")).turns[-1].kind == "correction"


@pytest.mark.parametrize(
    "text",
    [
        "no dialog appeared",
        "no problem",
        "No problem, now add a discount field",
        "thanks, commit and push",
        "can you add a test for the empty cart?",
        REVIEW,
        "ありがとう。次はテストを追加してください",
        "問題ないです、コミットして",
        "",
    ],
)
def test_it_takes_no_other_message_for_a_correction(analysed, worked, text):
    assert analysed(worked.user(text).reply("Done.")).turns[-1].kind != "correction"


def test_it_takes_no_declined_offer_for_a_correction(analysed, worked):
    worked.reply("Shall I update the changelog too?").user("no, skip that one").reply("Fine.")
    assert analysed(worked).turns[-1].kind == "other"


def test_it_finds_a_correction_that_also_answers_a_question(analysed, worked):
    worked.reply("Anything else?").user("no, that's wrong. Use cents instead of floats").reply("Done.")
    assert analysed(worked).turns[-1].kind == "correction"


@pytest.mark.parametrize("text", ["main is clean", "rebase from main first", "先にmainからリベースして"])
@pytest.mark.parametrize("arrival", ["comment", "refusal", "interruption"])
def test_it_finds_a_correction_without_a_keyword_by_how_it_arrived(analysed, talk, text, arrival):
    talk.user("Ship the cart").edit("src/cart.ts")
    if arrival == "comment":
        talk.refused("git stash", text)
    elif arrival == "refusal":
        talk.refused("git stash").interrupt().user(text)
    else:
        talk.bash("git stash").interrupt().user(text)
    assert analysed(talk.bash("git rebase main")).turns[-1].kind == "correction"


def test_it_takes_no_refused_plan_for_a_correction(analysed, talk):
    talk.user("Plan the cart").call("ExitPlanMode", {"plan": "# Cart"}, REFUSAL, error=True).interrupt()
    session = analysed(talk.user("go ahead and implement it").edit("src/cart.ts"))
    assert [turn.kind for turn in session.turns] == ["other", "other"]


def test_it_finds_nothing_to_correct_in_a_first_message(analysed, talk):
    assert analysed(talk.user("no, that is wrong, use pnpm instead").reply("?")).turns[0].kind == "other"


def test_it_finds_a_correction_at_the_start_of_a_fork(analysed, worked, config_dir):
    fork = worked.save().fork(config_dir).user("no, use pnpm instead").bash("pnpm test")
    assert analysed(fork).turns[-1].kind == "correction"


def test_it_takes_nothing_that_a_script_sent_for_a_correction(analysed, worked):
    worked.user("no, that is wrong", entrypoint="sdk-cli").reply("Done.")
    assert analysed(worked).turns[-1].kind == "other"


@pytest.mark.parametrize(
    "text",
    [
        "it crashes with TypeError: total is not a function",
        "the tests are failing",
        "I get an error when I open the cart",
        "it doesn't work",
        "カートを開くとエラーが出ます",
    ],
)
def test_it_finds_a_failure_report(analysed, worked, text):
    assert analysed(worked.user(text).reply("Looking.")).turns[-1].kind == "failure-report"


@pytest.mark.parametrize(
    "text",
    [
        "From now on, write prices in cents",
        "Remember that we use pnpm in this repo",
        "今後は必ず日本語でコメントを書いて",
    ],
)
def test_it_finds_teaching(analysed, worked, text):
    assert analysed(worked.user(text).reply("Noted.")).turns[-1].kind == "teaching"


def test_it_keeps_the_refused_command_and_what_took_its_place(analysed, talk):
    talk.command("deps", "update").refused("npm install", "use pnpm").bash("ls").bash("pnpm install")
    turn = analysed(talk).turns[-1]
    assert (turn.before, turn.after, turn.active_skills) == ("npm install", "pnpm install", ["deps"])


def test_it_keeps_a_command_that_ran_and_was_then_replaced(analysed, worked):
    turn = analysed(worked.user("no, use pnpm instead").bash("pnpm test")).turns[-1]
    assert (turn.before, turn.after) == ("npm test", "pnpm test")


def test_it_keeps_the_edit_that_was_rewritten(analysed, talk):
    talk.user("Add a total").edit("cart.py", "pass", "total = float(x)").reply("Done.")
    turn = analysed(talk.user("no, use Decimal").edit("cart.py", "total = float(x)", "total = Decimal(x)")).turns[-1]
    assert (turn.before, turn.after) == ("cart.py\ntotal = float(x)", "cart.py\ntotal = Decimal(x)")


def test_it_keeps_a_skill_active_only_for_the_message_that_answers_its_turn(analysed, talk):
    talk.user("Ship").skill("release").bash("make").user("thanks").reply("Welcome.").user("bye").reply("Bye.")
    assert [turn.active_skills for turn in analysed(talk).turns] == [[], ["release"], []]


def test_it_keeps_a_skill_active_through_several_refusals(analysed, talk):
    talk.command("release").refused("npm test", "use pnpm").refused("git push", "tag first").bash("git tag v1")
    assert analysed(talk).turns[-1].active_skills == ["release"]


def test_it_keeps_a_label_when_the_session_grows_or_is_read_again(analysed, worked):
    uuid = worked.user("pnpm, please").last_uuid
    analysed(worked.bash("pnpm test"))
    relabel(uuid, "correction")
    assert Turn.objects.get(uuid=uuid).after == "pnpm test"
    assert analysed(worked.user("thanks").reply("Welcome.")).summary["corrections"] == 1
    Source.objects.update(reader_version=0)
    ingest()
    assert Turn.objects.get(uuid=uuid).kind == "correction"


def test_it_hands_a_label_back_to_the_classifier(analysed, worked):
    uuid = worked.user("no, use pnpm instead").last_uuid
    analysed(worked.bash("pnpm test"))
    relabel(uuid, "other")
    assert Turn.objects.values_list("kind", "before").get(uuid=uuid) == ("other", "")
    assert relabel(uuid, "") == "other"
    assert Turn.objects.get(uuid=uuid).kind == "correction"


def test_it_refuses_an_unknown_kind_or_message(db):
    with pytest.raises(UserError, match="one of"):
        relabel("any", "praise")
    with pytest.raises(UserError, match="no such message"):
        relabel("any", "other")
