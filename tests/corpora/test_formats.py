import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from apache_beam.io.tfrecordio import _TFRecordUtil

from redraft.corpora.edits import Edit
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats import pieces
from tests.corpora.reading import corrected, read
from tests.notation import article, write_lines

ARTICLE = article('雨だ。It\'s \\ "wet".', "二つ目。")
ARTICLE["text"] += "\n_START_SECTION_\n見出し\n_START_PARAGRAPH_\n三つ目。"
XML = """<?xml version="1.0" encoding="UTF-8"?>
<learner><head sortkey="S1"><text><answer1><coded_answer>
  <p>I <NS type="W"><i>home <NS type="TV"><i>go</i><c>went</c></NS></i><c>went home</c></NS>.</p>
  <p><NS type="CE">Tea &amp; <NS type="S"><i>milc</i><c>milk</c></NS></NS> <NS type="U"><i>it</i></NS> is <NS type="M"><c>a</c></NS> drink.</p>
</coded_answer></answer1><answer2><coded_answer><p>Bye.</p></coded_answer></answer2></text></head></learner>
"""


def sgml(*mistakes):
    body = "".join(
        f'<MISTAKE start_par="{a}" start_off="{b}" end_par="{c}" end_off="{d}">\n'
        f"<TYPE>{kind}</TYPE>\n<CORRECTION>{text}</CORRECTION>\n</MISTAKE>\n"
        for a, b, c, d, kind, text in mistakes
    )
    return (
        '<DOC nid="7">\n<TEXT>\n<TITLE>\nCat\n</TITLE>\n<P>\nA & B < go.\n</P>\n<P>\nAnd run.\n</P>\n</TEXT>\n'
        f'<ANNOTATION teacher_id="8">\n{body}</ANNOTATION>\n</DOC>\n'
    )


def write_tfrecord(path, rows):
    def wrap(number, content):  # a length-delimited protobuf field
        size, length = len(content), b""
        while size > 127:
            size, length = size >> 7, length + bytes([size & 127 | 128])
        return bytes([number << 3 | 2]) + length + bytes([size]) + content

    with path.open("wb") as file:
        for row in rows:
            entries = (wrap(1, k.encode()) + wrap(2, wrap(1, wrap(1, v.encode()))) for k, v in row.items())
            _TFRecordUtil.write_record(file, wrap(1, b"".join(wrap(1, entry) for entry in entries)))
    return path


def write_parquet(path, rows, **options):
    pq.write_table(pa.Table.from_pylist(rows), path, **options)
    return path


def test_every_form_of_wiki40b_gives_the_paragraphs_alone(tmp_path):
    paths = [
        write_lines(tmp_path / "a.jsonl", [ARTICLE]),
        write_tfrecord(tmp_path / "ja_examples-00000-of-00001", [ARTICLE]),
        write_parquet(tmp_path / "plain.parquet", [ARTICLE]),
        write_parquet(tmp_path / "repr.PARQUET", [{k: repr(v.encode()) for k, v in ARTICLE.items()}]),
    ]
    expected = ("Q1", '雨だ。It\'s \\ "wet".\n二つ目。\n三つ目。')
    assert [(found.name, found.text) for found in read("wiki40b", *paths)] == [expected] * 4


def test_a_damaged_tfrecord_costs_one_record_and_a_cut_one_fails(tmp_path):
    path = write_tfrecord(tmp_path / "examples", [ARTICLE] * 2)
    content = path.read_bytes()
    path.write_bytes(content.replace(b"Title", b"Titel", 1))
    assert [getattr(item, "reason", None) for item in read("wiki40b", path)] == ["wrong checksum", None]
    path.write_bytes(content[:-20])
    with pytest.raises(RedraftError, match="examples, record 2: the file is cut short"):
        read("wiki40b", path)


def test_bea_has_every_annotator_and_counts_a_malformed_edit(tmp_path):
    edits = [[0, [[2, 6, "go", "R:VERB"]]], [1, [[2, 6, None], ["2", 6, "x"]]], [2, []]]
    [found] = read("bea", write_lines(tmp_path / "a.json", [{"text": "I goes\u2028.", "edits": edits}]))
    assert found.annotations == {0: [Edit(2, 6, "go", "R:VERB")], 1: [Edit(2, 6, None)], 2: []}
    assert [unused.reason for unused in found.unused_edits] == ["malformed"]


def test_records_keep_their_numbers_however_a_file_is_cut(tmp_path, monkeypatch):
    rows = [{"source": f"a {i}", "target": f"b {i}"} for i in range(1, 31)]
    monkeypatch.setattr(pieces, "PIECE_BYTES", 100)
    for path in (
        write_lines(tmp_path / "a.jsonl", rows),
        write_parquet(tmp_path / "a.parquet", rows, row_group_size=7),
    ):
        assert [(d.origin.record, d.text) for d in read("pairs", path, least_pieces=4)] == [
            (i, f"a {i}") for i in range(1, 31)
        ]


def test_json_lines_as_people_save_them(tmp_path):
    content = '\ufeff{"Source": "a", "TARGET": "b"}\r\n\r\n{"source": "c", "target": "d"}'.encode()
    (tmp_path / "a.jsonl").write_bytes(content)
    (tmp_path / "a.JSONL.GZ").write_bytes(gzip.compress(content))
    for path in tmp_path.iterdir():
        assert [(d.origin.record, d.text, corrected(d)) for d in read("pairs", path)] == [
            (1, "a", "b"),
            (3, "c", "d"),
        ]


def test_each_faulty_pair_is_rejected_with_its_cause(tmp_path):
    rows = [
        "{",
        "[1]",
        {"befor": "a", "after": "b"},
        {"before": 7, "after": "b"},
        {"before": " ", "after": "b"},
    ]
    found = read(
        "pairs", write_lines(tmp_path / "a.jsonl", rows), columns={"source": "before", "target": "after"}
    )
    reasons = ["not JSON", "not a JSON object", "missing field", "field is not text", "empty text"]
    assert [reject.reason for reject in found] == reasons
    assert "Did you mean 'befor'" in found[2].detail
    assert json.loads(found[3].content) == rows[3]


def test_jwtd_types_come_from_either_version(tmp_path):
    texts = {"pre_text": "私わ学生でです。", "post_text": "私は学生です。"}
    diffs = [
        {"pre_str": "で", "post_str": "", "category": "insertion_a"},
        {"pre_str": "わ", "post_str": "は", "category": "not-typo"},
    ]
    rows = [texts | {"category": "substitution"}, texts | {"diffs": diffs}, texts]
    found = read("jwtd", write_lines(tmp_path / "a.jsonl", rows))
    types = [[edit.type for edit in pair.annotations[0]] for pair in found]
    assert types == [["substitution"] * 2, ["not-typo", "insertion_a"], [None, None]]
    assert {corrected(pair) for pair in found} == {texts["post_text"]}


def test_clc_takes_the_outermost_edit_and_looks_inside_bare_marks(tmp_path):
    (path := tmp_path / "a.xml").write_text(XML)
    first, second = read("clc-xml", path)
    assert first.text == "I home go.\n\nTea & milc it is  drink."
    assert corrected(first) == "I went home.\n\nTea & milk is a drink."
    assert [edit.type for edit in first.annotations[0]] == ["W", "CE", "S", "U", "M"]
    assert (second.name, second.text, second.origin.record) == ("S1", "Bye.", 2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("clc-xml", XML.replace("Bye.", "<NS>" * 5000 + "x" + "</NS>" * 5000), "deeper than the limit"),
        ("clc-xml", XML.replace("Bye.", "&"), "answer 2: broken or cut short: .* line 5"),
        ("nucle-sgml", sgml() + sgml()[:50], "cut short"),
        ("nucle-sgml", "", "no <DOC>"),
    ],
    ids=["deep", "ampersand", "cut", "empty"],
)
def test_markup_whose_rest_cannot_be_read_fails(tmp_path, name, content, message):
    (path := tmp_path / "a").write_text(content)
    with pytest.raises(RedraftError, match=message):
        read(name, path)


def test_nucle_merges_annotators_and_reads_unclear_text_as_a_mark(tmp_path):
    (tmp_path / "0.sgml").write_text(sgml((0, 0, 0, 3, "Nn", "Cats"), (1, 10, 2, 3, "Srun", " and")))
    mistakes = (
        (1, 0, 1, 5, "Um", ""),
        (1, 8, 1, 10, "Cit", "x"),
        (2, 0, 2, 3, "Wci", "a ... b"),
        (0, 9, 0, 9, "Nn", "s"),
    )
    (tmp_path / "1.sgml").write_bytes(
        b"\xef\xbb\xbf" + sgml(*mistakes).replace(">\n", "> \n").replace("\n", "\r\n").encode()
    )
    [found] = read("nucle-sgml", tmp_path / "0.sgml", tmp_path / "1.sgml")
    assert corrected(found, 0) == "Cats\nA & B < go and run."
    assert found.annotations[1] == [Edit(4, 9, None, "Um")]
    assert len(found.unused_edits) == 3
