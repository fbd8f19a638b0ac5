import pytest
import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import BartConfig, BartForConditionalGeneration

from redraft.corpora.errors import RedraftError
from redraft.training import bart, train
from tests.training.toys import CONTEXTS, COPIES, batch_of

UNMOVED = "precision: float32\nstages: {only: {tables: [t-document], steps: 1, learning_rate: 1e-12}}\nruntime: {device: cpu, tensorboard: false}"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bart")
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(
        [word for word, _ in COPIES], 300, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    sides = {
        f"{side}_{key}": n
        for side in ("encoder", "decoder")
        for key, n in (("layers", 2), ("attention_heads", 2), ("ffn_dim", 24))
    }
    model = BartForConditionalGeneration(
        BartConfig(vocab_size=300, d_model=16, max_position_embeddings=40, **sides)
    )
    for parameter in model.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    model.save_pretrained(folder)
    return folder


@pytest.fixture
def start(write_corpus, tmp_path):
    corpus = write_corpus({"t-document": {"train": [("abc", "abd", "ef")]}})
    (tmp_path / "recipe.yaml").write_text(UNMOVED)

    def run(name, out="run", **model):
        return train(
            tmp_path / "recipe.yaml", corpus, tmp_path / out, {"start_from": str(name), "model": model}
        ).model

    return run


def assert_same_logits(model, folder):
    rows = [("She go to school every days.", "She goes"), ("Hi.", "Hello there, 雨.")]
    theirs = BartForConditionalGeneration.from_pretrained(folder).eval()
    expected = []
    for source, target in map(model.vocabulary.encode, rows):
        logits = theirs(
            torch.tensor([[0, *source, 2]]), decoder_input_ids=torch.tensor([[2, 0, *target]])
        ).logits
        expected.append(logits[0, 1:].log_softmax(1))
    torch.testing.assert_close(
        model.network.log_probabilities(batch_of(model, rows)), torch.cat(expected), atol=2e-4, rtol=1e-4
    )


@pytest.mark.parametrize("context", CONTEXTS)
def test_logits_match_transformers(start, folder, context):
    assert_same_logits(start(folder, context=context), folder)


def test_logits_match_for_bart_base_by_name(start, reference):
    """It downloads half a gigabyte, so it runs only with the other checks against real data."""
    assert_same_logits(start("facebook/bart-base"), bart.download("facebook/bart-base"))


def test_the_context_encoder_is_a_copy_or_shared_and_every_option_trains(start, folder):
    options = {"context": "decoder", "copying": True, "switches": True}
    own, shared = start(folder, **options), start(folder, "shared", share_context_encoder=True, **options)
    torch.testing.assert_close(own.network.context_encoder.state_dict(), own.network.encoder.state_dict())
    assert shared.network.context_encoder is None
    on, off = (
        own.network.log_probabilities(batch_of(own, [("abc", "abd", "ef")], tasks)) for tasks in (["gec"], [])
    )
    assert on.shape == (len(own.vocabulary.encode(["abd"])[0]) + 1, 300)
    assert not torch.allclose(on, off)


def test_a_redraft_model_is_a_start_too_and_keeps_its_context_parts(start, folder, tmp_path):
    first = start(folder, context="encoder")
    first.network.context_encoder.positions.data += 1
    first.save(tmp_path / "saved")
    torch.testing.assert_close(
        start(tmp_path / "saved", "second", context="encoder").network.state_dict(),
        first.network.state_dict(),
    )


@pytest.mark.parametrize(
    ("model", "message"),
    [({"width": 32}, "model.width is 32, but .* has 16"), ({"max_length": 41}, "has 40 positions")],
)
def test_a_shape_that_differs_is_refused(start, folder, model, message):
    with pytest.raises(RedraftError, match=message):
        start(folder, **model)


def test_pickled_weights_are_not_loaded(start, folder, tmp_path):
    (other := tmp_path / "pickled").mkdir()
    for name in "config.json", "tokenizer.json":
        (other / name).write_bytes((folder / name).read_bytes())
    torch.save({}, other / "pytorch_model.bin")
    with pytest.raises(RedraftError, match="safetensors only"):
        start(other)


def test_a_plain_model_can_be_written_as_bart(start, folder, tmp_path):
    model = start(folder)
    bart.save_as_bart(model, tmp_path / "written")
    assert_same_logits(model, tmp_path / "written")
