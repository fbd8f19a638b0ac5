"""The edit lattice of MaxMatch: every cheapest alignment of a source and a hypothesis.

Node (i, j) stands after i source tokens and j hypothesis tokens. The lattice joins the alignments in which
a substitution costs 1 with those in which it costs 2, as version 3.2 of the official scorer does.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

from rapidfuzz.distance import Levenshtein

Node = tuple[int, int]
Lattice = dict[Node, dict[Node, bool]]  # each node's successors; True where the step keeps a token
_Distance = Callable[[int, int], int]

MOST_NODES = 40_000
BAND = 8  # tokens to each side of one cheapest alignment, when there are more nodes than that


def build_lattice(source: Sequence[str], hypothesis: Sequence[str]) -> Lattice:
    where: dict[str, int] = defaultdict(int)
    for j, token in enumerate(hypothesis):
        where[token] |= 1 << j
    equal = [where.get(token, 0) for token in source]
    metrics = [(_levenshtein(equal, len(hypothesis)), 1), (_indel(equal, len(hypothesis)), 2)]

    def trace(band: list[range] | None) -> Lattice:
        lattice: Lattice = defaultdict(dict)
        end = (len(source), len(hypothesis))
        for distance, substitution in metrics:
            waiting, seen = [(end, distance(*end))], {end}
            while waiting:
                (i, j), cost = waiting.pop()
                keeps = i > 0 and j > 0 and source[i - 1] == hypothesis[j - 1]
                for a, b, step in (i - 1, j - 1, 0 if keeps else substitution), (i - 1, j, 1), (i, j - 1, 1):
                    if a >= 0 and b >= 0 and (band is None or b in band[a]) and distance(a, b) == cost - step:
                        lattice[a, b][i, j] = not step
                        if (a, b) not in seen:
                            seen.add((a, b))
                            waiting.append(((a, b), cost - step))
                if band is None and len(seen) > MOST_NODES + 2 * sum(end):
                    return trace(_band(source, hypothesis))
        return {**lattice, end: {}}

    return trace(None)


def _levenshtein(equal: list[int], width: int) -> _Distance:
    """Myers's bit-parallel algorithm. A row is two bit sets: where the distance rises, and where it falls."""
    ones = (1 << width) - 1
    rows = [(ones, 0)]
    for match in equal:
        rises, falls = rows[-1]
        level = (((match & rises) + rises) ^ rises) | match | falls
        up = (falls | ~(level | rises)) << 1 | 1
        down = (rises & level) << 1
        rows.append(((down | ~(level | up)) & ones, up & level & ones))

    def distance(i: int, j: int) -> int:
        before = (1 << j) - 1
        return i + (rows[i][0] & before).bit_count() - (rows[i][1] & before).bit_count()

    return distance


def _indel(equal: list[int], width: int) -> _Distance:
    """The bit-parallel longest common subsequence. A row's set bits are where it does not grow."""
    ones = (1 << width) - 1
    rows = [ones]
    for match in equal:
        flat = rows[-1]
        rows.append(((flat + (flat & match)) | (flat & ~match)) & ones)
    return lambda i, j: i - j + 2 * (rows[i] & ((1 << j) - 1)).bit_count()


def _band(source: Sequence[str], hypothesis: Sequence[str]) -> list[range]:
    """For each i, the j that lie near one cheapest alignment."""
    low, high = [len(hypothesis)] * (len(source) + 1), [0] * (len(source) + 1)
    for step in Levenshtein.opcodes(source, hypothesis):
        for i in range(step.src_start, step.src_end + 1):
            j = min(step.dest_start + i - step.src_start, step.dest_end)
            low[i], high[i] = min(low[i], j), max(high[i], step.dest_end if step.tag == "insert" else j)
    return [range(a - BAND, b + BAND + 1) for a, b in zip(low, high, strict=True)]
