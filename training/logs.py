"""A run's events, as JSON Lines, for TensorBoard, and for the caller."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from redraft.corpora.places import Location, read_bytes
from redraft.training.events import Event, Report, StageStarted, Stepped, Validated

LOG, BOARD = "log.jsonl", "tensorboard"
E = TypeVar("E", bound=Event)


@dataclass
class Logs:
    """Without a folder it is silent, as it is in all processes but the first."""

    folder: Path | None = None
    report: Report | None = None
    tensorboard: bool = False
    _board: Any = field(default=None, repr=False)

    def emit(self, event: Event) -> None:
        if self.folder is None:
            return
        with (self.folder / LOG).open("a", encoding="utf-8") as file:
            file.write(json.dumps({"event": type(event).__name__, **asdict(event)}) + "\n")
        if self.tensorboard:
            self._plot(event, self.folder / BOARD)
        if self.report:
            self.report(event)

    def size(self) -> int:
        """Of the log, after which all that was emitted is on disk."""
        if self._board:
            self._board.flush()
        return (self.folder / LOG).stat().st_size if self.folder else 0

    @contextmanager
    def from_size(self, size: int) -> Iterator["Logs"]:
        """Forget what came after a checkpoint, since it will happen again."""
        if self.folder:
            with (self.folder / LOG).open("ab") as file:
                file.truncate(min(size, file.tell()))
        try:
            yield self
        finally:
            self._close_board()

    def _plot(self, event: Event, folder: Path) -> None:
        match event:
            case StageStarted():
                from torch.utils.tensorboard import SummaryWriter

                self._close_board()
                self._board = SummaryWriter(folder / event.stage, purge_step=event.step and event.step + 1)
            case Stepped():
                self._board.add_scalar("loss/training", event.loss, event.step)
                self._board.add_scalar("learning_rate", event.learning_rate, event.step)
                self._board.add_scalar("tokens_per_second", event.tokens / event.seconds, event.step)
            case Validated():
                self._board.add_scalar("loss/validation", event.loss, event.step)
                if event.score is not None:
                    self._board.add_scalar("score", event.score, event.step)

    def _close_board(self) -> None:
        if self._board:
            self._board.close()


def read_events(folder: Location, kind: type[E]) -> list[E]:
    events = map(json.loads, read_bytes(folder / LOG).splitlines())
    return [kind(**event) for event in events if event.pop("event") == kind.__name__]
