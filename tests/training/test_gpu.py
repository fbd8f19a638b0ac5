"""What only a GPU can show. `benchmarks/gpu.sh` runs it."""

import pytest
import torch

from redraft.training import train
from redraft.training.machine import Machine
from redraft.training.optimiser import Optimiser, OptimiserSettings
from tests.training.toys import CONTEXTS, COPIES, ROWS, accuracy, batch_of, small_model

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
EVERYTHING = {"copying": True, "switches": True, "width": 48, "dropout": 0}


@pytest.mark.parametrize(
    ("context", "compiled"), [*((context, False) for context in CONTEXTS), ("decoder", True)]
)
def test_gradients_are_those_of_the_cpu(letters, context, compiled):
    model = small_model(letters, context=context, **EVERYTHING)

    def gradient(machine):
        with machine.autocast():
            loss = model.network.to(machine.device)(batch_of(model, ROWS, device=machine.device), 0.1)
        return torch.cat(
            [part.flatten().cpu() for part in torch.autograd.grad(loss, list(model.network.parameters()))]
        )

    expected = gradient(Machine.choose("cpu", "float32"))
    if compiled:
        model.network.compile_layers()
    for precision, tolerance in ("float32", 1e-3), ("bfloat16", 0.1):
        assert (gradient(Machine.choose("cuda", precision)) - expected).norm() < tolerance * expected.norm()


@pytest.mark.parametrize("kind", ["adam", "radam"])
def test_a_step_never_makes_the_host_wait(letters, kind):
    machine, model = Machine.choose(), small_model(letters, context="decoder", **EVERYTHING)
    optimiser = Optimiser(model.network.to(machine.device), OptimiserSettings(optimiser=kind), machine)
    losses = [optimiser.step([(batch_of(model, ROWS, device=machine.device), 0)], 0.01)]
    torch.cuda.set_sync_debug_mode("error")
    try:
        losses += [
            optimiser.step([(batch_of(model, ROWS, device=machine.device), 0)], 0.01) for _ in range(9)
        ]
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert losses[-1] < losses[0]


def test_a_run_picks_the_gpu_and_its_model_works_on_the_cpu(recipe, write_corpus, out):
    corpus = write_corpus({"copy": {"train": COPIES[60:], "validation": COPIES[:60]}})
    settings = {
        "runtime.device": "auto",
        "precision": "auto",
        "model.copying": True,
        "stages.first.steps": 300,
    }
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.max_memory_allocated()
    model = train(recipe, corpus, out, settings).model
    assert torch.cuda.max_memory_allocated() > before
    assert accuracy(model, COPIES[:60]) > 0.8
