"""One split of a table as a test: texts to correct, and references by document and by sentence."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice

from redraft.corpora.corpus import Corpus
from redraft.corpora.documents import Level
from redraft.corpora.edits import Edit, apply_edits
from redraft.corpora.errors import RedraftError
from redraft.corpora.levels import Segment, cut_segment, own_level, read_documents
from redraft.scoring.inputs import Text
from redraft.scoring.references import m2_text, workers_for
from redraft.scoring.report import Report
from redraft.scoring.scorer import score
from redraft.scoring.tokens import project

Output = Sequence[Sequence[Edit]]  # a system's edits of each text


class TableTest:
    """`rows` limits it to about so many, as whole documents at even steps through the split."""

    def __init__(self, corpus: Corpus, table: str, split: str, rows: int | None = None) -> None:
        self.corpus, self.name, self.table = corpus, table, corpus.table(table)
        kept = corpus.split(table, split).counts.kept
        if self.table.view == "unpaired" or not kept:
            raise RedraftError(
                f"{corpus.path}: the {split} split of {table} has no corrections to score against."
            )
        # Rows of the `sentence` view stand alone, and a limit may have left gaps between them.
        self.levels: list[Level] = ["sentence"] if self.table.view == "sentence" else ["document", "sentence"]
        stride = math.ceil(kept / rows) if rows else 1
        self._documents = list(islice(read_documents(corpus, table, split, self.levels[0]), 0, None, stride))
        self._rows = kept // stride
        self._segments = [segment for document in self._documents for segment in document]
        self.texts: list[str] = [segment[0]["source"] for segment in self._segments]
        self._m2: dict[tuple[Level, str], list[str]] = {}

    @property
    def metrics(self) -> list[str]:
        """Those of the paper whose task the table is."""
        if self.table.language == "en" and self.table.view != "ci":
            return ["errant", "gleu"]
        return ["gleu", "char-f", *(["c-f1"] if "ci" in self.table.tasks else [])]

    @property
    def quick_metric(self) -> str:
        """An F-score that needs no tagger model, to tune on."""
        return "c-f1" if self.table.view == "ci" else "m2" if self.table.language == "en" else "char-f"

    def score(
        self, metric: str, level: Level, systems: Mapping[str, Output], workers: int | None = None
    ) -> Report:
        cuts = level != self.levels[0]
        documents = self._by_sentence if cuts else self._documents
        segments = [segment for document in documents for segment in document]
        hypotheses = {name: self._spell(output, cuts) for name, output in systems.items()}
        # A model of raw text closes up the spaces of tokenised text, and that must not count as edits.
        if tokenised := self.table.tokenised and self.table.language == "en":
            for texts in hypotheses.values():
                texts[:] = (
                    " ".join(project(x, [s[0]["source"].split()]))
                    for x, s in zip(texts, segments, strict=True)
                )
        source: Text | None = None
        references: list[Text]
        if metric in ("errant", "m2"):
            references = [self._m2_lines(segments, level, metric, workers)]
        else:
            source = [segment[0]["source"] for segment in segments]
            width = max(map(len, segments))
            references = [[s[i]["target"] if i < len(s) else None for s in segments] for i in range(width)]
        bounds = [len(document) for document in documents]
        language = self.table.language
        return score(
            metric,
            hypotheses,
            references,
            source,
            raw=not tokenised,
            bounds=bounds,
            by=level,
            language=language,
            workers=workers,
        )

    def sentences(self, systems: Mapping[str, Output]) -> Iterator[tuple[str, list[str], dict[str, str]]]:
        """Each sentence with its references, and with what each system made of it."""
        cuts = self.levels[0] != "sentence"
        spelled = {name: self._spell(output, cuts) for name, output in systems.items()}
        for i, rows in enumerate(chain(*(self._by_sentence if cuts else self._documents))):
            yield (
                rows[0]["source"],
                [row["target"] for row in rows],
                {name: x[i] for name, x in spelled.items()},
            )

    @cached_property
    def _by_sentence(self) -> list[list[Segment]]:
        return [cut_segment(segment) for segment in self._segments]

    def _spell(self, output: Output, cuts: bool) -> list[str]:
        """By sentence, a system's joins are left out as the references' are."""
        if not cuts:
            return [apply_edits(text, edits) for text, edits in zip(self.texts, output, strict=True)]
        rows = (
            s[0] | {"edits": [e._asdict() for e in edits]}
            for s, edits in zip(self._segments, output, strict=True)
        )
        return [sentence["target"] for row in rows for [sentence] in cut_segment([row])]

    def _m2_lines(self, segments: list[Segment], level: Level, metric: str, workers: int | None) -> list[str]:
        if (level, metric) not in self._m2:
            count = workers_for(workers, self._rows, own_level(self.table.view)) if metric == "errant" else 1
            blocks = m2_text(
                iter(segments),
                level,
                self.corpus,
                self.name,
                "errant" if metric == "errant" else "table",
                count,
            )
            self._m2[level, metric] = "".join(blocks).split("\n")
        return self._m2[level, metric]
