"""A run's losses, as coordinates for a chart."""

import math
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from redraft.corpora.places import Location
from redraft.training.events import Stepped, Validated
from redraft.training.logs import LOG, read_events
from redraft.training.model_folder import IN_RUN

_POINTS = 120  # of a training curve; each is the mean of its steps

Point = tuple[float, float]


class Curve(NamedTuple):
    stage: str
    training: list[Point]  # steps and losses
    validation: list[Point]

    @property
    def steps(self) -> float:
        return max(step for step, _ in (*self.training, *self.validation))

    @property
    def ticks(self) -> list[float]:
        """Round losses, from below the lowest to above the highest."""
        losses = [loss for _, loss in (*self.training, *self.validation)]
        spread = max(max(losses) - min(losses), 1e-3)
        unit = 10.0 ** math.floor(math.log10(spread / 4))
        step = next(unit * size for size in (1, 2, 5, 10) if spread / (unit * size) <= 5)
        low = math.floor(min(losses) / step)
        return [round(i * step, 6) for i in range(low, max(math.ceil(max(losses) / step), low + 1) + 1)]


def read_curves(folder: Location) -> Iterator[Curve]:
    """One for each stage. A model folder that has left its run has none."""
    run = folder.parent if folder.name == IN_RUN else folder
    if not (run / LOG).exists():
        return
    stages: dict[str, Curve] = {}
    for step in read_events(run, Stepped):
        stages.setdefault(step.stage, Curve(step.stage, [], [])).training.append((step.step, step.loss))
    for found in read_events(run, Validated):
        stages.setdefault(found.stage, Curve(found.stage, [], [])).validation.append((found.step, found.loss))
    for curve in stages.values():
        size = math.ceil(len(curve.training) / _POINTS) or 1
        groups = [curve.training[start : start + size] for start in range(0, len(curve.training), size)]
        yield curve._replace(training=[(own[-1][0], fmean(loss for _, loss in own)) for own in groups])
