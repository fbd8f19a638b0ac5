"""Starting from the weights of a BART checkpoint, or of an earlier Redraft model."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from redraft.corpora.errors import RedraftError
from redraft.corpora.places import is_url, locate
from redraft.training import bart
from redraft.training.model.settings import ModelSettings, Shape
from redraft.training.model.transformer import Transformer
from redraft.training.model_folder import CONFIG, VOCABULARY, WEIGHTS, find_model, read_config, read_tensors
from redraft.training.vocabulary import Vocabulary

_NOISE = 0.1  # of the embeddings' spread; it tells the new tokens apart
_MOSTLY_GENERATE = 3.0  # a new pointer knows nothing yet, so its gate starts 95% on the vocabulary's side


@dataclass(frozen=True)
class WarmStart:
    name: str
    shape: Shape
    longest: int | None  # the positions that it has learned
    vocabulary: Vocabulary
    weights: Callable[[], dict[str, Tensor]]

    @classmethod
    def open(cls, name: str) -> "WarmStart":
        """`name` is a folder, or else a model on the Hugging Face Hub."""
        folder = (
            find_model(locate(name), unfinished=True)
            if is_url(name) or Path(name).exists()
            else bart.download(name)
        )
        stored = bart.read_config(folder)
        if "format_version" in stored:
            settings = read_config(folder / CONFIG)
            shape = Shape(**settings.model.model_dump(include=set(Shape.model_fields)))
            longest = settings.model.max_length if shape.positions == "learned" else None
            vocabulary = Vocabulary.load(folder / VOCABULARY, settings.tokens)
            return cls(name, shape, longest, vocabulary, lambda: read_tensors(folder / WEIGHTS)[0])
        shape, vocabulary = bart.shape_of(stored, name), Vocabulary.load(folder / VOCABULARY, None)
        return cls(
            name,
            shape,
            stored["max_position_embeddings"],
            vocabulary,
            lambda: bart.read_weights(folder, shape),
        )

    def fit(self, settings: ModelSettings) -> ModelSettings:
        """The recipe's options, on this model's shape."""
        for key, value in self.shape:
            if key in settings.model_fields_set and getattr(settings, key) != value:
                raise RedraftError(
                    f"model.{key} is {getattr(settings, key)}, but {self.name} has {value}. Remove the key."
                )
        longest = self.longest or settings.max_length
        if "max_length" in settings.model_fields_set and settings.max_length > longest:
            raise RedraftError(
                f"model.max_length is {settings.max_length}, but {self.name} has {longest} positions."
            )
        return settings.model_copy(
            update={**dict(self.shape), "max_length": min(settings.max_length, longest)}
        )

    @torch.no_grad()
    def load_into(self, network: Transformer) -> bool:
        """Copy every weight that both have. Returns whether those include the parts that read context."""
        theirs, ours = self.weights(), network.state_dict()
        for name in ours.keys() & theirs.keys():
            rows = min(len(ours[name]), len(theirs[name]))  # of tokens or positions
            if name == "embeddings.weight":
                rows, known = min(rows, len(self.vocabulary)), theirs[name].float()
                ours[name].normal_(std=_NOISE * float(known.std())).add_(known.mean(0))
            ours[name][:rows] = theirs[name][:rows]
        if network.pointer and "pointer.key.weight" not in theirs:
            network.pointer.state_gate.bias.fill_(_MOSTLY_GENERATE)
        reading = {name for name in ours if "context" in name}
        return bool(reading) and reading <= theirs.keys()
