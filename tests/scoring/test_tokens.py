import pytest
from hypothesis import given

from redraft.corpora.errors import RedraftError
from redraft.scoring import score
from redraft.scoring.tokens import project, tokenise
from tests.notation import m2, texts


@pytest.mark.parametrize(
    ("raw", "guide", "expected"),
    [
        ("I don't like the well-known shed.", "I do n't like the well-known shed .", None),
        ("I don't like the well-known shed.", "I do n't like the well - known shed .", None),
        ("I cannot go.Then it’s “fine”", 'I cannot go.Then it \'s " fine "', None),
        ("It’s 5km,ok", "It ’s 5km , ok", None),
        ("I hurt my self.", "I hurt myself .", "I hurt my self ."),
        ("I hurt myself.", "I hurt my self .", "I hurt myself ."),
        ("I don't go.", "I dont go .", "I do n't go ."),
        ("We went. Then left.", "We went.Then left .", "We went . Then left ."),
    ],
)
def test_raw_text_takes_the_guides_tokens_but_real_spacing_stays(raw, guide, expected):
    assert project(raw, [guide.split()]) == (expected or guide).split()


@given(texts, texts)
def test_projection_only_moves_boundaries(raw, guide):
    tokens = project(raw, [guide.split()])
    assert "".join(tokens) == "".join(raw.split())
    assert project(raw, [tokenise(raw)]) == tokenise(raw)


@pytest.mark.parametrize("metric", ["m2", "errant"])
def test_tokenisation_is_no_edit_with_raw_and_is_refused_without(errant, metric):
    reference = m2("I do n't like the well-known shed .")
    raw = ["I don't like the well-known shed."]
    assert score(metric, raw, [reference], raw=True).systems[0].counts == (0, 0, 0)
    with pytest.raises(RedraftError, match=r"hypothesis, line 1: .*--raw"):
        score(metric, raw, [reference])


def test_a_correction_is_cut_as_the_reference_cuts_it():
    reference = m2("a well know shed .", "1 3 well-known")
    assert score("m2", ["a well-known shed."], [reference], raw=True).systems[0].counts == (1, 0, 0)
