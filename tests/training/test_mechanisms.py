"""Tasks that only context, copying or switches can solve."""

import random

import pytest

from redraft.training import train
from tests.training.toys import CONTEXTS, COPIES, WORDS, accuracy

QUICK = {"model.dropout": 0, "stages.first.batch_tokens": 256, "stages.first.learning_rate": 0.005}


@pytest.mark.parametrize("context", CONTEXTS)
def test_an_answer_that_is_only_in_the_previous_sentence(recipe, write_corpus, out, context):
    rng = random.Random(0)
    rows = []
    for word in WORDS:
        older, nearest = rng.choices("wxyz", k=2)
        rows.append((word[:2], word[0] + nearest, older, word[1:] + nearest))
    corpus = write_corpus({"t-document": {"train": rows[200:]}})
    stage = {"model.context": context, "stages.first.tables": "t-document", "stages.first.steps": 400}
    model = train(recipe, corpus, out, QUICK | stage).model
    held_out = [(source, target, nearest) for source, target, _, nearest in rows[:200]]
    shuffled = [(*row[:2], other[2]) for row, other in zip(held_out, rng.sample(held_out, 200), strict=True)]
    chance = pytest.approx(0.25, abs=0.1)
    assert accuracy(model, held_out) == chance if context == "none" else accuracy(model, held_out) >= 0.95
    assert accuracy(model, shuffled) == chance


def test_only_a_pointer_copies_characters_that_it_never_saw(recipe, write_corpus, tmp_path):
    rng = random.Random(0)
    seen = [chr(0x4E00 + i) for i in rng.sample(range(4000), 150)] + list("abcdefghijklmnopqrstuvwxyz")
    words = ["".join(rng.choices(seen, k=rng.randint(1, 4))) for _ in range(2000)]
    corpus = write_corpus({"copy": {"train": [(word, word) for word in words]}}, 2000)
    strangers = [*"ABCDEFGHIJKLMNOP012", *({chr(0x4E00 + i) for i in range(0, 4000, 400)} - set(seen))]
    triples = (
        rng.sample([rng.choice(sorted(strangers)), *rng.choices(seen[-26:], k=2)], 3) for _ in range(200)
    )
    unseen = [("".join(triple),) * 2 for triple in triples]
    settings = QUICK | {"vocabulary.size": 30, "stages.first.steps": 400}
    plain, pointer = (
        train(recipe, corpus, tmp_path / str(x), settings | {"model.copying": x}).model for x in (False, True)
    )
    assert accuracy(plain, unseen) < 0.2  # it can spell a new kanji whose bytes it knows
    assert accuracy(pointer, unseen) > 0.6  # 0.75 to 0.97, by the seed and the processor's rounding


def test_switches_choose_the_task(recipe, write_corpus, out):
    tasks = {"gec": lambda word: word.replace("a", "x"), "ci": lambda word: f"y{word}"}
    tasks["gec-ci"] = lambda word: tasks["ci"](tasks["gec"](word))
    corpus = write_corpus(
        {name: {"train": [(w, task(w)) for w in WORDS[60:]]} for name, task in tasks.items()}
    )
    stage = {
        "model.switches": True,
        "model.copying": True,
        "stages.first.tables": list(tasks),
        "stages.first.steps": 500,
    }
    model = train(recipe, corpus, out, QUICK | stage).model
    words = [word for word in WORDS[:60] if "a" in word]
    for name, task in tasks.items():
        assert accuracy(model, [(word, task(word)) for word in words], name.split("-")) >= 0.95
    assert accuracy(model, [(word, tasks["gec"](word)) for word in words], ["ci"]) == 0


def test_context_parts_rest_until_a_stage_reads_context_and_then_start_from_the_source_parts(
    recipe, write_corpus, tmp_path
):
    corpus = write_corpus({"copy": {"train": COPIES}, "t-document": {"train": [("a", "b", "c")]}})
    second = {"tables": "t-document", "steps": 1, "learning_rate": 1e-9}
    settings = {"model.context": "decoder", "stages.first.steps": 30, "stages.second": second}
    weights = train(recipe, corpus, tmp_path / "run", settings).model.network.state_dict()
    twins = {
        name: name.replace("context_encoder", "encoder").replace("context_gate.attention", "cross_attention")
        for name in weights
    }
    assert sum(name != twin for name, twin in twins.items()) > 10
    assert all((weights[name] - weights[twin]).abs().max() < 1e-6 for name, twin in twins.items())
    assert (weights["decoder.layers.0.context_gate.gate.bias"].sigmoid() > 0.9).all()
