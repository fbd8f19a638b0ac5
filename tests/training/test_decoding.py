import itertools
import random
import threading
from contextlib import nullcontext
from unittest.mock import patch

import pytest
import torch

from redraft.training import train
from redraft.training.data.framing import Example
from redraft.training.decoding import session as session_module
from redraft.training.decoding.beam import beam_search
from redraft.training.decoding.cursor import Cursor, Output, Source
from redraft.training.decoding.decoder import Decoder
from redraft.training.decoding.engine import Engine
from redraft.training.decoding.greedy import Drafter
from redraft.training.decoding.session import Session
from redraft.training.machine import Machine, has_avx2
from tests.training.toys import CONTEXTS, ROWS, WORDS, batch_of, small_model

FLOAT32 = Machine.choose("cpu", "float32")
every_option = pytest.mark.parametrize(
    "options",
    [
        {"context": c, "copying": copying, "switches": switches}
        for c in CONTEXTS
        for copying in (False, True)
        for switches in (False, True)
    ],
    ids=str,
)
rng = random.Random(0)
TEXTS = [
    ("".join(rng.choices("abcdefgh", k=rng.randint(1, 14))), *rng.sample(WORDS, i % 2)) for i in range(12)
]


def examples_of(engine, rows):
    encoded = map(engine.framing.vocabulary.encode, rows)
    return [Example(source, [], engine.framing.prefix(["gec"]), context) for source, *context in encoded]


def near(outputs, tolerance=1e-3):
    return [x and (x.tokens, pytest.approx(x.log_probabilities, abs=tolerance)) for x in outputs]


def uncached_greedy(model, row, keep_bias):
    """The whole model again for each token."""
    vocabulary, engine = model.vocabulary, Engine(model, FLOAT32)
    [example] = examples_of(engine, [row])
    source = Source(example.source, vocabulary.end, keep_bias, len(example.source) * 3 // 2 + 16)
    output, log_probabilities, cursor = [], [], Cursor()
    while len(output) < source.limit:
        batch = engine.framing.batch([example._replace(labels=[*output, vocabulary.end])])
        scores = model.network.log_probabilities(batch)[-1].detach()
        scores[vocabulary.start] = -torch.inf
        favour, unbiased = source.favour(cursor), scores.log_softmax(0)
        scores[favour.token] += favour.bonus
        token = int(scores.argmax())
        log_probabilities.append(0 if source.copies(cursor, token) else float(unbiased[token]))
        if token == vocabulary.end:
            return Output(output, log_probabilities)
        output.append(token)
        cursor = source.advance(cursor, token)
    return None


@every_option
@torch.inference_mode()
def test_cached_scores_equal_uncached_ones_however_tokens_are_fed(letters, options):
    model = small_model(letters, **options)
    engine, rows = Engine(model, FLOAT32), [row for row in ROWS if len(row[1]) > 3]
    expected = model.network.log_probabilities(batch_of(model, rows, ["gec"])).split(
        [len(row[1]) + 1 for row in rows]
    )
    examples = examples_of(engine, [(source, *context) for source, _, *context in rows])
    session, prefix, (first, second) = (
        Session(engine, examples),
        examples[0].prefix,
        letters.encode([row[1] for row in rows]),
    )

    def check(wanted, *arguments):
        torch.testing.assert_close(
            session.feed(*arguments).log_softmax(1)[:, : letters.outputs],
            torch.cat(wanted),
            atol=1e-4,
            rtol=1e-4,
        )

    check([expected[0][:3], expected[1][:1]], [prefix + first[:2], prefix], [0, 0], len(prefix) - 1)
    session.feed([[9, 9, 9], [9, 9]], [len(prefix) + 2, len(prefix)])  # a draft that is then rejected
    check([expected[0][3:4], expected[1][1:]], [first[2:3], second], [len(prefix) + 2, len(prefix)])
    session.keep([0, 0], [0])
    check([expected[0][4:], expected[0][4:5]], [first[3:], first[3:4]], [len(prefix) + 3] * 2, 0, [2])


def drafting(is_on):
    return nullcontext() if is_on else patch.object(Drafter, "draft", return_value=[])


@pytest.mark.parametrize("beam", [1, 2])
def test_batches_side_by_side_equal_one_batch_and_leave_the_threads_as_they_were(letters, beam, monkeypatch):
    engine = Engine(small_model(letters, context="decoder", copying=True), FLOAT32)
    examples, before = examples_of(engine, TEXTS), torch.get_num_threads()
    expected, lanes, feed = Decoder(engine, beam).decode(examples), set(), Session.feed
    monkeypatch.setattr("redraft.training.decoding.decoder._ROWS", {"cpu": 2})
    monkeypatch.setattr(Session, "feed", lambda *given: lanes.add(threading.get_ident()) or feed(*given))
    torch.set_num_threads(2)
    try:
        assert Decoder(engine, beam).decode(examples) == near(expected)
        assert (len(lanes), torch.get_num_threads()) == (2, 2)
    finally:
        torch.set_num_threads(before)


@every_option
def test_drafted_batched_and_beam_one_all_equal_plain_greedy(letters, options):
    model = small_model(letters, **options)
    engine, bias = (
        Engine(model, FLOAT32),
        0.0 if options["copying"] else 2.5,
    )  # so that some drafts hold and some fail
    examples = examples_of(engine, TEXTS)
    with drafting(False):
        plain = [Decoder(engine).decode([example], bias)[0] for example in examples]
    assert plain[:3] == near(uncached_greedy(model, row, bias) for row in TEXTS[:3])
    assert Decoder(engine).decode(examples, bias) == near(plain)
    sources = [Source(e.source, letters.end, bias, len(e.source) * 3 // 2 + 16) for e in examples]
    with torch.inference_mode():
        found = beam_search(Session(engine, examples), sources, examples[0].prefix, 1)
    # Beam search does not spread the probability of a banned token over the others.
    assert [(tokens[:-1], logs) if tokens else None for tokens, logs in found] == near(plain, 0.1)
    assert Decoder(engine, 3).decode(examples, bias) == near(
        Decoder(engine, 3).decode([e], bias)[0] for e in examples
    )


@pytest.mark.parametrize("options", [{}, {"context": "decoder", "copying": True, "switches": True}], ids=str)
@pytest.mark.parametrize("keep_bias", [0.0, 1.0, -1.0])
@torch.inference_mode()
def test_a_wide_beam_finds_the_exhaustive_best(letters, options, keep_bias):
    model = small_model(letters, **options)
    engine, tiny = Engine(model, FLOAT32), letters.encode(["abc"])[0]
    engine.banned = torch.tensor([i for i in range(384) if i not in (*tiny, letters.end)])
    examples = examples_of(engine, [("ab", "c"), ("cab",), ("bb", "a")])
    sources = [Source(example.source, letters.end, keep_bias, 5) for example in examples]
    outputs = [[*tokens, letters.end] for n in range(5) for tokens in itertools.product(tiny, repeat=n)]

    def exhaustive(example, source):
        batch = engine.framing.batch([example._replace(labels=output) for output in outputs])
        scores = model.network.log_probabilities(batch).gather(1, batch.labels.values[: batch.size, None])[
            :, 0
        ]
        means = []
        for output, own in zip(outputs, scores.split(list(map(len, outputs))), strict=True):
            favours = map(source.favour, itertools.accumulate(output, source.advance, initial=Cursor()))
            means.append(
                (
                    own.sum()
                    + sum(f.bonus for f, token in zip(favours, output, strict=False) if f.token == token)
                )
                / len(output)
            )
        return outputs[means.index(max(means))]

    found = beam_search(Session(engine, examples), sources, examples[0].prefix, 200)
    assert [output.tokens for output in found] == list(map(exhaustive, examples, sources))


def test_drafting_a_trained_model_saves_most_passes_and_the_bias_moves_its_edits(
    recipe, write_corpus, out, monkeypatch
):
    def correct(text):
        return text.replace("a", "x").replace("b", "").replace("c", "yc")

    words = ["".join(rng.choices("abcdefghijklmnopqr", k=rng.randint(6, 10))) for _ in range(1500)]
    corpus = write_corpus({"copy": {"train": [(word, correct(word)) for word in words[30:]]}}, 2000)
    settings = {
        "model.copying": True,
        "model.max_length": 32,
        "stages.first.steps": 300,
        "stages.first.batch_tokens": 256,
    }
    engine = Engine(train(recipe, corpus, out, settings).model, FLOAT32)
    examples, passes, feed = examples_of(engine, [(word,) for word in words[:30]]), [], Session.feed
    monkeypatch.setattr(
        session_module.Session, "feed", lambda *arguments: passes.append(1) or feed(*arguments)
    )
    counts, outputs = [], []
    for draft in False, True:
        passes.clear()
        with drafting(draft):
            outputs.append([Decoder(engine).decode([example])[0].tokens for example in examples])
        counts.append(len(passes))
    assert outputs[0] == outputs[1] != [example.source for example in examples]
    assert counts[1] < counts[0] / 2
    assert [x.tokens for x in Decoder(engine).decode(examples, 50)] == [x.source for x in examples]


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_scores_in_less_precision_are_near_float32s(letters, precision):
    if precision == "int8" and not has_avx2():
        pytest.skip("this CPU has no AVX2")
    model, scores = small_model(letters, context="decoder", copying=True), []
    for machine in FLOAT32, Machine.choose("cpu", precision):
        engine = Engine(model, machine)
        examples = examples_of(engine, TEXTS)
        with torch.inference_mode(), machine.autocast():
            scores.append(
                Session(engine, examples)
                .feed([e.prefix + e.source for e in examples], [0] * len(examples))
                .softmax(1)
            )
    assert 0 < (scores[0] - scores[1]).abs().max() < 0.1


def test_float32_weights_laid_out_for_onednn_give_the_same_output(letters, monkeypatch):
    model = small_model(letters, context="decoder", copying=True)
    plain = Engine(model, FLOAT32)
    monkeypatch.setattr("redraft.training.decoding.fixed_linear._WORTH_LAYING_OUT", 1)
    laid_out, examples = Engine(model, FLOAT32), examples_of(plain, TEXTS)
    assert laid_out.output._weight.is_mkldnn == has_avx2()
    assert Decoder(laid_out).decode(examples, 2) == near(Decoder(plain).decode(examples, 2))
