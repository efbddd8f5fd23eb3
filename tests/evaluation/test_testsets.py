import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.evaluation.testsets import Row, choose_reference, read_rows

GOOD = '{"source": "A door", "reference": "Eine Tür", "terms": [["door", "Tür"]]}'
ROW = Row("A door", {"reference": "Eine Tür"}, (("door", "Tür"),))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "line", [GOOD, '{"Source": "A door", "id": 1, "Reference": "Eine Tür", "terms": {"door": "Tür"}}']
)
def test_json_lines_as_people_save_them(tmp_path, line, encoding):
    path = tmp_path / "test.jsonl"
    path.write_bytes(f"{line}\r\n\r\n{line}".encode(encoding))
    assert read_rows([path]) == [ROW, ROW]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "not a JSON object"),
        ('{"source": "a"}', "has none of"),
        ('{"source": 1, "reference": "b"}', "source is missing"),
        ('{"source": "\\ud800", "reference": "b"}', "is not text"),
        ('{"source": "a", "formal": "b"}', "differ from the first"),
        ('{"source": "a", "reference": "b", "terms": ["ab"]}', "pairs"),
        ('{"source": "a", "reference": "b", "terms": [["a", " "]]}', "empty"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, line, cause):
    path = tmp_path / "test.jsonl"
    path.write_text(f"{GOOD}\n\n{line}\n", encoding="utf-8")
    with pytest.raises(UserError, match=cause) as raised:
        read_rows([path])
    assert raised.value.line == 3


def test_parallel_files(tmp_path):
    (tmp_path / "a.en").write_text("A door\n", encoding="utf-8")
    (tmp_path / "a.de").write_text("Eine Tür\n", encoding="utf-8")
    assert read_rows([tmp_path / "a.en", tmp_path / "a.de"]) == [Row("A door", {"reference": "Eine Tür"})]


def test_an_empty_set_is_refused(tmp_path):
    (tmp_path / "test.jsonl").write_text("\n")
    with pytest.raises(UserError, match="no rows"):
        read_rows([tmp_path / "test.jsonl"])


REGISTERS = [Row("a", {"formal": "b", "informal": "c"})]


@pytest.mark.parametrize(
    ("name", "chosen", "reference"),
    [
        ("informal-de", None, "informal"),
        ("formal-de+feminine-de", None, "formal"),
        ("formal-de", "Informal", "informal"),
    ],
)
def test_the_reference_comes_from_the_option_or_the_name(name, chosen, reference):
    assert choose_reference(REGISTERS, name, chosen) == reference


@pytest.mark.parametrize("chosen", [None, "feminine"])
def test_an_unclear_reference_is_not_guessed(chosen):
    with pytest.raises(UserError, match="--reference formal"):
        choose_reference(REGISTERS, "client", chosen)
