"""`pairs` and `text` from tables as people and their programs save them."""

import csv
import datetime
import gzip
import io

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from redraft.corpora.documents import Reject
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats import pieces
from tests.corpora.reading import pairs_of, read
from tests.notation import write_lines

PAIRS = [('He say "no; never", twice.', "He said no."), ("NA", "null"), ("007", "7 é"), ("a\nb\u2028c", "=d")]


def table(rows, delimiter=",", **options):
    csv.writer(text := io.StringIO(), delimiter=delimiter, **{"lineterminator": "\n", **options}).writerows(
        rows
    )
    return text.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
            for cell in sheet[sheet.max_row]:
                cell.data_type = "s" if cell.data_type == "f" else cell.data_type
    book.save(path)
    return path


CLEAN = [("source", "target"), *PAIRS]
SAVED = {
    "plain.csv": table(CLEAN).encode(),
    "windows.CSV": table(CLEAN).replace("\n", "\r\n").encode("utf-8-sig"),
    "old-mac.csv": table(CLEAN).replace("\n", "\r").encode(),
    "semicolons.csv": ("sep=;\n" + table(CLEAN, ";")).encode(),
    "unicode.txt": table(CLEAN, "\t").encode("utf-16"),
    "all-quoted.tsv": table(CLEAN, "\t", quoting=csv.QUOTE_ALL).encode(),
    "titled.csv": table(
        [("Essays, 2026", ""), (), (" SOURCE", "Target ", ""), PAIRS[0], ("", ""), *PAIRS[1:], ()]
    ).encode(),
    "end-to-end.csv": table([*CLEAN[:3], CLEAN[0], *CLEAN[3:]]).encode(),
    "packed.csv.gz": gzip.compress(table(CLEAN).encode("utf-16")),
    "packed.csv.zst": pa.compress(table(CLEAN).encode(), "zstd", asbytes=True),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_gives_the_same_pairs_however_it_was_saved(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert pairs_of(read("pairs", tmp_path / name)) == PAIRS


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns(tmp_path):
    rows = [
        ["A title"],
        [],
        [None, "Source", "TARGET"],
        *([None, *pair] for pair in PAIRS),
        [],
        [None, 12, "a_x000D_\nb"],
        [None, datetime.date(2026, 1, 2), "x"],
        [None, "#NAME?", "x"],
    ]
    *sound, date, error = read("pairs", workbook(tmp_path / "a.xlsx", notes=[["nothing"]], data=rows))
    assert pairs_of(sound) == [*PAIRS, ("12", "a\nb")]
    assert [(x.origin.record, x.reason) for x in (date, error)] == [
        (10, "field is not text"),
        (11, "field is not text"),
    ]
    two = workbook(tmp_path / "b.xlsx", train=CLEAN, test=CLEAN[:2])
    with pytest.raises(RedraftError, match="the sheets 'train' and 'test' fit"):
        read("pairs", two)
    assert pairs_of(read("pairs", two, sheet="test")) == PAIRS[:1]


def test_a_legacy_encoding_is_named_and_a_bom_overrules_it(tmp_path):
    (path := tmp_path / "a.csv").write_bytes("source,target\n①髙い,高い\n".encode("cp932"))
    assert pairs_of(read("pairs", path, encoding="cp932")) == [("①髙い", "高い")]
    [reject] = read("pairs", path)
    assert (reject.origin.record, reject.reason) == (2, "wrong encoding") and "such as cp932" in reject.detail
    path.write_bytes("source,target\n①髙い,高い\n".encode("utf-8-sig"))
    assert pairs_of(read("pairs", path, encoding="cp932")) == [("①髙い", "高い")]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            '"Hi," he say.\t"Hi," he said.\n"Go."\t"Go!"',
            [('"Hi," he say.', '"Hi," he said.'), ('"Go."', '"Go!"')],
        ),
        ('"Go on\t"Go on.\nto it."\tTo it."', [('"Go on', '"Go on.'), ('to it."', 'To it."')]),
        ('"Go\tGo\nnow"\tnow', [('"Go', "Go"), ('now"', "now")]),
        ('"a, b"\tc\n"say ""a"""\td', [("a, b", "c"), ('say "a"', "d")]),
    ],
)
def test_quotation_marks_in_tsv_are_text_unless_a_spreadsheet_wrote_them(tmp_path, rows, expected):
    (path := tmp_path / "a.tsv").write_text(f"source\ttarget\n{rows}\n")
    assert pairs_of(read("pairs", path)) == expected


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", 'source\ttarget\n"Go."\t"Go!"\n', "line 2: the quotation marks .* Set `quoted"),
        ("a.csv", 'source,target\na,b\n"open,c\nd,e\n', "line 3: unexpected end of data"),
        ("a.csv", "draft,final\na,b\n", "header with 'source' and 'target'; it begins 'draft,final'"),
        ("a.csv", "source,target,Target\na,b,c\n", "two columns are named 'target'"),
        ("a.csv", "\0".join("source,target\n"), "line 1: it holds a NUL byte"),
        ("a.xls", "", "Save it as xlsx"),
        ("a.xlsx", "source,target\n", "not an xlsx workbook"),
    ],
)
def test_a_table_that_is_ambiguous_or_broken_names_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(RedraftError, match=message):
        read("pairs", tmp_path / name)


def test_an_unquoted_comma_costs_its_row_and_columns_may_be_numbers(tmp_path):
    (path := tmp_path / "a.csv").write_text("1,a,b\n2,Well, no,Well no\n3,c,d\n")
    first, faulty, last = read("pairs", path, columns={"source": 2, "target": 3})
    assert pairs_of([first, last]) == [("a", "b"), ("c", "d")] and faulty.reason == "too many cells"


def test_references_are_annotators_and_a_blank_one_is_absent(tmp_path):
    pq.write_table(pa.table({"sentence": ["a b"], "fixes": [["a c", "", "a b"]]}), tmp_path / "a.parquet")
    (tmp_path / "a.csv").write_text("sentence,x,y,z\na b,a c,,a b\n")
    for name, target in ("a.parquet", "fixes"), ("a.csv", ["x", "y", "z"]):
        [document] = read("pairs", tmp_path / name, columns={"source": "sentence", "target": target})
        assert document.annotations == {0: [(2, 3, "c", None)], 2: []}


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet"])
def test_no_cut_of_a_file_parts_a_document(tmp_path, monkeypatch, name):
    rows = [
        {"essay": i // 7, "source": f"Sentence {i} go. Yes", "target": f"Sentence {i} goes. Yes"}
        for i in range(70)
    ]
    (tmp_path / "a.csv").write_text(table([rows[0], *(row.values() for row in rows)]))
    write_lines(tmp_path / "a.jsonl", rows)
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet", row_group_size=5)
    monkeypatch.setattr(pieces, "PIECE_BYTES", 100)
    found = read("pairs", tmp_path / name, columns={"document": "essay"}, least_pieces=5)
    assert [(x.name, len(x.rows)) for x in found] == [(str(i), 7) for i in range(10)]
    assert [row.text for x in found for row in x.rows] == [row["source"] for row in rows]


def test_a_faulty_row_parts_its_document_and_scattered_rows_are_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text("doc,source,target\nA,a,a\nA,b,\nA,c,c\nA,d,d\nB,e,e\n")
    found = read("pairs", path, columns={"document": "doc"})
    assert [x.reason if isinstance(x, Reject) else x.text for x in found] == ["a", "empty text", "c\nd", "e"]
    path.write_text(path.read_text() + "A,f,f\n")
    with pytest.raises(RedraftError, match="record 7: the rows of doc 'A' do not stand together"):
        read("pairs", path, columns={"document": "doc"})


def test_plain_text_by_line_wrapped_or_in_a_column(tmp_path):
    (path := tmp_path / "a.txt").write_bytes("One\r\ntwo.\r\n\r\n雨が\r\n降る。\r\n".encode("utf-16"))
    assert [(x.origin.record, x.text) for x in read("text", path)] == [
        (1, "One"),
        (2, "two."),
        (4, "雨が"),
        (5, "降る。"),
    ]
    assert [x.text for x in read("text", path, wrapped=True)] == ["One two.", "雨が降る。"]
    (path := tmp_path / "a.csv").write_text('id,Body\n7,"One.\nTwo."\n')
    assert [(x.name, x.text) for x in read("text", path, columns={"text": "body"})] == [("7", "One.\nTwo.")]


CELLS = st.lists(st.sampled_from(["a", " ", '"', ",", ";", "\t", "\n", "雨", "\u2028"]), max_size=5).map(
    lambda x: "".join(x).lstrip(" ") + "z"
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_is_read_back(tmp_path, pairs, delimiter):
    (path := tmp_path / "a.csv").write_text(table([("source", "target"), *pairs], delimiter))
    assert pairs_of(read("pairs", path, quoted=True)) == pairs


def test_a_delimiter_is_asked_for_where_two_fit_and_serves_any_file_name(tmp_path):
    (path := tmp_path / "a.csv").write_text("Yes, he go.;Yes, he goes.\n")
    numbered = {"source": 1, "target": 2}
    with pytest.raises(RedraftError, match="',' or ';' may separate its cells"):
        read("pairs", path, columns=numbered)
    found = read("pairs", path.rename(tmp_path / "export"), columns=numbered, delimiter=";")
    assert pairs_of(found) == [("Yes, he go.", "Yes, he goes.")]


def test_tables_as_people_type_them(tmp_path):
    (path := tmp_path / "a.csv").write_text("source,target,comment\na ,b\u3000\nYes, he go.,Yes he goes.\n")
    sound, shifted = read("pairs", path)
    assert pairs_of([sound]) == [("a", "b")] and shifted.reason == "too many cells"
    path.write_text("source,target,comment\na,b,,\nYes, he go.,Yes he goes.,\n")
    sound, shifted = read("pairs", path)
    assert pairs_of([sound]) == [("a", "b")] and shifted.reason == "too many cells"
    path.write_text('source,target\nHe run., "Well, he runs."\n')
    assert pairs_of(read("pairs", path)) == [("He run.", "Well, he runs.")]
    path.write_text('text\nYes, one.\n"Two," I said.\n')
    assert [x.text for x in read("text", path)] == ["Yes, one.", '"Two," I said.']
