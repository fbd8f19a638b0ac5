import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer

from redraft.training.vocabulary import Vocabulary, VocabularySettings, sample_targets

MARKED = "a </s> b <s> c <sep> d [gec_off]"
TEXTS = ["the cat sat on the mat", "雨だ。しかし、行く。", MARKED, "</s>", "<s>"] * 20


@pytest.fixture(scope="module", params=["bpe", "characters"])
def vocabulary(request):
    return Vocabulary.learn(TEXTS, VocabularySettings(kind=request.param)).with_switches(["gec"])


@settings(derandomize=True, deadline=None)
@given(st.text())
@example("𠮷田さんは髙島屋で🍣を買った。")
@example("  two  spaces .\r\n\ttab\x00\u2028\u3000e\u0301 ")
@example("<0x41>🍣<0xFF>")
def test_any_text_comes_back_exactly(vocabulary, text):
    assert vocabulary.decode(vocabulary.encode([text])[0]) == text


def test_special_tokens_in_a_text_stay_text_after_loading_too(vocabulary, tmp_path):
    vocabulary.save(tmp_path / "tokenizer.json")
    loaded = Vocabulary.load(tmp_path / "tokenizer.json", vocabulary.special)
    assert loaded.encode(TEXTS) == vocabulary.encode(TEXTS)
    for text, ids in zip(TEXTS, loaded.encode(TEXTS), strict=True):
        assert set(ids) <= set(loaded.ordinary)
        assert loaded.decode([loaded.start, *ids, loaded.end]) == text


def test_every_special_token_of_a_tokenizer_is_out_of_reach(vocabulary, tmp_path):
    vocabulary.save(tmp_path / "tokenizer.json")
    tokenizer = Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    special = {tokenizer.token_to_id(token) for token in ["<s>", "</s>", "<sep>", "[gec_off]"]}
    assert special <= set(tokenizer.encode(MARKED).ids)
    assert not special & set(Vocabulary(tokenizer, vocabulary.special).encode([MARKED])[0])


def test_bpe_makes_as_many_merges_as_asked():
    vocabulary = Vocabulary.learn(["abcd"] * 3 + ["ab"] * 3, VocabularySettings(size=1))
    assert vocabulary.outputs == 2 + 256 + 1
    assert [len(ids) for ids in vocabulary.encode(["ab", "abcd"])] == [1, 3]


@pytest.mark.parametrize(("limits", "lengths"), [({}, [1, 1, 3]), ({"size": 1}, [1, 3, 3])])
def test_rare_characters_are_spelled_in_bytes(limits, lengths):
    vocabulary = Vocabulary.learn(["雨雨雨雪雪風"], VocabularySettings(kind="characters", **limits))
    assert [len(ids) for ids in vocabulary.encode(["雨", "雪", "風"])] == lengths


def test_the_sample_spans_the_training_targets_of_all_tables(write_corpus):
    corpus = write_corpus(
        {
            "one": {"train": [("x", target) for target in "abcd"], "validation": [("x", "v")]},
            "two": {"train": [("x", target) for target in "efgh"]},
        }
    )
    assert list(sample_targets(corpus, ["one", "two"], VocabularySettings(sample_rows=4))) == list("aceg")


def test_bpe_learns_from_no_more_text_than_its_merges_need(write_corpus):
    corpus = write_corpus({"one": {"train": [("", letter * 300) for letter in "abcdefghi"]}})
    for kind, expected in ("bpe", "adg"), ("characters", "abcdefghi"):
        sample = sample_targets(corpus, ["one"], VocabularySettings(kind=kind, size=1))
        assert "".join(text[0] for text in sample) == expected
