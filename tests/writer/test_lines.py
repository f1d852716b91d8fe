"""Any change to a text, with any lines added around it, comes out again."""

import random

import pytest

from skilldash.writer.alignment import Text
from skilldash.writer.lines import revert_lines


def lines(chance, most):
    def line():
        word = "".join(chance.choices("bcdfghjklmnpqrstvwxz", k=14))
        return chance.choice([f"- {word}", f"- {word}", word, f"## {word}", "", "", "```"])

    return [line() for _ in range(chance.randint(0, most))]


def edited(chance, text, deleting):
    text = list(text)
    for _ in range(chance.randint(1, 3)):
        at = chance.randint(0, len(text))
        text[at : at + chance.randint(0, deleting)] = lines(chance, 3)
    return text


def saved(text, newline="\n"):
    return Text("".join(line + newline for line in text).encode())


def worded(text):
    return [line for line in text if line.strip("`")]


@pytest.mark.parametrize("seed", range(4))
def test_the_users_lines_stay_in_order_and_the_old_ones_return(seed):
    chance = random.Random(seed)
    for _ in range(500):
        before = lines(chance, 12)
        after = edited(chance, before, deleting=2)
        current = edited(chance, after, deleting=0)

        text, is_edited = revert_lines(saved(before), saved(after), saved(current, "\r\n"), set())

        result, ours = worded(text.splitlines()), set(after) - set(before)
        theirs = [line for line in worded(current) if line not in ours]
        assert not is_edited
        assert [line for line in result if line in theirs] == theirs
        assert [line for line in result if line in before] == worded(before)
        assert all(line.startswith("##") for line in ours.intersection(result))


@pytest.mark.parametrize("seed", range(4))
def test_no_line_of_the_users_is_lost_whatever_they_have_deleted(seed):
    chance = random.Random(seed)
    for _ in range(500):
        before = lines(chance, 12)
        after = edited(chance, before, deleting=2)
        current = edited(chance, after, deleting=3)

        result = worded(revert_lines(saved(before), saved(after), saved(current), set())[0].split("\n"))

        theirs = [line for line in worded(current) if line in before or line not in after]
        assert [line for line in result if line in theirs] == theirs
        assert len(result) == len(set(result))


def test_a_line_that_was_only_moved_stays_if_its_old_place_has_been_reworded():
    before, after = ["One", "Two", "Three", "Moved"], ["Moved", "One", "Two", "Three", "New"]
    current = ["Moved", "One", "Two", "Three", "New, or so"]
    assert revert_lines(saved(before), saved(after), saved(current), set()) == ("\n".join(current) + "\n", True)


def test_lines_go_back_under_a_heading_that_has_returned():
    before, current = ["Intro", "", "## Rules", "", "- Old"], ["Intro", "", "## Rules", "", "- Later"]
    text, _ = revert_lines(saved(before), saved(["Intro"]), saved(current), set())
    assert text == "Intro\n\n## Rules\n\n- Old\n- Later\n"
