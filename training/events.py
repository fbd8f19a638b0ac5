"""What the trainer reports, to the run's logs and to the caller."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Preparing:
    task: str


@dataclass(frozen=True)
class StageStarted:
    stage: str
    step: int  # over 0 when it resumes
    steps: int | None  # none if only time limits it
    examples: int
    too_long: int
    validation_examples: int
    validation_too_long: int


@dataclass(frozen=True)
class Stepped:
    stage: str
    step: int  # from 1, within the stage
    spent: float  # the share of the stage's budget
    loss: float  # nats a label, with label smoothing and dropout
    learning_rate: float
    tokens: int  # read by the encoders and the decoder, without padding
    seconds: float


@dataclass(frozen=True)
class Validated:
    stage: str
    step: int  # 0 before the stage's first update
    loss: float  # nats a label, without label smoothing or dropout
    score: float | None = None  # by the stage's metric, if it has one


@dataclass(frozen=True)
class StageEnded:
    stage: str
    step: int
    stopped_early: bool
    kept: list[int]  # the steps whose weights, averaged, it hands on
    loss: float | None  # their validation loss


@dataclass(frozen=True)
class Tuned:
    keep_bias: float
    min_confidence: float
    scores: list[
        tuple[float, float, float]
    ]  # each bias tried, its best confidence, and their validation score


Event = Preparing | StageStarted | Stepped | Validated | StageEnded | Tuned
Report = Callable[[Event], None]
