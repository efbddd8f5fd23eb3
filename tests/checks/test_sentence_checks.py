import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.checks.review import check_sentence


def names(source, target, target_lang="de"):
    return [finding.check for finding in check_sentence(source, target, "en", target_lang)]


@pytest.mark.parametrize(
    ("source", "target", "lang"),
    [
        ("Pay 4,100,250.75 EUR.", "Zahlen Sie 4.100.250,75 EUR.", "de"),
        ("Pay 12,500 euros.", "Payez 12\u202f500 euros.", "fr"),
        ("We open at 3:30 pm.", "Wir öffnen um 15.30 Uhr.", "de"),
        ("We open at 3 pm.", "Nous ouvrons à 15 h.", "fr"),
        ("It is due on 12/25/2031.", "Es ist am 25.12.2031 fällig.", "de"),
        ("It was the 2030–31 season.", "Es war die Saison 2030/2031.", "de"),
        ("We have 3 cats.", "Wir haben drei Katzen.", "de"),
        ("We have twenty-one cats.", "Wir haben 21 Katzen.", "de"),
        ("We have 25 cats.", "لدينا ٢٥ قطة.", "ar"),
        ("It costs 50,000 yuan.", "价格是5万元。", "zh"),
        ("No, no, no!", "Nein, nein, nein!", "de"),
        ("Status", "Status", "de"),
        ("Check a, b, c, d and e.", "Prüfe a, b, c, d und e.", "de"),
        ("I read Lord of the Rings.", "Ich las Lord of the Rings.", "de"),
        ("It costs £40.", "Es kostet 40 Pfund.", "de"),
        ("It costs $40 or €35.", "Es kostet 40 US-Dollar oder 35 EUR.", "de"),
        ("Pay %1$s in 欧元.", "Zahlen Sie %1$s in Euro.", "de"),
        ('Choose "Save as" now.', 'Wählen Sie jetzt "Save as".', "de"),
        ('We sang "Yellow Submarine."', 'Wir sangen "Yellow Submarine".', "de"),
        ("New York", "New York", "de"),
        ("Status: {status}", "Status: {status}", "de"),
    ],
)
def test_a_sound_translation_has_no_finding(source, target, lang):
    assert names(source, target, lang) == []


@pytest.mark.parametrize(
    ("source", "target", "name"),
    [
        ("Pay 4,100,250.75 EUR.", "Zahlen Sie 4.100.205,75 EUR.", "number"),
        ("Take 0.5 mg.", "Nehmen Sie 5 mg.", "number"),
        ("Take 1,000 mg.", "Nehmen Sie 1 mg.", "number"),
        ("Store it at -18 degrees.", "Bei 18 Grad lagern.", "number"),
        ("Turn it 40 times, then 40 more.", "Drehen Sie es 40 Mal, dann mehr.", "number"),
        ("It costs £40.", "Es kostet 40 €.", "number"),
        ("It costs $40.", "Es kostet 40 Euro.", "number"),
        ('She called: "Come here!"', "Sie rief: „Come here!“", "untranslated"),
        ("It was built then.", "Es wurde 1984 gebaut.", "number"),
        ("Close the lid, wait for the light, and then take the cup out.", "Deckel zu.", "length"),
        ("Keep the pressure > 20 bar.", "Den Druck bei 20 bar halten.", "placeholder"),
        ("Help", "", "length"),
        ("Help", "Die Kommission hat dem Rat einen Vorschlag vorgelegt.", "length"),
        ("Go to the start page.", "Zur Seite Seite Seite.", "repetition"),
        ("Close the lid first.", "Close the lid first.", "untranslated"),
        ("Remove Selected", "Remove Selected", "untranslated"),
        ("Then close the lid of the big box.", "Dann close the lid of the big box.", "untranslated"),
    ],
)
def test_damage_is_named(source, target, name):
    assert names(source, target) == [name]


@given(st.text() | st.text("0123456789٣.,:- apm"))
def test_a_text_agrees_with_itself(text):
    assert check_sentence(text, text, "en", "en") == []


@given(st.integers(1000, 10**12), st.integers(1, 9))
def test_a_changed_amount_is_always_found(amount, change):
    source = f"It costs {amount:,} euros."
    assert names(source, f"Es kostet {amount:,} Euro.".replace(",", ".")) == []
    assert names(source, f"Es kostet {amount + change:,} Euro.".replace(",", ".")) == ["number"]
