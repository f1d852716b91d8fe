import pytest

from detection.safety import free_name, name_problem, rule_problems, skill_problems, slug


@pytest.mark.parametrize(
    "name", ["", "Ship", "a--b", "-a", "../a", "a\n", "é", "a" * 65, "init", "loop", "mine", "nul"]
)
def test_it_refuses_a_name(name):
    assert name_problem(name, {"mine"})


def test_it_finds_a_free_name():
    assert free_name("Déployer l'app") == "deployer-l-app"
    assert free_name("verify") == "verify-routine"
    assert free_name("ship", {"ship", "ship-routine"}) == "ship-2"
    assert not name_problem(free_name("確認"))
    assert slug("word " * 30).endswith("-word")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Body", "must begin with frontmatter"),
        ("---\nname: a\ndescription: x: y\n---\nBody", "not valid YAML on line 3"),
        ("---\n- a\n---\nBody", "key: value"),
        ("---\nname: b\ndescription: x\n---\nBody", "name must be a"),
        ("---\nname: a\n---\nBody", "needs a description"),
        (f"---\nname: a\ndescription: {'x' * 1025}\n---\nBody", "limit is 1,024"),
        ("---\nname: a\ndescription: x\nmetadata:\n  version: 1\n---\nBody", "only text values"),
        ("---\nname: a\ndescription: x\n---\n\n", "no instructions"),
    ],
)
def test_it_says_what_is_wrong_with_a_skill(text, problem):
    [found] = skill_problems(text, "a")
    assert problem in found


def test_a_rule_needs_text():
    assert rule_problems(" \n")
    assert not rule_problems("- Use pnpm.")
