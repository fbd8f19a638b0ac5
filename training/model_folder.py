"""A trained model, and the self-contained folder that holds it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save

from redraft.corpora.errors import RedraftError
from redraft.corpora.settings import Settings, check_settings
from redraft.training.layers import ModelSettings
from redraft.training.transformer import Transformer
from redraft.training.vocabulary import Vocabulary

FORMAT_VERSION = 1
CONFIG, WEIGHTS, VOCABULARY = FILES = ("config.json", "model.safetensors", "tokenizer.json")
IN_RUN = "model"  # the model folder's name within a run folder


class ModelConfig(Settings):
    format_version: int = FORMAT_VERSION
    language: str
    model: ModelSettings
    corpus_fingerprint: str
    recipe: dict[str, Any]  # a record of the training; loading does not depend on it


@dataclass(frozen=True)
class Model:
    config: ModelConfig
    vocabulary: Vocabulary
    network: Transformer

    @classmethod
    def load(cls, path: str | Path) -> "Model":
        """Open a model folder or a run folder. The network comes in evaluation mode."""
        folders = [folder for folder in (Path(path), Path(path) / IN_RUN) if (folder / CONFIG).is_file()]
        if not folders:
            raise RedraftError(f"{path}: not a model or a finished run: no {CONFIG}. Run `redraft train`.")
        config = _read_config(folders[0] / CONFIG)
        vocabulary = Vocabulary.load(folders[0] / VOCABULARY)
        network = Transformer(config.model, len(vocabulary))
        try:
            network.load_state_dict(load_file(folders[0] / WEIGHTS))
        except (OSError, SafetensorError, RuntimeError) as error:
            raise RedraftError(
                f"{folders[0] / WEIGHTS}: missing, damaged, or from another model than {CONFIG} and "
                f"{VOCABULARY}. Copy the folder again, whole. ({' '.join(str(error).split()):.200})"
            ) from error
        return cls(config, vocabulary, network.eval())

    def save(self, path: str | Path) -> None:
        folder = Path(path)
        for name in FILES:
            if (folder / name).exists():
                raise RedraftError(f"{folder / name}: exists already. Save the model to another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        # safetensors' own save_file makes a file that only its owner can read.
        (folder / WEIGHTS).write_bytes(save(self.network.state_dict()))
        self.vocabulary.save(folder / VOCABULARY)
        # Last, so that a folder with a config is complete.
        (folder / CONFIG).write_text(self.config.model_dump_json(indent=2) + "\n", encoding="utf-8")


def _read_config(path: Path) -> ModelConfig:
    try:
        stored = json.loads(path.read_bytes())
        newer = stored["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError) as error:
        raise RedraftError(f"{path}: not the config of a Redraft model, or a damaged one: {error}") from error
    if newer:
        raise RedraftError(
            f"{path}: the model has format version {stored['format_version']}, and this Redraft reads up to "
            f"{FORMAT_VERSION}. Upgrade Redraft."
        )
    return check_settings(ModelConfig, stored, str(path))
