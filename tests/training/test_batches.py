import numpy as np
import pytest

from redraft.training.batch_order import BatchOrder
from redraft.training.batches import Batches
from redraft.training.token_cache import TokenCache
from redraft.training.vocabulary import Vocabulary, VocabularySettings

LENGTHS = np.random.default_rng(0).integers(1, 40, 500).astype(np.int32)


def epoch(order, number):
    return [order.at(number * order.epoch_length + place).tolist() for place in range(order.epoch_length)]


def pairs(batches, vocabulary):
    def texts(packed):
        rows = packed.values.split(packed.packing.mask.sum(dim=1).tolist())
        return [vocabulary.decode(row.tolist()) for row in rows]

    found = (zip(texts(batch.source), texts(batch.prefix), strict=True) for batch in batches.first_epoch())
    return sorted(pair for batch in found for pair in batch)


@pytest.mark.parametrize("batch_tokens", [1, 30, 200, 10**6])
def test_every_example_comes_once_an_epoch_within_the_budget(batch_tokens):
    order = BatchOrder(LENGTHS, batch_tokens, seed=0)
    for batches in (epoch(order, 0), epoch(order, 1)):
        assert sorted(index for batch in batches for index in batch) == list(range(500))
        assert all(len(batch) == 1 or len(batch) * LENGTHS[batch].max() <= batch_tokens for batch in batches)


def test_batches_are_full_with_little_padding_and_not_in_order_of_length():
    batches = epoch(BatchOrder(LENGTHS, 200, seed=0), 0)
    assert LENGTHS.sum() > 0.85 * 200 * len(batches)
    longest = [LENGTHS[batch].max() for batch in batches]
    assert longest not in (sorted(longest), sorted(longest, reverse=True))


def test_a_position_names_the_same_batch_whatever_came_before():
    unbroken = BatchOrder(LENGTHS, 200, seed=0)
    batches = [unbroken.at(position).tolist() for position in range(200)]
    for position in (199, 3, 77):
        assert BatchOrder(LENGTHS, 200, seed=0).at(position).tolist() == batches[position]


def test_seed_and_epoch_both_change_who_shares_a_batch():
    groupings = {
        frozenset(map(frozenset, epoch(BatchOrder(LENGTHS, 200, seed), number)))
        for seed in (0, 1)
        for number in (0, 1)
    }
    assert len(groupings) == 4


def test_rows_of_all_tables_arrive_whole_and_long_ones_are_counted(write_corpus, letters, tmp_path):
    one = [(f"s{n}", f"t{n}") for n in range(1500)]
    two = [("", "a"), ("a", ""), ("a" * 9, "b" * 9), ("</s>", "<sep>"), ("[gec_off]", "<s>")]
    too_long = [("a" * 10, "b"), ("a", "b" * 10)]
    tables = {"one": {"train": one}, "empty": {"train": []}, "two": {"train": too_long + two}}
    cache = TokenCache(tmp_path / "cache", write_corpus(tables, shard_rows=1200), letters)
    batches = Batches(cache, list(tables), "train", max_length=10, batch_tokens=256, seed=0)
    assert (batches.examples, batches.too_long) == (1505, 2)
    assert pairs(batches, letters) == sorted(one + two)


def test_a_shard_is_tokenised_once(write_corpus, letters, tmp_path):
    corpus = write_corpus({"one": {"train": [("ab", "c")]}})
    TokenCache(tmp_path / "cache", corpus, letters).open("one", "train")
    (corpus.path / corpus.manifest.shards()[0].path).unlink()
    example = TokenCache(tmp_path / "cache", corpus, letters).open("one", "train")[0]
    assert [example.source, example.target] == letters.encode(["ab", "c"])


def test_the_cache_follows_the_shards_and_the_vocabulary(write_corpus, letters, tmp_path):
    bpe = Vocabulary.learn(["ab"] * 2, VocabularySettings())
    for text, vocabulary in [("ab", letters), ("ba", letters), ("ab", bpe)]:
        corpus = write_corpus({"one": {"train": [(text, text)]}})
        example = TokenCache(tmp_path / "cache", corpus, vocabulary).open("one", "train")[0]
        assert vocabulary.decode(example.source) == text
