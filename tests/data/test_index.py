import pytest

from analogyzoo import ZooError
from analogyzoo.data import read_index
from analogyzoo.data.readers.choices import read_number

CLEAN = "id,answer\ncafé 1,2\nb,0\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN.encode("utf-8-sig")),
        ("a.csv", CLEAN.replace("\n", "\r").encode()),
        ("a.CSV", "sep=;\r\nID; Answer ;;\r\ncafé 1;2;;\r\n;;;\r\nb; 0;;\r\n".encode()),
        ("a.csv", f"Results, March 2026\nMade by: me;you,,\n\n{CLEAN}".encode()),
        ("a.csv", f'"Our answers;";\n;\n{CLEAN.replace(",", ";")}'.encode()),
        ("a.tsv", CLEAN.replace(",", "\t").encode("utf-16")),
        ("a.csv", '"id","answer"\n\n"café 1", "2"\nb,0'.encode()),
        ("a.jsonl", '{"id": "café 1", "answer": "2"}\r\n\r\n{"ID": "b", "answer": "0"}'.encode("utf-8-sig")),
        ("a.json", '{"café 1": "2", "b": {"answer": "0"}}'.encode("utf-16")),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(name, content):
    assert list(read_index(content, name).values()) == [{"id": "café 1", "answer": "2"}, {"id": "b", "answer": "0"}]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", CLEAN.encode("cp1252"), "line 2: not UTF-8"),
        ("a.csv", b"id,answer,Answer\n1,2,3", "'answer' twice"),
        ("a.csv", b"id,answer\n1,2,3", "line 2: has more cells"),
        ("a.csv", b'id,answer\n"1,2\n2,1', "not valid CSV"),
        ("a.jsonl", b'{"id": 1}\n{"id"', "line 2, is not valid JSON"),
        ("a.json", b'{"a": 1, "a": 2}', "'a' comes twice"),
        ("a.json", b"[" * 100_000, "nested deeper"),
        ("a.json", b"[1]", "record 1: expected a record"),
    ],
)
def test_an_unclear_table_names_its_fault(name, content, message):
    with pytest.raises(ZooError, match=message):
        read_index(content, name)


def test_whole_numbers_as_spreadsheets_write_them():
    assert [read_number(each) for each in (3, 3.0, " 03", "3,0", "3.000", "3.00E+00")] == [3] * 6
    assert [read_number(each) for each in (3.5, "3,000", "3e5", "three", None, True)] == [None] * 6
