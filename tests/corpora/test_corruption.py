"""Synthetic errors."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.corpora.corruption import Corruption, corrupt
from redraft.corpora.corruption.english_tags import past, plural, with_ing, with_s
from redraft.corpora.corruption.kinds import KINDS
from redraft.corpora.documents import Document, Origin
from tests.corpora.reading import corrected

LONG = "その町には大きな川が流れており昔から多くの人々が水運の仕事に関わって暮らしていた。鉄道が開通してからは川を使う船の数も少しずつ減っていった。"


def with_errors(language, rates, *texts, seed=0):
    return list(
        corrupt(
            [Document(Origin("f", i), None, text, id=str(i)) for i, text in enumerate(texts)],
            language,
            rates,
            seed,
        )
    )


@pytest.mark.parametrize(
    ("kind", "clean", "expected"),
    [
        (
            "tense",
            "We went to the coast. We stayed in a hotel and it was cheap.",
            "We went to the coast. We stay in a hotel and it is cheap.",
        ),
        (
            "tense",
            "She likes the sea. She swims and they are glad.",
            "She likes the sea. She swam and they were glad.",
        ),
        ("tense", "We went to the coast. We stayed there in 2019.", None),
        ("tense", "We like the coast. We stayed in a hotel.", None),
        (
            "pronoun",
            "My aunt sold her shop. She told her son about it.",
            "My aunt sold her shop. He told his son about it.",
        ),
        ("pronoun", "I bought two lamps. They are very bright.", "I bought two lamps. It is very bright."),
        ("pronoun", "I teach two boys. They are good students.", None),
        ("pronoun", "He met her there. She was late.", None),
        (
            "split",
            "I like walking in the park, because it is so calm.",
            "I like walking in the park. Because it is so calm.",
        ),
        ("agreement", "The dog barks and the cats are quiet.", "The dog bark and the cats is quiet."),
        ("noun-number", "I have many books and a lamp.", "I have many book and a lamps."),
        ("verb-form", "I want to swim and she has eaten.", "I want to swimming and she has eat."),
        ("word-order", "We often visit them.", "We visit often them."),
        ("capital", "Then I met Anna.", "then i met anna."),
        ("connective", "However, it rained. However, we went.", "However, it rained. We went."),
    ],
)
def test_english_errors(kind, clean, expected):
    [document] = with_errors("en", {kind: 1}, clean)
    assert (document.text, corrected(document)) == (expected or clean, clean)
    assert {edit.type for edit in document.annotations[0]} == ({kind} if expected else set())


def test_english_forms():
    assert [with_s(x) for x in ("go", "try", "play", "have", "wash")] == [
        "goes",
        "tries",
        "plays",
        "has",
        "washes",
    ]
    assert [past(x) for x in ("go", "try", "stop", "like", "visit")] == [
        "went",
        "tried",
        "stopped",
        "liked",
        "visited",
    ]
    assert [with_ing(x) for x in ("be", "see", "make", "die", "begin")] == [
        "being",
        "seeing",
        "making",
        "dying",
        "beginning",
    ]
    assert [plural(x) for x in ("child", "city")] == ["children", "cities"]


def test_words_that_go_leave_no_trace_in_spacing_or_capitals():
    clean = "The man in the shop spoke of the war, and of a friend from Spain. A boy who was at the door ran to the car."
    sources = [
        with_errors("en", {"determiner": 0.7, "preposition": 0.7, "comma": 1}, clean, seed=seed)[0].text
        for seed in range(20)
    ]
    assert any(text.startswith("Man") for text in sources)
    assert not [text for text in sources if re.search(r"  | [,.]|(^|\. )[a-z]", text)]


def test_japanese_faults_of_structure():
    assert with_errors("ja", {"run-on": 1}, LONG)[0].text == LONG.replace("ていた。", "ており、")
    assert with_errors("ja", {"run-on": 1}, "雨である。雪である。")[0].annotations == {0: []}
    assert with_errors("ja", {"swap": 1}, "一だ。二だ。三だ。")[0].text == "一だ。三だ。二だ。"
    stranger = "この果物は秋になると赤く色づく。"
    sources = {
        with_errors("ja", {"unrelated": 1}, "一だ。二だ。", stranger, seed=seed)[0].text for seed in range(9)
    }
    assert sources == {f"一だ。{stranger}二だ。", f"一だ。二だ。{stranger}"}


def test_japanese_typos():
    def typed(kind, clean):
        return {with_errors("ja", {kind: 1}, clean, seed=seed)[0].text for seed in range(60)}

    assert typed("deletion", "雨がふる。") == {"雨ふる。", "雨がる。", "雨がふ。"}
    assert {"雨がが降る。", "雨が降るる。"} < typed("insertion", "雨が降る。")
    assert {"雨を降る。", "雨が降れ。"} < typed("substitution", "雨が降る。")
    assert "その移行をみた。" in typed("kanji-conversion", "その意向をみた。")
    assert "その意向をみた。" not in typed("kanji-conversion", "その意向をみた。")


PIECES = {
    "en": [
        "He ",
        "she ",
        "was ",
        "the ",
        "in ",
        "walked ",
        "cats",
        ", because ",
        ". ",
        ". They are ",
        "However, ",
        "don't ",
        "\n",
        "  ",
        "\0",
        '"',
    ],
    "ja": ["雨である。", "しかし、", "意向を", "ガラスが", "割れた。", "「", "」", "\n", " ", "\0", LONG],
}


@pytest.mark.parametrize("language", PIECES)
@settings(max_examples=60)
@given(data=st.data())
def test_the_edits_give_back_the_clean_text_and_depend_on_the_seed_alone(language, data):
    texts = data.draw(
        st.lists(
            st.lists(st.sampled_from(PIECES[language]), max_size=25).map("".join), min_size=2, max_size=3
        )
    )
    rates = Corruption(scale=8).rates(language, ["gec", "ci", "other"])
    documents = with_errors(language, rates, *texts)
    assert list(map(corrected, documents)) == texts and documents == with_errors(language, rates, *texts)
    assert {edit.type for document in documents for edit in document.annotations[0]} <= set(KINDS[language])


def test_no_text_is_left_empty():
    assert all(with_errors("en", {"determiner": 1}, "The", seed=seed)[0].text for seed in range(9))
