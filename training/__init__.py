"""Vocabularies, batches, models and the trainer."""
