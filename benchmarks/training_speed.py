"""Real tokens a second of a training step, beside `transformers`' BART on the same batches.

Each contestant runs in a process of its own. The text is random, with the lengths of real sentences and
essays, so that no data is needed; a step's time does not depend on which tokens it sees.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch

from benchmarks.measure import Result, in_own_process
from redraft.training.data.batch_order import arrange
from redraft.training.data.framing import Example, Framing
from redraft.training.machine import Machine, keep_freed_memory
from redraft.training.model.settings import ModelSettings
from redraft.training.model.transformer import Transformer
from redraft.training.optimiser import Optimiser, OptimiserSettings
from redraft.training.vocabulary import Vocabulary, VocabularySettings

Step = Callable[[list[Example]], Any]
LIKE_BART = {"norm": "post", "positions": "learned", "embedding_norm": True}


class Case(NamedTuple):
    shape: dict[str, Any]
    vocabulary: int
    lengths: tuple[float, float]  # the median of a log-normal, and its sigma
    batch_tokens: int
    batch_rows: int | None = None
    cpu_steps: int = 40


SENTENCES, ESSAYS = (20, 0.65), (250, 0.12)
REVISION = {"width": 512, "heads": 8, "feed_forward": 2048, "encoder_layers": 4, "decoder_layers": 2}
BIG = {
    "width": 1024,
    "heads": 16,
    "feed_forward": 4096,
    "encoder_layers": 6,
    "decoder_layers": 6,
    "dropout": 0.3,
}
CASES = {
    "small": Case({}, 8000, SENTENCES, 4096),
    "revision": Case(REVISION, 12773, ESSAYS, 0, 32, cpu_steps=16),
    "big": Case(BIG, 8000, SENTENCES, 4 * 3584, cpu_steps=2),
}


def make_batches(case: Case, count: int) -> list[list[Example]]:
    random = np.random.default_rng(0)
    sources = np.clip(random.lognormal(np.log(case.lengths[0]), case.lengths[1], 30_000), 2, 400).astype(
        np.int32
    )
    targets = (sources * random.normal(1.02, 0.04, len(sources))).astype(np.int32).clip(1)
    order = arrange(
        np.maximum(sources, targets) + 1, [(len(sources), 1)], case.batch_tokens, case.batch_rows, random
    )

    def text(length: int) -> list[int]:
        return random.integers(300, case.vocabulary, length).tolist()

    return [[Example(text(sources[i]), [*text(targets[i]), 1], [0]) for i in rows] for rows in order[:count]]


def ours(case: Case, machine: Machine, copying: bool = False, compiled: bool = False) -> Step:
    settings = ModelSettings(**case.shape, **LIKE_BART, copying=copying)
    network = Transformer(settings, case.vocabulary, case.vocabulary).to(machine.device)
    if compiled:
        network.compile_layers()
    framing = Framing(Vocabulary.learn([], VocabularySettings(kind="characters")), settings)
    optimiser = Optimiser(network, OptimiserSettings(), machine)
    seeds = iter(range(10**6))
    return lambda examples: optimiser.step([(framing.batch(examples, machine.device), next(seeds))], 1e-4)


def theirs(case: Case, machine: Machine) -> Step:
    """With fused attention and AdamW, and the label smoothing and clipping that ours has."""
    from transformers import BartConfig, BartForConditionalGeneration

    shape = ModelSettings(**case.shape)
    sizes = {"attention_heads": shape.heads, "ffn_dim": shape.feed_forward}
    config = BartConfig(
        vocab_size=case.vocabulary,
        d_model=shape.width,
        encoder_layers=shape.encoder_layers,
        decoder_layers=shape.decoder_layers,
        **{f"{side}_{key}": value for side in ("encoder", "decoder") for key, value in sizes.items()},
        activation_function=shape.activation,
        dropout=shape.dropout,
        attention_dropout=shape.attention_dropout,
        activation_dropout=shape.activation_dropout,
        use_cache=False,
        pad_token_id=2,
    )
    model = BartForConditionalGeneration(config).to(machine.device).train()
    optimiser = torch.optim.AdamW(model.parameters(), 1e-4, fused=True)

    def pad(rows: list[list[int]], filler: int) -> torch.Tensor:
        longest = max(map(len, rows))
        return torch.tensor([row + [filler] * (longest - len(row)) for row in rows]).to(machine.device)

    def step(examples: list[Example]) -> None:
        source = pad([[*example.source, 1] for example in examples], 2)
        inputs = pad([example.prefix + example.labels[:-1] for example in examples], 2)
        labels = pad([example.labels for example in examples], -100)
        with machine.autocast():
            logits = model(source, source != 2, inputs).logits
            loss = torch.nn.functional.cross_entropy(
                logits.flatten(0, 1), labels.flatten(), label_smoothing=0.1
            )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()

    return step


def timed(work: Callable[[], Any]) -> float:
    wait = torch.cuda.synchronize if torch.cuda.is_available() else lambda: None
    wait()
    start = time.perf_counter()
    work()
    wait()
    return time.perf_counter() - start


def run(name: str, contestant: str) -> dict[str, float]:
    case, machine = CASES[name], Machine.choose()
    warm_up, steps = (20, 60) if machine.device.type == "cuda" else (case.cpu_steps // 2, case.cpu_steps)
    batches = make_batches(case, warm_up + steps)
    if contestant == "transformers":
        step = theirs(case, machine)
    else:
        keep_freed_memory()
        step = ours(case, machine, contestant == "pointer", contestant == "compiled")
    timed(lambda: list(map(step, batches[:warm_up])))
    seconds = timed(lambda: list(map(step, batches[warm_up:])))
    source, target = (
        sum(len(example[side]) + 1 - side for b in batches[warm_up:] for example in b) for side in (0, 1)
    )
    shape = ModelSettings(**case.shape)
    attention, feed_forward = 4 * shape.width**2, 2 * shape.width * shape.feed_forward
    weights = source * (
        shape.encoder_layers * (attention + feed_forward) + shape.decoder_layers * attention / 2
    )
    weights += target * (
        shape.decoder_layers * (1.5 * attention + feed_forward) + case.vocabulary * shape.width
    )
    return {"tokens": (source + target) / seconds, "flops": 6 * weights / seconds}


def matrix_rate(machine: Machine) -> float:
    size = 8192 if machine.device.type == "cuda" else 2048
    matrix = torch.randn(
        size, size, device=machine.device, dtype=torch.bfloat16 if machine.bfloat16 else torch.float32
    )
    return 2 * size**3 / statistics.median(timed(lambda: matrix @ matrix) for _ in range(9))


def results() -> Iterator[Result]:
    machine = Machine.choose()
    on_gpu, peak = machine.device.type == "cuda", matrix_rate(machine)
    for name in ("big", "revision", "small") if on_gpu else ("small", "revision"):
        peer = in_own_process(__name__, name, "transformers")
        for contestant in "plain", "pointer", *(["compiled"] if name == "big" else []):
            found = in_own_process(__name__, name, contestant)
            remark = (
                f"{found['flops'] / peak:.0%} of {peak / 1e9:,.0f} GFLOP/s, {' on '.join(machine.choice)}"
            )
            costs = 1e6 / found["tokens"], "transformers", 1e6 / peer["tokens"]
            yield Result(f"training step, {name}, {contestant}", *costs, remark, "µs a token")


if __name__ == "__main__":
    print(json.dumps(run(*sys.argv[1:])))
