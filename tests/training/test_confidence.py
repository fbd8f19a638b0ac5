import math
import random

import pytest

from redraft.corpora.edits import apply_edits
from redraft.corpora.errors import RedraftError
from redraft.training import Corrector
from redraft.training.correcting.confidence import Proposal
from redraft.training.decoding.cursor import Output
from tests.training.test_correcting import VOCABULARY, model_of


def written(*pieces):
    """A number is the probability of the token that follows it, or of the end. The others are certain."""
    tokens, doubts = [], {}
    for piece in pieces:
        if isinstance(piece, str):
            tokens += VOCABULARY.encode([piece])[0]
        else:
            doubts[len(tokens)] = math.log(piece)
    return Output(tokens, [doubts.get(i, 0.0) for i in range(len(tokens) + 1)])


@pytest.mark.parametrize(
    ("source", "pieces", "confidences"),
    [
        ("a cat and two dog", ("a ", 0.4, "rat and two dog", 0.8, "s", 0.5), [0.4, 0.4]),
        ("a cat and two dog", ("  a ", 0.4, "rat and t", 0.1, "wo dogs"), [0.4, 1]),
        ("in the the house", ("in the ", 0.3, "house"), [0.3]),
        ("I go home now", ("I go home", 0.6), [0.6]),
        ("雨だ。行く。", ("雨だ。", 0.5, "また、", 0.5, "行く。"), [0.25]),
        ("I very like it", ("I ", 0.3, "like it ", 0.9, "very much"), [0.3, 0.3]),
        ("Now I can see a cats", (0.5, "I can see a cats ", 0.5, "now"), [0.5, 0.5]),
        ("I phoned to  police", ("I phoned ", 0.1, " police"), [0.1]),
        ("I need not worry", ("I ", 0.4, "never need to worry"), [0.4, 0.4]),
        ("I needs not worry", ("I need not ", 0.4, "fear"), [1, 0.4]),
        ("We read King Lear now", ("We read ", 0.4, '"King Lear" now'), [0.4, 0.4]),
    ],
)
def test_an_edit_has_the_probability_of_its_tokens_and_the_next(source, pieces, confidences):
    found = Proposal(source, written(*pieces), VOCABULARY).edits
    assert [confidence for _, confidence in found] == pytest.approx(confidences)


def test_two_swapped_sentences_are_swapped_whole_or_not_at_all():
    source = "寺は京都にある。本尊は釈迦如来で、秘仏である。池もある。"
    proposal = Proposal(
        source, written("寺は京都にある。", 0.4, "池もある。本尊は釈迦如来で、秘仏である。"), VOCABULARY
    )
    assert proposal.text(0.3) == proposal.text(0) != proposal.text(0.5) == source


def test_any_tokens_give_the_output_when_all_edits_stand_and_the_source_when_none_does():
    rng = random.Random(0)
    for _ in range(300):
        source = "".join(rng.choices("ab 猫🙂.", k=rng.randint(1, 12))).strip()
        tokens = VOCABULARY.encode([source])[0]
        for _ in range(rng.randint(1, 3)):  # also in the middle of a character
            at = rng.randint(0, len(tokens))
            tokens[at : at + rng.randint(0, 2)] = rng.choices(
                VOCABULARY.ordinary.tolist(), k=rng.randint(0, 2)
            )
        proposal = Proposal(source, Output(tokens, [-0.1] * (len(tokens) + 1)), VOCABULARY)
        everything = apply_edits(source, [edit for edit, _ in proposal.edits])
        assert proposal.text(0) == proposal.text(1e-9) == everything
        assert proposal.text(0.95) == source


def test_a_corrector_withdraws_by_the_models_confidence_or_the_one_given():
    model = model_of()
    model = type(model)(model.config.deciding(0, 0.5), model.vocabulary, model.network)
    output = written("A ", 0.4, "rat sees two dog", 0.8, "s.")
    texts = {}
    for least in None, 0, 0.9:
        corrector = Corrector(model, min_confidence=least)
        corrector.decoder.decode = lambda *_: [output]
        texts[least] = corrector.correct("A cat sees two dog.").text
    assert texts == {None: "A cat sees two dogs.", 0: "A rat sees two dogs.", 0.9: "A cat sees two dog."}
    [found] = corrector.correct_at([0.5, 0, 0.9], ["A cat sees two dog."])
    assert [correction.text for correction in found] == list(texts.values())


@pytest.mark.parametrize("least", [-0.1, 50, math.nan])
def test_a_confidence_that_is_no_probability_is_refused(least):
    with pytest.raises(RedraftError, match="from 0 to 1"):
        Corrector(model_of(), min_confidence=least)
