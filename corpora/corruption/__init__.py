"""Synthetic errors: seeded edits of clean documents, which then are corrected documents like any other."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from redraft.corpora.corruption.english_tags import tag_all
from redraft.corpora.corruption.kinds import KINDS, LEARNED
from redraft.corpora.corruption.learned import LearnedErrors
from redraft.corpora.corruption.passage import Dice, Passage
from redraft.corpora.documents import Document
from redraft.corpora.edits import Edit, apply_edits, inverse
from redraft.corpora.errors import unknown
from redraft.corpora.languages import LANGUAGES
from redraft.corpora.languages.lexicon import Lexicon
from redraft.corpora.sampling import rank
from redraft.corpora.settings import PathText, Settings

_OTHERS = 8  # texts from which one document may take an unrelated sentence


def _at_their_own_rates(given: Any) -> Any:
    names = [given] if isinstance(given, str) else given
    return (
        dict.fromkeys(names) if isinstance(names, list) and all(isinstance(x, str) for x in names) else given
    )


Rates = Annotated[
    dict[str, Annotated[float, Field(ge=0, le=100)] | None], BeforeValidator(_at_their_own_rates)
]


class Corruption(Settings):
    kinds: Rates = Field(default_factory=dict)  # by default, every kind of the source's tasks
    scale: float = Field(default=1, ge=0, le=100)  # multiplies each rate
    learned: PathText | None = None  # a file from `redraft learn-errors`

    def rates(self, language: str, tasks: Collection[str]) -> dict[str, float]:
        """Raises ValueError for a choice that makes no sense."""
        known = KINDS[language]
        if strangers := [name for name in self.kinds if name not in known]:
            raise ValueError(f"corrupt.kinds: {unknown('kind', strangers[0], known)}")
        own = [
            name for name, kind in known.items() if kind.switch in tasks and (name != LEARNED or self.learned)
        ]
        chosen = self.kinds or dict.fromkeys(own)
        if (LEARNED in chosen) != bool(self.learned):
            raise ValueError(
                "corrupt: the kind `learned` and the file `learned` go together, and only in English."
            )
        if not chosen:
            raise ValueError(
                f"corrupt: no kind belongs to the tasks {', '.join(tasks)}. Name some in `kinds`."
            )
        return {
            x: self.scale * (kind.rate if (rate := chosen[x]) is None else rate)
            for x, kind in known.items()
            if x in chosen
        }


def clean_document(document: Document) -> Document:
    """A paragraph as a document of its own, or a corrected document as its first annotator left it."""
    if document.annotations or document.rows:
        rows = document.rows or [document]
        text = "\n".join(apply_edits(row.text, next(iter(row.annotations.values()))) for row in rows)
        return document._replace(text=text, rows=(), unused_edits=())
    return document._replace(id=f"{document.id}.{document.position}", position=0)


def corrupt(
    documents: Sequence[Document],
    language: str,
    rates: Mapping[str, float],
    seed: int,
    learned: LearnedErrors | None = None,
) -> Iterator[Document]:
    """Each clean document with errors, and the edits that correct them. An edit's type is its error's kind."""
    texts, lexicon = [document.text for document in documents], Lexicon.bundled(language)
    spans = [LANGUAGES[language].sentences(text) for text in texts]
    tagged = tag_all(texts, spans) if language == "en" else ([] for _ in texts)
    for i, (document, sentences, words) in enumerate(zip(documents, spans, tagged, strict=True)):
        far = (
            documents[(i + step * len(documents) // _OTHERS) % len(documents)] for step in range(1, _OTHERS)
        )
        others = [other.text for other in far if other.origin != document.origin]
        passage = Passage(document.text, sentences, words, others, lexicon)
        errors = _errors(passage, language, rates, f"{seed} {document.id}", learned)
        if not apply_edits(passage.text, errors).strip():
            errors = []
        taken = [edit.text or "" for edit in errors if edit.type == "unrelated"]
        yield document._replace(
            text=apply_edits(passage.text, errors),
            annotations={0: inverse(passage.text, errors)},
            borrowed=tuple(text for text in others if any(sentence in text for sentence in taken)),
        )


def _errors(
    passage: Passage, language: str, rates: Mapping[str, float], name: str, learned: LearnedErrors | None
) -> list[Edit]:
    """In order, and none touching another."""
    made: list[Edit] = []
    for kind, rate in rates.items():
        _, _, make, of_words = KINDS[language][kind]
        dice = Dice(rank(0, f"{name} {kind}"))
        dice.rate = rate
        for error in make(passage, dice) if make else learned.make(passage, dice) if learned else ():
            olds = [passage.text[edit.start : edit.end] for edit in error]
            if learned and of_words and olds[0].strip() in learned.well_known:
                continue
            if all(edit.text != old and _is_free(made, edit) for edit, old in zip(error, olds, strict=True)):
                for edit in error:
                    made.insert(_first_from(made, edit.start), edit._replace(type=kind))
    return made


def _first_from(made: list[Edit], at: int) -> int:
    return bisect_left(made, at, key=lambda edit: edit.end)


def _is_free(made: list[Edit], edit: Edit) -> bool:
    i = _first_from(made, edit.start)
    return i == len(made) or made[i].start > edit.end
