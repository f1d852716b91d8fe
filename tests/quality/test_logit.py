from tests.quality.logit import Design, Example


def test_it_learns_which_cue_marks_the_right_alternative():
    alternatives = [("edit", {"telling": 1, "idle": 1}), ("edit", {"idle": 1})]
    design = Design([Example({}, alternatives, [True, False]) for _ in range(20)])

    assert list(design.tables()["edit"]) == ["telling"]
    assert all(right > 0.9 for right, _ in design.held_out([0, 1] * 10))
