import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from redraft.scoring import lattice, score
from tests.notation import m2


@pytest.mark.parametrize(
    ("reference", "hypothesis", "counts"),
    [
        (m2("We likes tea .", "1 2 like"), "We like tea . " * 60, (1, 1, 0)),
        (m2("raining again .", "0 0 It is"), "It is raining again .", (1, 0, 0)),
        # The paper's example: the reference's phrase edit takes in a token that did not change.
        (m2("feeds word into it .", "1 2 a word"), "feeds a word into it .", (1, 0, 0)),
        (m2("a b c d e f", "0 5 x b c d y"), "x b c d y f", (0, 2, 1)),
        (m2("a b c d e f"), "x b c y e f", (0, 1, 0)),
        (m2("I go home", "2 2 to"), "I go to to home", (1, 1, 0)),
        (m2("I go home", "2 2 to", "2 2 my"), "I go to my home", (2, 0, 0)),
        (m2("I go to home", "1 2 went||walked", "2 3 -NONE-"), "I walked home", (2, 0, 0)),
        (m2("I go home", "1 2 went", ("1 2 walk", 1)), "I walk home", (1, 0, 0)),
        (m2("I go home", "1 2 went", ("-1 -1 -NONE-", 1)), "I go home", (0, 0, 0)),
        (m2("I go home", "1 2 went"), "", (0, 1, 1)),
    ],
)
def test_counts(reference, hypothesis, counts):
    assert score("m2", [hypothesis], [reference]).systems[0].counts == counts


words = st.lists(st.sampled_from("abc"), max_size=6)


@settings(max_examples=200)
@given(words, words)
def test_the_lattice_holds_exactly_the_nodes_of_cheapest_alignments(source, hypothesis):
    def on_a_cheapest_path(i, j, weights):
        def distance(a, b):
            return Levenshtein.distance(a, b, weights=weights)

        return distance(source[:i], hypothesis[:j]) + distance(source[i:], hypothesis[j:]) == distance(
            source, hypothesis
        )

    nodes = itertools.product(range(len(source) + 1), range(len(hypothesis) + 1))
    expected = {node for node in nodes if any(on_a_cheapest_path(*node, (1, 1, cost)) for cost in (1, 2))}
    assert set(lattice.build_lattice(source, hypothesis)) == expected


def test_a_looping_document_gets_a_bounded_lattice_and_keeps_its_match():
    source = [f"w{i}" for i in range(600)]
    looped = ["x" if word == "w10" else word for word in source] * 4
    assert len(lattice.build_lattice(source, looped)) < lattice.MOST_NODES
    counts = score("m2", [" ".join(looped)], [m2(" ".join(source), "10 11 x")]).systems[0].counts
    assert counts == (1, 1, 0)
