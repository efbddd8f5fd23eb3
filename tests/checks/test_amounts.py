import pytest
from hypothesis import given
from hypothesis import strategies as st
from unicode_rbnf import RbnfEngine

from ppnmt_cli.checks.numbers import check_numbers


def names(source, target, lang="de"):
    return [finding.check for finding in check_numbers(source, target, "en", lang)]


@pytest.mark.parametrize(
    ("source", "target", "lang"),
    [
        ("Pay 1,204.50 EUR.", "Zahle 1.204,50\xa0EUR.", "de"),
        ("Pay 1,204.50 EUR.", "Zahle 1’204.50 EUR.", "de-CH"),
        ("Pay 1,204.50 EUR.", "Payez 1\u202f204,50 €.", "fr"),
        ("It is $1,299, or 50% less.", "Es sind 1.299\xa0$, oder 50\xa0% weniger.", "de"),
        ("Pay seventy-six euros.", "Zahlen Sie 76 Euro.", "de"),
        ("Pay seventy-six euros.", "Payez soixante-seize euros.", "fr"),
        ("Wait 21 days.", "Подождите двадцать один день.", "ru"),
        ("Wait 25 days.", "Așteptați douăzeci și cinci de zile.", "ro"),
        ("It is a six-month course.", "Es ist ein sechsmonatiger Kurs.", "de"),
        ("Wait six months.", "Warte ein halbes Jahr.", "de"),
        ("Wait half an hour.", "Warte 30 Minuten.", "de"),
        ("Wait two weeks.", "Attendez quinze jours.", "fr"),
        ("Wait 30 working days.", "Warte 30 Werktage.", "de"),
        ("The two men left.", "Die beiden Männer gingen.", "de"),
        ("He will disregard the vote.", "Er wird die Wahl außer Acht lassen.", "de"),
        ("Read Part Three.", "Lies Teil Drei.", "de"),
        ("It is the third door.", "Es ist die 3. Tür.", "de"),
        ("It is 900 feet high.", "Er ist 274 Meter hoch.", "de"),
        ("It is 900 feet high.", "Er ist 900 Fuß (274 m) hoch.", "de"),
        ("Heat it to 350°F.", "Auf 177 °C erhitzen.", "de"),
        ("Drive at 50 km/h.", "Fahre 50 Kilometer pro Stunde.", "de"),
        ("Give 5 mg/kg for 2 to 3 days.", "Gib 2 bis 3 Tage lang 5 mg pro kg.", "de"),
        ("It cost £3m, not $1.5bn.", "Es kostete 3 Mio. Pfund, nicht 1,5 Milliarden Dollar.", "de"),
        ("From 2 million to 3 million.", "Von 2 bis 3 Millionen.", "de"),
        ("It closes at 12:15 a.m.", "Es schließt um 0:15 Uhr.", "de"),
        ("It closes at 7 p.m.", "Es schließt um 7 Uhr abends.", "de"),
        ("Come at 7:30.", "Venez à 19 h 30.", "fr"),
        ("Come at noon.", "Komm um 12 Uhr.", "de"),
        ("It is due on March 5, 2031.", "Es ist am 5.3.2031 fällig.", "de"),
        ("It is due on December 25.", "Es ist am 25.12. fällig.", "de"),
        ("It was built in the 1980s.", "Es wurde in den 80er Jahren gebaut.", "de"),
        ("It is from the 19th century.", "Il date du XIXe siècle.", "fr"),
        ("They won 2-1.", "Sie gewannen 2:1.", "de"),
        ("Add 1/2 of it.", "Gib die Hälfte dazu.", "de"),
        ("It cost $3.2 million.", "Es kostete 3,2 Mio.\xa0$.", "de"),
        ("The balance is -$45.10.", "Der Saldo ist -45,10 $.", "de"),
        ("Wait sixty (60) days.", "Warten Sie 60 Tage.", "de"),
        ("Come at half past three.", "Komm um halb vier.", "de"),
        ("Come at a quarter to five.", "Venez à 16 h 45.", "fr"),
        ("Take it twice a day.", "Nimm es zweimal täglich.", "de"),
        ("Take it three times daily.", "Prenez-le 3 fois par jour.", "fr"),
        ("It is due on 03/04/2031.", "Es ist am 4. März 2031 fällig.", "de"),
        ("We sold 350 million.", "3億5000万を販売しました。", "ja"),
        ("We sold 15,000.", "我们卖了一万五千。", "zh"),
        ("We sold 15,000.", "我们卖了1.5万。", "zh"),
    ],
)
def test_the_same_value_passes_however_it_is_written(source, target, lang):
    assert names(source, target, lang) == []


@pytest.mark.parametrize(
    ("source", "target", "lang"),
    [
        ("The trip takes approx. two hours.", "Die Fahrt dauert ca.", "de"),
        ("Pay seventy-six euros.", "Zahlen Sie 60 Euro.", "de"),
        ("Pay seventy-six euros.", "Zahlen Sie siebenundsechzig Euro.", "de"),
        ("Take 2 tablets, both with water.", "Nimm 5 Tabletten, beide mit Wasser.", "de"),
        ("Take 1 tablet with a glass of water.", "Nimm 5 Tabletten mit einem Glas Wasser.", "de"),
        ("Take one tablet.", "Nimm zwei Tabletten.", "de"),
        ("It is the third door.", "Es ist die vierte Tür.", "de"),
        ("It is the first door.", "Es ist die zweite Tür.", "de"),
        ("Take 1,500 mg.", "Nimm 1,500 mg.", "de"),
        ("It cost 2 billion.", "Es kostete 2 Billionen.", "de"),
        ("It cost 2 million.", "Es kostete 2.", "de"),
        ("It closes at 12:15 a.m.", "Es schließt um 12:15 Uhr.", "de"),
        ("It closes at 7 p.m.", "Es schließt um 7 Uhr.", "de"),
        ("It is due on March 5.", "Es ist am 5. Mai fällig.", "de"),
        ("Come on Tuesday.", "Komm am Donnerstag.", "de"),
        ("See Annex II.", "Siehe Anhang III.", "de"),
        ("Install version 1.2.3 now.", "Installiere Version 1.3.2.", "de"),
        ("The balance is -$45.10.", "Der Saldo ist 45,10 $.", "de"),
        ("It is minus five degrees.", "Es sind fünf Grad.", "de"),
        ("Come at half past three.", "Komm um halb drei.", "de"),
        ("Take it twice a day.", "Nimm es dreimal täglich.", "de"),
        ("Take it once daily.", "Nimm es einmal wöchentlich.", "de"),
        ("It is due on March 4, 2031.", "Es ist am 3.4.2031 fällig.", "de"),
        ("It is due on March 4.", "Es ist am 3. April fällig.", "de"),
        ("It costs a thousand euros.", "Es kostet hundert Euro.", "de"),
        ("See Article 1 of the Act.", "Siehe einen Artikel des Gesetzes.", "de"),
        ("It costs 50,000 yuan.", "价格是50万元。", "zh"),
        ("It costs 50,000 yuan.", "价格是5亿元。", "zh"),
    ],
)
def test_another_value_is_found(source, target, lang):
    assert names(source, target, lang) == ["number"]


@pytest.mark.parametrize(
    ("source", "target", "lang"),
    [
        ("It is 900 feet high.", "Er ist 900 Meter hoch.", "de"),
        ("It is 900 feet high.", "Elle fait 900 mètres.", "fr"),
        ("It is 900 feet high.", "它高900米。", "zh"),
        ("Take 5 mg.", "Nimm 5 g.", "de"),
        ("Take 5 mg.", "Nimm 5.", "de"),
        ("Take 5 mg/kg.", "Nimm 5 mg/ml.", "de"),
        ("Take 5 mg per day.", "Nimm 5 mg pro Stunde.", "de"),
        ("Wait two weeks.", "Warte zwei Tage.", "de"),
        ("Wait an hour.", "Warte eine Minute.", "de"),
        ("Wait 3 days, then 5 days.", "Warte 3 Tage und dann noch einmal 5.", "de"),
        ("Heat it to 90 °F.", "Auf 90 °C erhitzen.", "de"),
        ("Drive at 50 mph.", "Fahre 50 km/h.", "de"),
        ("It rose by 3%.", "Es stieg um 3.", "de"),
        ("Wait thirty (30) days.", "Warte dreißig (30) Wochen.", "de"),
        ("It rose by 5 percentage points.", "Es stieg um 5 Prozent.", "de"),
        ("Take it twice a day.", "Nimm es zweimal pro Woche.", "de"),
        ("She is 49.", "Sie ist 49 Wochen alt.", "de"),
        ("It needs 4 GB.", "Es braucht 4 MB.", "de"),
    ],
)
def test_another_unit_is_found(source, target, lang):
    assert names(source, target, lang) == ["unit"]


@given(st.integers(2, 999_999), st.integers(1, 9), st.sampled_from(["de", "fr", "es"]))
def test_a_number_in_words_is_compared_by_its_value(number, change, lang):
    def spelled(value):
        return RbnfEngine.for_language(lang).format_number(value).text

    assert names(f"Total: {number}", f"Total: {spelled(number)}", lang) == []
    assert names(f"Total: {number}", f"Total: {spelled(number + change)}", lang) == ["number"]


@given(st.text("0123456789٣½万億.,:/- apmhkg%$€", max_size=30), st.sampled_from(["de", "fr", "ja", "ar", "xx"]))
def test_any_run_of_digits_and_signs_can_be_read(text, lang):
    assert set(names(text, text[::-1], lang)) <= {"number", "unit"}
