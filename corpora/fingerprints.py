"""Fingerprints that find equal and similar texts, whatever their case, width, spacing and punctuation.

A sketch is a one-permutation MinHash (Li et al., 2012) of a text's character n-grams: the share of bytes
that two sketches have in common estimates the Jaccard similarity of the texts.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

SKETCH_BYTES = 64
FINGERPRINT = np.dtype([("exact", np.uint64), ("is_long", np.bool_), ("sketch", np.uint8, SKETCH_BYTES)])
LONG = {"en": 200, "ja": 50}  # characters; in a shorter text, a likeness may be mere chance or custom
Fingerprints = NDArray[Any]

_GRAM = {"en": 5, "ja": 3}
_ODD = np.uint64(0x9E3779B97F4A7C15)
_EMPTY = np.uint32(2**32 - 1)
_CHARACTERS_AT_ONCE = 1 << 16  # so that the arrays stay in the cache
_BANDS, _BAND_BYTES = 12, 5  # two texts are compared if one band is equal: 99% of pairs at similarity 0.8
_PAIRS_AT_ONCE = 1 << 16


@cache
def _folding() -> NDArray[np.uint16]:
    """What each UTF-16 unit counts as; 0 is nothing."""
    table = np.arange(1 << 16, dtype=np.uint16)
    for code in (*range(0x3400), *range(0xF900, 0x10000)):  # between them lie ideographs and surrogates
        plain = unicodedata.normalize("NFKC", chr(code)).casefold()[0]
        table[code] = ord(plain) & 0xFFFF if plain.isalnum() else 0
    return table


def fingerprint(texts: Sequence[str], language: str) -> Fingerprints:
    found = np.zeros(len(texts), FINGERPRINT)
    sizes = np.fromiter(map(len, texts), np.int64, len(texts))
    found["is_long"] = sizes > LONG[language]
    first = 0
    for last in (*np.flatnonzero(np.diff(np.cumsum(sizes) // _CHARACTERS_AT_ONCE)) + 1, len(texts)):
        if first < last:
            found["exact"][first:last], found["sketch"][first:last] = _hash(
                texts[first:last], _GRAM[language]
            )
        first = last
    return found


def _hash(texts: Sequence[str], gram: int) -> tuple[NDArray[np.uint64], NDArray[np.uint8]]:
    margin = b"\xff\xff" * (gram - 1)  # around each text, so that a short one has n-grams too
    encoded = [text.encode("utf-16-le") for text in texts]
    units = _folding()[np.frombuffer(margin + margin.join(encoded) + margin, np.uint16)]
    starts = np.cumsum([0, *(len(text) // 2 + gram - 1 for text in encoded)])
    units[starts[:, None] + np.arange(gram - 1)] = 1
    counts = np.add.reduceat(units[: starts[-1]] != 0, starts[:-1], dtype=np.int64)
    letters = units[units != 0].astype(np.uint64)
    hashes = letters[: counts.sum()] * _ODD
    for i in range(1, gram):
        hashes += letters[i : i + len(hashes)]
        hashes *= _ODD
    hashes ^= hashes >> np.uint64(32)
    hashes *= _ODD

    least = np.full(len(texts) * SKETCH_BYTES, _EMPTY)
    bins = np.repeat(np.arange(len(texts)) * SKETCH_BYTES, counts) + (hashes >> np.uint64(58)).view(np.int64)
    np.minimum.at(least, bins, (hashes >> np.uint64(26)).astype(np.uint32))
    return np.add.reduceat(hashes, np.cumsum(counts) - counts), _fill(least.reshape(len(texts), -1))


def _fill(least: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """An empty bin borrows from the next full one (Shrivastava and Li, 2014)."""
    places = np.arange(2 * SKETCH_BYTES, dtype=np.uint8)
    full = np.where(np.tile(least != _EMPTY, 2), places, places[-1])
    lender = np.minimum.accumulate(full[:, ::-1], axis=1)[:, : SKETCH_BYTES - 1 : -1]
    borrowed = np.take_along_axis(least.astype(np.uint8), lender % SKETCH_BYTES, axis=1)
    sketch: NDArray[np.uint8] = borrowed + (lender - places[:SKETCH_BYTES]) * np.uint8(37)
    # A band takes bins that lie far apart, since neighbours often borrow from one lender.
    return sketch[:, np.arange(SKETCH_BYTES) * 13 % SKETCH_BYTES]


def _repeated(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    ordered = np.sort(keys)
    return np.compress(ordered[1:] == ordered[:-1], ordered[1:])


def _may_be_among(keys: NDArray[np.uint64], sought: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """By their last bits, in a table with about 16 places for each key that is sought."""
    table = np.zeros(16 << len(sought).bit_length(), np.bool_)
    table[sought.view(np.int64) & (len(table) - 1)] = True
    return table.take(keys.view(np.int64) & (len(table) - 1))


def earlier_matches(
    prints: Fingerprints, threshold: float, among: int | None = None
) -> tuple[NDArray[np.int32], NDArray[np.float16]]:
    """For each text, an earlier one that it equals or resembles, or -1; and their similarity, 1 only if equal.

    With `among`, only that many first texts can be matched.
    """
    partners, similarity = np.full(len(prints), -1, np.int32), np.zeros(len(prints), np.float16)
    sketches, limit = prints["sketch"], len(prints) if among is None else among

    def candidates(
        keys: NDArray[np.uint64], numbers: NDArray[np.intp]
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Each unmatched text that shares its key, and the first text with that key."""
        # Sorting with indices is the slow step, so it gets only the keys that may have a partner.
        sought = _repeated(keys) if among is None else keys[: np.searchsorted(numbers, among)]
        likely = np.flatnonzero(_may_be_among(keys, sought))
        keys, numbers = keys[likely], numbers[likely]
        order = np.argsort(keys)
        repeats = np.diff(keys[order]) == 0
        shared = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats))
        if not len(shared):
            return shared, shared
        later, starts = numbers[order[shared]], np.flatnonzero(~np.append(False, repeats)[shared])
        first = np.repeat(np.minimum.reduceat(later, starts), np.diff(starts, append=len(later)))
        wanted = (first < np.minimum(later, limit)) & (partners[later] < 0)
        return later[wanted], first[wanted]

    later, first = candidates(prints["exact"], np.arange(len(prints)))
    partners[later], similarity[later] = first, 1
    long = np.flatnonzero(prints["is_long"])
    for band in range(_BANDS if threshold < 1 else 0):
        words = sketches[:, band * _BAND_BYTES : band * _BAND_BYTES + 8].view("<u8")[:, 0]
        pairs = candidates(words[long] & np.uint64((1 << 8 * _BAND_BYTES) - 1), long)
        for start in range(0, len(pairs[0]), _PAIRS_AT_ONCE):
            later, first = (side[start : start + _PAIRS_AT_ONCE] for side in pairs)
            share = np.minimum((sketches[later] == sketches[first]).mean(axis=1), 0.99)
            alike = share >= threshold
            partners[later[alike]], similarity[later[alike]] = first[alike], share[alike]
    return partners, similarity
