"""The data card: a corpus's `README.md`, whose header `datasets.load_dataset` reads."""

import html

import yaml

from redraft.corpora.digests import digest
from redraft.corpora.manifest import Manifest

_VIEWS = {
    "sentence": "a sentence and its correction, without joins or context",
    "document": "a sentence, its correction with every edit, and the source sentences before it",
    "whole": "an entire text and its revision",
    "ci": "a paragraph without its connectives, and the original",
    "unpaired": "a paragraph that no `ci` row uses",
}
_INTRODUCTION = """\
# A corpus built by Redraft

Open a table with `datasets.load_dataset(FOLDER, TABLE)`. In a row, `edits` are code-point offsets into
`source` that give `target`; a null `text` marks an error without correcting it. `manifest.json` holds the
recipe, the counts by reason, and the hashes of inputs and shards. `rejects/` holds what was faulty.
The text stays under the licences of its sources.
"""


def data_card(manifest: Manifest) -> str:
    configs = []
    rows = ["| table | language | a row is | split | read | kept | skipped | rejected |", "|---" * 8 + "|"]
    for name, table in manifest.tables.items():
        # `datasets` refuses a split without files.
        files = [
            {"split": s, "path": [x.path for x in found.shards]}
            for s, found in table.splits.items()
            if found.shards
        ]
        if files:
            # It caches by this header and not by the files, so without the digest a rebuild would give old rows.
            content = digest([x.sha256 for found in table.splits.values() for x in found.shards])
            configs.append({"config_name": name, "description": f"shards {content}", "data_files": files})
        for split, found in table.splits.items():
            cells = [
                table.label(name),
                table.language,
                _VIEWS[table.view],
                split,
                *(f"{n:,}" for n in found.counts.totals()),
            ]
            rows.append(f"| {' | '.join(cells)} |")
    licences = [f"- `{name}`: {html.escape(text, quote=False)}\n" for name, text in manifest.licences.items()]
    header = {"language": sorted({table.language for table in manifest.tables.values()}), "configs": configs}
    return "\n".join(
        ["---", yaml.safe_dump(header, sort_keys=False) + "---", "", _INTRODUCTION, *rows, "", *licences]
    )
