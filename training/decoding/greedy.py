"""Greedy decoding that drafts from the source (Sun et al., 2021, "aggressive decoding").

Each pass feeds the last token and the source's next ones. The draft stands for as long as the model agrees
with it, and the model's own token follows. So the output is that of plain greedy decoding, in fewer passes.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from redraft.training.decoding.cursor import Cursor, Output, Source
from redraft.training.decoding.session import Session

_LONGEST_DRAFT = 64
# A pass's fixed cost, as the tokens that it could have scored, times the square of the model's width.
_PASS_COST = {"cpu": 24 * 768**2, "cuda": 1024 * 768**2}
_ROW_COST = 8  # likewise that of reading a row's keys and values, for each of them, times the width


@dataclass
class _Row:
    source: Source
    output: list[int] = field(default_factory=list)
    log_probabilities: list[float] = field(default_factory=list)
    cursor: Cursor = Cursor()  # noqa: RUF009
    is_new: bool = False  # the last token has no place in the source


class Drafter:
    """After a new token it guesses, from the earlier ones, whether that was an insertion or a replacement."""

    def __init__(self, width: int, device: str) -> None:
        self._pass_cost, self._row_cost = _PASS_COST[device] / width**2, _ROW_COST / width
        self._insertions: Counter[int] = Counter()  # by token, less its replacements
        self._tokens, self._edits = 32, 4  # seen so far, after a first guess

    def draft(self, row: _Row, rows: int) -> list[int]:
        """As long as makes the tokens that a wrong draft wastes cost what the passes do."""
        cost = self._pass_cost / rows + self._row_cost * len(row.source.tokens)
        length = math.sqrt(2 * cost * self._tokens / self._edits) / (1 if row.cursor.sure else 2) - 1
        start = row.cursor.at + (row.is_new and self._insertions[row.cursor.last] <= 0)
        room = row.source.limit - len(row.output) - 1
        return row.source.tokens[start:-1][: max(0, min(round(length), _LONGEST_DRAFT, room))]

    def accept(self, row: _Row, token: int) -> None:
        before, row.cursor = row.cursor, row.source.advance(row.cursor, token)
        self._tokens += 1
        self._edits += not row.source.copies(before, token)
        if row.is_new:
            self._insertions[before.last] += 1 if token == row.source.tokens[before.at] else -1
        row.is_new = not row.cursor.sure and row.cursor.at == before.at
        row.output.append(token)
        row.log_probabilities.append(0.0)


def greedy(session: Session, sources: Sequence[Source], prefix: list[int], drafter: Drafter) -> list[Output]:
    """Each output ends with the end token, unless it ran into its limit."""
    rows = [_Row(source) for source in sources]
    active = rows
    while active:
        drafts = [drafter.draft(row, len(active)) for row in active]
        favours = [
            row.source.favour(cursor)
            for row, draft in zip(active, drafts, strict=True)
            for cursor in accumulate(draft, row.source.advance, initial=row.cursor)
        ]
        fed = [(row.output[-1:] or prefix) + draft for row, draft in zip(active, drafts, strict=True)]
        starts = [len(prefix) + len(row.output) - 1 if row.output else 0 for row in active]
        scores = session.feed(fed, starts, 0 if active[0].output else len(prefix) - 1)
        values, ids = session.best(scores, favours, 1)
        chosen = ids.gather(1, values.argmax(1, keepdim=True))[:, 0].tolist()
        going, first = [], 0
        edited = {}  # by row of the scores, the place in an output
        for i, (row, draft) in enumerate(zip(active, drafts, strict=True)):
            for at, drafted in enumerate([*draft, None], first):
                if not row.source.copies(row.cursor, chosen[at]):
                    edited[at] = row, len(row.output)
                drafter.accept(row, chosen[at])
                if chosen[at] != drafted:
                    break
            first += len(draft) + 1
            if row.output[-1] != row.source.tokens[-1] and len(row.output) < row.source.limit:
                going.append(i)
        if edited:
            found = session.log_probabilities(scores, list(edited), [chosen[at] for at in edited])
            for (row, place), log_probability in zip(edited.values(), found, strict=True):
                row.log_probabilities[place] = log_probability
        if 0 < len(going) < len(active):
            staying = set(going)  # the last rows take the places of those that ended, so that few are moved
            going = [i if i in staying else going.pop() for i in range(len(going))]
            session.keep(going, going)
        active = [active[i] for i in going]
    return [Output(row.output, row.log_probabilities) for row in rows]
