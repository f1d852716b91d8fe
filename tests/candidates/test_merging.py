from detection.candidates.merging import carry_edits


def test_it_makes_the_change_around_the_users_edits():
    assert carry_edits("mine\na\nquote\nB\n", "a\nquote\nb\n", "new\na\nb\n") == "mine\nnew\na\nB\n"


def test_a_line_that_both_change_stays_the_users():
    assert carry_edits("A\nb\n", "a\nb\n", "x\ny\n") == "A\ny\n"
