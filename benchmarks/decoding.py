"""Decoding W&I-dev beside CTranslate2 and `transformers`, all with the same weights.

Each contestant runs in a process of its own, on token ids.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import torch

from benchmarks import materials
from benchmarks.measure import Result, in_own_process, reference_data
from redraft.corpora.corpus import Corpus
from redraft.corpora.languages.english import sentences
from redraft.training import Corrector, Model
from redraft.training.bart import save_as_bart
from redraft.training.data.framing import Example
from redraft.training.machine import Machine

Ids = list[list[int]]
Decode = Callable[[Ids], list[list[int] | None]]
START, END = 0, 2


class Race(NamedTuple):
    stride: int  # through the essays
    beam: int
    peers: list[str]  # each with its precision; `{}` is the machine's fastest


RACES = {
    "one by one": Race(8, 1, ["ctranslate2 int8"]),
    "in bulk": Race(1, 1, ["ctranslate2 int8", "ctranslate2 float32"]),
    "beam 4": Race(8, 4, ["transformers {}"]),
}


def redraft(model: Path, folder: Path, precision: str, beam: int) -> Decode:
    decoder = Corrector(model, beam=beam, precision=precision, device="cpu").decoder
    prefix = decoder.engine.framing.prefix(())
    return lambda sources: [
        output and output.tokens
        for output in decoder.decode([Example(source, [], prefix) for source in sources])
    ]


def ctranslate2(model: Path, folder: Path, precision: str, beam: int) -> Decode:
    """In bulk it is fastest with one translator a core, and for one sentence with all cores on it."""
    import ctranslate2

    single, bulk = (
        ctranslate2.Translator(
            str(folder / "ct2"), compute_type=precision, inter_threads=inter, intra_threads=intra
        )
        for inter, intra in ((1, torch.get_num_threads()), (torch.get_num_threads(), 1))
    )
    names = json.loads((folder / "ct2/shared_vocabulary.json").read_bytes())
    numbers = {name: number for number, name in enumerate(names)}

    def decode(sources: Ids) -> list[list[int] | None]:
        batch = [[names[i] for i in (START, *source, END)] for source in sources]
        found = (single if len(batch) == 1 else bulk).translate_batch(
            batch, [["<s>"]] * len(batch), max_batch_size=64, beam_size=beam
        )
        return [[numbers[name] for name in result.hypotheses[0][1:]] for result in found]

    return decode


def transformers(model: Path, folder: Path, precision: str, beam: int) -> Decode:
    from transformers import BartForConditionalGeneration

    bart = BartForConditionalGeneration.from_pretrained(folder, dtype=getattr(torch, precision))

    def decode(sources: Ids) -> list[list[int] | None]:
        order = sorted(range(len(sources)), key=lambda i: -len(sources[i]))
        outputs: list[list[int] | None] = [None] * len(sources)
        for numbers in (order[first : first + 32] for first in range(0, len(order), 32)):
            longest = len(sources[numbers[0]])
            batch = torch.tensor(
                [[START, *sources[i], END] + [1] * (longest - len(sources[i])) for i in numbers]
            )
            prefix = torch.tensor([[END, START]] * len(numbers))
            limit = min(longest * 3 // 2 + 16, 250)
            found = bart.generate(
                batch,
                attention_mask=batch != 1,
                decoder_input_ids=prefix,
                num_beams=beam,
                max_new_tokens=limit,
            )
            for i, row in zip(numbers, found[:, 2:].tolist(), strict=True):
                outputs[i] = row[: row.index(END)] if END in row else None
        return outputs

    return decode


def run(model: Path, folder: Path, race: str, contestant: str) -> dict[str, object]:
    (engine, precision), sources = contestant.split(), json.loads((folder / "sources.json").read_bytes())
    decode = {"redraft": redraft, "ctranslate2": ctranslate2, "transformers": transformers}[engine](
        model, folder, precision, RACES[race].beam
    )
    decode(sources[:2]), decode(sources[:1])
    start = time.perf_counter()
    outputs = [decode([source])[0] for source in sources] if race == "one by one" else decode(sources)
    return {"seconds": time.perf_counter() - start, "outputs": outputs}


def results() -> Iterator[Result]:
    from ctranslate2.converters import TransformersConverter

    from redraft.scoring import score
    from redraft.scoring.tables import TableTest

    model = materials.english_model()
    loaded, texts = (
        Model.load(model),
        TableTest(Corpus.open(materials.corpus("large")), "wi-document", "test").texts,
    )
    essays = [[text[start:end] for start, end in sentences(text)] for text in texts]
    gold = (reference_data() / "en/wi/dev.documents.m2").read_text(encoding="utf-8").strip().split("\n\n")
    with tempfile.TemporaryDirectory() as name:
        save_as_bart(loaded, folder := Path(name))
        TransformersConverter(name).convert(str(folder / "ct2"))

        def cost(race: str, contestant: str) -> tuple[float, float]:
            """Milliseconds a sentence, and F0.5."""
            stride = RACES[race].stride
            sources = loaded.vocabulary.encode([sentence for essay in essays[::stride] for sentence in essay])
            (folder / "sources.json").write_text(json.dumps(sources))
            found = in_own_process(__name__, model, folder, race, contestant)
            outputs = (
                loaded.vocabulary.decode(x or ids) for x, ids in zip(found["outputs"], sources, strict=True)
            )
            hypotheses = [" ".join(next(outputs) for _ in essay) for essay in essays[::stride]]
            report = score("errant", hypotheses, ["\n\n".join(gold[::stride]).split("\n")], raw=True)
            return 1000 * found["seconds"] / len(sources), report.score

        own = Machine.choose("cpu").choice[0]
        for race, (_, _, peers) in RACES.items():
            theirs = {peer.format(own): cost(race, peer.format(own)) for peer in peers}
            for precision in own, "int8":
                ours, f = cost(race, f"redraft {precision}")
                for peer, (taken, their_f) in theirs.items():
                    remark = f"F0.5 {f:.3f} against {their_f:.3f}"
                    yield Result(f"decoding {race}, {precision}", ours, peer, taken, remark, "ms a sentence")


if __name__ == "__main__":
    print(json.dumps(run(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])))
