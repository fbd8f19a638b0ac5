"""Switch tokens: which tasks a row asks for (section 4.2 of the revision paper)."""

from collections.abc import Collection, Sequence


def switch_tokens(switches: Sequence[str], on: Collection[str]) -> list[str]:
    """One token for each switch, in order: `[gec_on]` or `[gec_off]`."""
    return [f"[{name}_{'on' if name in on else 'off'}]" for name in switches]
