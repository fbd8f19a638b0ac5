import json
import resource

import pytest
import torch

from redraft.corpora.errors import RedraftError
from redraft.training import Model
from tests.training.toys import batch_of, small_model


@pytest.mark.parametrize(
    "options", [{}, {"positions": "learned", "context": "decoder", "copying": True, "switches": True}]
)
def test_a_moved_folder_gives_the_same_logits(letters, tmp_path, options):
    def logits(model):
        return model.network.log_probabilities(batch_of(model, [("ab", "c雨", "d")]))

    model = small_model(letters, **options)
    model.save(tmp_path / "here")
    loaded = Model.load((tmp_path / "here").rename(tmp_path / "there"))
    assert loaded.config == model.config
    torch.testing.assert_close(loaded.network.state_dict(), model.network.state_dict(), rtol=0, atol=0)
    # A product's last bit depends on where in memory the weights lie.
    torch.testing.assert_close(logits(loaded), logits(model), rtol=1e-6, atol=0)


def test_saving_never_replaces_a_file(letters, tmp_path):
    (tmp_path / "tokenizer.json").write_text("mine")
    with pytest.raises(RedraftError, match=r"tokenizer\.json: exists already"):
        small_model(letters).save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_cut_or_missing_file_is_named(letters, tmp_path, name):
    small_model(letters).save(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:100])
    with pytest.raises(RedraftError, match=f"{name}: "):
        Model.load(tmp_path)
    (tmp_path / name).unlink()
    with pytest.raises(RedraftError, match=name):
        Model.load(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format_version": 2, "new": 1}, "Upgrade Redraft"), ({"model": {"width": 16}}, "from another model")],
)
def test_a_config_that_does_not_fit_is_refused(letters, tmp_path, change, message):
    small_model(letters).save(tmp_path)
    config = tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(RedraftError, match=message):
        Model.load(tmp_path)


def test_weights_that_do_not_fit_on_the_disk_are_named(letters, tmp_path):
    model, limits = small_model(letters), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(RedraftError, match=r"model\.safetensors: cannot write"):
            model.save(tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
