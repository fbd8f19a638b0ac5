from collections import Counter

import numpy as np
import pytest

from redraft.training.data.batch_order import arrange
from redraft.training.data.batches import Batches, BatchSettings, Place
from redraft.training.data.framing import Example, Framing
from redraft.training.data.masking import Masking
from redraft.training.data.token_cache import TokenCache
from redraft.training.model.settings import ModelSettings
from redraft.training.model.transformer import Transformer
from redraft.training.vocabulary import Vocabulary, VocabularySettings

LENGTHS = np.random.default_rng(0).integers(1, 60, 3000).astype(np.int32)


def epoch(groups=((3000, 1),), tokens=400, rows=None, seed=0):
    return arrange(LENGTHS, groups, tokens, rows, np.random.default_rng(seed))


@pytest.fixture
def batches(write_corpus, letters, tmp_path):
    def make(tables, model=None, **settings):
        cache = TokenCache(
            tmp_path / "cache", write_corpus({k: {"train": v} for k, v in tables.items()}, 2), letters
        )
        framing = Framing(letters, ModelSettings(**model or {}))
        return Batches(dict.fromkeys(tables, 1), "train", cache, framing, BatchSettings(**settings), (0,))

    return make


def spelled(vocabulary, batches):
    examples = [example for batch in batches.once() for example in batch]
    return sorted(tuple(map(vocabulary.decode, (e.source, e.labels, *e.context))) for e in examples)


def test_every_example_comes_once_in_full_batches_with_little_padding():
    found = epoch()
    assert sorted(np.concatenate(found)) == list(range(3000))
    padded = [len(batch) * LENGTHS[batch].max() for batch in found]
    assert max(padded) <= 400
    assert LENGTHS.sum() > 0.99 * sum(padded) > 0.85 * 400 * len(found)
    longest = [LENGTHS[batch].max() for batch in found]
    assert longest != sorted(longest, reverse=True)
    assert {frozenset(batch) for batch in found} != {frozenset(batch) for batch in epoch(seed=1)}


def test_batches_by_rows():
    assert sorted(map(len, epoch(rows=32))) == [3000 % 32] + [32] * (3000 // 32)


def test_a_weight_is_how_often_each_row_comes():
    seen = Counter(np.concatenate(epoch([(1000, 2.5), (2000, 0.1)])).tolist())
    assert Counter(seen[i] for i in range(1000)) == {2: 500, 3: 500}
    assert Counter(seen[i] for i in range(1000, 3000)) == {0: 1800, 1: 200}


def test_a_place_names_the_same_batch_whatever_came_before(batches):
    tables = {"t": [("a" * (i % 7), f"{i}") for i in range(40)]}
    walked, jumped, place = batches(tables, batch_tokens=20), batches(tables, batch_tokens=20), Place()
    for _ in range(walked.count() + 2):
        walked.at(place)
        place = walked.after(place)
    assert place == (1, 2)
    assert walked.at(place) == jumped.at(place) != jumped.at(Place(0, 2))


def test_rows_of_all_tables_arrive_whole_and_long_ones_are_counted(batches, letters):
    fitting = [("", "a"), ("abcdefg", "雨"), ("b", "abcdefg")]
    found = batches(
        {"one": [*fitting[:2], ("a" * 8, "b")], "two": [("c", "a" * 8), fitting[2]]}, {"max_length": 8}
    )
    assert (found.examples, found.too_long, spelled(letters, found)) == (3, 2, sorted(fitting))


@pytest.mark.parametrize(
    ("model", "settings", "expected"),
    [
        ({"context": "decoder"}, {}, [("a", "b"), ("c", "d", "ffff")]),
        (
            {"context": "decoder", "context_sentences": 2, "max_length": 7},
            {},
            [("a", "b"), ("c", "d", "e", "ffff")],
        ),
        ({"context": "decoder", "context_sentences": 2, "max_length": 6}, {}, [("a", "b")]),
        ({"context": "concat", "max_length": 7}, {}, [("a", "b"), ("c", "d", "ffff")]),
        ({"context": "concat", "max_length": 6}, {}, [("a", "b")]),
        ({"context": "decoder"}, {"context": False}, [("a", "b"), ("c", "d")]),
        ({}, {}, [("a", "b"), ("c", "d")]),
    ],
)
def test_context_is_the_nearest_sentences_and_counts_towards_the_length(
    batches, letters, model, settings, expected
):
    assert (
        spelled(letters, batches({"t-document": [("a", "b"), ("c", "d", "e", "ffff")]}, model, **settings))
        == expected
    )


def test_every_use_of_context_gets_the_same_batches(batches):
    tables = {"t-document": [("a" * (i % 7), f"{i}", "c" * (i % 11)) for i in range(40)]}
    found = [
        [
            [example.labels for example in batch]
            for batch in batches(tables, {"context": use}, batch_tokens=20).once()
        ]
        for use in ("none", "concat", "encoder", "decoder")
    ]
    assert found[1:] == found[:1] * 3


def test_special_tokens_in_a_text_stay_text_in_the_models_input(batches, letters):
    text, model = "[gec_off] <sep> </s>", {"context": "concat", "switches": True}
    [examples] = batches({"gec-document": [(text, text, text)]}, model).once()
    batch = Framing(letters, ModelSettings(**model)).batch(examples)

    def special(packed):
        return [i for i in packed.values[: packed.packing.real].tolist() if i not in letters.ordinary]

    assert special(batch.source) == [letters.separator, letters.end]
    assert special(batch.inputs) == [letters.start, *letters.switch_ids(["gec"])]
    assert special(batch.labels) == [letters.end]
    assert batch.scored[0] == 2


@pytest.mark.parametrize(("preset", "masked", "foreign"), [("mapgn", 0.4, 0), ("mass", 0.8, 0.1)])
def test_masking_hides_half_the_text_in_one_span(letters, preset, masked, foreign):
    tokens = list(range(1000, 5000))
    source, labels, prefix, _ = Masking.model_validate(preset).apply(
        tokens, [0], letters, np.random.default_rng(0)
    )
    start = tokens.index(labels[0])
    assert (labels, prefix) == (tokens[start : start + 2000], [0, tokens[start - 1]])
    assert source[:start] + source[start + 2000 :] == tokens[:start] + tokens[start + 2000 :]
    shown = np.array(source[start : start + 2000])
    shares = [np.mean(x) for x in (shown == letters.mask, np.isin(shown, letters.ordinary), shown == labels)]
    assert shares == pytest.approx(
        [masked, foreign, (1 - masked) / 3 if preset == "mapgn" else 0.1], abs=0.03
    )


def test_unpaired_text_is_masked_afresh_each_epoch(batches):
    found = batches({"t-unpaired": [("abcdefgh" * 9,) * 2]})
    assert found.at(Place(0)) != found.at(Place(1)) == found.at(Place(1))


def test_a_shard_is_tokenised_once_for_each_vocabulary(write_corpus, letters, tmp_path):
    corpus = write_corpus({"t": {"train": [("abab", "b")]}})
    merged = Vocabulary.learn(["abab"] * 3, VocabularySettings())
    caches = [TokenCache(tmp_path / "cache", corpus, vocabulary) for vocabulary in (letters, merged)]
    first = [cache.open("t", "train", ("source",))[0] for cache in caches]
    next(corpus.path.rglob("*.parquet")).unlink()
    assert [cache.open("t", "train", ("source",))[0] for cache in caches] == first
    assert [len(ids) for (ids,) in first] == [4, 1]


def test_edit_weight_falls_on_the_labels_that_leave_the_source(letters):
    [source, target], framing = letters.encode(["abcd", "abxcd"]), Framing(letters, ModelSettings())
    example = Example(source, [*target, letters.end], framing.prefix([]))
    plain, weighted = (framing.batch([example], edit_weight=weight) for weight in (1, 3))
    assert weighted.weights.tolist() == [1, 1, 3, 3, 1, 1]
    network = Transformer(ModelSettings(width=8, heads=2), len(letters), letters.outputs).eval()
    losses = -network.log_probabilities(plain)[range(6), example.labels]
    assert network(weighted).item() == pytest.approx(
        (network(plain) + 2 * losses[2:4].sum()).item(), rel=1e-5
    )
