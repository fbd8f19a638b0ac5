"""A run's losses, as coordinates for a chart."""

import json
import math
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from redraft.corpora.places import Location, read_bytes
from redraft.training.logs import LOG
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
    log = (folder.parent if folder.name == IN_RUN else folder) / LOG
    stages: dict[str, Curve] = {}
    for event in map(json.loads, read_bytes(log).splitlines()) if log.exists() else ():
        if event["event"] in ("Stepped", "Validated"):
            curve = stages.setdefault(event["stage"], Curve(event["stage"], [], []))
            (curve.training if event["event"] == "Stepped" else curve.validation).append(
                (event["step"], event["loss"])
            )
    for curve in stages.values():
        size = math.ceil(len(curve.training) / _POINTS) or 1
        runs = [curve.training[start : start + size] for start in range(0, len(curve.training), size)]
        yield curve._replace(training=[(run[-1][0], fmean(loss for _, loss in run)) for run in runs])
