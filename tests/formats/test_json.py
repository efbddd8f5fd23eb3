import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.errors import UserError
from tests.formats.documents import opened, sources, translated


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('{ "one" :"two",\r\n\t"n": [1.0E3, null, "six"] }', '{ "one" :"TWO",\r\n\t"n": [1.0E3, null, "SIX"] }'),
        ('\ufeff{"a": {}, "b": [[], {"c": "ä \\"x\\""}]}', '\ufeff{"a": {}, "b": [[], {"c": "Ä \\"X\\""}]}'),
        ('["caf\\u00e9"]', '["CAF\\u00c9"]'),
        ('{"icon": "home", "type": "Type"}', '{"icon": "home", "type": "TYPE"}'),
        ('{"a": "see $t(b.c) or @:d.e."}', '{"a": "SEE $t(b.c) OR @:d.e."}'),
        ('{"a": {"message": "one", "description": "keep"}}', '{"a": {"message": "ONE", "description": "keep"}}'),
        ('{"@@locale": "en", "a": "one", "@a": {"b": "keep"}}', '{"@@locale": "de", "a": "ONE", "@a": {"b": "keep"}}'),
    ],
)
def test_only_the_values_change(source, expected):
    assert translated(source, "a.json", str.upper) == expected
    assert translated(source, "a.json", str) == source


def test_a_value_is_a_software_string_with_its_key():
    segments = opened('{"menu": {"file_one": "A file",\n"list": ["12", "Open"]}}', "a.json").segments
    assert [(each.context, each.location, each.is_software, set(each.flags)) for each in segments] == [
        ("menu.file_one", "line 1", True, {"singular"}),
        ("menu.list.1", "line 2", True, set()),
    ]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('{\n"a": "b",\n// note\n}', r"a\.json:\d: not valid JSON.*no comments"),
        ("", "is empty"),
        ("[" * 10**6, "deep"),
    ],
    ids=["comment", "empty", "deep"],
)
def test_a_bad_file_gets_a_message(source, message):
    with pytest.raises(UserError, match=message):
        sources(source, "a.json")


texts = st.text('ab"\\,:[]{}\n ä', max_size=6)
trees = st.recursive(texts | st.integers() | st.none(), lambda inner: st.lists(inner) | st.dictionaries(texts, inner))


def upper_values(tree):
    if isinstance(tree, dict):
        return {key: upper_values(value) for key, value in tree.items()}
    if isinstance(tree, list):
        return list(map(upper_values, tree))
    return tree.upper() if isinstance(tree, str) else tree


@given(trees, st.booleans())
def test_every_value_is_found_and_no_key(tree, is_ascii):
    source = json.dumps([tree], ensure_ascii=is_ascii)
    assert json.loads(translated(source, "a.json", str.upper)) == [upper_values(tree)]
