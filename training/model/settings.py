"""The shape of a Transformer, and its three independent options: context, copying and switches."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from redraft.corpora.settings import Settings

Rate = Annotated[float, Field(ge=0, lt=1)]


class Shape(Settings):
    """What the weights fix, so that a warm start takes it over."""

    width: PositiveInt = 256
    heads: PositiveInt = 4
    feed_forward: PositiveInt = 1024
    encoder_layers: PositiveInt = 3
    decoder_layers: PositiveInt = 3
    norm: Literal["pre", "post"] = "pre"
    positions: Literal["sinusoidal", "learned"] = "sinusoidal"
    activation: Literal["relu", "gelu"] = "relu"
    scale_embeddings: bool = True
    embedding_norm: bool = False


class ModelSettings(Shape):
    max_length: PositiveInt = 512  # tokens in a source, a context or a target, special ones included
    dropout: Rate = 0.1
    attention_dropout: Rate = 0.0
    activation_dropout: Rate = 0.0
    # In the GEC paper's words: Baseline, SingleEnc, MultiEnc-enc and MultiEnc-dec.
    context: Literal["none", "concat", "encoder", "decoder"] = "none"
    context_sentences: PositiveInt = 1
    share_context_encoder: bool = False
    copying: bool = False
    switches: bool = False

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"width {self.width} is not a multiple of heads {self.heads}. Change either.")
        return self

    @property
    def is_multi_encoder(self) -> bool:
        return self.context in ("encoder", "decoder")

    @property
    def sentences_read(self) -> int:
        return 0 if self.context == "none" else self.context_sentences
