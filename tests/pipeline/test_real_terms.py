"""Terms on a real model. Only the words around a term are asserted, since the rest is the model's own."""

import re

import pytest

from ppnmt_cli.segments import Check
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.translator import Translator

GLOSSARY = """en,de
Receiving Party,empfangende Partei
injunction,einstweilige Verfügung
disclose,offenlegen
book,reservieren
valve,Absperrorgan
log in,sich anmelden
fittings,Armaturen
job,Job
carbon dioxide sensor,CO₂-Sensor
low voltage,Spannung < 50 V
phone,AcmePhone™
terms,AGB §5
net wt.,Nettofüllmenge
pump,Förderaggregat
agreement,Vertrag
help,unterstützen
faulty,schadhaft
third party,Dritter
aid,Zuschuss
customer,Kundschaft
prohibited,untersagt
inhouse,betriebsintern
requested,angefragt
custom,benutzerdefiniert
bridge,Brücke
share,teilen
attachment(s),Anlage(n)
apply,sich bewerben
office,Geschäftsstelle
delivery,Versand
answer,eingehen auf
increase,anheben
name,Bezeichnung
treatment,Therapie
driver,Gerätetreiber
data provider,Datenprovider
"""
CASES = {
    "The obligations of the Receiving Party continue for two years.": "der empfangenden Partei",
    "He applied for the grant of an injunction.": "einer einstweiligen Verfügung",
    "You have no obligation to disclose your sources.": "Quellen offenzulegen",
    "She is reading a good book.": "ein gutes Buch",
    "Check the safety valve.": "das Sicherheits-?[aA]bsperrorgan",
    "Log in with your password.": r"^Melden Sie sich .* an\.$",
    "Replace the fitting.": r"die Armatur\b",
    "You can filter for jobs that have been created today.": r"\bJobs\b",
    "Replace the carbon dioxide sensor.": "den CO₂-Sensor",
    "Charge the phone.": "AcmePhone™",
    "If the pump is hot, let it cool down.": "das Förderaggregat .* es abkühlen",
    "Contracting authorities may not use framework agreements.": "Rahmenverträge",
    "We will help you with the installation.": "unterstützen Sie",
    "A faulty valve must be replaced.": "Ein schadhaftes Absperrorgan",
    "Do not give the password to a third party.": "an (Dritte|einen Dritten) ",
    "The aid shall be granted.": "^Der Zuschuss wird",
    "Our customers are happy.": "Unsere Kundschaft ist",
    "Smoking is prohibited.": "(?<!nicht) untersagt",
    "Show the Inhouse orders": "betriebsinternen ",
    "Build the shelf exactly as requested by the customer.": " angefragt",
    "Custom Bridges": "^Benutzerdefinierte Brücken$",
    "Share": "^Teilen$",
    "Both attachments are large.": "Beide Anlagen ",
    "Our office is closed.": "Unsere Geschäftsstelle",
    "Our delivery times are shown in the table.": "Versandzeiten",
    "We must answer the question.": "auf die Frage eingehen",
    "We increased the prices.": "angehoben",
    "Create or Edit a Data Provider Profile": "Datenprovider-?[Pp]rofil",
    "After 12 months treatment, the pain was gone.": "Monaten Therapie",
    "Enter the name.": "die Bezeichnung ",
    "Read the terms.": "AGB §5",
    "The label shows the net wt. of the box.": "die Nettofüllmenge de[rs] ",
}
OTHER_SENSES = ("The rules apply.", "We use Microsoft Office.")
DOUBTFUL = ("The prices increase every year.", "The bus driver was late.")


@pytest.fixture(scope="module")
def translations(t5_small, tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "terms.csv"
    path.write_text(GLOSSARY, encoding="utf-8")
    translator = Translator(Profile("en", "de", glossaries=(LexiconRef(path),)), model=t5_small, cache=False)
    sources = [*CASES, *OTHER_SENSES, *DOUBTFUL, "Use low voltage only."]
    return dict(zip(sources, translator.translate(sources, unadapted=True), strict=True))


@pytest.mark.parametrize(("source", "wanted"), CASES.items())
def test_a_term_fits_its_sentence(translations, source, wanted):
    assert re.search(wanted, translations[source].target)
    assert not translations[source].findings


@pytest.mark.parametrize("source", OTHER_SENSES)
def test_a_term_in_another_sense_leaves_the_draft_and_is_reported(translations, source):
    result = translations[source]
    assert result.target == result.unadapted
    assert [use.is_withheld for use in result.sentences[0].terms] == [True]
    assert [finding.check for finding in result.findings] == ["term"]


@pytest.mark.parametrize("source", DOUBTFUL)
def test_a_verb_with_no_object_and_a_part_of_an_everyday_compound_are_reported(translations, source):
    assert Check.TERM in [finding.check for finding in translations[source].findings]


def test_a_term_keeps_a_sign_that_the_model_cannot_write(translations):
    assert "Spannung < 50 V" in translations["Use low voltage only."].target
