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


def test_a_join_that_the_reference_wants_is_an_edit():
    reference = m2("I can not go .", "1 3 cannot")
    assert score("m2", ["I cannot go."], [reference], raw=True).systems[0].counts == (1, 0, 0)


def test_raw_text_on_every_side_is_refused_too():
    with pytest.raises(RedraftError, match=r"reference 1, line 1: .*--raw"):
        score("gleu", ["I like cats ."], [["I like cats."]], ["I like cat."])
    assert score("gleu", ["I like cats ."], [["I like cats."]], ["I like cat."], raw=True).score == 1


@pytest.mark.parametrize(
    "reference", [m2("私 わ 学 生 、 だ 。", "1 2 は"), m2("私 わ 学生 、 だ 。", "1 2 は")]
)
def test_japanese_against_m2_of_characters_or_words(reference):
    assert score("m2", ["私は学生、だ。"], [reference], raw=True).systems[0].counts == (1, 0, 0)
    with pytest.raises(RedraftError, match="--raw"):
        score("m2", ["私は学生、だ。"], [reference])
    with pytest.raises(RedraftError, match="English only"):
        score("errant", ["私は学生、だ。"], [reference], raw=True)
