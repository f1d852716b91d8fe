from detection.candidates.options import offered_options, with_option
from detection.patterns import Action
from detection.safety import inspect
from detection.safety.markdown import read_frontmatter
from tests.candidates.patterns import actions, request

SKILL = "---\nname: a\ndescription: B.\n---\n\n# Title\n\nBody\n"


def options(**fields):
    return {option.key: option for option in offered_options(request("do it", range(3), **fields))}


def test_it_grants_only_exact_and_harmless_commands():
    risky = [
        "git push",
        "git commit -m x",
        "rm -rf dist",
        "pytest <path>",
        "sudo make",
        "make a; b",
        "bash",
        "npm install",
    ]
    text = with_option(SKILL, options(actions=actions("make lint", "git diff", *risky))["allowed-tools"])
    assert read_frontmatter(text)["allowed-tools"] == "Bash(make lint) Bash(git diff)"
    assert not inspect(text)
    assert "allowed-tools" not in options(actions=actions(*risky))


def test_it_offers_an_argument_where_the_request_takes_one():
    option = options(argument="url")["argument-hint"]
    text = with_option(with_option(SKILL, option), option)
    assert read_frontmatter(text)["argument-hint"] == "[url]"
    assert text.endswith("# Title\n\nThe url to work on, if one was given: $ARGUMENTS\n\nBody\n")
    assert list(options()) == ["evidence"]


def test_it_offers_a_fork_for_research_alone():
    looks = [Action("search", 3), Action("read", 3), Action("gh pr view", 3, "gh pr view <number>")]
    fields = read_frontmatter(with_option(SKILL, options(actions=looks)["fork"]))
    assert (fields["context"], fields["agent"]) == ("fork", "Explore")
    assert "fork" not in options(actions=[*looks, Action("edit", 3)])
