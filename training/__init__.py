"""Vocabularies, batches, the model, the trainer, and correcting."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from redraft.training.correcting.corrector import Correction, Corrector
    from redraft.training.model_folder import Model
    from redraft.training.trainer import Run, train

__all__ = ["Correction", "Corrector", "Model", "Run", "train"]
_HOMES = {"Model": "model_folder", "Run": "trainer", "train": "trainer"} | dict.fromkeys(
    ["Correction", "Corrector"], "correcting.corrector"
)


def __getattr__(name: str) -> Any:
    """Each name is imported when it is used: correcting needs text libraries that training does not."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
