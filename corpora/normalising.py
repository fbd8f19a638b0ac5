"""Unicode normalisation, as replacements at offsets."""

import re
import unicodedata
from functools import cache
from typing import Literal

from redraft.corpora.edits import Edit

Normalisation = Literal["NFC", "NFKC", "half-width"]

_FULL_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ]")
_LAST_THAT_CHANGES = 0x2FA1D


def normalisations(form: Normalisation, text: str) -> list[Edit]:
    """`half-width` folds only Latin letters and digits, and leaves Japanese punctuation as it is."""
    if form != "half-width" and unicodedata.is_normalized(form, text):
        return []
    pattern, applied = (_FULL_WIDTH, "NFKC") if form == "half-width" else (_unstable(form), form)
    found = ((match, unicodedata.normalize(applied, match[0])) for match in pattern.finditer(text))  # type: ignore[arg-type]
    return [Edit(*match.span(), new) for match, new in found if new != match[0]]


@cache
def _unstable(form: Literal["NFC", "NFKC"]) -> re.Pattern[str]:
    """Matches a character with the marks that may combine with it, or one that changes alone."""
    marks, changing = [], []
    for character in map(chr, range(0xA0, _LAST_THAT_CHANGES + 1)):
        normal = unicodedata.normalize(form, character)
        # The range holds Hangul's vowels and finals.
        if unicodedata.category(normal[0])[0] == "M" or "\u1160" <= normal[0] <= "\u11ff":
            marks.append(character)
        elif normal != character:
            changing.append(character)
    return re.compile(f"(?s).?{_class(marks)}+|{_class(changing)}")


def _class(characters: list[str]) -> str:
    """`re` looks at characters beyond U+FFFF one by one, so it is asked about them only when it meets one."""
    near, far = ("".join(c for c in characters if (c > "\uffff") == side) for side in (False, True))
    return f"(?:[{near}]|(?=[\U00010000-\U0010ffff])[{far}])"
