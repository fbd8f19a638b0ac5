"""Vocabularies, batches, the model, the trainer, and correcting."""

from redraft.training.correcting.corrector import Correction, Corrector
from redraft.training.model_folder import Model
from redraft.training.trainer import Run, train

__all__ = ["Correction", "Corrector", "Model", "Run", "train"]
