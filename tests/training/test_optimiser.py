import pytest
from torch import nn

from redraft.training.optimiser import Optimiser, OptimiserSettings


@pytest.mark.parametrize(
    ("schedule", "warmup", "rates"),
    [
        ("linear", 2, [1 / 2, 1, 2 / 3, 1 / 3]),
        ("linear", 0, [1, 3 / 4, 2 / 4, 1 / 4]),
        ("linear", 5, [1 / 5, 2 / 5, 3 / 5, 4 / 5]),
        ("inverse_sqrt", 0, [1, 2**-0.5, 3**-0.5, 1 / 2]),
        ("constant", 2, [1 / 2, 1, 1, 1]),
    ],
)
def test_a_steady_gradient_moves_a_bias_by_the_scheduled_rate(schedule, warmup, rates):
    layer = nn.Linear(1, 1)
    optimiser = Optimiser(
        layer, OptimiserSettings(steps=4, learning_rate=1, warmup=warmup, schedule=schedule)
    )
    for step, rate in enumerate(rates, 1):
        before = layer.bias.item()
        optimiser.descend(0.1 * layer.bias.sum(), step)
        assert before - layer.bias.item() == pytest.approx(rate, rel=1e-4)
