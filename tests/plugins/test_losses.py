import math

import pytest
import torch

from analogyzoo.data import Batch
from analogyzoo.nn import Verdict
from analogyzoo_losses import BinaryCrossEntropy, Contrastive, CrossEntropy, InfoNce, Triplet
from analogyzoo_losses.auxiliary import _identity_errors

VERDICT = Verdict(
    scores=torch.tensor([[0.4, 0.5, 0.9]]),
    relations=torch.tensor([[[3.0, 4.0], [0.0, 2.0], [1.0, 0.0]]]),
    context=torch.zeros(1, 2),
)


def softplus(value):
    return math.log1p(math.exp(value))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (Contrastive(margin=0.2), (0.1 + 0.6) / 2),
        (Contrastive(margin=0.05, sum_negatives=True), 0.45),
        (Triplet(margin=0.5), (0 + 1.5) / 2),
        (CrossEntropy(temperature=0.1), math.log(math.exp(4) + math.exp(5) + math.exp(9)) - 5),
        (BinaryCrossEntropy(), (softplus(0.4) + softplus(-0.5) + softplus(0.9)) / 3),
    ],
)
def test_values_worked_out_from_the_definitions(options, expected):
    loss = options.build(None)(VERDICT, None, Batch(None, torch.tensor([1]), {}, None))
    assert loss.item() == pytest.approx(expected, rel=1e-5)


def test_info_nce_takes_the_other_puzzles_choices_as_negatives():
    relations = torch.tensor([[[3.0, 4.0], [2.0, 0.0]], [[0.0, -1.0], [-4.0, 3.0]]])
    verdict = Verdict(torch.zeros(2, 2), relations, context=torch.tensor([[5.0, 0.0], [0.0, -2.0]]))
    loss = InfoNce(temperature=0.5).build(None)(verdict, None, Batch(None, torch.tensor([1, 0]), {}, None))
    cosines = [[0.6, 1, 0, -0.8], [-0.8, 0, 1, -0.6]]  # in each row, the right choice has the 1
    expected = [math.log(sum(math.exp(cosine / 0.5) for cosine in row)) - 1 / 0.5 for row in cosines]
    assert loss.item() == pytest.approx(sum(expected) / 2, rel=1e-5)


def test_an_identity_label_wants_alike_panels_close_and_the_others_apart():
    identities = torch.tensor([[7.0, 7.0, 2.0]])
    right, merged, scattered = (
        _identity_errors(torch.tensor([codes])[..., None], identities).mean()
        for codes in ([5.0, 5.0, 0.0], [5.0, 5.0, 5.0], [5.0, 0.0, -5.0])
    )
    assert right < 0.01 and merged > 1 and scattered > 1
