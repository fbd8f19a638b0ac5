"""Rendering a page. Everything that a template prints is escaped, and a page may run no script but ours."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from redraft.corpora.atomic import write_bytes
from redraft.corpora.edits import Edit, spans_of
from redraft.corpora.places import Location, locate

_TEMPLATES = Path(__file__).with_name("templates")
_LONGEST = 1500  # characters of one text


def write_page(template: str, out: str | Location, **content: Any) -> Location:
    pages = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"number": "{:,}".format, "percent": "{:.1%}".format, "score": "{:.4f}".format}
    pages.globals |= {"spans_of": _shortened, "zip": zip}
    script = (_TEMPLATES / "search.js").read_text(encoding="utf-8")
    checksum = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    html = pages.get_template(template).render(script=script, script_hash=checksum, **content)
    write_bytes(path := locate(out), html.encode(errors="backslashreplace"))
    return path


def _shortened(source: str, edits: list[Edit]) -> list[tuple[str, str, str | None]]:
    spans: list[tuple[str, str, str | None]] = []
    left = _LONGEST
    for kind, text, label in spans_of(source, edits):
        spans.append((kind, text[:left], label))
        if (left := left - len(text)) < 0:
            return [*spans, ("cut", f" … ({len(source):,} characters in all)", None)]
    return spans
