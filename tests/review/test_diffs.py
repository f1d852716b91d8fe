from hypothesis import given, settings
from hypothesis import strategies as st

from skilldash.diffs.hunks import apply_hunks, hunks
from skilldash.diffs.text import unified

LINES = [f"line {number}\n" for number in range(30)]
TEXTS = st.lists(st.sampled_from(["a", "b c", " ", "\n", "\n", "\r\n", "\r", "é", "\u2028"]), max_size=60).map("".join)


def changed_words(lines):
    return [span.text for line in lines for span in line.spans if span.changed]


def test_it_highlights_the_words_that_differ():
    (hunk,) = hunks("Run npm test first.\n", "Run bun test first, always.\n")
    (block,) = hunk.blocks
    assert (changed_words(block.old), changed_words(block.new)) == (["npm"], ["bun", ", always"])


def test_it_applies_hunks_one_by_one():
    before = "".join(LINES)
    after = before.replace("line 2\n", "two\n").replace("line 25\n", "")
    first, second = hunks(before, after)
    assert apply_hunks(before, after, [second.id]) == before.replace("line 25\n", "")
    assert hunks(before, apply_hunks(before, after, [first.id]))[0].id == first.id


@settings(derandomize=True, deadline=None, database=None)
@given(TEXTS, TEXTS, st.integers(0, 3))
def test_all_hunks_give_the_new_text_and_none_the_old(before, after, context):
    assert apply_hunks(before, after, [hunk.id for hunk in hunks(before, after, context)], context) == after
    assert apply_hunks(before, after, [], context) == before


def test_it_masks_secrets_and_still_shows_that_they_changed():
    key = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBg\n-----END PRIVATE KEY-----\n"
    diff = unified("f", f"{key}API_KEY=old-secret-1\n", f"{key}API_KEY=new-secret-2\n")
    assert "MIIE" not in diff and "secret-" not in diff
    assert "@@ -1,4 +1,4 @@" in diff and "-API_KEY=[redacted]\n+API_KEY=[redacted]" in diff


def test_it_makes_invisible_characters_and_stray_bytes_visible():
    diff = unified("f", None, "a\u202eb\x1b[2J".encode() + b"\xff\r\n")
    assert diff == "--- /dev/null\n+++ f\n@@ -0,0 +1,1 @@\n+a<U+202E>b<U+001B>[2J<U+DCFF>\n"
