"""What differs between languages. To add one, write its three functions and a lexicon, and list it here."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from redraft.corpora.edits import Edit
from redraft.corpora.languages import english, japanese
from redraft.corpora.languages.lexicon import Connective, Lexicon
from redraft.corpora.languages.stops import Span

LanguageCode = Literal["en", "ja"]


class Language(NamedTuple):
    sentences: Callable[[str], list[Span]]
    connectives: Callable[[str, Lexicon], Iterator[Connective]]
    deletion: Callable[[str, Connective], Edit]


LANGUAGES: dict[str, Language] = {
    "en": Language(english.sentences, english.connectives, english.deletion),
    "ja": Language(japanese.sentences, japanese.connectives, japanese.deletion),
}
