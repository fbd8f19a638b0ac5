"""Between a BART checkpoint of `transformers` and our layout of the same model."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from redraft.corpora.atomic import write_bytes
from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location
from redraft.corpora.settings import check_settings
from redraft.training.model.settings import Shape
from redraft.training.model_folder import CONFIG, VOCABULARY, WEIGHTS, Model, read_tensors, write_tensors

POSITION_OFFSET = 2  # BART leaves the first rows of its position tables unused
_SHAPE = {
    "width": ["d_model"],
    "heads": ["encoder_attention_heads", "decoder_attention_heads"],
    "feed_forward": ["encoder_ffn_dim", "decoder_ffn_dim"],
    "encoder_layers": ["encoder_layers"],
    "decoder_layers": ["decoder_layers"],
    "activation": ["activation_function"],
    "scale_embeddings": ["scale_embedding"],
}
_ATTENTIONS = {"self_attention": "self_attn", "cross_attention": "encoder_attn"}
_PROJECTIONS = {"query": ["q_proj"], "key_value": ["k_proj", "v_proj"], "output": ["out_proj"]}
_OTHERS = {
    "around_self.norm": "self_attn_layer_norm",
    "around_cross.norm": "encoder_attn_layer_norm",
    "feed_forward.expand": "fc1",
    "feed_forward.output": "fc2",
    "around_feed_forward.norm": "final_layer_norm",
}


def download(name: str) -> Location:
    """The folder of a model on the Hugging Face Hub. Pickled weights are never fetched."""
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=[CONFIG, VOCABULARY, WEIGHTS]))
    except Exception as error:  # the Hub's client raises errors of several unrelated kinds
        raise RedraftError(
            f"{name}: no such folder, and no model that the Hugging Face Hub gave: {error!s:.300}"
        ) from error


def read_config(folder: Location) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / CONFIG).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise RedraftError(f"{folder / CONFIG}: cannot read a model's config: {error}") from error


def shape_of(config: Mapping[str, Any], name: str) -> Shape:
    sides = all(
        config.get(f"encoder_{key}") == config.get(f"decoder_{key}") for key in ("attention_heads", "ffn_dim")
    )
    if (
        config.get("model_type") != "bart"
        or not sides
        or config.get("activation_function") not in ("gelu", "relu")
    ):
        raise RedraftError(
            f"{name}: a warm start needs a Redraft model, or a BART with GELU or ReLU and one shape on both sides. "
            f"This is of type {config.get('model_type')!r}."
        )
    found = {ours: config.get(keys[0], False) for ours, keys in _SHAPE.items()}
    return check_settings(
        Shape, found | {"norm": "post", "positions": "learned", "embedding_norm": True}, name
    )


def names(shape: Shape) -> Iterator[tuple[str, list[str]]]:
    """Each of our layers, and those of BART that make it, stacked."""
    for side, depth in ("encoder", shape.encoder_layers), ("decoder", shape.decoder_layers):
        yield f"{side}.entry_norm", [f"{side}.layernorm_embedding"]
        parts = {ours: [theirs] for ours, theirs in _OTHERS.items()}
        for attention, their_attention in _ATTENTIONS.items():
            parts |= {
                f"{attention}.{ours}": [f"{their_attention}.{x}" for x in xs]
                for ours, xs in _PROJECTIONS.items()
            }
        for layer in (f"{side}.layers.{i}" for i in range(depth)):
            for ours, theirs in parts.items():
                if side == "decoder" or "cross" not in ours:
                    yield f"{layer}.{ours}", [f"{layer}.{name}" for name in theirs]


def save_as_bart(model: Model, folder: Location) -> None:
    """Write a plain model that started from BART as `transformers` reads it, for other engines to run."""
    settings, weights = model.config.model, model.network.state_dict()
    if settings.context != "none" or settings.copying or settings.switches or not model.vocabulary.opening:
        raise RedraftError(
            "only a model that started from BART, without context, copying or switches, is a BART."
        )
    theirs = {"shared.weight": weights["embeddings.weight"][: model.vocabulary.outputs]}
    for side in "encoder", "decoder":
        theirs[f"{side}.embed_positions.weight"] = pad(
            weights[f"{side}.positions"], (0, 0, POSITION_OFFSET, 0)
        )
    for layer, parts in names(settings):
        for kind in "weight", "bias":
            theirs |= zip(
                (f"{part}.{kind}" for part in parts),
                weights[f"{layer}.{kind}"].chunk(len(parts)),
                strict=True,
            )
    config = {
        "model_type": "bart",
        "architectures": ["BartForConditionalGeneration"],
        "vocab_size": model.vocabulary.outputs,
        "max_position_embeddings": settings.max_length,
        "bos_token_id": model.vocabulary.opening[0],
        "eos_token_id": model.vocabulary.end,
        "decoder_start_token_id": model.vocabulary.start,
        "pad_token_id": 1,
        "forced_eos_token_id": None,
        "normalize_before": False,  # CTranslate2 reads these two
        "normalize_embedding": True,
        **{key: getattr(settings, ours) for ours, keys in _SHAPE.items() for key in keys},
    }
    write_tensors(
        folder / WEIGHTS, {f"model.{name}": x.clone() for name, x in theirs.items()}, {"format": "pt"}
    )
    model.vocabulary.save(folder / VOCABULARY)
    write_bytes(folder / CONFIG, json.dumps(config, indent=2).encode())


def read_weights(folder: Location, shape: Shape) -> dict[str, Tensor]:
    theirs = {name.removeprefix("model."): value for name, value in read_tensors(folder / WEIGHTS)[0].items()}
    try:
        tied = [
            theirs[name]
            for name in theirs
            if name.endswith(("shared.weight", "embed_tokens.weight", "lm_head.weight"))
        ]
        if theirs.get("final_logits_bias", torch.zeros(1)).any() or not all(
            torch.equal(tied[0], x) for x in tied
        ):
            raise RedraftError(
                f"{folder / WEIGHTS}: its output layer is not its embeddings alone, as ours is."
            )
        ours = {"embeddings.weight": tied[0]}
        for side in "encoder", "decoder":
            ours[f"{side}.positions"] = theirs[f"{side}.embed_positions.weight"][POSITION_OFFSET:]
        for layer, parts in names(shape):
            for kind in "weight", "bias":
                ours[f"{layer}.{kind}"] = torch.cat([theirs[f"{part}.{kind}"] for part in parts])
    except LookupError as error:
        raise RedraftError(f"{folder / WEIGHTS}: not the weights of this BART; it lacks {error}.") from error
    return ours
