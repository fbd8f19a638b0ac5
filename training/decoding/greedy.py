"""Greedy decoding that drafts from the source (Sun et al., 2021, "aggressive decoding").

Each pass feeds the last token and the source's next ones. The draft stands for as long as the model agrees
with it, and the model's own token follows. So the output is that of plain greedy decoding, in fewer passes.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from redraft.training.decoding.cursor import Cursor, Output, Source
from redraft.training.decoding.session import Session

_SHORTEST_DRAFT, _LONGEST_DRAFT = 3, 48


@dataclass
class _Row:
    source: Source
    output: list[int] = field(default_factory=list)
    log_probabilities: list[float] = field(default_factory=list)
    cursor: Cursor = Cursor()  # noqa: RUF009
    is_new: bool = False  # the last token has no place in the source


class Drafter:
    """After a new token it guesses, from the earlier ones, whether that was an insertion or a replacement."""

    def __init__(self, tokens_per_pass: int) -> None:
        self._tokens_per_pass = tokens_per_pass  # 0 drafts nothing
        self._insertions: Counter[int] = Counter()  # by token, less its replacements

    def draft(self, row: _Row, rows: int) -> list[int]:
        """A wrong draft is wasted work, so drafts are long only while few rows share a pass's fixed cost."""
        length = min(
            max(self._tokens_per_pass // rows, _SHORTEST_DRAFT), _LONGEST_DRAFT, self._tokens_per_pass
        )
        start = row.cursor.at + (row.is_new and self._insertions[row.cursor.last] <= 0)
        return row.source.tokens[start:-1][: min(length, row.source.limit - len(row.output) - 1)]

    def accept(self, row: _Row, token: int) -> None:
        before, row.cursor = row.cursor, row.source.advance(row.cursor, token)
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
