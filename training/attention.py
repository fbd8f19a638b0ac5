"""Multi-head attention over packed states. Only `attend` sees padding."""

from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from redraft.training.packing import Packed, Packing


def attend(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    queries: Packing,
    keys: Packing,
    *,
    heads: int,
    causal: bool,
    dropout: float,
) -> Tensor:
    """Each row's queries attend to its own keys. All three, and the result, are (tokens, width)."""

    def by_head(packed: Tensor, packing: Packing) -> Tensor:  # (rows, heads, longest, width / heads)
        return packing.pad(packed.view(len(packed), heads, -1)).transpose(1, 2)

    mixed = scaled_dot_product_attention(
        by_head(query, queries),
        by_head(key, keys),
        by_head(value, keys),
        # Padding is on the right, so a causal mask already hides it from every real token.
        attn_mask=None if causal else keys.mask[:, None, None, :],
        is_causal=causal,
        dropout_p=dropout,
    )
    return queries.pack(mixed.transpose(1, 2)).flatten(1)


class SelfAttention(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float, *, causal: bool) -> None:
        super().__init__()
        self.heads, self.dropout, self.causal = heads, dropout, causal
        self.query_key_value = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)

    def forward(self, states: Tensor, packing: Packing) -> Tensor:
        query, key, value = self.query_key_value(states).chunk(3, dim=1)
        rate = self.dropout if self.training else 0.0
        mixed = attend(
            query, key, value, packing, packing, heads=self.heads, causal=self.causal, dropout=rate
        )
        output: Tensor = self.output(mixed)
        return output


class CrossAttention(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads, self.dropout = heads, dropout
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.output = nn.Linear(width, width)

    def forward(self, states: Tensor, packing: Packing, memory: Packed) -> Tensor:
        query = self.query(states)
        key, value = self.key_value(memory.values).chunk(2, dim=1)
        rate = self.dropout if self.training else 0.0
        mixed = attend(
            query, key, value, packing, memory.packing, heads=self.heads, causal=False, dropout=rate
        )
        output: Tensor = self.output(mixed)
        return output
