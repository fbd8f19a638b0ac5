"""The output layer and its cross-entropy, as one step, so that no caller depends on the logits."""

from torch import Tensor
from torch.nn.functional import cross_entropy, linear


def token_loss(states: Tensor, embeddings: Tensor, labels: Tensor, label_smoothing: float) -> Tensor:
    """Mean nats a token. States are (tokens, width), embeddings (vocabulary, width), labels (tokens,)."""
    return cross_entropy(linear(states, embeddings), labels, label_smoothing=label_smoothing)
