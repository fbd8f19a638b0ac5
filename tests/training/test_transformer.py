import math

import pytest
import torch
from torch import nn

from redraft.training.batches import Batch
from redraft.training.layers import ModelSettings, sinusoids
from redraft.training.token_cache import Example
from redraft.training.transformer import Transformer

SMALL = {"width": 12, "heads": 3, "feed_forward": 20, "encoder_layers": 2, "decoder_layers": 2}
BART = {
    "norm": "post",
    "positions": "learned",
    "activation": "gelu",
    "embedding_norm": True,
    "scale_embeddings": False,
}
EXAMPLES = [Example([5, 6, 7, 8, 9], [10, 11]), Example([], [12, 13, 14, 15]), Example([16, 17], [])]


@pytest.fixture(params=[{}, BART], ids=["default", "bart"])
def network(request, letters):
    network = Transformer(ModelSettings(**SMALL, **request.param), len(letters)).double().eval()
    for parameter in network.parameters():  # fresh norms are all alike, which would hide a swap
        parameter.data += 0.1 * torch.randn_like(parameter)
    return network


def torch_layer(layer, settings):
    """The same weights in torch's own layer."""
    crosses = hasattr(layer, "cross_attention")
    theirs = (nn.TransformerDecoderLayer if crosses else nn.TransformerEncoderLayer)(
        12, 3, 20, dropout=0, activation=settings.activation, norm_first=settings.norm == "pre"
    )
    attention = layer.self_attention.block
    theirs.self_attn.in_proj_weight = attention.query_key_value.weight
    theirs.self_attn.in_proj_bias = attention.query_key_value.bias
    theirs.self_attn.out_proj = attention.output
    if crosses:
        cross = layer.cross_attention.block
        theirs.multihead_attn.in_proj_weight.data = torch.cat([cross.query.weight, cross.key_value.weight])
        theirs.multihead_attn.in_proj_bias.data = torch.cat([cross.query.bias, cross.key_value.bias])
        theirs.multihead_attn.out_proj = cross.output
    theirs.linear1, theirs.linear2 = layer.feed_forward.block.expand, layer.feed_forward.block.output
    for number, residual in enumerate(layer.children(), 1):
        setattr(theirs, f"norm{number}", residual.norm)
    return theirs


def test_logits_equal_those_of_torchs_own_layers(network, letters):
    def through(stack, ids, **arguments):
        scale = math.sqrt(12) if network.settings.scale_embeddings else 1
        states = stack.entry.norm(network.embeddings.weight[ids] * scale + stack.entry.positions[: len(ids)])
        for layer in stack.layers:
            states = torch_layer(layer, network.settings)(states, **arguments)
        return stack.norm(states)

    memory = through(network.encoder, [5, 6, 7, 8, letters.end])
    future = torch.ones(3, 3, dtype=torch.bool).triu(1)
    states = through(network.decoder, [letters.start, 9, 10], memory=memory, tgt_mask=future)
    ours = network.logits(Batch.of([Example([5, 6, 7, 8], [9, 10])], letters))
    torch.testing.assert_close(ours, states @ network.embeddings.weight.T)


def test_batched_equals_single(network, letters):
    singles = [network.logits(Batch.of([example], letters)) for example in EXAMPLES]
    torch.testing.assert_close(network.logits(Batch.of(EXAMPLES, letters)), torch.cat(singles))


def test_a_prediction_sees_earlier_tokens_only(network, letters):
    one, other = (network.logits(Batch.of([Example([5], [6, 7, id_, 9])], letters)) for id_ in (8, 20))
    assert torch.isclose(one, other).all(dim=1).tolist() == [True, True, True, False, False]


def test_no_linear_layer_or_norm_sees_padding(network, letters):
    shapes = set()
    for module in network.modules():
        if isinstance(module, nn.Linear | nn.LayerNorm):
            module.register_forward_pre_hook(lambda _, inputs: shapes.add(inputs[0].shape[:-1]))
    network(Batch.of(EXAMPLES, letters))
    assert shapes == {(10,), (9,)}


@pytest.mark.parametrize("smoothing", [0.0, 0.2])
def test_the_loss_is_the_mean_over_real_tokens(network, letters, smoothing):
    batch = Batch.of(EXAMPLES, letters)
    surprise = -network.logits(batch).log_softmax(dim=1)
    labels = [10, 11, letters.end, 12, 13, 14, 15, letters.end, letters.end]
    expected = (1 - smoothing) * surprise[range(9), labels].mean() + smoothing * surprise.mean()
    torch.testing.assert_close(network(batch, smoothing), expected)


@pytest.mark.parametrize("kind", ["dropout", "attention_dropout", "activation_dropout"])
def test_each_dropout_acts_in_training_only(letters, kind):
    network = Transformer(ModelSettings(**SMALL, **{"dropout": 0, kind: 0.5}), len(letters))
    batch = Batch.of(EXAMPLES, letters)
    assert network(batch) != network(batch)
    network.eval()
    assert network(batch) == network(batch)


def test_sinusoids():
    expected = [math.sin(2), math.cos(2), math.sin(0.02), math.cos(0.02)]
    assert sinusoids(3, 4)[2].tolist() == pytest.approx(expected)
