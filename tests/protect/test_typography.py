"""In the expected texts, ~ is a no-break space."""

import pytest
from babel.numbers import get_decimal_symbol, get_group_symbol
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.protect.typography import Typography
from ppnmt_cli.settings import Profile
from ppnmt_cli.translator import Translator
from tests.protect.scripted import prepared, written


@pytest.fixture
def write(t5_vocabulary):
    return lambda *texts, **options: written(t5_vocabulary, *texts, **options)


@pytest.mark.parametrize(
    ("lang", "source", "output", "expected"),
    [
        ("de", "The total is 1,204.50 EUR.", "Es sind 1,204.50 EUR.", "Es sind 1.204,50 EUR."),
        ("de", "The total is EUR 1,204.50.", "Es sind EUR 1.204.50.", "Es sind 1.204,50~EUR."),
        ("de", "Price: $1,299", "Preis: $1,299", "Preis: 1.299~$"),
        ("de", "It cost $5.2 million.", "Es kostete $5.2 Millionen.", "Es kostete 5,2 Millionen~$."),
        ("de", "Take a $5 note.", "Nimm einen $5-Schein.", "Nimm einen $5-Schein."),
        ("de", "Give 0.25 to 1.5 mg.", "Gib 0.25 bis 1.5 mg.", "Gib 0,25 bis 1,5 mg."),
        ("de", "Give 1.250 mg or 1,250 mg.", "Gib 1.250 mg oder 1,250 mg.", "Gib 1,250 mg oder 1.250 mg."),
        ("de", "In 2019, 25,000 came.", "2019 kamen 25 000.", "2019 kamen 25.000."),
        ("de", "The ratio is 1.5.", "Der Faktor ist 1.5.", "Der Faktor ist 1,5."),
        ("de", "Total 12.50", "Summe 12.50", "Summe 12,50"),
        (
            "fr",
            "It is $1,299.50, or 20% more.",
            "C'est $1,299.50, ou 20% de plus.",
            "C'est 1~299,50~$, ou 20~% de plus.",
        ),
        ("nl", "It is €1,299.50.", "Het is 1,299.50 €.", "Het is €~1.299,50."),
        ("es-MX", "It is $1,299.50.", "Son 1.299,50 $.", "Son $1,299.50."),
        ("hi", "We have 1,250,000 users.", "1,250,000 log.", "12,50,000 log."),
    ],
)
def test_quantities_take_the_locales_notation(write, lang, source, output, expected):
    assert write(source, output, lang=lang) == expected


def test_the_source_is_read_in_its_own_notation(write):
    assert write("Es sind 1.204,50 €.", "It is 1.204,50 €.", source="de", lang="en") == "It is €1,204.50."


@pytest.mark.parametrize(
    "name",
    [
        *["version 2.10", "Python 3.11", "iOS 17.2", "sections 4.2 and 4.3", "Figure 3.1", "GPT-3.5", "1.2.3"],
        *["802.11n", "10.0.0.1", "12.05.2024", "10.30 a.m", "3.5.x", "the year 2024", "postcode 90417", "items 1,2,3"],
    ],
)
def test_versions_codes_and_addresses_are_never_touched(write, name):
    assert write(f"We use {name} here.", f"Wir nutzen {name} hier.") == f"Wir nutzen {name} hier."


def test_a_version_that_the_model_took_for_a_quantity_is_put_right(write):
    assert write("Get version 2.5 now.", "Hol Version 2,5.") == "Hol Version 2.5."
    assert write("Read § 12.4 now.", "Lies X1 12.4.") == "Lies § 12.4."


def test_what_is_masked_or_a_term_keeps_its_style(write):
    assert write('Run `x "1,000.5"?` now.', "Lance X1.", lang="fr") == 'Lance `x "1,000.5"?`.'
    assert write('Use "A" or "B".', 'Nimm "A" oder Typ "B".', terms=['Typ "B"']) == 'Nimm „A“ oder Typ "B".'


@pytest.mark.parametrize(
    ("cell", "expected"), [("$1,299.00", "1.299,00~$"), ("0.5", "0,5"), ("12.50 %", "12,50~%"), ("4.10", "4.10")]
)
def test_a_cell_with_no_words_is_localised_unless_it_may_be_a_heading(write, cell, expected):
    assert write(cell) == expected


def test_a_console_shows_a_bare_value_as_it_is_typed(write):
    assert write("rate must be below 1.5", "Rate muss unter 1.5 sein") == "Rate muss unter 1.5 sein"
    assert write("requires 1.5 GB", "braucht 1.5 GB") == "braucht 1,5 GB"


@pytest.mark.parametrize(
    ("lang", "source", "output", "expected"),
    [
        ("de", "Pay in sixty (60) days.", "Zahle in 60 (60) Tagen.", "Zahle in sechzig (60) Tagen."),
        ("de", "Pay in sixty (60) days.", "Zahle in sixty (60) Tagen.", "Zahle in sechzig (60) Tagen."),
        ("de", "Pay in sixty (60) days.", "Zahle in 60 Tagen.", "Zahle in sechzig (60) Tagen."),
        ("de-CH", "Pay in 30 (thirty) days.", "Zahle in 30 (30) Tagen.", "Zahle in 30 (dreissig) Tagen."),
        ("fr", "Wait ninety (90) days.", "Attends 90 (90) jours.", "Attends quatre-vingt-dix (90) jours."),
        ("es", "Wait forty-five (45) days.", "Espera 45 (45) días.", "Espera cuarenta y cinco (45) días."),
        ("fr", "Wait eighty (80) days.", "Attends quatre-vingt-huit (80) jours.", "Attends quatre-vingts (80) jours."),
        ("de", "In two hundred ten (210) days", "In zweihundertund elf (210) Tagen", "In zweihundertzehn (210) Tagen"),
        ("de", "Add five percent (5%).", "Addiere 5% (5%).", "Addiere fünf Prozent (5~%)."),
        ("de", "Pay two thousand euros (€2,000).", "Zahle 2.000 Euro (€2.000).", "Zahle zweitausend Euro (2.000~€)."),
    ],
)
def test_a_number_in_words_and_digits_stays_in_both(write, lang, source, output, expected):
    assert write(source, output, lang=lang) == expected


@pytest.mark.parametrize(
    ("source", "output"),
    [
        ("See Article 2 (2) on two cats.", "Siehe Artikel 2 (2) zu zwei Katzen."),
        ("Wait two (2) days.", "Warte zwei (2) Tage."),
        ("Wait one (1) year.", "Warte ein (1) Jahr."),
        ("A ten (10) day period.", "Eine 10-tägige Frist."),
        ("Wait sixty (60) days.", "Warte 50 (50) Tage."),
    ],
)
def test_no_other_number_is_spelled(write, source, output):
    assert write(source, output) == output


def test_a_percent_sign_is_spaced_as_cldr_or_the_client_does(write):
    source, output = "Add 5% now.", "Addiere 5% dazu."
    assert write(source, output) == "Addiere 5~% dazu."
    assert write(source, output, lang="de-CH") == write(source, output, past=["Nur 3% davon."] * 10) == output


def test_a_section_sign_that_the_model_cannot_write_is_restored(write):
    assert write("See Section 5.2.", "Siehe \ufffd 5.2.") == "Siehe § 5.2."
    assert write("See sections 3 and 4.", "Siehe \ufffd 3 und 4.") == "Siehe §§ 3 und 4."
    assert write("Pay 5 now.", "Zahle \ufffd 5.") == "Zahle \ufffd 5."


def test_a_quoted_sentence_is_closed(write):
    assert write("She said, \"It is 'new' now.\"", "Sie sagte: \"Es ist 'neu'.") == "Sie sagte: „Es ist ‚neu‘.“"


def test_a_masked_amount_is_localised_too(write):
    assert write("Send $1,204.50 now.", "Sende X1.", cautious=True) == "Sende 1.204,50~$."


@given(st.decimals(0, 10**10, places=2), st.sampled_from(["de", "fr", "de_CH", "fr_CA", "en_GB"]))
def test_any_quantity_gets_cldrs_separators(value, lang):
    english = f"{value:,}"
    expected = english.translate({ord(","): get_group_symbol(lang), ord("."): get_decimal_symbol(lang)})
    assert Typography("en", lang).write(f"It weighs {english} kg", f"Gewicht {english} kg") == f"Gewicht {expected} kg"


@pytest.mark.parametrize(
    ("lang", "output", "expected"),
    [
        ("de", 'Klick "Los".', "Klick „Los“."),
        ("de", 'Klick „Los".', "Klick „Los“."),
        ("de", "Klick »Los«.", "Klick »Los«."),
        ("de", "Klick \"Auf 'Los' geht's\".", "Klick „Auf ‚Los‘ geht's“."),
        ("de-CH", "Klick „Los“.", "Klick «Los»."),
        ("fr", 'Cliquez sur "OK".', "Cliquez sur «~OK~»."),
        ("fr", "Cliquez sur « OK ».", "Cliquez sur «~OK~»."),
        ("fr", "Cliquez sur l'«aide».", "Cliquez sur l'«~aide~»."),
        ("fr", 'Cliquez sur l\'"aide".', "Cliquez sur l'«~aide~»."),
        ("pl", 'Kliknij "OK".', "Kliknij „OK”."),
    ],
)
def test_quotation_marks_follow_the_locale(write, lang, output, expected):
    assert write("Click “Go”.", output, lang=lang) == expected


def test_a_quotation_may_span_sentences(write):
    outputs = 'Er sagte: "Aus.', "Das 'Spiel' ist weg.\""
    assert write("He said: \"Over. The 'game' is lost.\"", *outputs) == "Er sagte: „Aus. Das ‚Spiel‘ ist weg.“"


def test_inches_and_apostrophes_are_no_quotation_marks(write):
    assert write("Kim's 27\" screen", "Kim's 27\" Schirm") == "Kim's 27\" Schirm"


def test_a_clients_habits_outrank_the_default(write):
    past = ["Datei »a« hat 10 000 Zeilen"] * 20
    assert write('file "%s" is bad', 'Datei "X1" ist schlecht', past=past) == "Datei »%s« ist schlecht"
    assert write("We have 25,000 rows.", "Wir haben 25.000 Zeilen.", past=past) == "Wir haben 25~000 Zeilen."


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("fr", "Note~: à 10:30~; vraiment~?!"),
        ("fr-CA", "Note~: à 10:30; vraiment?!"),
        ("de", "Note: à 10:30; vraiment?!"),
    ],
)
def test_spaces_before_punctuation(write, lang, expected):
    assert write("Note: at 10:30; really?!", "Note: à 10:30 ; vraiment?!", lang=lang) == expected


def test_swiss_german_has_no_sharp_s_but_in_a_copied_name(write):
    assert write("Greet Ms Weiß.", "Grüße Frau Weiß.", lang="de-CH") == "Grüsse Frau Weiß."


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("It weighs 25\xa0kg and costs 40\xa0€.", "Es kostet 40 Euro bei 25kg.", "Es kostet 40~Euro bei 25~kg."),
        ("Ask Mr\xa0Lee about Figure\xa03.", "Frag Herrn Lee zu Bild 3.", "Frag Herrn~Lee zu Bild~3."),
        ("Use the red\xa0pen.", "Nimm den roten Stift.", "Nimm den roten~Stift."),
        ("Read pages 10–12.", "Lies die Seiten 10-12.", "Lies die Seiten 10–12."),
    ],
)
def test_no_break_spaces_and_dashes_survive(write, source, output, expected):
    assert write(source, output) == expected


def test_french_spacing_does_not_survive_into_english(write):
    assert write("Vraiment\xa0?", "Really ?", source="fr", lang="en") == "Really?"


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("Something went wrong", "Etwas ging schief.", "Etwas ging schief"),
        ("<b>Went wrong</b>", "Ging schief.", "<b>Ging schief</b>"),
        ("Open the file (if any)", "Datei öffnen (falls da).", "Datei öffnen (falls da)"),
        ("Files, folders and so on", "Dateien, Ordner usw.", "Dateien, Ordner usw."),
        ("index is not valid", "-Index ist ungültig", "Index ist ungültig"),
        ("Page layout", "Seitenlayout -", "Seitenlayout"),
        ("Set it to -5 now", "-5 einstellen", "-5 einstellen"),
        ("See page 12.", "Siehe Seite 12 .", "Siehe Seite 12."),
        ("It is done.", "Es ist fertig", "Es ist fertig."),
        ("Save as…", "Speichern unter...", "Speichern unter…"),
        ("Your name:", "Ihr Name.", "Ihr Name:"),
        ("For example::", "Zum Beispiel:", "Zum Beispiel::"),
        ("cannot open it: %s", "kann es: X1 nicht öffnen.", "kann es nicht öffnen: %s"),
    ],
)
def test_the_edges_follow_the_source(write, source, output, expected):
    assert write(source, output) == expected


def test_a_profile_turns_it_off(toy_marian):
    def translated(**settings):
        return next(Translator(Profile("en", "de", **settings), model=str(toy_marian)).translate("$1,299.50")).target

    assert (translated(), translated(typography=False)) == ("1.299,50\xa0$", "$1,299.50")


@pytest.mark.parametrize(
    ("lang", "output", "expected"),
    [
        ("zh", "你好,请点击“保存”(可选).", "你好，请点击“保存”（可选）。"),
        ("zh", "注意: 会议在10:30开始, 有1,000人?", "注意：会议在10:30开始，有1,000人？"),
        ("zh-TW", "請開啟 Word, 然後執行 f(x) 或 Excel.", "請開啟 Word，然後執行 f(x) 或 Excel。"),
        ("ja", "はい, 保存します.", "はい、保存します。"),
        ("zh", "正在保存...", "正在保存..."),
        ("zh", "Hello, world.", "Hello, world."),
        ("ko", "네, 저장합니다.", "네, 저장합니다."),
    ],
)
def test_chinese_and_japanese_get_full_width_punctuation(lang, output, expected):
    assert Typography("en", lang).write("Hello, please save it.", output) == expected


def test_a_capital_that_the_model_cannot_read_loses_its_accent_unless_it_begins_a_name(t5_vocabulary):
    options = {"source": "fr", "lang": "en"}
    assert written(t5_vocabulary, "Êtes-vous sûr ?", "Are you sure?", **options) == "Are you sure?"
    assert prepared(t5_vocabulary, "Êtes-vous sûr ?", **options).sentences[0].text == "Etes-vous sûr ?"
    assert written(t5_vocabulary, "À vous de jouer.", "A turn for you.", **options) == "A turn for you."
    assert written(t5_vocabulary, "Voici Øystein.", "Here is X1.", **options) == "Here is Øystein."
