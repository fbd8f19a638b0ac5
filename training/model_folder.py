"""A trained model, and the self-contained folder that holds it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from redraft.corpora.atomic import replacing, write_bytes
from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location, local_copy, locate
from redraft.corpora.settings import Settings, check_settings
from redraft.corpora.versioned import read_versioned
from redraft.training.model.settings import ModelSettings
from redraft.training.model.transformer import Transformer
from redraft.training.vocabulary import SpecialTokens, Vocabulary

FORMAT_VERSION = 1
CONFIG, WEIGHTS, VOCABULARY = FILES = ("config.json", "model.safetensors", "tokenizer.json")
IN_RUN, CHECKPOINT = "model", "checkpoint"  # the model folders within a run folder
OPTIMISER = "optimiser/"  # begins the names of a checkpoint's other tensors


class TrainedOn(Settings):
    """What a table taught the model, which decides how it is given new text."""

    view: str
    tasks: list[str]


class ModelConfig(Settings):
    format_version: int = FORMAT_VERSION
    language: str
    model: ModelSettings
    tokens: SpecialTokens
    trained_on: list[dict[str, TrainedOn]]  # each stage's tables
    keep_bias: float = 0.0  # nats added to the source's next token in decoding
    min_confidence: float = 0.0  # an edit that is less probable is withdrawn
    corpus_fingerprint: str
    recipe: dict[str, Any]  # a record of the training; loading does not depend on it

    def deciding(self, keep_bias: float, min_confidence: float) -> "ModelConfig":
        return self.model_copy(update={"keep_bias": keep_bias, "min_confidence": min_confidence})


@dataclass(frozen=True)
class Model:
    config: ModelConfig
    vocabulary: Vocabulary
    network: Transformer

    @classmethod
    def load(cls, path: str | Location) -> "Model":
        """Open a model folder or a finished run. The network comes on the CPU, in evaluation mode."""
        folder = find_model(locate(path))
        config = read_config(folder / CONFIG)
        vocabulary = Vocabulary.load(folder / VOCABULARY, config.tokens)
        try:
            weights = read_tensors(folder / WEIGHTS)[0]
            network = Transformer.holding(weights, config.model, len(vocabulary), vocabulary.outputs)
        except RuntimeError as error:
            raise RedraftError(
                f"{folder / WEIGHTS}: from another model than {CONFIG} and {VOCABULARY}. "
                f"Copy the folder again, whole. ({' '.join(str(error).split()):.200})"
            ) from error
        return cls(config, vocabulary, network)

    def save(self, path: str | Location) -> None:
        folder = locate(path)
        for name in FILES:
            if (folder / name).exists():
                raise RedraftError(f"{folder / name}: exists already. Save the model to another folder.")
        write_tensors(folder / WEIGHTS, self.network.state_dict())
        describe(folder, self.config, self.vocabulary)


def describe(folder: Location, config: ModelConfig, vocabulary: Vocabulary) -> None:
    """Write all but the weights. The config comes last, so that a model folder that has one is complete."""
    vocabulary.save(folder / VOCABULARY)
    write_config(folder, config)


def write_config(folder: Location, config: ModelConfig) -> None:
    write_bytes(folder / CONFIG, f"{config.model_dump_json(indent=2)}\n".encode())


def find_model(path: Location, unfinished: bool = False) -> Location:
    for folder in (path, path / IN_RUN, *([path / CHECKPOINT] if unfinished else [])):
        if (folder / CONFIG).is_file():
            return folder
    hint = (
        f"Its last checkpoint is the model {path / CHECKPOINT}."
        if (path / CHECKPOINT / WEIGHTS).exists()
        else "Run `redraft train`."
    )
    raise RedraftError(f"{path}: not a model or a finished run: no {CONFIG}. {hint}")


def read_config(path: Location) -> ModelConfig:
    return check_settings(ModelConfig, read_versioned(path, "model", FORMAT_VERSION), str(path))


def write_tensors(
    path: Location, tensors: Mapping[str, Tensor], metadata: dict[str, str] | None = None
) -> None:
    with replacing(path) as scratch:
        scratch.touch()
        usual = scratch.stat().st_mode  # safetensors makes a file that only its owner can read
        try:
            save_file(dict(tensors), scratch, metadata)
        except SafetensorError as error:
            raise RedraftError(f"{path}: cannot write these weights: {error}") from error
        scratch.chmod(usual)
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())  # or a power cut could leave the new name on half a file


def read_tensors(
    path: Location, with_optimiser: bool = False
) -> tuple[dict[str, Tensor], dict[str, Tensor], dict[str, str]]:
    """The weights, the optimiser's state if it is wanted, and the metadata."""
    try:
        with local_copy(path) as local, safe_open(local, "pt") as file:
            names = list(file.keys())
            weights = {name: file.get_tensor(name) for name in names if not name.startswith(OPTIMISER)}
            others = [name for name in names if with_optimiser and name.startswith(OPTIMISER)]
            return (
                weights,
                {name.removeprefix(OPTIMISER): file.get_tensor(name) for name in others},
                file.metadata(),
            )
    except (OSError, SafetensorError) as error:
        raise RedraftError(
            f"{path}: missing or damaged. Weights are read from safetensors only. ({error})"
        ) from error
