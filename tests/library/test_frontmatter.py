"""Changing one value of the frontmatter and nothing else."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.errors import UserError
from ingest.installed.frontmatter import parse, set_field

pytestmark = pytest.mark.slow
OLD_VALUES = [
    "plain words",
    "plain words  # a comment",
    "'single ''quoted'''",
    '"double \\"quoted\\""',
    "plain words\n  over two lines",
    "\n  on the next line,\n  and another",
    ">\n  folded over\n  two lines",
    "|-\n  literal\n  lines",
    ">- # a comment\n    indented further",
    "日本語の説明 🎉",
    "",
]
NEIGHBOURS = [
    "# a comment\n",
    "name:    spaced   # kept\n",
    "tools: [Read,   Edit]\n",
    "metadata:\n  description: nested\n",
    "\n",
    "version: 1.10\n",
    "título: '🎉'\n",
]
words = st.text(st.characters(exclude_categories=("Cs", "Cc", "Cn")), min_size=1) | st.sampled_from(
    [": ", " #", "'", '"', "\\", "- ", "null", "yes", "1.5", "@", "`", "{", "|", "word " * 30]
)
values = st.lists(words, min_size=1, max_size=5).map("".join).filter(lambda text: text.split() and "---" not in text)


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(
    st.sampled_from(OLD_VALUES),
    st.permutations(NEIGHBOURS),
    st.integers(0, len(NEIGHBOURS)),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
    values,
)
def test_it_changes_the_value_and_no_other_byte(old, neighbours, place, newline, mark, value):
    head = (mark + "---\n" + "".join(neighbours[:place]) + "description:").replace("\n", newline)
    tail = ("\n" + "".join(neighbours[place:]) + "---\n\nBody\n\n---\ndescription: prose").replace("\n", newline)

    changed = set_field(head + f" {old}".replace("\n", newline) + tail, "description", value)

    assert changed.startswith(head)
    assert changed.endswith(tail)
    assert newline == "\n" or changed.count("\n") == changed.count("\r\n")
    loaded = yaml.safe_load(changed[changed.index("\n") : parse(changed).body_start].rstrip().removesuffix("---"))
    assert loaded["description"].split() == value.split()


def test_it_rewraps_only_the_end_of_a_folded_value():
    text = "---\ndescription: >\n  First line\n  and second.\nname: a\n---\n"

    changed = set_field(text, "description", "First line and second. More.")

    assert changed == text.replace("second.", "second. More.")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Title\r\n", "---\r\ndescription: New\r\n---\r\n# Title\r\n"),
        ("---\nname: a\n---\n", "---\nname: a\ndescription: New\n---\n"),
        ("---\ndescription: Old: broken\nb: c\n---\n", "---\ndescription: New\nb: c\n---\n"),
        ("---\ndescription: Old # why\n---\n", "---\ndescription: New # why\n---\n"),
    ],
)
def test_it_adds_or_mends_the_value(text, expected):
    assert set_field(text, "description", "New") == expected


@pytest.mark.parametrize("text", ["---\ndescription: [a\n  b: : c\n---\n", "---\ndescription: never closed\n"])
def test_it_refuses_frontmatter_that_it_cannot_read(text):
    with pytest.raises(UserError, match="by hand"):
        set_field(text, "description", "New")


def test_it_refuses_a_value_that_would_end_the_frontmatter():
    with pytest.raises(UserError, match="---"):
        set_field("---\ndescription: Old\n---\n", "description", "a --- b")
