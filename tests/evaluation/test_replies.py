import pytest

from analogyzoo.evaluation.replies import label_in


@pytest.mark.parametrize(
    "reply",
    [
        "B",
        "(B)",
        "**B**",
        "B.",
        "B) the red one",
        "Option B",
        "Answer: B",
        "The answer is B.",
        "The correct answer is **(B)**, since (A) turns and (C) grows.",
        "(B) because it turns red, unlike (A).",
        "(B)\n\nStep by step:\n- (A) turns.\n- (B) is red.\n- (C) is unchanged.",
        "(A) shows a turn. (B) shows a flip. So the answer is (B).",
        "At first the answer is (A), it seems.\nANSWER: B",
        "A turn is shown, so I choose B",
        "$\\boxed{B}$",
        "<answer>B</answer>",
        "The transformation that matches is:\n\n(B)\n\nFor (A) turns, and (C) grows.",
        "Of (A), (B) and (C), the correct answer to this puzzle is (B).",
    ],
)
def test_a_reply_that_names_one_choice(reply):
    assert label_in(reply).strip("().") == "B"


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot tell",
        "A square turns red.",
        "Answer unclear",
        "The answer is a rotation.",
        "The answer is B or C.",
        "(A), (B) and (C) all differ.",
        "(A) shows a turn. (B) shows a flip. (C) shows",
        "(A) is wrong.",
        "It is not (B).",
        "3 of the shapes turn",
        "2.5",
    ],
)
def test_a_reply_that_names_none_or_several(reply):
    assert label_in(reply) is None
