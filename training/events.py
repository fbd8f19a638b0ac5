"""What the trainer reports, to the run's log and to the caller."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Preparing:
    task: str


@dataclass(frozen=True)
class StageStarted:
    stage: str
    steps: int
    examples: int
    too_long: int
    validation_examples: int
    validation_too_long: int


@dataclass(frozen=True)
class Stepped:
    stage: str
    step: int  # from 1, within the stage
    loss: float  # nats a target token, with label smoothing and dropout
    learning_rate: float
    tokens: int  # source and target, without padding
    seconds: float


@dataclass(frozen=True)
class Validated:
    stage: str
    step: int  # 0 before the stage's first update
    loss: float  # nats a target token, without label smoothing or dropout


Event = Preparing | StageStarted | Stepped | Validated
Report = Callable[[Event], None]
