"""M2, or MaxMatch (Dahlmeier and Ng, 2012): read a hypothesis as the edits that best match the reference.

The paper joins the lattice's steps into phrase edits by a transitive closure, and then seeks a shortest path.
Here one pass over the nodes does both, with the number of unchanged tokens in the open edit as its state.
"""

from collections import defaultdict
from collections.abc import Sequence

from redraft.corpora.m2 import Block, TokenEdit, choices
from redraft.scoring.counts import Counts
from redraft.scoring.lattice import Lattice, Node, build_lattice

MAX_UNCHANGED = 2  # tokens that one edit may leave as they are
MOST_CELLS = 400_000_000  # source tokens times hypothesis tokens; the distances take three bits for each

# A path's cost is one integer: the most matches, then the fewest other steps, then the fewest other edits.
_EDIT, _STEP, _MATCH = 1, 1 << 24, 1 << 48
_CLOSED = -1


def maxmatch(hypotheses: Sequence[Sequence[str]], references: Sequence[Block], beta: float) -> list[Counts]:
    """Counts by segment. Each takes the annotator who best serves the score so far."""
    segments = []
    so_far = Counts()
    for hypothesis, block in zip(hypotheses, references, strict=True):
        options = annotator_counts(hypothesis, block)
        ranks = [(_f(so_far.plus(c), beta), c.tp, -(c.tp + c.fp + beta**2 * (c.tp + c.fn))) for c in options]
        segments.append(options[ranks.index(max(ranks))])
        so_far = so_far.plus(segments[-1])
    return segments


def annotator_counts(hypothesis: Sequence[str], block: Block) -> list[Counts]:
    golds = [block.annotations[annotator] for annotator in sorted(block.annotations)]
    if list(hypothesis) == block.tokens:
        return [Counts(0, 0, len(gold)) for gold in golds]
    lattice = build_lattice(block.tokens, hypothesis)
    nodes = sorted(lattice)
    return [_best_path(lattice, nodes, hypothesis, gold) for gold in golds]


def _f(counts: Counts, beta: float) -> float:
    """From the counts in one division, so that equal scores are equal floats and reach the tie-break."""
    denominator = beta**2 * (counts.tp + counts.fn) + counts.tp + counts.fp
    return (1 + beta**2) * counts.tp / denominator if denominator else 1.0


def _best_path(
    lattice: Lattice, nodes: list[Node], hypothesis: Sequence[str], gold: list[TokenEdit]
) -> Counts:
    wanted: dict[int, list[tuple[int, int, list[list[str]]]]] = defaultdict(list)
    for edit in gold:
        wanted[edit.start] += [
            (len(wanted[edit.start]), edit.end, [c.split() for c in choices(edit.correction)])
        ]
    # A state is the open edit's unchanged tokens, and how far this position's reference edits are used up.
    costs: dict[Node, dict[tuple[int, int], int]] = defaultdict(dict)
    costs[0, 0][_CLOSED, 0] = 0

    def reach(node: Node, state: tuple[int, int], cost: int) -> None:
        if cost < costs[node].get(state, cost + 1):
            costs[node][state] = cost

    for node in nodes[:-1]:
        i, j = node
        jumps = [
            (index, (end, j + len(words)))
            for index, end, options in wanted.get(i, ())
            for words in options
            if list(hypothesis[j : j + len(words)]) == words
            and _is_edit(lattice, node, (end, j + len(words)))
        ]
        for (unchanged, used), cost in costs.pop(node, {}).items():
            for after, keeps in lattice[node].items():
                still_used = used if after[0] == i else 0
                if keeps:
                    reach(after, (_CLOSED, 0), cost + _STEP)
                    if _CLOSED < unchanged < MAX_UNCHANGED:
                        reach(after, (unchanged + 1, 0), cost + _STEP)
                else:
                    if unchanged:
                        reach(after, (0, still_used), cost + _STEP + _EDIT)
                    if unchanged != _CLOSED:
                        reach(after, (unchanged, still_used), cost + _STEP)
            for index, after in jumps:
                if after[0] > i:
                    reach(after, (_CLOSED, 0), cost - _MATCH)
                elif index >= used:  # an insertion counts once, however often it is repeated
                    reach(after, (_CLOSED, index + 1), cost - _MATCH)
    negative_matches, rest = divmod(min(costs[nodes[-1]].values()), _MATCH)
    return Counts(-negative_matches, rest % _STEP, len(gold) + negative_matches)


def _is_edit(lattice: Lattice, start: Node, end: Node) -> bool:
    """Whether some path from `start` to `end` changes something and keeps few enough tokens."""
    waiting, seen = [(start, 0, False)], set()
    while waiting:
        node, kept, changed = waiting.pop()
        if node == end and changed:
            return True
        for after, keeps in lattice[node].items():
            state = (after, kept + keeps, changed or not keeps)
            if after[0] <= end[0] and after[1] <= end[1] and state[1] <= MAX_UNCHANGED and state not in seen:
                seen.add(state)
                waiting.append(state)
    return False
