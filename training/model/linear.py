"""The linear layer."""

import torch
from torch import Tensor, nn


def compute_type(tensor: Tensor) -> torch.dtype:
    """The type that matrix products have here: autocast's if it is on."""
    kind = "cuda" if tensor.is_cuda else "cpu"
    return torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else tensor.dtype


class Linear(nn.Linear):
    def reset_parameters(self) -> None:
        nn.init.xavier_uniform_(self.weight)
        nn.init.zeros_(self.bias)

    def forward(self, input: Tensor) -> Tensor:
        """(tokens, in) to (tokens, out)."""
        if not input.is_cpu:
            return super().forward(input)
        # In bfloat16, oneDNN's own bias makes the product up to a third slower.
        product = nn.functional.linear(input, self.weight)
        return product.add_(self.bias.to(product.dtype))
