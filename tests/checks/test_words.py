"""Names, spelling, opposites, modals and the places of numbers: each fault is found, and its look-alike is not."""

import pytest

from ppnmt_cli.bags.bag import Bags
from ppnmt_cli.checks.review import Candidate, Reviewer, check_sentence
from ppnmt_cli.checks.scope import Scope
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.languages.data_files import FOLDER, read_data

FAULTS = [
    ("name", "de", "The tool was written by Anna Berg.", "Das Werkzeug wurde von Hanna Burg geschrieben."),
    ("name", "de", "We thank Anna Berg for the tool.", "Wir danken Anna Burg für das Werkzeug."),
    ("name", "de", "Please ask Kowalski about the keys.", "Bitte fragen Sie nach den Schlüsseln."),
    ("name", "de", "The goods are made in France.", "Die Waren werden in Spanien hergestellt."),
    ("name", "de", "Mr. Brown signed the lease.", "Herr Braun hat den Vertrag unterschrieben."),
    ("name", "de", "Please ask Ms Lee about it.", "Bitte fragen Sie Frau Kim danach."),
    ("name", "de", "Please ask Tom about it.", "Bitte fragen Sie Tim danach."),
    ("name", "de", "Send it to IBM today.", "Senden Sie es heute an SAP."),
    ("name", "fr", "The report by Merkel is long.", "Le rapport de Macron est long."),
    ("spelling", "de", "The connection is encrypted.", "Die Verbindung ist verschlüselt."),
    ("spelling", "de", "The file encryption is old.", "Die Dateiverschlüselung ist alt."),
    ("spelling", "fr", "The development is slow.", "Le dévelopement est lent."),
    ("repetition", "de", "The connection is safe.", "Die Verbindung ist ist sicher."),
    ("opposite", "de", "It is always safe to open them.", "Es ist immer gefährlich, sie zu öffnen."),
    ("opposite", "de", "Choose a folder to save the files.", "Wähle einen Ordner zum Löschen der Dateien."),
    ("opposite", "de", "Take it before meals.", "Nehmen Sie es nach dem Essen."),
    ("opposite", "de", "Wait for at least an hour.", "Warten Sie höchstens eine Stunde."),
    ("opposite", "de", "We accepted the offer.", "Wir lehnten das Angebot ab."),
    ("opposite", "de", "We accepted the offer (in May).", "Wir lehnten das Angebot (im Mai) ab."),
    ("opposite", "de", "Switch on the pump.", "Schalten Sie die Pumpe aus."),
    ("opposite", "de", "Turn it to the left.", "Drehen Sie es nach rechts."),
    ("name", "de", "We met people from Apple today.", "Wir trafen heute Leute von Microsoft."),
    ("spelling", "de", "Enter your address.", "Geben Sie Ihre Addresse ein."),
    ("omission", "de", "How to reset your password", "So setzen Sie Ihr"),
    ("omission", "fr", "How to reset your password", "Comment réinitialiser votre"),
    ("opposite", "fr", "Enable the alarm.", "Désactivez l’alarme."),
    ("opposite", "es", "Close the valve.", "Abra la válvula."),
    ("modality", "de", "The tenant must pay.", "Der Mieter kann zahlen."),
    ("modality", "de", "You may cancel the order.", "Sie müssen die Bestellung stornieren."),
    ("modality", "de", "You must not open the lid.", "Sie müssen den Deckel nicht öffnen."),
    ("modality", "fr", "You must sign here.", "Vous pouvez signer ici."),
    ("number", "de", "Raise the dose from 20 to 30.", "Erhöhen Sie die Dosis von 30 auf 20."),
    ("number", "de", "Cut it from 30 mg to 20 mg.", "Senken Sie sie von 20 mg auf 30 mg."),
    ("number", "de", "Page 3 of 12", "Seite 12 von 3"),
    ("number", "de", "Take 2 tablets 3 times a day.", "Nehmen Sie 2-mal täglich 3 Tabletten."),
    ("number", "de", "Take half a tablet daily.", "Nehmen Sie täglich eine Tablette."),
    ("number", "de", "Take one tablet daily.", "Nehmen Sie täglich eine halbe Tablette."),
    ("number", "fr", "Call 0800 123 456 today.", "Appelez le 0800 12 34 57 aujourd’hui."),
    ("negation", "de", "We do not ship to Hungary.", "Wir liefern nach Ungarn."),
    ("negation", "de", "My uncle came.", "Mein Onkel kam nicht."),
    ("negation", "de", "We did not see Carlos.", "Wir sahen Carlos."),
    ("omission", "de", "What Tor protects against", "Was Tor gegen"),
    ("untranslated", "de", "Retry", "Retry"),
]
SOUND = [
    ("de", "We spoke to Netanyahu in Vienna.", "Wir sprachen in Wien mit Netanjahu."),
    ("de", "The economy of France grows.", "Die französische Wirtschaft wächst."),
    ("de", "As a child, he sang the song.", "Als Kind sang er das Lied."),
    ("de", "It is sold in the UK.", "Es wird in Großbritannien verkauft."),
    ("de", "Open Anna's Settings page.", "Öffnen Sie Annas Seite für Einstellungen."),
    ("de", "The steamship company's cap is blue.", "Die Dampfschifffahrtsgesellschaftsmütze ist blau."),
    ("de", "The word recieve is wrong.", "Das Wort recieve ist falsch."),
    ("de-CH", "Close the street.", "Schliessen Sie die Strasse."),
    ("de", "People who read the news know it.", "Leute, die die Nachrichten lesen, wissen es."),
    ("fr", "How did you get them?", "Comment les avez-vous reçus ?"),
    ("fr", "You get up.", "Vous vous levez."),
    ("de", "Open the lid and close it.", "Öffnen und schließen Sie den Deckel."),
    ("de", "It is not safe.", "Es ist unsicher."),
    ("de", "You must not open the lid.", "Sie dürfen den Deckel nicht öffnen."),
    ("de", "You must only use water.", "Sie dürfen nur Wasser verwenden."),
    ("de", "You need not pay.", "Sie müssen nicht zahlen."),
    ("de", "It fell to 19 from 23.", "Es fiel von 23 auf 19."),
    ("de", "Take 2 tablets 3 times a day.", "Nehmen Sie 3-mal täglich 2 Tabletten."),
    ("de", "There are 3 files in 5 folders.", "In 5 Ordnern liegen 3 Dateien."),
    ("de", "Take half a tablet.", "Nehmen Sie eine halbe Tablette."),
    ("de", "Take half a tablet.", "Nehmen Sie ½ Tablette."),
    ("de", "Wait half an hour.", "Warten Sie 30 Minuten."),
    ("de", "The two allies both agree.", "Die beiden Verbündeten stimmen zu."),
    ("fr", "Call 0800 123 456 for help.", "Appelez le 0800 12 34 56 pour obtenir de l’aide."),
    ("fr", "Support is open 24/7.", "L’assistance est ouverte 24 h/24 et 7 j/7."),
    ("de", "Support is open 24/7.", "Der Support ist rund um die Uhr geöffnet."),
    ("de", "The price is not known.", "Der Preis ist unbekannt."),
    ("de", "Show the results for", "Ergebnisse anzeigen für"),
    ("de", "Pick the right links.", "Wählen Sie die richtigen Links."),
    ("de", "Switch on the pump.", "Schalten Sie die Pumpe ein."),
    ("de", "GitHub", "GitHub"),
    ("de", "Mr President, thank you.", "Herr Präsident, vielen Dank."),
    ("de", "Mr. Netanyahu has spoken.", "Herr Netanjahu hat gesprochen."),
    ("de", "The EEC has a low GDP.", "Die EWG hat ein niedriges BIP."),
    ("fr", "He works for NATO today.", "Il travaille pour l’OTAN aujourd’hui."),
    ("de", "Download", "Download"),
]


def findings(source, target, lang, terms=(), known=()):
    reviewer = Reviewer(Glossary((), "en", lang), Bags((), 0, lang))
    matches = reviewer.glossary.match(source, terms)
    return reviewer.review(Candidate(source, target, source, target, matches, known_words=known)).findings


@pytest.mark.parametrize(("check", "lang", "source", "target"), FAULTS)
def test_a_fault_is_found_and_named(check, lang, source, target):
    assert [finding.check for finding in findings(source, target, lang)] == [check]


@pytest.mark.parametrize(("lang", "source", "target"), SOUND)
def test_its_look_alike_passes(lang, source, target):
    assert findings(source, target, lang) == ()


def test_a_clients_own_words_are_neither_misspelt_nor_a_changed_name():
    source, target = "Ask Kowalski about the contract.", "Fragen Sie Nowak nach dem Vetrag."
    assert {finding.check for finding in findings(source, target, "de")} == {"name", "spelling"}
    assert findings(source, target, "de", [("Kowalski", "Nowak"), ("contract", "Vetrag")]) == ()
    assert findings(source, target, "de", [("Kowalski", "Nowak")], known=["Vetrag"]) == ()
    assert check_sentence(source, target, "en", "de") == [], "neither may refuse an edit or start another try"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*/opposites.toml")), ids=lambda path: path.parent.name)
def test_opposites_share_their_keys(path):
    assert read_data(path.parent.name, "opposites").keys() - {"endings"} <= read_data("en", "opposites").keys()


def test_the_scope_says_what_a_language_pair_and_a_model_leave_out():
    checked, unchecked = Scope("en", "ja", reads=False).line().split("Not checked")
    assert "numbers" in checked
    assert all(name in unchecked for name in ("negation", "names", "spelling", "omissions", "03/04"))
    assert all(
        name in Scope("en", "de", reads=True).line().split("Not checked")[0] for name in ("negation", "omissions")
    )
