"""A whole run: learn a vocabulary, fit each stage in turn, save the model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from redraft.corpora.manifest import Corpus
from redraft.training.events import Event, Preparing, Report, Validated
from redraft.training.model_folder import Model, ModelConfig
from redraft.training.recipe import load_recipe
from redraft.training.run_folder import claim
from redraft.training.stage import Stage
from redraft.training.token_cache import TokenCache
from redraft.training.transformer import Transformer
from redraft.training.vocabulary import Vocabulary, sample_targets


@dataclass(frozen=True)
class Run:
    """A finished run."""

    path: Path
    model: Model
    validations: list[Validated]


def train(
    recipe: str | Path,
    corpus: str | Path | Corpus,
    out: str | Path,
    overrides: Mapping[str, Any] | None = None,
    *,
    overwrite: bool = False,
    report: Report | None = None,
) -> Run:
    """Train the model of `recipe`, a YAML file or a bundled recipe's name, into the folder `out`.

    `overrides` replaces recipe values by dotted key. `report` is called with each event as it is logged.
    """
    corpus = corpus if isinstance(corpus, Corpus) else Corpus.open(corpus)
    settings = load_recipe(recipe, corpus, overrides)
    assert settings.language is not None
    config = ModelConfig(
        language=settings.language,
        model=settings.model,
        corpus_fingerprint=corpus.fingerprint,
        recipe=settings.model_dump(exclude={"language", "model"}),
    )
    validations = []
    with claim(Path(out), settings, overwrite=overwrite) as folder, torch.random.fork_rng(devices=[]):

        def emit(event: Event) -> None:
            folder.log(event)
            if isinstance(event, Validated):
                validations.append(event)
            if report:
                report(event)

        emit(Preparing("learning the vocabulary"))
        targets = sample_targets(corpus, settings.tables, settings.vocabulary.sample_rows)
        vocabulary = Vocabulary.learn(targets, settings.vocabulary)

        emit(Preparing("tokenising the shards"))
        cache = TokenCache(folder.cache, corpus, vocabulary)
        stages = [Stage(stage, cache, settings.model.max_length, settings.seed) for stage in settings.stages]

        torch.manual_seed(settings.seed)
        network = Transformer(settings.model, len(vocabulary))
        for stage in stages:
            for event in stage.fit(network):
                emit(event)
        model = Model(config, vocabulary, network.eval())
        model.save(folder.model)
    return Run(folder.path, model, validations)
