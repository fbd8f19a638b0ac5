"""GLEU (Napoles et al., 2016): n-gram precision, less the n-grams that should have been changed."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from redraft.corpora.grouping import in_groups

ORDER = 4
ROUNDS = 500
_TOKENS_AT_ONCE = 8000  # of the source; their n-grams are sorted within the cache
Text = Sequence[Sequence[str]]  # each segment's words or characters
Array = NDArray[np.float64]
# A row of statistics: the hypothesis's length, the reference's, then ORDER numerators and ORDER denominators.


def gleu(source: Text, references: Sequence[Text], hypotheses: Sequence[Text]) -> list[tuple[float, Array]]:
    """For each hypothesis, the score and each segment's mean statistics. `references` is by segment.

    The score is the mean over rounds that each draw one reference for every segment.
    """
    available = np.array([len(choices) for choices in references])
    columns = [
        [choices[i] if i < len(choices) else () for choices in references] for i in range(available.max())
    ]
    groups = in_groups(range(len(source)), lambda i: len(source[i]) + 1, lambda _: _TOKENS_AT_ONCE)
    parts = (slice(group[0], group[-1] + 1) for group in groups)
    statistics = np.concatenate(  # (hypotheses, segments, references, statistics)
        [
            _statistics(source[part], [x[part] for x in columns], [x[part] for x in hypotheses])
            for part in parts
        ],
        1,
    )
    flat = statistics.reshape(len(hypotheses), -1, statistics.shape[-1])
    first = np.arange(len(source)) * len(columns)
    drawn = np.zeros(flat.shape[1])
    totals = []
    generator = np.random.RandomState()
    for round_ in range(ROUNDS if len(columns) > 1 else 1):
        # As a list, it gives the numbers of Python 2, which published scores use.
        generator.seed([round_ * 101])
        weights = np.zeros(flat.shape[1])
        weights[first + (generator.random_sample(len(source)) * available).astype(int)] = 1
        totals.append(weights @ flat)
        drawn += weights
    scores = from_totals(np.array(totals)).mean(axis=0)
    means = (statistics * (drawn / len(totals)).reshape(len(source), -1, 1)).sum(axis=2)
    return [(float(score), mean) for score, mean in zip(scores, means, strict=True)]


def from_totals(totals: Array) -> Array:
    """(..., statistics) to (...)."""
    length, wanted = totals[..., 0], totals[..., 1]
    numerators, denominators = totals[..., 2 : 2 + ORDER], totals[..., 2 + ORDER :]
    with np.errstate(divide="ignore", invalid="ignore"):
        precisions = np.where(denominators > 0, numerators / denominators, 1.0)
        brevity = np.where(length >= wanted, 0.0, 1 - wanted / length)
        scores: Array = np.exp(brevity + np.log(precisions).mean(axis=-1))
    return scores


def _statistics(source: Text, references: Sequence[Text], hypotheses: Sequence[Text]) -> Array:
    """The texts are laid end to end, and each n-gram of each segment is numbered, to count by array."""
    texts = [source, *references, *hypotheses]
    segments = len(source)
    lengths = np.array([[len(segment) for segment in text] for text in texts])
    numbers: dict[str, int] = defaultdict(count().__next__)
    tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(chain(*texts))), np.int64)
    text_of, segment_of = np.divmod(np.repeat(np.arange(lengths.size), lengths.ravel()), segments)
    # Tokens to the segment's end.
    room = np.repeat(np.cumsum(lengths), lengths.ravel()) - np.arange(len(tokens))

    result = np.zeros((len(hypotheses), segments, len(references), 2 + 2 * ORDER))
    result[..., 0] = lengths[1 + len(references) :, :, None]
    result[..., 1] = lengths[1 : 1 + len(references)].T
    places, grams = np.arange(len(tokens)), segment_of
    for n in range(ORDER):
        fits = room[places] > n
        places = places[fits]
        distinct, grams = np.unique(grams[fits] * len(numbers) + tokens[places + n], return_inverse=True)
        home = np.zeros(len(distinct), np.int64)
        home[grams] = segment_of[places]
        owner = text_of[places]
        in_source, *counts = (
            np.bincount(grams[owner == i], minlength=len(distinct)) for i in range(len(texts))
        )
        for r, in_reference in enumerate(counts[: len(references)]):
            for h, in_hypothesis in enumerate(counts[len(references) :]):
                left_in = np.minimum(in_hypothesis, in_source) * (in_reference == 0)
                gain = np.bincount(home, np.minimum(in_hypothesis, in_reference) - left_in, segments)
                result[h, :, r, 2 + n] = np.maximum(gain, 0)
        result[..., 2 + ORDER + n] = np.maximum(result[..., 0] - n, 0)
    return result
