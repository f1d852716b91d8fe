"""A part of a skill is taken out, moved or put in, and the rest reads as it did."""

import pytest

from detection.refinement.document.rearranging import inserted, moved, outermost, without
from detection.refinement.document.tree import Part, tree_of


def part(text, word):
    """The step, item or line that has the word."""
    node = [each for each in tree_of(text).walk() if word in each.own and each.part != Part.SECTION][-1]
    return outermost(node.parent if node.parent.part == Part.STEP else node)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. Build.\n2. Clean up.\n3. Ship.\n", "1. Build.\n2. Ship.\n"),
        ("1. Build.\r\n2. Clean up.\r\n3. Ship.\r\n", "1. Build.\r\n2. Ship.\r\n"),
        ("Build it. Clean up. It saves space. Ship it.\n", "Build it. Ship it.\n"),
        ("Clean the tree, then build it.\n\nShip it.\n", "Build it.\n\nShip it.\n"),
        ("```sh\n# Clean first.\nmake clean\nmake all\n```\n", "```sh\nmake all\n```\n"),
        ("1. Clean up.\n2. Build.\n\nIf step 2 fails, stop.\n", "1. Build.\n\nIf step 1 fails, stop.\n"),
    ],
)
def test_a_step_goes_with_what_belongs_to_it(text, expected):
    assert without(part(text, "Clean")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "1. Clean up.\n2. Build.\n\nIf step 1 fails, stop.\n",
        "```sh\nif test -d out; then\n  make Clean\nfi\n```\n",
    ],
)
def test_a_step_stays_if_the_rest_needs_it(text):
    assert without(part(text, "Clean")) == ""


def test_each_place_keeps_its_first_and_then():
    text = "First, tag the commit. Then run the tests.\n"

    assert moved(part(text, "tests"), 0) == "First, run the tests. Then tag the commit.\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [x] Build.\n- [x] Ship.\n", "- [x] Build.\n- [ ] Sign.\n- [x] Ship.\n"),
        ("1. Build.\n1. Ship.\n", "1. Build.\n1. Sign.\n1. Ship.\n"),
        ("9) Build.\n10) Ship.\n", "9) Build.\n10) Sign.\n11) Ship.\n"),
    ],
)
def test_a_new_item_is_marked_as_its_neighbours_are(text, expected):
    assert inserted(part(text, "Ship").parent, 1, "Sign.") == expected


def test_the_frontmatter_has_no_steps():
    root = tree_of("---\nname: ship\ndescription: Run `make all`.\n---\nRun `make test`.\n")

    assert [each.text for each in root.commands] == ["make test"]


def test_a_phrase_that_says_where_is_no_clause():
    root = tree_of("Under each, write a paragraph.\n")

    assert not any(each.has_clauses for each in root.walk())


def test_a_numbering_that_goes_on_under_the_next_heading_follows():
    text = "## Apply\n1. Migrate.\n2. Record it.\n## After\n3. Describe it.\n## Other\n1. Wait.\n\nSee step 3.\n"

    assert inserted(part(text, "Record").parent, 2, "Analyse.") == (
        "## Apply\n1. Migrate.\n2. Record it.\n3. Analyse.\n"
        "## After\n4. Describe it.\n## Other\n1. Wait.\n\nSee step 4.\n"
    )
