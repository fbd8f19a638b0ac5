"""Decoding W&I-dev beside CTranslate2 and `transformers`, all with the same weights.

Usage: python -m benchmarks.decoding MODEL [RACE ...]    (needs `pip install ctranslate2`)

MODEL is a plain model fine-tuned from BART. Each contestant runs in a process of its own, on token ids.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch

from benchmarks.measure import reference_data
from redraft.corpora.formats import FORMATS
from redraft.corpora.formats.pairs import Columns
from redraft.corpora.languages.english import sentences
from redraft.training import Corrector, Model
from redraft.training.bart import save_as_bart
from redraft.training.data.framing import Example

Ids = list[list[int]]
Decode = Callable[[Ids], list[list[int] | None]]
START, END = 0, 2
# The work, the share of the sentences that it takes, the beam, and each contestant with its precision.
RACES = {
    "one by one": (8, 1, ["ctranslate2 int8", "redraft auto", "redraft int8"]),
    "in bulk": (1, 1, ["ctranslate2 int8", "ctranslate2 float32", "redraft auto", "redraft int8"]),
    "beam 4": (8, 4, ["transformers bfloat16", "transformers float32", "redraft auto"]),
}


def redraft(model: Path, folder: Path, precision: str, beam: int) -> Decode:
    decoder = Corrector(model, beam=beam, precision=precision, device="cpu").decoder
    prefix = decoder.engine.framing.prefix(())
    return lambda sources: decoder.decode([Example(source, [], prefix) for source in sources])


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
        model, folder, precision, RACES[race][1]
    )
    decode(sources[:2]), decode(sources[:1])
    start = time.perf_counter()
    outputs = [decode([source])[0] for source in sources] if race == "one by one" else decode(sources)
    return {"seconds": time.perf_counter() - start, "outputs": outputs}


def main(model: Path, races: list[str]) -> None:
    from ctranslate2.converters import TransformersConverter

    from redraft.corpora.lines import read_lines
    from redraft.scoring import score

    wi, bea, loaded = reference_data() / "en/wi", FORMATS["bea"], Model.load(model)
    pieces = [piece for path in sorted(wi.glob("*.dev.json")) for piece in bea.split(path)]
    essays = [[essay.text[a:b] for a, b in sentences(essay.text)] for essay in bea.read(pieces, Columns())]
    gold = "\n".join(read_lines(wi / "dev.documents.m2")).strip().split("\n\n")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        save_as_bart(loaded, folder)
        TransformersConverter(name).convert(str(folder / "ct2"))
        for race in races or RACES:
            stride, _, contestants = RACES[race]
            sources = loaded.vocabulary.encode([sentence for essay in essays[::stride] for sentence in essay])
            (folder / "sources.json").write_text(json.dumps(sources))
            for contestant in contestants:
                command = [
                    sys.executable,
                    "-m",
                    "benchmarks.decoding",
                    "--one",
                    model,
                    folder,
                    race,
                    contestant,
                ]
                found = json.loads(
                    subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1]
                )
                texts = (
                    loaded.vocabulary.decode(out or ids)
                    for out, ids in zip(found["outputs"], sources, strict=True)
                )
                hypotheses = [" ".join(next(texts) for _ in essay) for essay in essays[::stride]]
                f = score("errant", hypotheses, ["\n\n".join(gold[::stride]).split("\n")], raw=True).score
                print(
                    f"{race}, {len(sources)} sentences, {contestant}: "
                    f"{len(sources) / found['seconds']:.1f} a second, F0.5 {f:.4f}",
                    flush=True,
                )


if __name__ == "__main__":
    if sys.argv[1] == "--one":
        print(json.dumps(run(Path(sys.argv[2]), Path(sys.argv[3]), *sys.argv[4:])))
    else:
        main(Path(sys.argv[1]), sys.argv[2:])
