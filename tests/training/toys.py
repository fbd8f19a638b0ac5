"""Small real models and tasks."""

import random

import torch

from redraft.training import Model
from redraft.training.data.framing import Example, Framing
from redraft.training.model.packing import CPU
from redraft.training.model.settings import ModelSettings
from redraft.training.model.transformer import Transformer
from redraft.training.model_folder import ModelConfig

TINY_RECIPE = """
precision: float32
keep_bias: 0
runtime: {device: cpu, tensorboard: false}
vocabulary: {kind: characters}
model: {width: 32, heads: 2, feed_forward: 64, encoder_layers: 1, decoder_layers: 1, max_length: 16}
stages:
  first: {tables: [copy], steps: 3, batch_tokens: 128, learning_rate: 1e-2, warmup: 20}
"""
SMALL = {"width": 12, "heads": 3, "feed_forward": 20, "encoder_layers": 2, "decoder_layers": 2}
CONTEXTS = ["none", "concat", "encoder", "decoder"]
_random = random.Random(0)
WORDS = list(dict.fromkeys("".join(_random.choices("abcdefgh", k=_random.randint(3, 5))) for _ in range(700)))
COPIES = [(word, word) for word in WORDS]
# Source, target and context. Together they are long enough to need fillers.
ROWS = [("abcde" * 9, "fg" * 17, "ab", "c"), ("", "hgfe"), ("ba", "", "dddd")]


def small_model(vocabulary, **options):
    settings = ModelSettings(**SMALL | options)
    config = ModelConfig(
        language="en",
        model=settings,
        tokens=vocabulary.special,
        trained_on=[],
        corpus_fingerprint="0",
        recipe={},
    )
    network = Transformer(settings, len(vocabulary), vocabulary.outputs).eval()
    for parameter in network.parameters():  # fresh norms and gates are all alike, which would hide a swap
        parameter.data += 0.1 * torch.randn_like(parameter)
    return Model(config, vocabulary, network)


def batch_of(model, rows, tasks=(), device=CPU):
    framing = Framing(model.vocabulary, model.config.model)
    encoded = (model.vocabulary.encode(row) for row in rows)
    examples = [
        Example(s, [*t, model.vocabulary.end], framing.prefix(tasks), context) for s, t, *context in encoded
    ]
    return framing.batch(examples, device)


@torch.no_grad()
def accuracy(model, rows, tasks=()):
    """The share of rows whose target greedy decoding gives exactly."""
    batch = batch_of(model, rows, tasks)
    wrong = model.network.log_probabilities(batch).argmax(1) != batch.labels.values[: batch.size]
    return float((~batch.labels.packing.pad(wrong).any(1)).float().mean())
