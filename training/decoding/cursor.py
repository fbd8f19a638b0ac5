"""Where in the source an output has got to. It depends on the output alone, so every search agrees on it."""

from collections import defaultdict
from typing import NamedTuple

from redraft.training.decoding.session import Favour

_NEAR = 3  # how far a single matching token may lie from where the output was


class Cursor(NamedTuple):
    at: int = 0  # the source token that would come next if nothing were changed
    sure: bool = True  # false in the middle of an edit
    last: int = -1  # the output's last token


class Output(NamedTuple):
    tokens: list[int]
    log_probabilities: list[float]  # of each token and of the end; 0 for one that only goes on copying


class Source:
    def __init__(self, tokens: list[int], end: int, keep_bias: float, limit: int) -> None:
        self.tokens, self._keep_bias = [*tokens, end], keep_bias
        self.limit = limit  # of an output's tokens, its end included
        self._places = defaultdict(list)
        for place, token in enumerate(tokens):
            self._places[token].append(place)

    def favour(self, cursor: Cursor) -> Favour:
        """The keep bias weighs on whether to start an edit, and not on how to finish one."""
        return Favour(self.tokens[cursor.at], self._keep_bias if cursor.sure else 0.0)

    def copies(self, cursor: Cursor, token: int) -> bool:
        """Whether `token` neither begins, continues nor ends an edit."""
        return cursor.sure and token == self.tokens[cursor.at]

    def ceiling(self, score: float, length: int) -> float:
        """The best mean score that an output can still reach: every further token certain, and favoured."""
        return max((score + max(self._keep_bias, 0) * (n - length)) / n for n in (length + 1, self.limit))

    def advance(self, cursor: Cursor, token: int) -> Cursor:
        at, _, last = cursor
        if token == self.tokens[at]:
            return Cursor(min(at + 1, len(self.tokens) - 1), True, token)
        places = sorted(self._places.get(token, ()), key=lambda place: (abs(place - at), -place))
        for place in places:
            if place == at + 1 or (place and self.tokens[place - 1] == last):
                return Cursor(place + 1, True, token)
        ahead = [place for place in places if at < place <= at + _NEAR]
        return Cursor(ahead[0] + 1 if ahead else at, False, token)
