"""Lossless vocabularies: byte-level BPE, or characters that fall back on bytes."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from math import ceil
from pathlib import Path
from typing import Literal

from pydantic import PositiveInt
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from redraft.corpora.errors import RedraftError
from redraft.corpora.manifest import Corpus
from redraft.corpora.settings import Settings

START, END = "<s>", "</s>"


class VocabularySettings(Settings):
    kind: Literal["bpe", "characters"] = "bpe"
    size: PositiveInt = 8000  # the most merges or characters, besides the 256 bytes and the special tokens
    min_count: PositiveInt = 2
    sample_rows: PositiveInt = 1_000_000


class Vocabulary:
    """Turns text into ids and back, exactly. No text yields the id of a special token."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        # The flag makes "</s>" in a text ordinary characters. It is not saved, so it is set here.
        tokenizer.encode_special_tokens = True
        self._tokenizer = tokenizer
        ids = tokenizer.get_vocab()
        self.start: int = ids[START]
        self.end: int = ids[END]

    @classmethod
    def learn(cls, texts: Iterable[str], settings: VocabularySettings) -> "Vocabulary":
        learner = {"bpe": _learn_bpe, "characters": _learn_characters}[settings.kind]
        return cls(learner(texts, settings))

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        try:
            return cls(Tokenizer.from_file(str(path)))
        except Exception as error:  # tokenizers raises nothing more specific
            raise RedraftError(f"{path}: cannot read this vocabulary: {error}. Restore the file.") from error

    def save(self, path: Path) -> None:
        path.write_text(self._tokenizer.to_str(), encoding="utf-8")

    def __len__(self) -> int:
        return int(self._tokenizer.get_vocab_size())

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self._tokenizer.to_str().encode()).hexdigest()

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """The ids of each text, with no start or end token."""
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [encoding.ids for encoding in encodings]

    def decode(self, ids: Sequence[int]) -> str:
        """The text that `ids` spell, without special tokens."""
        return str(self._tokenizer.decode(list(ids), skip_special_tokens=True))


def sample_targets(corpus: Corpus, tables: Sequence[str], rows: int) -> Iterator[str]:
    """At most `rows` training targets, evenly spaced: learning BPE holds every distinct word in memory."""
    total = sum(shard.rows for table in tables for shard in corpus.split(table, "train").shards)
    every_row = chain.from_iterable(corpus.rows(table, "train", ["target"]) for table in tables)
    return (row["target"] for row in islice(every_row, 0, None, max(1, ceil(total / rows))))


def _learn_bpe(texts: Iterable[str], settings: VocabularySettings) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE())
    # This splits letters from punctuation, so no merge can spell a special token.
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    specials, alphabet = [START, END], pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=len(specials) + len(alphabet) + settings.size,
        min_frequency=settings.min_count,
        special_tokens=specials,
        initial_alphabet=alphabet,
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def _learn_characters(texts: Iterable[str], settings: VocabularySettings) -> Tokenizer:
    counts = Counter(chain.from_iterable(texts))
    common = [char for char, count in counts.most_common(settings.size) if count >= settings.min_count]
    tokens = [START, END, *(f"<0x{byte:02X}>" for byte in range(256)), *common]
    # BPE without merges is the one model in tokenizers that takes single characters and falls back on bytes.
    tokenizer = Tokenizer(models.BPE({token: n for n, token in enumerate(tokens)}, [], byte_fallback=True))
    tokenizer.decoder = decoders.ByteFallback()
    tokenizer.add_special_tokens([START, END])
    return tokenizer
