import pytest
import yaml

from redraft.pipelines import build
from tests.notation import write_lines


@pytest.fixture
def build_from(tmp_path):
    """Build one source, `s`, from records, into `tmp_path / out`."""

    def run(layout, records, views, out="corpus", workers=1, overrides=None):
        write_lines(tmp_path / "train.jsonl", records)
        language = "ja" if layout == "wiki40b" else "en"
        source = {"format": layout, "language": language, "files": {"train": "train.jsonl"}, "views": views}
        (tmp_path / "recipe.yaml").write_text(yaml.safe_dump({"sources": {"s": source}}))
        return build(tmp_path / "recipe.yaml", tmp_path / out, workers, overrides)

    return run
