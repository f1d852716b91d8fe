import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.candidates.rule_lines import add_rule, holds_rule


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, b"- New.\n"),
        (b"- Old.", b"- Old.\n- New.\n"),
        (b"Prose.\n", b"Prose.\n\n- New.\n"),
        (b"Caf\xe9\n\n", b"Caf\xe9\n\n- New.\n"),
        (b"\xef\xbb\xbf# A\r\nText\r\n", b"\xef\xbb\xbf# A\r\nText\r\n\r\n## Standing rules\r\n\r\n- New.\r\n"),
        (b"## Standing rules\n\n- Old.\n\n## B\n", b"## Standing rules\n\n- Old.\n- New.\n\n## B\n"),
        (b"```\n# no heading\n```\n", b"```\n# no heading\n```\n\n- New.\n"),
        ("\ufeff- Old.\r\n".encode("utf-16-le"), "\ufeff- Old.\r\n- New.\r\n".encode("utf-16-le")),
    ],
)
def test_it_adds_a_rule_in_the_files_own_style(before, after):
    assert add_rule(before, "- New.") == after
    assert holds_rule(after, "- New.\n")
    assert not holds_rule(before, "- New.\n")


@pytest.mark.parametrize(
    "text",
    [
        "## Standing rules\n\n- Old.\nHERE\n<!-- sometool:start -->\n## Tool\nIts text.\n<!-- sometool:end -->\n",
        "## Standing rules\n\n- Old.\nHERE\n<!-- BEGIN tool -->\n- Its line.\n<!-- END tool -->\n",
        "## Standing rules\n\n- Old.\nHERE\n<tool-context>\n# Tool\n</tool-context>\n",
        "## Standing rules\n\n- Old.\nHERE\n[//]: # (tool)\n- Its line.\n",
        "- Old.\nHERE\n<!-- tool:start -->\n- Its line.\n",
        "- Old.\nHERE\n<!-- never closed\n- Its line.\n",
        "- Old.\nHERE\n```sh\nmake\n",
        "<!-- a:start -->\n- Its line.\n<!-- a:end -->\n\n- Old.\nHERE",
    ],
)
def test_it_stays_out_of_what_another_tool_overwrites_or_the_client_drops(text):
    assert add_rule(text.replace("HERE", "").encode(), "- New.").decode() == text.replace("HERE", "- New.\n")


@pytest.mark.parametrize("block", ["<!-- a:start -->\n{}\n<!-- a:end -->\n", "<!--\n{}\n-->\n"])
def test_a_heading_inside_a_block_is_not_its_own(block):
    before = block.format("## Standing rules\n\n- Old.")

    assert add_rule(before.encode(), "- New.").decode() == f"{before}\n## Standing rules\n\n- New.\n"


PIECES = [
    b"\n",
    b"\r\n",
    b"# A",
    b"## Standing rules",
    b"- x",
    b"```",
    b" ",
    b"\xff",
    b"<!--",
    b"start",
    b"end",
    b"-->",
]


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES)))
def test_it_keeps_every_other_byte(pieces):
    before = b"".join(pieces)
    after = add_rule(before, "- New.")
    added = len(after) - len(before)
    assert any(after[:at] + after[at + added :] == before for at in range(len(before) + 1))
