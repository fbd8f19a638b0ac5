"""Linear layers that no longer learn, and so can hold their weights in the form that is fastest to apply."""

import torch
from torch import Tensor, nn

from redraft.training.machine import Machine, has_avx2

_WORTH_LAYING_OUT = 1 << 18  # float32 weights; fewer stay in the cache, and a call to oneDNN costs more


class FixedLinear(nn.Module):
    """On a CPU, the weights are laid out for oneDNN once, not in each call."""

    def __init__(self, weight: Tensor, bias: Tensor, machine: Machine) -> None:
        super().__init__()
        self._weight, self._bias = (
            part.detach().to(machine.device, machine.dtype) for part in (weight, bias)
        )
        if self._weight.is_cpu and _gains_from_layout(self._weight):
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight)

    def forward(self, states: Tensor) -> Tensor:
        states = states.to(self._bias.dtype)
        if not self._weight.is_mkldnn:
            return nn.functional.linear(states, self._weight, self._bias)
        output: Tensor = torch.ops.mkldnn._linear_pointwise(states, self._weight, self._bias, "none", [], "")
        return output


def _gains_from_layout(weight: Tensor) -> bool:
    if weight.dtype == torch.bfloat16:
        return bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
    return has_avx2() and weight.numel() >= _WORTH_LAYING_OUT


class Int8Linear(nn.Module):
    """Each output's weights have a scale of their own, and so has each token, so a batch changes no result.

    A 1 x 1 convolution is a little faster on plain AVX2, but elsewhere oneDNN makes it up to 100 times as slow.
    """

    def __init__(self, weight: Tensor, bias: Tensor, machine: Machine) -> None:
        super().__init__()
        weight = weight.detach()
        # Without VNNI, pairs of products are summed in 16 bits, which weights of 8 would overflow.
        self._scales = weight.abs().amax(1).clamp_(min=1e-12) / (
            127 if torch.cpu._is_vnni_supported() else 63
        )
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._weight = torch.ops.onednn.qlinear_prepack(
            (weight / self._scales[:, None]).round_().to(torch.int8), None
        )
        self._bias = bias.detach().to(machine.dtype)

    def forward(self, states: Tensor) -> Tensor:
        states = states.float()
        scale = states.abs().amax(1, keepdim=True).clamp_(min=1e-12).div_(127)
        # The cast rounds down, and is several times as fast by way of 16 bits.
        steps = (states / scale).add_(128.5).short().to(torch.uint8)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            steps,
            1.0,
            128,
            self._weight,
            self._scales,
            self._zeros,
            None,
            1.0,
            0,
            self._bias.dtype,
            "none",
            [],
            "",
        )
        return torch.addcmul(self._bias, product, scale.to(product.dtype), out=product)
