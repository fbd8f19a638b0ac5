"""Beam transforms over the plain functions of `redraft.corpora`.

ReadDocuments | SplitParagraphs | DeleteConjunctions | TagSwitches | WriteShards
ReadDocuments | ExtractExamples | TagSwitches | WriteShards
ReadDocuments | SplitParagraphs | InjectErrors | ExtractExamples | TagSwitches | WriteShards
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

import apache_beam as beam

from redraft.corpora.corruption import Corruption, clean_document, corrupt
from redraft.corpora.corruption.learned import LearnedErrors
from redraft.corpora.documents import Document
from redraft.corpora.errors import RedraftError
from redraft.corpora.examples import Example
from redraft.corpora.filters import Filters
from redraft.corpora.languages.lexicon import Lexicon
from redraft.corpora.paragraphs import (
    ConjunctionView,
    conjunction_example,
    split_paragraphs,
    unpaired_example,
)
from redraft.corpora.places import Location, files_under, locate
from redraft.corpora.splitting import is_training
from redraft.corpora.switches import switch_tokens
from redraft.corpora.views import DocumentView, document_examples, sentence_examples, whole_examples
from redraft.pipelines.batches import Batch, each_batch
from redraft.pipelines.chunks import Chunk, plan_chunks
from redraft.pipelines.reading import read_chunk
from redraft.pipelines.shards import REJECTS, SHARD, write_shard
from redraft.pipelines.source import Source


class ReadDocuments(beam.PTransform):
    """Batches of a source's documents. `chunks` narrows it to some of `plan_chunks(name, source)`."""

    def __init__(self, name: str, source: Source, chunks: Sequence[Chunk] | None = None) -> None:
        super().__init__()
        self.source = source
        self.chunks = plan_chunks(name, source) if chunks is None else chunks

    def expand(self, begin: Any) -> Any:
        return (
            begin | beam.Create(self.chunks) | beam.FlatMap(read_chunk, self.source).with_output_types(Batch)
        )


class _EachBatch(beam.PTransform):
    """Maps batches to batches, so that the text stays inside one fused stage."""

    def convert(self, batch: Batch[Any]) -> Batch[Any]:
        raise NotImplementedError

    def expand(self, batches: Any) -> Any:
        return batches | each_batch(self.convert).with_output_types(Batch)


class SplitParagraphs(_EachBatch):
    """Articles to paragraphs."""

    def convert(self, batch: Batch[Document]) -> Batch[Document]:
        return batch.then(split_paragraphs)


class DeleteConjunctions(_EachBatch):
    """Paragraphs to `ci` rows."""

    def __init__(self, view: ConjunctionView | None = None, seed: int = 0) -> None:
        super().__init__()
        self.view, self.seed = view or ConjunctionView(), seed
        # A user's lexicon travels with the graph, since a worker may not see its file.
        self.lexicon = Lexicon.load(locate(self.view.lexicon)) if self.view.lexicon else None

    def convert(self, batch: Batch[Document]) -> Batch[Example]:
        language, view, lexicon = batch.language, self.view, self.lexicon or Lexicon.bundled(batch.language)
        return batch.then(
            lambda paragraph: [conjunction_example(paragraph, language, view, lexicon, self.seed)]
        )


class KeepUnpaired(_EachBatch):
    """Paragraphs to rows whose target is their source."""

    def convert(self, batch: Batch[Document]) -> Batch[Example]:
        return batch.then(lambda paragraph: [unpaired_example(paragraph)])


class InjectErrors(_EachBatch):
    """Paragraphs, or the corrected texts of documents, to documents with synthetic errors of these `tasks`."""

    def __init__(
        self, settings: Corruption | None = None, tasks: Collection[str] = ("gec",), seed: int = 0
    ) -> None:
        super().__init__()
        self.settings, self.tasks, self.seed = settings or Corruption(), tasks, seed
        self.learned = LearnedErrors.load(locate(self.settings.learned)) if self.settings.learned else None

    def convert(self, batch: Batch[Document]) -> Batch[Document]:
        rates = self.settings.rates(batch.language, self.tasks)
        documents = corrupt(
            list(map(clean_document, batch.items)), batch.language, rates, self.seed, self.learned
        )
        return replace(batch, items=list(documents), synthetic=True)


class ExtractExamples(_EachBatch):
    """Corrected documents to the rows of a view."""

    def __init__(
        self, view: Literal["sentence", "document", "whole"], context: int = DocumentView().context
    ) -> None:
        super().__init__()
        self.view, self.context = view, context

    def convert(self, batch: Batch[Document]) -> Batch[Example]:
        steps: dict[str, Callable[[Document], Iterable[Any]]] = {
            "sentence": lambda document: sentence_examples(document, batch.language),
            "document": lambda document: document_examples(document, batch.language, self.context),
            "whole": whole_examples,
        }
        return batch.then(steps[self.view])


class FilterExamples(_EachBatch):
    """Skip the training rows that `filters` refuse. Held-out rows all pass."""

    def __init__(self, filters: Filters, seed: int = 0) -> None:
        super().__init__()
        self.filters, self.seed = filters, seed

    def convert(self, batch: Batch[Example]) -> Batch[Example]:
        if self.filters == Filters() or not is_training(batch.part.split):
            return batch
        return batch.then(lambda example: [self.filters.apply(example, self.seed)])


class TagSwitches(_EachBatch):
    """Give every row one token for each of `switches`; those in `on` are on."""

    def __init__(self, switches: Sequence[str], on: Collection[str]) -> None:
        super().__init__()
        self.tokens = tuple(switch_tokens(switches, on))

    def convert(self, batch: Batch[Example]) -> Batch[Example]:
        return replace(batch, switches=self.tokens)


class WriteShards(beam.PTransform):
    """Write each batch of rows to `folder/<split>/<part>.parquet`, and yield its `Receipt`."""

    def __init__(self, folder: str | Location) -> None:
        super().__init__()
        self.folder = locate(folder)

    def expand(self, batches: Any) -> Any:
        if earlier := [path for path in files_under(self.folder) if path.name.endswith((SHARD, REJECTS))]:
            raise RedraftError(
                f"{self.folder}: it holds {earlier[0].name}, which would be read along with the new rows. "
                "Empty the folder, or name another."
            )
        return batches | each_batch(write_shard, self.folder)
