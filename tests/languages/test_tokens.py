"""The one tokenisation."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ppnmt_cli.languages.tokens import split_words, tokenize, word_parts


def texts_of(words):
    return " ".join(word.text for word in words)


@pytest.mark.parametrize(
    ("text", "lang", "tokens", "words", "parts"),
    [
        ("Plug-in 3.5!", "en", "Plug - in 3 . 5 !", "Plug-in 3.5 !", "Plug in 3.5 !"),
        ("l'eau", "fr", "l' eau", "l' eau", "l' eau"),
        ("Ein- und Ausgabe", "de", "Ein - und Ausgabe", "Ein- und Ausgabe", "Ein - und Ausgabe"),
        ("Kund:innen", "de", "Kund:innen", "Kund : innen", "Kund : innen"),
        ("Tip:don't", "en", "Tip:don ' t", "Tip : do n't", "Tip : do n't"),
        ("_l'eau_", "fr", "_l' eau_", "_ l' eau _", "_ l' eau _"),
        ("👍🏽", "en", "👍 🏽", "👍🏽", "👍🏽"),
        ("⚠\ufe0fserver", "en", "⚠ \ufe0fserver", "⚠\ufe0f server", "⚠\ufe0f server"),
        ("yes--no", "en", "yes - - no", "yes - - no", "yes - - no"),
    ],
)
def test_tokens_make_words_and_words_have_parts(text, lang, tokens, words, parts):
    assert [texts_of(cut(text, lang)) for cut in (tokenize, split_words, word_parts)] == [tokens, words, parts]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text("alé3 -'.,:_", max_size=14), st.sampled_from(["en", "de", "fr"]))
def test_no_letter_is_lost_or_moved(text, lang):
    for cut in tokenize, split_words, word_parts:
        words = cut(text, lang)
        assert all(text[word.start : word.end] == word.text for word in words)
        assert list(filter(str.isalnum, texts_of(words))) == list(filter(str.isalnum, text))
