"""The encoder-decoder Transformer. `packing.py` states the shapes and the mask convention."""

from collections.abc import Iterable

from torch import Tensor, nn
from torch.nn.functional import linear

from redraft.training.batches import Batch
from redraft.training.layers import DecoderLayer, EncoderLayer, Entry, ModelSettings
from redraft.training.loss import token_loss
from redraft.training.packing import Packed, Packing


class Stack(nn.Module):
    """An encoder or a decoder, without the token embeddings that they share."""

    def __init__(self, layers: Iterable[nn.Module], settings: ModelSettings) -> None:
        super().__init__()
        self.entry = Entry(settings)
        self.layers = nn.ModuleList(layers)
        self.norm = nn.LayerNorm(settings.width) if settings.norm == "pre" else nn.Identity()

    def forward(self, embedded: Tensor, packing: Packing, *memories: Packed) -> Tensor:
        states = self.entry(embedded, packing)
        for layer in self.layers:
            states = layer(states, packing, *memories)
        output: Tensor = self.norm(states)
        return output


class Transformer(nn.Module):
    """One embedding table serves the encoder, the decoder and the output layer."""

    def __init__(self, settings: ModelSettings, vocabulary_size: int) -> None:
        super().__init__()
        self.settings = settings
        self.embeddings = nn.Embedding(vocabulary_size, settings.width)
        nn.init.normal_(self.embeddings.weight, std=settings.width**-0.5)
        self.encoder = Stack((EncoderLayer(settings) for _ in range(settings.encoder_layers)), settings)
        self.decoder = Stack((DecoderLayer(settings) for _ in range(settings.decoder_layers)), settings)

    def encode(self, source: Packed) -> Packed:
        """Source ids to the memory that the decoder attends over."""
        return Packed(self.encoder(self.embeddings(source.values), source.packing), source.packing)

    def decode(self, prefix: Packed, memory: Packed) -> Tensor:
        """(target tokens, width): the state from which each token's successor is predicted."""
        states: Tensor = self.decoder(self.embeddings(prefix.values), prefix.packing, memory)
        return states

    def logits(self, batch: Batch) -> Tensor:
        """(target tokens, vocabulary), packed as `batch.labels` is."""
        return linear(self.decode(batch.prefix, self.encode(batch.source)), self.embeddings.weight)

    def forward(self, batch: Batch, label_smoothing: float = 0.0) -> Tensor:
        """The mean loss of a target token."""
        states = self.decode(batch.prefix, self.encode(batch.source))
        return token_loss(states, self.embeddings.weight, batch.labels, label_smoothing)
