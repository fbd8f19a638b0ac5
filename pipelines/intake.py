"""The account of a source's records and edits, before any view is made of them."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from redraft.corpora.detokenising import count_marks
from redraft.corpora.documents import Document, Reject, Skip
from redraft.corpora.errors import RedraftError
from redraft.corpora.manifest import Counts
from redraft.pipelines.batches import Batch, Part
from redraft.pipelines.shards import REJECTS, count, part_file, write_rejects
from redraft.pipelines.workspace import Workspace, save_receipt

_SAMPLE = 200


class Intake(BaseModel):
    part: Part
    documents: Counts
    edits: Counts
    sound: dict[str, int]  # records, by file
    faulty: dict[str, int]
    first_fault: dict[str, str]
    marks: tuple[int, int]  # commas and stops that stand apart, and that end a word, in a sample


def record_intake(batch: Batch[Document], workspace: Workspace) -> None:
    unused = [edit for document in batch.items for edit in document.unused_edits]
    rejected = [edit for edit in unused if isinstance(edit, Reject)]
    skipped = Counter(edit.reason for edit in unused if isinstance(edit, Skip))
    kept = sum(
        len(edits)
        for document in batch.items
        for row in document.rows or [document]
        for edits in row.annotations.values()
    )
    write_rejects(part_file(workspace.intake(batch.part.source), batch.part, REJECTS), rejected)
    intake = Intake(
        part=batch.part,
        documents=count(len(batch.items), batch.skipped, batch.rejects),
        edits=count(kept, skipped, rejected),
        sound=Counter(row.origin.file for document in batch.items for row in document.rows or [document]),
        faulty=Counter(reject.origin.file for reject in batch.rejects),
        marks=count_marks(" ".join(document.text[:_SAMPLE] for document in batch.items[:_SAMPLE])),
        first_fault={
            r.origin.file: f"record {r.origin.record}: {r.reason}: {r.detail}" for r in batch.rejects[::-1]
        },
    )
    save_receipt(workspace.intake(batch.part.source), batch.part, intake)


def check_files(files: Sequence[str], intakes: Sequence[Intake], layout: str, merged: bool) -> None:
    """Fail on a file that is mostly broken or has no records: its format or its path is probably wrong."""
    sound: Counter[str] = Counter()
    faulty: Counter[str] = Counter()
    first_fault: dict[str, str] = {}
    for intake in reversed(intakes):
        sound.update(intake.sound)
        faulty.update(intake.faulty)
        first_fault |= intake.first_fault
    for file in files:
        good = sound.total() if merged else sound[file]  # a merged essay is counted under its first file
        if faulty[file] > good:
            raise RedraftError(
                f"{file}: {faulty[file]:,} of {faulty[file] + good:,} records cannot be read as {layout}. "
                f"The first is {first_fault[file]}"
                + (_table_advice(first_fault[file]) if layout == "pairs" else "")
            )
        if not good:
            raise RedraftError(f"{file}: no {layout} records were found in it.")


def _table_advice(fault: str) -> str:
    if "not JSON" in fault and "not an array" not in fault:
        return ". A table's extension tells its kind; to read any file as CSV, set `delimiter`."
    return " Name the fields in `columns`, or choose another `format`." if "Known:" in fault else ""


def check_not_tokenised(source: str, intakes: Sequence[Intake]) -> None:
    apart, attached = (sum(intake.marks[side] for intake in intakes) for side in (0, 1))
    if apart >= 20 and apart > 9 * attached:
        raise RedraftError(
            f"sources.{source}: nearly every comma and stop has a space before it. Set `tokenised: true`, and "
            "`detokenise: true` too if a model of raw text is to learn from it. "
            "If it was so written, set `tokenised: false`."
        )
