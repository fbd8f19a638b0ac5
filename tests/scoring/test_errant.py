import json
import random
from pathlib import Path

import pytest

from redraft.corpora.edits import Edit, apply_edits
from redraft.corpora.errors import RedraftError
from redraft.corpora.m2 import apply_token_edits
from redraft.scoring import annotator, score
from redraft.scoring.tokens import tokenise
from redraft.scoring.windows import is_unwieldy, windows
from tests.notation import m2

SAMPLE = Path(__file__).parents[2] / "pipelines/recipes/sample/essays.train.jsonl"


def official(errant, source, target):
    edits = errant.annotate(errant.parse(" ".join(source)), errant.parse(" ".join(target)))
    return [(edit.o_start, edit.o_end, edit.c_str, edit.type) for edit in edits]


def test_edits_and_types_are_those_of_the_errant_package(errant):
    essays = [json.loads(line) for line in SAMPLE.read_bytes().splitlines()]
    texts = [(e["text"], apply_edits(e["text"], [Edit(*edit) for edit in e["edits"][0][1]])) for e in essays]
    pairs = [(tuple(tokenise(source)), tuple(tokenise(target))) for source, target in texts]
    rng = random.Random(0)
    for _ in range(150):  # repeats and swaps, where trimming could move an edit
        source = rng.choices(["the", "The", "cat", "cats", "is", "very", ",", "."], k=rng.randint(1, 9))
        target = list(source)
        for at in sorted(rng.sample(range(len(source)), min(2, len(source))), reverse=True):
            target[at : at + 2] = rng.choice(
                [target[at : at + 2][::-1], target[at : at + 1], ["the", *target[at : at + 2]]]
            )
        pairs.append((tuple(source), tuple(target)))
    assert annotator.find_edits(pairs, workers=1) == [official(errant, *pair) for pair in pairs]


def test_two_workers_find_what_one_finds(errant, monkeypatch):
    monkeypatch.setattr(annotator, "TOKENS_PER_BATCH", 5)
    pairs = [(("I", "has", str(i), "cat"), ("I", "have", str(i), "cats")) for i in range(20)]
    assert annotator.find_edits(pairs, workers=2) == annotator.find_edits(pairs, workers=1)


def test_a_long_document_with_two_changes_has_two_edits(errant):
    source = random.Random(0).choices(["we", "like", "the", "old", "town", "."], k=3000)
    target = ["cats" if i in (10, 2900) else word for i, word in enumerate(source)]
    assert [window.size < 9 for window in windows(source, target)] == [True, True]
    reference = m2(" ".join(source), "10 11 cats", "2900 2901 cats")
    assert score("errant", [" ".join(target)], [reference]).systems[0].counts == (2, 0, 0)


@pytest.mark.parametrize(
    "target", [["we", "go", "."] * 400, [f"x{i}" for i in range(900)], [f"x{i}" for i in range(55)], []]
)
def test_wild_output_is_aligned_in_bounded_windows(errant, target):
    source = [word for i in range(100) for word in ("we", f"w{i}", ".")]
    for window in windows(source, target):
        shared = set(source[window.start : window.end]) & set(target[window.target_start : window.target_end])
        assert not is_unwieldy(source, target, window) or not shared
    [edits] = annotator.find_edits([(tuple(source), tuple(target))])
    assert apply_token_edits(source, edits) == target


TWO_ANNOTATORS = [
    *m2("He go home .", "1 2 goes", ("-1 -1 -NONE-", 1)),
    *m2("She eat figs .", "-1 -1 -NONE-", ("1 2 eats", 1)),
]


@pytest.mark.parametrize("metric", ["errant", "m2"])
def test_by_document_one_annotator_is_chosen_for_all_sentences(errant, metric):
    hypothesis = ["He goes home .", "She eats figs ."]
    assert score(metric, hypothesis, [TWO_ANNOTATORS]).score == 1.0
    assert score(metric, hypothesis, [TWO_ANNOTATORS], bounds=[2], by="sentence").score == 1.0
    assert score(metric, hypothesis, [TWO_ANNOTATORS], bounds=[2]).systems[0].counts == (1, 1, 0)


def test_an_edit_across_sentences_counts_against_a_document_reference(errant):
    reference = m2("I like walking . Because it is calm .", "3 5 because")
    report = score("errant", ["I like walking", "because it is calm ."], [reference], bounds=[2])
    assert report.systems[0].counts == (1, 0, 0)


@pytest.mark.parametrize(
    ("mode", "counts"),
    [("correction", (1, 2, 1)), ("span-detection", (2, 1, 1)), ("token-detection", (3, 0, 1))],
)
def test_modes_on_m2_hypotheses(mode, counts):
    reference = m2("a b c d e", "0 1 x", "1 2 ?", "3 5 y")
    hypothesis = m2("a b c d e", "0 1 x", "1 2 z", "3 4 y")
    assert score("errant", hypothesis, [reference], mode=mode).systems[0].counts == counts


def test_text_references_and_scores_by_type(errant):
    report = score("errant", ["He goes back to home ."], [["He goes back home ."]], ["He go back to home ."])
    assert report.systems[0].types == {"PREP": (0, 0, 1), "VERB:SVA": (1, 0, 0)}
    assert {"errant", "spacy", "en_core_web_sm"} < report.versions.keys()


def test_without_the_model_errant_says_how_to_get_it_and_the_others_work(monkeypatch):
    monkeypatch.setattr("redraft.corpora.languages.english.MODEL", "no_such_model")
    reference = m2("He go .", "1 2 goes")
    with pytest.raises(RedraftError, match="python -m spacy download"):
        score("errant", ["He goes ."], [reference])
    assert score("errant", reference, [reference]).score == 1.0
    assert score("m2", ["He goes."], [reference], raw=True).score == 1.0
