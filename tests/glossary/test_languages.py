import pytest

from ppnmt_cli.languages.codes import is_right_to_left, language_code, language_name, same_language


@pytest.mark.parametrize(
    ("text", "code"),
    [("DE_ch", "de-CH"), ("deu", "de"), ("German", "de"), ("français", "fr"), ("German comment", None), ("", None)],
)
def test_codes(text, code):
    assert language_code(text) == code


def test_regions_and_old_codes_are_one_language():
    assert same_language("EN-GB", "English")
    assert same_language("iw", "he")
    assert not same_language("de", "nl")
    assert not same_language("", "")


def test_names_and_direction():
    assert language_name("de-CH") == "German"
    assert [is_right_to_left(code) for code in ("ar", "he", "de")] == [True, True, False]
