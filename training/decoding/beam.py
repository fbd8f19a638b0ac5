"""Beam search for the output with the best mean log-probability a token."""

import math
from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from redraft.training.decoding.cursor import Cursor, Output, Source
from redraft.training.decoding.session import Session


class _Hypothesis(NamedTuple):
    score: float
    output: Output
    cursor: Cursor


def beam_search(session: Session, sources: Sequence[Source], prefix: list[int], width: int) -> list[Output]:
    """Each output ends with the end token, unless no hypothesis ended within its limit."""
    best = [(-math.inf, Output([], []))] * len(sources)
    beams = {number: [_Hypothesis(0.0, Output([], []), Cursor())] for number in range(len(sources))}
    length = 0
    while beams:
        live = [(sources[number], hypothesis) for number, beam in beams.items() for hypothesis in beam]
        fed = [hypothesis.output.tokens[-1:] or prefix for _, hypothesis in live]
        start, skip = (len(prefix) + length - 1, 0) if length else (0, len(prefix) - 1)
        scores = session.feed(fed, [start] * len(live), skip, [len(beam) for beam in beams.values()])
        totals = session.log_totals(scores)
        values, ids = session.best(
            scores, [source.favour(hypothesis.cursor) for source, hypothesis in live], width
        )
        gains, tokens = (values - totals).tolist(), ids.tolist()
        length += 1

        going: dict[int, list[_Hypothesis]] = {}
        parents, first = [], 0
        for number, beam in beams.items():
            source, rows = sources[number], range(first, first + len(beam))
            first += len(beam)
            options = (
                (live[i][1].score + gain, i, token, gain)
                for i in rows
                for gain, token in zip(gains[i], tokens[i], strict=True)
            )
            for score, i, token, gain in nlargest(width, options):
                _, (before, log_probabilities), cursor = live[i][1]
                own = 0.0 if source.copies(cursor, token) else gain
                output = Output([*before, token], [*log_probabilities, own])
                if token == source.tokens[-1]:
                    best[number] = max(best[number], (score / length, output))
                elif length < source.limit and source.ceiling(score, length) > best[number][0]:
                    child = _Hypothesis(score, output, source.advance(cursor, token))
                    going.setdefault(number, []).append(child)
                    parents.append(i)
        if going:
            session.keep(parents, [row for row, number in enumerate(beams) if number in going])
        beams = going
    return [output for _, output in best]
