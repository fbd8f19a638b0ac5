"""From raw text to the tokens of a reference, so that tokenisation never counts as an edit."""

import re
from collections.abc import Sequence
from itertools import accumulate, filterfalse, pairwise

from redraft.corpora.alignment import matching_blocks
from redraft.corpora.languages.english import token_spans
from redraft.corpora.languages.stops import Span

# The GEC paper's reference files have these typographic characters in ASCII. Each maps to one character.
_PLAIN = {
    "’´‘′`": "'",
    "“”˝¨„『』": '"',
    "–—―¬": "-",
    "、，": ",",
    "：": ":",
    "；": ";",
    "？": "?",
    "！": "!",
}
TYPOGRAPHY = str.maketrans(
    {mark: plain for marks, plain in _PLAIN.items() for mark in marks} | {"\u200b": " ", "\u0650": " "}
)
_GLUED = re.compile(r"[^\W\d]{2}[.,;:!?]\Z|\w(?:n't|'s)\Z|\w[。、]")


TOKENISED = "tokenised"  # in place of a language, for text that has its tokens between spaces already
_TOKENS = {"ja": re.compile(r"\S"), TOKENISED: re.compile(r"\S+")}


def _plain(text: str, language: str) -> str:
    return text if language in _TOKENS else text.translate(TYPOGRAPHY)


def cut(text: str, language: str) -> tuple[str, list[Span]]:
    """The text as M2 spells it, and its tokens: spaCy's for English, and characters for Japanese."""
    plain = _plain(text, language)
    return plain, [
        x.span() for x in _TOKENS[language].finditer(plain)
    ] if language in _TOKENS else token_spans(plain)


def tokenise(text: str, language: str = "en") -> list[str]:
    plain, spans = cut(text, language)
    return [plain[start:end] for start, end in spans]


def project(text: str, guides: Sequence[Sequence[str]], language: str = "en") -> list[str]:
    """Tokenise `text` as the `guides` do wherever it has their characters; a later guide overrules.

    A space in the text always parts tokens (`my self`), and letters that it runs together stay together
    (`myself`) unless the tokenizer parts them too (`do|n't`).
    """
    plain = _plain(text, language)
    tokens = tokenise(plain, language)
    letters = "".join(tokens)
    written = list(letters)
    spaces = {0, *accumulate(map(len, plain.split()))}
    own = {0, *accumulate(map(len, tokens))}
    cuts = set(own)
    for guide in guides:
        theirs = "".join(guide)
        bounds = {0, *accumulate(map(len, guide))}
        shared = matching_blocks(letters, _plain(theirs, language))
        for start, their_start, size in shared:
            shift = their_start - start
            # Between two places where both end a token, the text is the guide's, and is cut as that is.
            agreed = [at for at in range(start, start + size + 1) if at in own and at + shift in bounds]
            for first, last in pairwise(agreed):
                inside = range(first + 1, last)
                if spaces.isdisjoint(inside):
                    written[first:last] = theirs[first + shift : last + shift]
                    cuts.difference_update(inside)
                    cuts.update(
                        at for at in inside if at + shift in bounds and not letters[at - 1 : at + 1].isalpha()
                    )
            # Where a correction joined `can not` to `cannot`, the source must not part them again.
            cuts.update(
                at for at in agreed[1:-1] if language == "ja" or not letters[at - 1 : at + 1].isalpha()
            )
    return ["".join(written[start:end]) for start, end in pairwise(sorted(cuts | spaces))]


def first_untokenised(lines: Sequence[str], sources: Sequence[str]) -> tuple[int, str] | None:
    """A line number and a word, if most punctuation is attached to words. Tokens of `sources` are excused."""
    attached, apart = [], 0
    for number, (line, source) in enumerate(zip(lines, sources, strict=True), 1):
        for word in filterfalse(str.isalpha, line.split()):
            if word in ".,;:!?。、":
                apart += 1
            elif _GLUED.search(word) and word not in source.split():
                attached.append((number, word))
    return attached[0] if len(attached) > apart else None
