"""What a run needs in order to go on: one file, replaced atomically, and the weights of its best steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel
from torch import Tensor

from redraft.training.data.batches import Place
from redraft.training.model_folder import OPTIMISER, WEIGHTS, read_tensors, write_tensors


class Progress(BaseModel):
    stage: int = 0
    step: int = 0  # within the stage
    place: Place = Place()  # of the next batch
    seconds: float = 0.0  # spent in the stage
    # The loss, or minus the score, and the step of each checkpoint to average, best first.
    best: list[tuple[float, int]] = []
    stale: int = 0  # validations since the best
    context_started: bool = False
    log_size: int = 0  # the bytes of the log that lead up to here


@dataclass(frozen=True)
class Checkpoints:
    """With the config and the vocabulary beside it, the folder is also a model."""

    folder: Path
    on_save: Callable[[], None] = lambda: None

    def exists(self) -> bool:
        return (self.folder / WEIGHTS).exists()

    def save(
        self, progress: Progress, weights: Mapping[str, Tensor], optimiser: Mapping[str, Tensor]
    ) -> None:
        tensors = {**weights, **{OPTIMISER + name: value for name, value in optimiser.items()}}
        write_tensors(self.folder / WEIGHTS, tensors, {"progress": progress.model_dump_json()})
        needed = {self._best(progress.stage, step) for _, step in progress.best}
        for path in {*self.folder.glob("best-*.safetensors"), *self.folder.glob(".*tmp*")} - needed:
            path.unlink()
        self.on_save()

    def load(self) -> tuple[Progress, dict[str, Tensor], dict[str, Tensor]]:
        weights, optimiser, metadata = read_tensors(self.folder / WEIGHTS, with_optimiser=True)
        return Progress.model_validate_json(metadata["progress"]), weights, optimiser

    def save_best(self, progress: Progress, weights: Mapping[str, Tensor]) -> None:
        write_tensors(self._best(progress.stage, progress.step), weights)

    def average(self, stage: int, steps: Sequence[int]) -> dict[str, Tensor]:
        total = read_tensors(self._best(stage, steps[0]))[0]
        for step in steps[1:]:
            for name, value in read_tensors(self._best(stage, step))[0].items():
                total[name] += value
        return {name: value / len(steps) for name, value in total.items()}

    def _best(self, stage: int, step: int) -> Path:
        return self.folder / f"best-{stage}-{step}.safetensors"
