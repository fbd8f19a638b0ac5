"""Randomness that depends on the seed and a stable name alone, so that workers and order change nothing."""

from xxhash import xxh3_64_intdigest


def rank(seed: int, name: str) -> int:
    """A uniform 64-bit number."""
    return xxh3_64_intdigest(name.encode(), seed)


def is_drawn(seed: int, name: str, share: float) -> bool:
    """True for about `share` of all names."""
    return rank(seed, name) < share * 2**64
