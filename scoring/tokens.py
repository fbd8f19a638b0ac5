"""From raw text to the tokens of a reference, so that tokenisation never counts as an edit."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from rapidfuzz.distance import Levenshtein

from redraft.corpora.languages.english import token_spans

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
_GLUED = re.compile(r"(.*\w)([.,;:!?]|n't|'s)")


def tokenise(text: str) -> list[str]:
    plain = text.translate(TYPOGRAPHY)
    return [plain[start:end] for start, end in token_spans(plain)]


def project(text: str, guides: Sequence[Sequence[str]]) -> list[str]:
    """Tokenise `text` as the `guides` do wherever it has their characters; a later guide overrules.

    A space in the text always parts tokens (`my self`), and letters that it runs together stay together
    (`myself`) unless the tokenizer parts them too (`do|n't`).
    """
    plain = text.translate(TYPOGRAPHY)
    tokens = tokenise(plain)
    letters = "".join(tokens)
    written = list(letters)
    spaces = {0, *accumulate(map(len, plain.split()))}
    own = {0, *accumulate(map(len, tokens))}
    cuts = set(own)
    for guide in guides:
        theirs = "".join(guide)
        bounds = {0, *accumulate(map(len, guide))}
        shared = Levenshtein.editops(
            letters, theirs.translate(TYPOGRAPHY), score_hint=32
        ).as_matching_blocks()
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
            cuts.update(agreed[1:-1])
    return ["".join(written[start:end]) for start, end in pairwise(sorted(cuts | spaces))]


def first_untokenised(lines: Sequence[str], sources: Sequence[str]) -> tuple[int, str] | None:
    """A line number and a word, if punctuation that the source sets apart is mostly attached in `lines`."""
    attached, apart = [], 0
    for number, (line, source) in enumerate(zip(lines, sources, strict=True), 1):
        known = set(source.split())
        for word in line.split():
            if word in known:
                apart += word in ".,;:!?"
            elif not word.isalpha() and (glued := _GLUED.fullmatch(word)) and set(glued.groups()) <= known:
                attached.append((number, word))
    return attached[0] if len(attached) > apart else None
