"""English words with their tags, and the forms that they can take."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from redraft.corpora.corruption.passage import Word
from redraft.corpora.languages.english import load_model
from redraft.corpora.languages.stops import Span

NOUNS = ("NN", "NNS", "NNP", "NNPS")
_IRREGULAR_PLURALS = {
    "child": "children",
    "man": "men",
    "woman": "women",
    "person": "people",
    "life": "lives",
}
_DOUBLES = re.compile(r"^[^aeiou]*[aeiou][bdgmnpt]$|(fer|cur|mit|gin|trol)$")


@cache
def _tagger() -> Any:
    return load_model("Making English errors", without=["parser"])


def tag_all(texts: Sequence[str], sentences: Sequence[list[Span]]) -> Iterator[list[list[Word]]]:
    """Each text's words, by sentence."""
    for tokens, spans in zip(_tagger().pipe(texts, batch_size=32), sentences, strict=True):
        words: list[list[Word]] = [[] for _ in spans]
        for token in tokens:
            if not token.is_space and (i := bisect_right(spans, token.idx, key=lambda span: span[0])):
                words[i - 1].append(
                    Word(token.idx, token.idx + len(token), token.text, token.tag_, token.lemma_.lower())
                )
        yield words


@cache
def _pasts() -> dict[str, str]:
    lines = Path(__file__).with_name("irregular-verbs.tsv").read_text(encoding="utf-8").splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))


def with_s(lemma: str) -> str:
    if lemma == "have":
        return "has"
    if re.search("[^aeiou]y$", lemma):
        return f"{lemma[:-1]}ies"
    return f"{lemma}es" if re.search("(s|x|z|ch|sh|^go|^do)$", lemma) else f"{lemma}s"


def plural(lemma: str) -> str:
    return _IRREGULAR_PLURALS.get(lemma) or with_s(lemma)


def past(lemma: str) -> str:
    if lemma in _pasts():
        return _pasts()[lemma]
    if re.search("[^aeiou]y$", lemma):
        return f"{lemma[:-1]}ied"
    return f"{_doubled(lemma).removesuffix('e')}ed"


def with_ing(lemma: str) -> str:
    if lemma.endswith("ie"):
        return f"{lemma[:-2]}ying"
    return f"{lemma if lemma == 'be' else re.sub('(?<![eo])e$', '', _doubled(lemma))}ing"


def _doubled(lemma: str) -> str:
    return (
        lemma + lemma[-1]
        if _DOUBLES.search(lemma) and lemma not in ("offer", "suffer", "differ", "limit")
        else lemma
    )
