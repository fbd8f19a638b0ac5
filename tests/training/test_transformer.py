import math

import pytest
import torch
from torch import nn

from redraft.training.machine import Machine
from redraft.training.model import attention, cpu_attention
from redraft.training.model.dropout import dropout
from redraft.training.model.layers import sinusoids
from redraft.training.model.packing import CPU
from redraft.training.optimiser import Optimiser, OptimiserSettings
from tests.training.toys import CONTEXTS, ROWS, batch_of, small_model

META = torch.device("meta")
every_option = pytest.mark.parametrize(
    "options",
    [
        {"context": context, "copying": extras, "switches": extras}
        for context in CONTEXTS
        for extras in (False, True)
    ],
    ids=str,
)


def predict(model, rows, tasks=()):
    return model.network.log_probabilities(batch_of(model, rows, tasks))


def gradients(model, loss):
    return torch.autograd.grad(loss, list(model.network.parameters()))


def torch_layer(layer):
    """The same weights in torch's own layer."""
    crosses = hasattr(layer, "cross_attention")
    theirs = (nn.TransformerDecoderLayer if crosses else nn.TransformerEncoderLayer)(
        12, 3, 20, dropout=0, norm_first=True
    )
    for ours, name in [
        (layer.self_attention, "self_attn"),
        *([(layer.cross_attention, "multihead_attn")] if crosses else []),
    ]:
        getattr(theirs, name).in_proj_weight.data = torch.cat([ours.query.weight, ours.key_value.weight])
        getattr(theirs, name).in_proj_bias.data = torch.cat([ours.query.bias, ours.key_value.bias])
        getattr(theirs, name).out_proj = ours.output
    theirs.linear1, theirs.linear2 = layer.feed_forward.expand, layer.feed_forward.output
    for number, norm in enumerate(
        (module for module in layer.modules() if isinstance(module, nn.LayerNorm)), 1
    ):
        setattr(theirs, f"norm{number}", norm)
    return theirs


def test_logits_equal_those_of_torchs_own_layers(letters):
    model = small_model(letters)
    table = model.network.embeddings.weight

    def through(stack, ids, **arguments):
        states = table[ids] * math.sqrt(12) + stack.positions[: len(ids)]
        for layer in stack.layers:
            states = torch_layer(layer)(states, **arguments)
        return stack.exit_norm(states)

    source, target = letters.encode(["abcd", "ef"])
    memory = through(model.network.encoder, [*source, letters.end])
    future = torch.ones(3, 3, dtype=torch.bool).triu(1)
    states = through(model.network.decoder, [letters.start, *target], memory=memory, tgt_mask=future)
    torch.testing.assert_close(
        predict(model, [("abcd", "ef")]), (states @ table[: letters.outputs].T).log_softmax(1)
    )


@every_option
def test_batched_equals_single_and_each_distribution_sums_to_one(letters, options):
    model = small_model(letters, **options)
    together = predict(model, ROWS)
    torch.testing.assert_close(together, torch.cat([predict(model, [row]) for row in ROWS]))
    torch.testing.assert_close(together.exp().sum(1), torch.ones(len(together)))
    assert together.shape == (sum(len(row[1]) + 1 for row in ROWS), letters.outputs)


@every_option
def test_the_fast_paths_give_the_plain_loss_and_gradients(letters, options, monkeypatch):
    model = small_model(letters, **options)
    batch = batch_of(model, ROWS)
    smoothing = 0 if options["copying"] else 0.2
    monkeypatch.setattr(cpu_attention, "_SCORES_AT_ONCE", 1)
    fast = model.network(batch, smoothing)
    monkeypatch.setattr(attention, "attend_on_cpu", attention.attend_fused)
    found = model.network.log_probabilities(batch)
    plain = nn.functional.cross_entropy(
        found, batch.labels.values[: batch.size], reduction="sum", label_smoothing=smoothing
    )
    torch.testing.assert_close(fast, plain)
    torch.testing.assert_close(gradients(model, fast), gradients(model, plain), atol=2e-4, rtol=1e-4)


def test_a_prediction_sees_earlier_tokens_only(letters):
    model = small_model(letters)
    one, other = (predict(model, [("a", f"bc{letter}e")]) for letter in "dh")
    assert torch.isclose(one, other).all(dim=1).tolist() == [True, True, True, False, False]


@pytest.mark.parametrize("context", CONTEXTS[1:])
def test_without_context_it_is_the_sentence_model(letters, context):
    model, plain = small_model(letters, context=context), small_model(letters)
    plain.network.load_state_dict(model.network.state_dict(), strict=False)
    bare = [row[:2] for row in ROWS]
    assert torch.equal(predict(model, bare), predict(plain, bare))
    changed = ~torch.isclose(predict(model, ROWS), predict(plain, bare), atol=1e-5).all(1)
    assert changed.tolist() == [len(row) > 2 for row in ROWS for _ in range(len(row[1]) + 1)]


@pytest.mark.parametrize("bfloat16", [False, True])
@pytest.mark.parametrize("gate", [-200.0, 200.0])
@pytest.mark.parametrize("context", CONTEXTS[1:])
def test_a_saturated_gate_and_no_context_leave_everything_finite(letters, bfloat16, gate, context):
    model = small_model(letters, context=context, copying=True)
    model.network.pointer.state_gate.bias.data.fill_(gate)
    for rows in ROWS, [row[:2] for row in ROWS]:
        with Machine(CPU, bfloat16).autocast():
            loss = model.network.train()(batch_of(model, rows), 0.1)
        loss.backward()
        assert loss.isfinite()
        assert all(p.grad.isfinite().all() for p in model.network.parameters() if p.grad is not None)


def test_bfloat16_gradients_point_the_way_of_float32s(letters):
    model = small_model(letters, context="decoder", copying=True)
    flat = []
    for bfloat16 in False, True:
        with Machine(CPU, bfloat16).autocast():
            loss = model.network(batch_of(model, ROWS), 0.1)
        flat.append(torch.cat([gradient.flatten() for gradient in gradients(model, loss)]))
    assert 0 < (flat[0] - flat[1]).norm() < 0.1 * flat[0].norm()


@every_option
def test_off_the_cpu_a_step_needs_no_value_on_the_host(letters, options):
    """The meta device takes a GPU's path, and fails on any read of a value or mix of devices."""
    model = small_model(letters, attention_dropout=0.1, **options)
    model.network.to(META).train()(batch_of(model, ROWS, device=META), 0.1).backward()
    assert all(parameter.grad.is_meta for parameter in model.network.parameters())


def test_accumulating_batches_is_one_larger_batch(letters):
    models = [small_model(letters, dropout=0) for _ in range(2)]
    models[1].network.load_state_dict(models[0].network.state_dict())
    moments = []
    for model, groups in zip(models, ([ROWS], [ROWS[:1], ROWS[1:]]), strict=True):
        optimiser = Optimiser(model.network, OptimiserSettings(), Machine(CPU, False))
        loss = optimiser.step([(batch_of(model, rows), 0) for rows in groups], 0.01)
        moments.append({"loss": loss, **optimiser.state()})
    torch.testing.assert_close(*moments)


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [
        ("linear", [1 / 2, 3 / 4, 2 / 4, 1 / 4]),
        ("inverse_sqrt", [1 / 2, 1, (2 / 3) ** 0.5, 0.5**0.5]),
        ("constant", [1 / 2, 1, 1, 1]),
    ],
)
def test_schedules(schedule, rates):
    settings = OptimiserSettings(learning_rate=1, warmup=2, schedule=schedule)
    assert [settings.rate(step + 1, step / 4) for step in range(4)] == pytest.approx(rates)


@pytest.mark.parametrize("kind", ["dropout", "attention_dropout", "activation_dropout"])
def test_each_dropout_acts_in_training_only(letters, kind):
    model = small_model(letters, **{"dropout": 0, kind: 0.5})
    batch = batch_of(model, ROWS)
    assert model.network(batch) == model.network(batch)
    assert model.network.train()(batch) != model.network(batch)


def test_dropout_masks_are_unbiased_and_independent():
    masks = torch.stack([dropout(torch.ones(2000), 0.3, True) for _ in range(400)])
    assert (masks == 0).float().mean() == pytest.approx(0.3, abs=0.005)
    assert masks.mean() == pytest.approx(1, abs=0.01)
    for matrix in masks, masks.T[:400]:  # between steps, and between units
        assert (torch.corrcoef(matrix) - torch.eye(400)).abs().max() < 0.3


def test_sinusoids():
    assert sinusoids(3, 4)[2].tolist() == pytest.approx(
        [math.sin(2), math.cos(2), math.sin(0.02), math.cos(0.02)]
    )
