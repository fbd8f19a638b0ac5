import numpy as np
import pytest
from scipy import stats

from redraft.scoring import score
from redraft.scoring.counts import Counts

SOURCES, REFERENCES = ["abc"] * 200, [["xbc"] * 200]


def system(right):
    return ["xbc" if i in right else "abz" for i in range(200)]


def test_the_interval_is_near_the_binomial_one_and_widens_with_documents_that_agree():
    half = system(range(100))
    by_line = score("char-f", half, REFERENCES, SOURCES).systems[0]
    assert by_line.interval == pytest.approx(np.array(stats.binom.interval(0.95, 200, 0.5)) / 200, abs=0.011)
    by_document = score("char-f", half, REFERENCES, SOURCES, bounds=[20] * 10, by="sentence").systems[0]
    assert by_document.score == by_line.score
    assert by_document.interval[0] <= 0.3


def test_paired_tests_tell_a_real_gain_from_noise():
    systems = {"a": range(100), "better": range(115), "same": range(100), "other": range(99, 200)}
    report = score("char-f", {name: system(right) for name, right in systems.items()}, REFERENCES, SOURCES)
    first, better, same, other = report.systems
    assert better.interval[0] < first.interval[1]  # only pairing shows this gain
    assert better.difference.bootstrap_p < 0.01 < 0.5 < other.difference.bootstrap_p
    assert (same.difference.bootstrap_p, same.difference.t_test_p) == (1, 1)
    own = [[Counts(*row).f(0.5) for row in found.segments] for found in (better, first)]
    assert better.difference.t_test_p == pytest.approx(stats.ttest_rel(*own).pvalue)
