"""Lossless vocabularies: byte-level BPE, or characters that fall back on bytes."""

import copy
import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, islice
from math import ceil
from typing import Literal

import numpy as np
from pydantic import Field, PositiveInt
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from redraft.corpora.atomic import write_bytes
from redraft.corpora.corpus import Corpus
from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location, read_bytes
from redraft.corpora.settings import Settings
from redraft.corpora.switches import switch_tokens

START, END, SEPARATOR, MASK = "<s>", "</s>", "<sep>", "<mask>"
_BYTES_PER_MERGE = 1000  # five times as much text shortens the tokenised text by under 0.3%


class VocabularySettings(Settings):
    kind: Literal["bpe", "characters"] = "bpe"
    size: PositiveInt = 8000  # the most merges or characters, besides the 256 bytes and the special tokens
    min_count: PositiveInt = 2
    sample_rows: PositiveInt = 1_000_000


class SpecialTokens(Settings):
    """What a tokenizer's own file does not say."""

    outputs: PositiveInt  # the ids below this can be predicted; later tokens are only ever read
    start: str = START  # of the decoder's input
    opening: list[str] = Field(default_factory=list)  # before a source and a target
    switches: list[str] = Field(default_factory=list)


class Vocabulary:
    """Turns text into ids and back, exactly. No text yields the id of a special token."""

    def __init__(self, tokenizer: Tokenizer, special: SpecialTokens) -> None:
        on, off = (switch_tokens(special.switches, tasks) for tasks in (special.switches, ()))
        tokenizer.add_special_tokens(
            [x for x in (SEPARATOR, MASK, *on, *off) if tokenizer.token_to_id(x) is None]
        )
        # The flag makes "</s>" in a text ordinary characters. It is not saved, so it is set here.
        tokenizer.encode_special_tokens = True
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self._tokenizer, self.special = tokenizer, special
        self._ids: dict[str, int] = {x.content: i for i, x in tokenizer.get_added_tokens_decoder().items()}
        self.start, self.end = self._ids[special.start], self._ids[END]
        self.separator, self.mask = self._ids[SEPARATOR], self._ids[MASK]
        self.opening = [self._ids[token] for token in special.opening]
        self.outputs = special.outputs
        # The ids that spell text.
        self.ordinary = np.setdiff1d(np.arange(self.outputs), list(self._ids.values()))

    @classmethod
    def learn(cls, texts: Iterable[str], settings: VocabularySettings) -> "Vocabulary":
        tokenizer = {"bpe": _learn_bpe, "characters": _learn_characters}[settings.kind](texts, settings)
        return cls(tokenizer, SpecialTokens(outputs=tokenizer.get_vocab_size()))

    @classmethod
    def load(cls, path: Location, special: SpecialTokens | None) -> "Vocabulary":
        """Without `special` it is BART's, whose decoder starts from the end token."""
        try:
            tokenizer = Tokenizer.from_buffer(read_bytes(path))
            return cls(
                tokenizer,
                special or SpecialTokens(outputs=tokenizer.get_vocab_size(), start=END, opening=[START]),
            )
        except Exception as error:  # tokenizers raises nothing more specific
            raise RedraftError(f"{path}: cannot read this vocabulary: {error}. Restore the file.") from error

    def save(self, path: Location) -> None:
        write_bytes(path, self._tokenizer.to_str().encode())

    def with_switches(self, names: Sequence[str]) -> "Vocabulary":
        """Those that it has keep their ids and their order."""
        switches = list(dict.fromkeys([*self.special.switches, *names]))
        return Vocabulary(copy.copy(self._tokenizer), self.special.model_copy(update={"switches": switches}))

    def switch_ids(self, tasks: Collection[str]) -> list[int]:
        return [self._ids[token] for token in switch_tokens(self.special.switches, tasks)]

    def __len__(self) -> int:
        return int(self._tokenizer.get_vocab_size())

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self._tokenizer.to_str().encode()).hexdigest()

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """The ids of each text, with no start or end token."""
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [encoding.ids for encoding in encodings]

    def decode(self, ids: Sequence[int]) -> str:
        """The text that `ids` spell, without special tokens."""
        return str(self._tokenizer.decode(list(ids), skip_special_tokens=True))

    def ends(self, ids: Sequence[int]) -> list[int]:
        """Where in that text each token ends. The bytes of one character all end where it does."""
        lengths = [len(self.decode(ids[:count])) for count in range(len(ids), 0, -1)]
        return list(accumulate(lengths, min))[::-1]


def sample_targets(corpus: Corpus, tables: Sequence[str], settings: VocabularySettings) -> Iterator[str]:
    """Training targets, evenly spaced. Learning BPE on Japanese takes ninety times their size in memory."""
    shards = [shard for table in tables for shard in corpus.split(table, "train").shards]
    step = sum(shard.rows for shard in shards) / settings.sample_rows
    if settings.kind == "bpe":
        size = sum(corpus.read(shard, ["target"]).nbytes for shard in shards)
        step = max(step, size / (_BYTES_PER_MERGE * settings.size))
    every_row = chain.from_iterable(corpus.rows(table, "train", ["target"]) for table in tables)
    return (row["target"] for row in islice(every_row, 0, None, max(1, ceil(step))))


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
