"""A user's plain pairs in whole sentences, on a model that can only write: the cheapest wording stands."""

import pytest

from ppnmt_cli.bags.bag import Bags
from ppnmt_cli.settings import BagRef


@pytest.fixture
def revised(scripted):
    return lambda pairs, draft, lang: scripted(pairs, draft, lang).target


@pytest.mark.parametrize(
    ("pairs", "draft", "result"),
    [
        ("Update -> Aktualisierung", "Laden Sie das neue Update.", "Laden Sie die neue Aktualisierung."),
        (
            "Kunden -> Kundschaft\nDesign -> Gestaltung",
            "Unsere Kunden lieben das neue Design.",
            "Unsere Kundschaft liebt die neue Gestaltung.",
        ),
        ("Kunden -> Kundschaft", "Der Kunde wartet.", "Der Kunde wartet."),
        ("Team -> Mannschaft", "Das ist die Antwort des Teams.", "Das ist die Antwort der Mannschaft."),
        ("Auto -> Fahrzeug", "Er fährt mit den Autos.", "Er fährt mit den Fahrzeugen."),
        ("Kartoffeln -> Erdäpfel", "Die Kartoffel ist gar.", "Der Erdapfel ist gar."),
        ("Mitarbeiter -> Fachkraft", "Die Mitarbeiter warten.", "Die Fachkräfte warten."),
        ("Mitarbeiter -> Fachkraft", "Der Mitarbeiter wartet.", "Die Fachkraft wartet."),
        ("Mitarbeiter -> Personal", "Die Mitarbeiter sind hier.", "Das Personal ist hier."),
        ("kaufen -> erwerben", "Er kauft ein Haus.", "Er erwirbt ein Haus."),
        ("kaufen -> erwerben", "Er hat ein Haus gekauft.", "Er hat ein Haus erworben."),
        ("kaufen -> erwerben", "Der Kauf ist gültig.", "Der Kauf ist gültig."),
        ("schnell -> rasch", "Wir danken für die schnelle Antwort.", "Wir danken für die rasche Antwort."),
        ("Team -> Mannschaft", "Das Team-Treffen beginnt.", "Das Mannschafts-Treffen beginnt."),
        ("Feld -> Spalte", "Das Feld-Symbol fehlt.", "Das Spalten-Symbol fehlt."),
        ("Team -> Gruppe\nTeams -> Teams", "Die Teams spielen.", "Die Teams spielen."),
        (
            "schnell -> rasch\nAntwort -> Bescheid",
            "Ich will eine schnelle Antwort.",
            "Ich will einen raschen Bescheid.",
        ),
        ("Update -> Aktualisierung", "Die Updates kommen.", "Die Aktualisierungen kommen."),
        ("Benutzer -> Benutzer:in", "Fragen Sie den Benutzer.", "Fragen Sie die Benutzer:in."),
        ("Kunde -> Kund*in", "Alle Kunden zahlen.", "Alle Kund*innen zahlen."),
        ("Benutzer -> Benutzer:in", "Die Benutzer:innen zahlen.", "Die Benutzer:innen zahlen."),
        ("ausschalten -> deaktivieren", "Er schaltet den Alarm aus.", "Er deaktiviert den Alarm."),
        ("ausschalten -> abstellen", "Schalten Sie ihn aus und warten Sie.", "Stellen Sie ihn ab und warten Sie."),
        ("ausschalten -> abschalten", "Wir schalten das Licht aus.", "Wir schalten das Licht ab."),
        ("ausschalten -> abstellen", "Er schaltet das Licht aus Angst ein.", "Er schaltet das Licht aus Angst ein."),
        ("anbieten -> gewähren", "Bieten Sie Rabatt an?", "Gewähren Sie Rabatt?"),
        ("senden -> schicken", "Wir haben es gesendet.", "Wir haben es geschickt."),
        ("teilnehmen -> mitmachen", "Er zahlt, um teilnehmen zu können.", "Er zahlt, um mitmachen zu können."),
        ("teuer -> kostspielig", "Der Zug ist teurer als der Bus.", "Der Zug ist teurer als der Bus."),
        ("teuer -> kostspielig", "Das ist ein teurer Zug.", "Das ist ein kostspieliger Zug."),
        ("kostenlos -> gratis", "Das ist ein kostenloses Spiel.", "Das ist ein kostenloses Spiel."),
        ("kostenlos -> gratis", "Das Spiel ist kostenlos.", "Das Spiel ist gratis."),
        ("zusätzlich -> weiter", "Es gibt keine zusätzlichen Kosten.", "Es gibt keine weiteren Kosten."),
        ("durchführen -> machen", "Er hat den Test durchgeführt.", "Er hat den Test gemacht."),
        ("ausschalten -> stoppen", "Schalten Sie es ein oder aus.", "Schalten Sie es ein oder aus."),
        ("ausschalten -> stoppen", "Schalten Sie es aus und wieder ein.", "Schalten Sie es aus und wieder ein."),
        ("helfen -> stützen\nKunde -> Gast", "Wir helfen dem Kunden.", "Wir stützen den Gast."),
        ("Kunde -> liebe Kund*in", "Der Kunde zahlt.", "Die liebe Kund*in zahlt."),
        ("Patient -> Erkrankter", "Das hilft allen Patienten.", "Das hilft allen Erkrankten."),
        ("enthalten -> aufweisen", "Es enthält Salz (NaCl) und Wasser.", "Es weist Salz (NaCl) und Wasser auf."),
        ("Kind -> Minderjähriger", "Der Kind-Tarif gilt.", "Der Minderjährigen-Tarif gilt."),
        ("beginnt -> startet", "Es beginnt.", "Es startet."),
    ],
)
def test_german(revised, pairs, draft, result):
    assert revised(pairs, draft, "de") == result


@pytest.mark.parametrize(
    ("lang", "pairs", "draft", "result"),
    [
        ("fr", "voiture -> camion", "Ma vieille voiture est là.", "Mon vieux camion est là."),
        ("fr", "infirmière -> soignant", "Il voit l'infirmière.", "Il voit le soignant."),
        ("fr", "voiture -> camion", "Les voitures sont là.", "Les camions sont là."),
        ("fr", "acheter -> acquérir", "Nous achetons du pain.", "Nous acquérons du pain."),
        ("fr", "important -> essentiel", "Ces mesures sont importantes.", "Ces mesures sont essentielles."),
        ("fr", "employés -> personnel", "Les employés viennent.", "Le personnel vient."),
        ("fr", "nouveau -> inédit", "Essayez de nouveau.", "Essayez de nouveau."),
        ("fr", "nouveau -> inédit", "Voici un nouveau livre.", "Voici un nouveau livre."),
        ("fr", "voiture -> camion", "Les nouvelles voitures sont là.", "Les nouveaux camions sont là."),
        ("fr", "voiture -> camion", "La voiture que j'ai prise est blanche.", "Le camion que j'ai pris est blanc."),
        ("fr", "clé -> badge", "La clé est usée et doit être changée.", "Le badge est usé et doit être changé."),
        ("fr", "clé -> badge", "Il pleut et la clé est usée.", "Il pleut et le badge est usé."),
        ("fr", "clé -> badge", "Le sac et la clé sont usés.", "Le sac et le badge sont usés."),
        ("fr", "salaire -> paie", "Le salaire dépend du poste.", "La paie dépend du poste."),
        ("fr", "envoyer -> expédier", "Envoyez-le.", "Expédiez-le."),
        ("fr", "produit -> article", "L'usine produit un bon produit.", "L'usine produit un bon article."),
        ("fr", "produit -> article", "Une erreur s'est produite.", "Une erreur s'est produite."),
        ("fr", "aider -> guider", "Il vous aide sans aide.", "Il vous guide sans aide."),
        ("fr", "annuler -> honorer", "Il faut l'annuler.", "Il faut l'honorer."),
        ("fr", "aimer -> savourer", "Nous aimons parler.", "Nous aimons parler."),
        ("fr", "aimer -> savourer", "Nous aimons encore le vin.", "Nous savourons encore le vin."),
        ("fr", "aider -> guider", "Il vous aide à choisir.", "Il vous aide à choisir."),
        ("es", "ordenador -> computadora", "El ordenador nuevo funciona.", "La computadora nueva funciona."),
        ("nl", "auto -> wagen", "De auto rijdt.", "De wagen rijdt."),
    ],
)
def test_other_languages(revised, lang, pairs, draft, result):
    assert revised(pairs, draft, lang) == result


@pytest.mark.parametrize(
    ("lang", "word", "source", "draft"),
    [
        ("de", "Sie", "They are at home.", "Sie sind zu Hause."),
        ("de", "Sie", "She has lost it.", "Sie hat es verloren."),
        ("de", "Ihr", "Her car is red.", "Ihr Auto ist rot."),
        ("fr", "vous", "He has an appointment.", "Il a un rendez-vous."),
    ],
)
def test_a_typed_list_spares_what_only_looks_like_its_pronoun(write, lang, word, source, draft):
    bags = Bags([BagRef(write("own.txt", f"{word}\t-1\n"))], 1.0, lang, "en")
    assert bags.unwanted(source, draft) == []
    assert bags.unwanted("It is yours, for you.", f"Für {word}.")


@pytest.mark.parametrize(
    ("text", "loses"),
    [
        ("Viele neue Kunden warten.", True),
        ("Es warten 12 Kunden.", True),
        ("Die Kunden warten drei Tage.", False),
    ],
)
def test_a_noun_with_no_plural_is_refused_where_one_is_needed(revised, text, loses):
    assert (revised("Kunden -> Kundschaft", text, "de") == text) is loses


@pytest.mark.parametrize(
    ("draft", "words"),
    [("Die Türen des Autos.", ["Autos"]), ("In zwei Krankenhäusern.", ["Krankenhäusern"]), ("Die Reise.", [])],
)
def test_a_banned_noun_is_banned_in_all_its_forms(write, draft, words):
    bags = Bags([BagRef(write("own.txt", "Auto\t-1\nKrankenhaus\t-1\nReis\t-1\n"))], 1.0, "de", "en")
    assert [draft[hit.start : hit.end] for _, hit in bags.unwanted("", draft)] == words
