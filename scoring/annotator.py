"""Finding and typing edits with the `errant` package, in batches."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from types import SimpleNamespace
from typing import Any, NamedTuple

from redraft.corpora.grouping import in_groups
from redraft.corpora.languages import english
from redraft.corpora.m2 import UNCORRECTED, Block, TokenEdit, apply_token_edits
from redraft.corpora.workers import count_workers, map_in_order
from redraft.scoring.windows import is_unwieldy, windows

Tokens = tuple[str, ...]
Step = tuple[str, int, int, int, int]  # an operation of an alignment, and its span on each side
Job = tuple[Tokens, list[Tokens]]  # a source, which is parsed once, and its different corrections

TOKENS_PER_WORKER = 12_000  # fewer are parsed before another process has loaded the model
TOKENS_PER_BATCH = 4000
_LONGEST_RUN = 40  # changes in a row; the time of ERRANT's merging grows with the fourth power of this


class _Token(NamedTuple):
    """What ERRANT's alignment reads of a token. spaCy would build a new object at each look."""

    text: str
    orth: int
    lower: int
    lemma: int
    pos: int


def require_model() -> None:
    english.require_model("ERRANT")


@cache
def _annotator() -> Any:
    import errant

    return errant.load("en", english.load_model("ERRANT"))


def find_edits(pairs: Sequence[tuple[Tokens, Tokens]], workers: int | None = None) -> list[list[TokenEdit]]:
    """ERRANT's edits for each source and correction. Unchanged and repeated pairs cost nothing."""
    jobs: dict[Tokens, list[Tokens]] = {}
    for source, target in dict.fromkeys(pairs):
        if source != target:
            jobs.setdefault(source, []).append(target)
    if pairs:
        require_model()
    work = sum(map(_size, jobs.items()))
    batches = in_groups(jobs.items(), _size, lambda _: TOKENS_PER_BATCH)
    results = map_in_order(_find_in_batch, batches, count_workers(workers, work, TOKENS_PER_WORKER))
    keys = [(source, target) for source, targets in jobs.items() for target in targets]
    found = dict(zip(keys, (edits for batch in results for edits in batch), strict=True))
    return [found.get(pair, []) for pair in pairs]


def classify(blocks: Sequence[Block]) -> list[Block]:
    """The same edits with ERRANT's types. They are in order, and only uncorrected ones may overlap."""
    corrected = [
        {a: tuple(apply_token_edits(b.tokens, e)) for a, e in b.annotations.items() if e} for b in blocks
    ]
    texts = [
        (tuple(block.tokens), *ends.values()) for block, ends in zip(blocks, corrected, strict=True) if ends
    ]
    parsed = _parse(text for group in texts for text in group)

    def typed(source: Any, target: Any, edits: list[TokenEdit]) -> Iterator[TokenEdit]:
        shift = 0
        for edit in edits:
            if edit.type != UNCORRECTED:
                length = len(edit.correction.split())
                place = [edit.start, edit.end, edit.start + shift, edit.start + shift + length]
                edit = edit._replace(type=_annotator().import_edit(source, target, place, min=False).type)
                shift += length - (edit.end - edit.start)
            yield edit

    return [
        block._replace(
            annotations={
                annotator: edits and list(typed(parsed[tuple(block.tokens)], parsed[ends[annotator]], edits))
                for annotator, edits in block.annotations.items()
            }
        )
        for block, ends in zip(blocks, corrected, strict=True)
    ]


def _size(job: Job) -> int:
    return len(job[0]) + sum(map(len, job[1]))


def _parse(texts: Iterable[Tokens]) -> dict[Tokens, Any]:
    from spacy.tokens import Doc

    nlp = _annotator().nlp
    distinct = list(dict.fromkeys(texts))
    return dict(zip(distinct, nlp.pipe(Doc(nlp.vocab, list(text)) for text in distinct), strict=True))


def _find_in_batch(jobs: list[Job]) -> list[list[TokenEdit]]:
    parsed = _parse(text for source, targets in jobs for text in (source, *targets))
    return [
        list(_find(source, target, parsed[source], parsed[target]))
        for source, targets in jobs
        for target in targets
    ]


def _find(source: Tokens, target: Tokens, source_doc: Any, target_doc: Any) -> Iterator[TokenEdit]:
    annotator = _annotator()
    for window in windows(source, target):
        start, end, target_start, target_end = window
        if is_unwieldy(source, target, window):
            steps = [("S", *window)]  # nothing in it is shared, so it is one edit
        else:
            sides = (source_doc[start:end], target_doc[target_start:target_end])
            light = [[_Token(t.text, t.orth, t.lower, t.lemma, t.pos) for t in side] for side in sides]
            steps = [
                (kind, a + start, b + start, c + target_start, d + target_start)
                for kind, a, b, c, d in annotator.align(*light).align_seq
            ]
        for edit in annotator.merge(
            SimpleNamespace(orig=source_doc, cor=target_doc, align_seq=_shorten(steps))
        ):
            correction = " ".join(target[edit.c_start : edit.c_end])
            yield TokenEdit(edit.o_start, edit.o_end, correction, annotator.classify(edit).type)


def _shorten(steps: list[Step]) -> list[Step]:
    """A long run of changes becomes one edit. ERRANT is quick with mere insertions or deletions."""
    shortened: list[Step] = []
    for changes, group in groupby(steps, lambda step: step[0] in "SID"):
        run = list(group)
        if changes and len(run) > _LONGEST_RUN and any(step[0] == "S" for step in run):
            run = [("S", run[0][1], run[-1][2], run[0][3], run[-1][4])]
        shortened += run
    return shortened
