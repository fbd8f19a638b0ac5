"""Vocabularies, batches, the model, the trainer, and correcting."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from redraft.training.model_folder import Model
from redraft.training.trainer import Run, train

if TYPE_CHECKING:
    from redraft.training.correcting.corrector import Correction, Corrector

__all__ = ["Correction", "Corrector", "Model", "Run", "train"]


def __getattr__(name: str) -> Any:
    """Correcting needs text libraries that a machine which only trains may lack."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("redraft.training.correcting.corrector"), name)
