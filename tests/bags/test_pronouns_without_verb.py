import pytest

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tokens import tokenize


@pytest.mark.parametrize(
    ("lang", "text", "count"),
    [
        ("de", "Wenn du es bemerken, ruf an.", 1),
        ("de", "Wenn du es selbst bemerken, kannst du anrufen.", 1),
        ("de", "Wenn du es bemerkst, kannst du anrufen.", 0),
        ("de", "Weißt du das?", 0),
        ("de", "Das kannst nur du sehen.", 0),
        ("de", "Du und Ann können gehen.", 0),
        ("de", "Und du?", 0),
        ("de", "Versuchen du, es zu öffnen.", 1),
        ("fr", "Si tu ne l'avez pas.", 1),
        ("fr", "Si tu ai pris.", 1),
        ("fr", "Tu ne peux pas.", 0),
        ("fr", "Veux-tu partir ?", 0),
        ("fr", "D'où êtes-tu ?", 1),
        ("fr", "Imagine-tu cela.", 1),
        ("fr", "Tu faites cela.", 1),
        ("es", "Es tu casa.", 0),
    ],
)
def test_an_informal_pronoun_needs_its_verb(lang, text, count):
    assert len(language(lang).pronouns_without_verb(tokenize(text, lang))) == count
