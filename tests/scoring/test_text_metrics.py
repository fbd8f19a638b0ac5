import math
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.corpora.edits import Edit, apply_edits
from redraft.scoring import score
from redraft.scoring.character_edits import character_edits
from redraft.scoring.gleu import gleu


def plain_gleu(sources, references, hypotheses):
    """The definition, n-gram by n-gram."""

    def grams(text, n):
        return Counter(tuple(text[i : i + n]) for i in range(len(text) - n + 1))

    scores = []
    for round_ in range(500):
        rng = random.Random(round_ * 101)
        drawn = [choices[int(rng.random() * len(choices))] for choices in references]
        product = 1.0
        for n in range(1, 5):
            gain = whole = 0
            for s, r, h in (
                [grams(text, n) for text in row] for row in zip(sources, drawn, hypotheses, strict=True)
            ):
                gain += max(0, (h & r).total() - sum(min(h[g], s[g]) for g in h if g not in r))
                whole += h.total()
            product *= gain / whole if whole else 1
        scores.append(product**0.25 * min(1, math.exp(1 - sum(map(len, drawn)) / sum(map(len, hypotheses)))))
    return sum(scores) / 500


lines = st.text("ab", min_size=1, max_size=9)


@settings(max_examples=15)
@given(st.lists(st.tuples(lines, st.lists(lines, min_size=1, max_size=2), lines), min_size=1, max_size=3))
def test_gleu_is_its_definition_also_with_missing_references(rows):
    sources, references, hypotheses = zip(*rows, strict=True)
    columns = [[choices[i] if i < len(choices) else None for choices in references] for i in range(2)]
    expected = plain_gleu(sources, references, hypotheses)
    assert score("gleu", hypotheses, columns, sources, unit="char").score == pytest.approx(expected)
    spaced = [[line and " ".join(line) for line in text] for text in (hypotheses, *columns, sources)]
    assert score("gleu", spaced[0], spaced[1:3], spaced[3]).score == pytest.approx(expected)


def test_gleu_of_japanese_counts_characters_and_shows_the_source():
    report = score("gleu", ["私は学生です。"], [["私は学生です。"]], ["私わ学生です。"])
    assert (report.settings["unit"], report.score) == ("char", 1.0)
    assert report.source.score == pytest.approx(
        plain_gleu(["私わ学生です。"], [["私は学生です。"]], ["私わ学生です。"])
    )


@given(st.text("abc", max_size=12), st.text("abc", max_size=12))
def test_character_edits_give_the_target(source, target):
    assert apply_edits(source, [Edit(*edit) for edit in character_edits(source, target)]) == target


def test_an_edit_among_repeats_is_the_same_whatever_else_changes():
    assert (
        character_edits("x私はは行く。", "x私は行く。")[-1]
        == character_edits("x私はは行く。", "y私は行く！")[1]
    )


def test_character_f_takes_the_best_reference_and_a_missing_one_is_absent():
    sources = ["私わ学生でです。", "雨がふた。"]
    references = [["僕わ学生でです。", "雨がふった。"], ["私は学生です。", None]]
    report = score("char-f", ["私は学生でです!", "雨がふた。"], references, sources)
    assert report.systems[0].segments.tolist() == [[1, 1, 1], [0, 0, 1]]
    assert report.score == pytest.approx(1.25 / (1.25 + 1 + 0.25 * 2))


SOURCE = "朝から雨が降った。試合は続いたが、客は少なかった。また、風も強かった。"
REFERENCE = "朝から雨が降った。しかし、試合は続いた。ただし、客は少なかった。また、風も強かった。"


@pytest.mark.parametrize(
    ("hypothesis", "counts"),
    [
        (REFERENCE, (2, 0, 0)),
        (SOURCE, (0, 0, 2)),
        (SOURCE.replace("試合", "だが、試合"), (1, 0, 1)),  # another word of the class
        (SOURCE.replace("試合", "そのため、試合"), (0, 1, 2)),  # another class
        (SOURCE.replace("また、", "しかし、"), (0, 1, 2)),  # another sentence
        (SOURCE.replace("また、", "さらに、"), (0, 0, 2)),  # a synonym inserts nothing
        ("ところが試合は続いたが、客は少なかった。朝から雨が降った。", (1, 0, 1)),  # the sentence moved
    ],
)
def test_c_f1_compares_sentence_and_class(hypothesis, counts):
    report = score("c-f1", [hypothesis], [[REFERENCE]], [SOURCE])
    assert report.systems[0].counts == counts
    assert report.score == pytest.approx(2 * counts[0] / (2 * counts[0] + counts[1] + counts[2]))


def test_c_f1_in_english():
    report = score(
        "c-f1", ["It rained. But we left."], [["It rained. However, we left."]], ["It rained. We left."]
    )
    assert report.systems[0].types == {"contrast": (1, 0, 0)}


def test_gleu_does_not_depend_on_how_many_segments_it_takes_at_once(monkeypatch):
    rng = random.Random(0)
    source, output, other = (
        ["".join(rng.choices("abc", k=rng.randrange(20))) for _ in range(30)] for _ in range(3)
    )
    references = [[a, b][: 1 + i % 2] for i, (a, b) in enumerate(zip(output, other, strict=True))]
    [(whole, _)] = gleu(source, references, [output])
    monkeypatch.setattr("redraft.scoring.gleu._TOKENS_AT_ONCE", 25)
    assert gleu(source, references, [output])[0][0] == whole > 0
