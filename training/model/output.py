"""The output layer and its softmax in one step, which makes only one (tokens, vocabulary) array."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

_LOGITS_AT_ONCE = 1 << 19  # on a CPU, so that they stay in the cache between passes


def label_scores(states: Tensor, embeddings: Tensor, outputs: int, labels: Tensor) -> tuple[Tensor, Tensor]:
    """Each label's log-probability, and the mean one of all `outputs`, which label smoothing needs.

    States are (tokens, width), embeddings (vocabulary, width), and the rest (tokens,).
    """
    with torch.autocast("cuda" if states.is_cuda else "cpu", enabled=False):
        scores: tuple[Tensor, Tensor] = _LabelScores.apply(states, embeddings, outputs, labels)  # type: ignore[no-untyped-call]
    return scores


class _LabelScores(torch.autograd.Function):
    """The label is kept apart from its rivals, since in bfloat16 `1 - p` of a likely label would round to 0."""

    @staticmethod
    def forward(context: Any, states: Tensor, embeddings: Tensor, outputs: int, labels: Tensor) -> Any:
        weights = embeddings[:outputs].to(states.dtype)
        rivals = states @ weights.T
        rivals.view(-1).index_fill_(
            0, torch.arange(len(labels), device=labels.device) * outputs + labels, -torch.inf
        )
        peaks, sums = [], []
        for part in rivals.split(max(1, _LOGITS_AT_ONCE // outputs) if states.is_cpu else len(rivals)):
            peaks.append(part.amax(1))
            sums.append(part.sub_(peaks[-1][:, None]).exp_().sum(1))
        total = torch.cat(sums).to(embeddings.dtype)
        exact, own, mean = states.to(embeddings.dtype), embeddings[labels], embeddings[:outputs].mean(0)
        logit = (exact * own).sum(1)
        lead = logit - (torch.cat(peaks) + total.log())  # the label's log-odds
        context.save_for_backward(exact, weights, labels, rivals, total, own, mean, lead)
        context.shape = embeddings.shape
        return logsigmoid(lead), exact @ mean - logit + logsigmoid(lead)

    @staticmethod
    def backward(context: Any, of_label: Tensor, of_mean: Tensor) -> Any:
        exact, weights, labels, rivals, total, own, mean, lead = context.saved_tensors
        right, wrong = lead.sigmoid(), (-lead).sigmoid()
        # A logit's gradient has three parts: one for the rivals, one for the label, and one for all alike.
        on_rivals = (-(of_label + of_mean) * wrong / total)[:, None]
        on_label = (of_label * wrong - of_mean * right)[:, None]
        of_states = (on_label * own).addcmul_(on_rivals, rivals @ weights).addr_(of_mean, mean)
        of_embeddings = exact.new_empty(context.shape)
        predicted, unpredicted = of_embeddings.tensor_split([len(weights)])
        predicted.copy_(rivals.T @ (on_rivals * exact).to(rivals.dtype)).add_(of_mean @ exact / len(weights))
        predicted.index_add_(0, labels, on_label * exact)
        unpredicted.zero_()
        return of_states.to(rivals.dtype), of_embeddings, None, None
