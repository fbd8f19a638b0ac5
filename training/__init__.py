"""Vocabularies, batches, models and the trainer."""

from redraft.training.model_folder import Model
from redraft.training.trainer import Run, train

__all__ = ["Model", "Run", "train"]
