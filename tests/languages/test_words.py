import random

from ppnmt_cli.languages import words


def test_a_word_filter_finds_what_its_test_would_in_each_language_however_little_it_remembers(monkeypatch):
    monkeypatch.setattr(words, "_REMEMBERED_WORDS", 20)
    rng, opening_with = random.Random(0), words.WordFilter(str.startswith)
    for _ in range(300):
        text, lang = "".join(rng.choices("abc ,1", k=30)), rng.choice(["a", "bc"])
        assert opening_with(text, lang) == {word for word in words.letter_runs(text) if word.startswith(lang)}
