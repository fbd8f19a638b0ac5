"""The encoder-decoder Transformer of both papers."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from redraft.training.model.context import Context, ContextGate
from redraft.training.model.layers import DecoderLayer, EncoderLayer, Stack, normal
from redraft.training.model.output import label_scores
from redraft.training.model.packing import Packed
from redraft.training.model.pointer import Copy, Pointer
from redraft.training.model.settings import ModelSettings


@dataclass(frozen=True)
class Batch:
    source: Packed
    context: Context[Packed] | None  # of a multi-encoder, if any row has one
    inputs: Packed  # the decoder's: a forced prefix, then the labels but the last
    labels: Packed
    scored: Tensor  # (labels,): the input from which each label is predicted
    weights: Tensor | None = None  # (labels,): of each one's loss

    @property
    def tokens(self) -> int:
        """The real tokens that the model reads."""
        parts = self.source, self.inputs, self.context and self.context.tokens
        return sum(part.packing.real for part in parts if part)

    @property
    def size(self) -> int:
        """The real labels."""
        return self.labels.packing.real


class Transformer(nn.Module):
    """One embedding table serves both encoders, the decoder and the output layer.

    Only its first `outputs` tokens can be predicted, which leaves out the switches.
    """

    def __init__(self, settings: ModelSettings, vocabulary_size: int, outputs: int) -> None:
        super().__init__()
        self.settings, self.outputs = settings, outputs
        table = normal(vocabulary_size, settings.width, settings.width**-0.5)
        self.embeddings = nn.Embedding.from_pretrained(table, freeze=False)

        def encoder() -> Stack:
            return Stack((EncoderLayer(settings) for _ in range(settings.encoder_layers)), settings)

        self.encoder = encoder()
        self.decoder = Stack((DecoderLayer(settings) for _ in range(settings.decoder_layers)), settings)
        self.context_encoder = (
            encoder() if settings.is_multi_encoder and not settings.share_context_encoder else None
        )
        self.context_gate = ContextGate(settings) if settings.context == "encoder" else None
        self.pointer = Pointer(settings.width, outputs) if settings.copying else None

    @classmethod
    def holding(
        cls, weights: Mapping[str, Tensor], settings: ModelSettings, size: int, outputs: int
    ) -> "Transformer":
        """A network around these very tensors, in evaluation mode. It skips the seconds of a random start."""
        with torch.device("meta"):
            network = cls(settings, size, outputs)
        network.load_state_dict(weights, assign=True)
        return network.eval()

    def start_context(self) -> None:
        """Start the parts that read context as copies of those that have learned to read the source."""
        if self.context_encoder:
            self.context_encoder.load_state_dict(self.encoder.state_dict())
        for layer in self.decoder.layers:
            if isinstance(layer, DecoderLayer) and layer.context_gate:
                layer.context_gate.attention.load_state_dict(layer.cross_attention.state_dict())

    def compile_layers(self) -> None:
        for module in self.modules():
            if isinstance(module, EncoderLayer | DecoderLayer):
                module.compile(dynamic=True)

    def encode(
        self, source: Packed, context: Context[Packed] | None, embedded: list[Tensor]
    ) -> tuple[Packed, Context[Packed] | None]:
        """What the decoder attends over, given the embeddings of the source and of any context."""
        states = self.encoder(embedded[0], source.packing)
        if context:
            packing = context.tokens.packing
            found = (self.context_encoder or self.encoder)(embedded[1], packing)
            context = Context(Packed(found, packing), context.present)
            if self.context_gate:  # figure 1b of the GEC paper
                states, context = self.context_gate(states, states, source.packing, context), None
        return Packed(states, source.packing), context

    def _predict(self, batch: Batch) -> tuple[Tensor, Copy | None]:
        ids = [
            part.values
            for part in (batch.inputs, batch.source, batch.context and batch.context.tokens)
            if part
        ]
        # One lookup, since each makes a gradient the size of the whole table.
        inputs, *embedded = self.embeddings(torch.cat(ids)).split([len(part) for part in ids])
        memory, context = self.encode(batch.source, batch.context, embedded)
        states = self.decoder(inputs, batch.inputs.packing, memory, context)
        if batch.size < batch.inputs.packing.real:
            states = states.index_select(0, batch.scored)
        if not self.pointer:
            return states, None
        return states, self.pointer(
            states, batch.labels.packing, self.pointer.read(memory, batch.source.values)
        )

    def log_probabilities(self, batch: Batch) -> Tensor:
        """(labels, outputs)."""
        states, copy = self._predict(batch)
        generated = (
            nn.functional.linear(states, self.embeddings.weight[: self.outputs]).float().log_softmax(1)
        )
        return (copy.mix(generated) if copy else generated)[: batch.size]

    def forward(self, batch: Batch, label_smoothing: float = 0.0) -> Tensor:
        """The loss in nats, summed over the labels. Smoothing spreads over the generator's share alone."""
        states, copy = self._predict(batch)
        label, mean = label_scores(states, self.embeddings.weight, self.outputs, batch.labels.values)
        if copy:
            label, mean = copy.mix_label(label, batch.labels.values), mean + copy.log_gate()
        losses = -torch.lerp(label, mean, label_smoothing)[: batch.size]
        return (losses if batch.weights is None else losses * batch.weights).sum()
