import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from redraft.corpora.fingerprints import earlier_matches, fingerprint

KANJI = [chr(0x4E00 + i) for i in range(500)]


@given(st.lists(st.text(max_size=12), max_size=6))
def test_a_fingerprint_does_not_depend_on_its_neighbours(texts):
    together = fingerprint(texts, "en")
    assert together.tobytes() == b"".join(fingerprint([text], "en").tobytes() for text in texts)


def test_case_width_spacing_and_punctuation_do_not_count_and_short_texts_must_be_equal():
    texts = ["Room 12 is free.", "ＲＯＯＭ　１２ is  free !", "Room 13 is free.", "a", "b", "A"]
    assert earlier_matches(fingerprint(texts, "en"), 0.75)[0].tolist() == [-1, 0, -1, -1, -1, 3]


@pytest.mark.parametrize("length", [60, 400])
@pytest.mark.parametrize("shared", [0.3, 0.6, 0.9])
def test_sketches_estimate_the_jaccard_similarity(length, shared):
    rng, errors = random.Random(0), []
    for _ in range(200):
        first = "".join(rng.choices(KANJI, k=length))
        second = first[: int(shared * length)] + "".join(rng.choices(KANJI, k=length - int(shared * length)))
        a, b = ({f"^^{text}^^"[i : i + 3] for i in range(length + 2)} for text in (first, second))
        sketches = fingerprint([first, second], "ja")["sketch"]
        errors.append((sketches[0] == sketches[1]).mean() - len(a & b) / len(a | b))
    assert abs(np.mean(errors)) < 0.02
    assert np.std(errors) < 0.08
