"""Japanese words that are read alike, from UniDic's readings."""

import mmap
import re
import struct
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

# MeCab can look up only by spelling, so its dictionary file is read here: a header, a trie, tokens, and their features.
_HEADER = struct.Struct("<10I32x")
_TOKEN = np.dtype([("context", "<u2", 3), ("cost", "<i2"), ("feature", "<u4"), ("compound", "<u4")])
_ENTRY = re.compile("\0(?:名詞,普通名詞|動詞,一般),[^\0]*".encode())
_KANJI_WORD = re.compile("[\u4e00-\u9fff]{2}|[\u4e00-\u9fff][\u3041-\u3096]{1,3}")
_MOST = 4  # spellings of one reading, the commonest first

Sound = tuple[str, str, str]  # a part of speech, a conjugation and a reading


def sound_of(feature: str) -> tuple[Sound, str, str] | None:
    """A UniDic entry's sound, spelling and lemma, if it is a common noun or a verb that is written in kanji."""
    fields = feature.split(",", 10)
    if len(fields) < 11 or fields[1] not in ("普通名詞", "一般") or not _KANJI_WORD.fullmatch(fields[8]):
        return None
    return (fields[0], fields[4] + fields[5], fields[9]), fields[8], fields[7]


def homophones(feature: str) -> list[str]:
    """The spellings of other words that an input method would offer."""
    found = sound_of(feature)
    return (
        [
            spelling
            for spelling, lemma in _index().get(found[0], ())
            if spelling != found[1] and lemma != found[2]
        ]
        if found
        else []
    )


@cache
def _index() -> dict[Sound, list[tuple[str, str]]]:
    import unidic_lite

    costs: dict[Sound, dict[str, tuple[int, str]]] = defaultdict(dict)
    with (
        Path(unidic_lite.DICDIR, "sys.dic").open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
    ):
        trie, size = _HEADER.unpack_from(data)[6:8]
        features = _HEADER.size + trie + size
        tokens = np.frombuffer(data[features - size : features], _TOKEN)
        tokens = tokens[np.argsort(tokens["feature"])]
        entries = [
            (x.start() + 1 - features, found)
            for x in _ENTRY.finditer(data, features)
            if (found := sound_of(x[0][1:].decode()))
        ]
    own_costs = tokens["cost"][np.searchsorted(tokens["feature"], [offset for offset, _ in entries])].tolist()
    for cost, (_, (sound, spelling, lemma)) in zip(own_costs, entries, strict=True):
        if _is_common(spelling):
            costs[sound][lemma] = min(costs[sound].get(lemma, (cost, spelling)), (cost, spelling))
    return {
        sound: [(own[lemma][1], lemma) for lemma in sorted(own, key=own.__getitem__)[:_MOST]]
        for sound, own in costs.items()
        if len(own) > 1
    }


def _is_common(spelling: str) -> bool:
    """Whether its kanji are among the 2,965 of JIS level 1."""
    return all(0xA4 <= byte < 0xD0 for byte in spelling.encode("euc_jp", "replace")[::2])
