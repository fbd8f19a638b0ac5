"""The edits that character F0.5 compares (section 5.2 of the revision paper)."""

from redraft.corpora.alignment import matching_blocks
from redraft.corpora.m2 import TokenEdit


def character_edits(source: str, target: str) -> list[TokenEdit]:
    """Each run of changed characters is one edit."""
    edits = []
    done = target_done = floor = 0
    for block in matching_blocks(source, target):
        start, end, text = done, block.a, target[target_done : block.b]
        if start < end or text:
            kind = "M" if start == end else "R" if text else "U"
            # An insertion or deletion among repeats fits in several places; always take the first.
            while kind != "R" and start > floor and source[start - 1] == (text or source[start:end])[-1]:
                start, end, text = start - 1, end - 1, text and text[-1] + text[:-1]
            edits.append(TokenEdit(start, end, text, kind))
            floor = end
        done, target_done = block.a + block.size, block.b + block.size
    return edits
