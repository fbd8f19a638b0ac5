"""Each bundled training recipe, made small, runs all its stages on a corpus with the papers' tables."""

import pytest
import torch

from redraft.pipelines import Recipe, build
from redraft.pipelines.recipe import BUNDLED as CORPUS_RECIPES
from redraft.training import train
from redraft.training.events import StageEnded

SMALL = {"width": 16, "heads": 2, "feed_forward": 16, "encoder_layers": 1, "decoder_layers": 1}
STAGES = {
    "gec-baseline": ["sentences", "fine-tuning"],
    "gec-singleenc": ["documents", "fine-tuning"],
    **{f"gec-multienc-{side}": ["sentences", "documents", "fine-tuning"] for side in ("enc", "dec")},
    **{f"revision-{n}": ["pretraining", "joint"] if n in (2, 11) else ["joint"] for n in range(1, 12)},
}


def corpus_of(files, folder):
    """`files` has, for each source, its format and its training and validation files, or one to split."""
    views = {"wiki": ["ci", "unpaired"], "essays": ["whole"], "jwtd": ["whole"]}
    sources = {
        name: {
            "format": layout,
            "language": "ja" if name in views else "en",
            "tasks": ["gec", "ci", "other"] if name == "essays" else ["gec"],
            **(
                {"files": {"train": training, "validation": validation}}
                if training != validation
                else {"files": training, "split": {"shares": {"train": 0.8, "validation": 0.2}}}
            ),
            "views": {
                view: {"limit": {"train": 400, "validation": 40}}
                for view in views.get(name, ["sentence", "document"])
            },
        }
        for name, (layout, training, validation) in files.items()
    }
    return build(Recipe(sources=sources), folder, workers=1)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    def files(layout, stem):
        return layout, *(CORPUS_RECIPES / f"sample/{stem}.{split}.jsonl" for split in ("train", "validation"))

    sources = dict.fromkeys(["clc", "fce", "wi", "nucle"], files("bea", "essays"))
    sources |= dict.fromkeys(["essays", "jwtd"], files("pairs", "revisions")) | {
        "wiki": files("wiki40b", "articles_ja")
    }
    return corpus_of(sources, tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="module")
def real(reference, tmp_path_factory):
    """Open data stands in for CLC, NUCLE and the essays."""
    sources = {
        "clc": ("pairs", "en/kyoto_revisions/test.parquet", "en/kyoto_revisions/validation.parquet"),
        "fce": ("bea", "en/fce/fce.train.json", "en/fce/fce.dev.json"),
        "wi": ("bea", "en/wi/A.train.json", "en/wi/B.train.json"),
        "nucle": ("nucle-sgml", "en/conll14/official-2014.*.sgml", "en/conll14/official-2014.*.sgml"),
        "essays": ("pairs", "ja/manual_edits/revision.jsonl", "ja/manual_edits/typo.jsonl"),
        "jwtd": ("jwtd", "ja/jwtd/pairs.jsonl", "ja/jwtd/full_record.jsonl"),
        "wiki": ("wiki40b", "ja/wikipedia/test.parquet", "ja/wikipedia/validation.parquet"),
    }
    files = {name: (layout, reference / a, reference / b) for name, (layout, a, b) in sources.items()}
    return corpus_of(files, tmp_path_factory.mktemp("real"))


@pytest.mark.parametrize("data", ["sample", "real"])
@pytest.mark.parametrize("name", STAGES)
def test_every_stage_runs_and_lowers_the_loss(name, data, request, tmp_path):
    torch.set_num_threads(1)
    stages = {"steps": 8, "warmup": 0, "learning_rate": 0.01, "accumulate": 1, "batch_tokens": 512}
    overrides = {f"model.{key}": value for key, value in SMALL.items()} | {
        "vocabulary.size": 300,
        "precision": "float32",
        "keep_bias": 0,
    }
    overrides |= {f"stages.*.{key}": value for key, value in stages.items()}
    events = []
    run = train(name, request.getfixturevalue(data), tmp_path / "run", overrides, report=events.append)
    ends = [event for event in events if isinstance(event, StageEnded)]
    assert [event.stage for event in ends] == STAGES[name]
    assert all(end.loss < start.loss for end, start in zip(ends, run.validations[::2], strict=True))
    assert run.model.config.model.switches == (name.removeprefix("revision-") in ("6", "8", "10", "11"))
