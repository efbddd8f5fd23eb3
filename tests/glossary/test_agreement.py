"""Grammar alone, with no model: the word in brackets gives way to the term."""

import random
import re

import pytest

from ppnmt_cli.edits import apply_cheapest
from ppnmt_cli.languages.conjugation import verb_forms
from ppnmt_cli.languages.de.compounds import attached, compound_cuts, first_parts
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Placing


def fitted(marked, term, lang="de", word_class="noun", plural=None, is_injected=False):
    """Of the words that may depend on the term, those follow it for which the sentence's shape speaks."""
    before, old, after = re.split(r"[\[\]]", marked)
    text, placing = (
        before + old + after,
        Placing(len(before), len(before + old), term, plural, "" if is_injected else old),
    )
    own = language(lang).agreeing(text, placing, word_class)
    likely = [each for each in language(lang).dependents(text, placing, word_class) if each.wordings[-1].cost]
    return apply_cheapest(text, [*own, *(each for each in likely if own and not any(map(each.overlaps, own)))])


@pytest.mark.parametrize(
    ("marked", "term", "right"),
    [
        ("Hast du dein [Telefon] geladen?", "Apparat", "Hast du deinen Apparat geladen?"),
        ("Er zeigt, welche [Datei] zu groß ist.", "Ordner", "Er zeigt, welcher Ordner zu groß ist."),
        ("Die zu zahlende [Summe] steigt.", "Betrag", "Der zu zahlende Betrag steigt."),
        ("Das ist eine zu hohe [Summe].", "Entgelt", "Das ist ein zu hohes Entgelt."),
        ("Das führt zu steigenden [Kosten].", "Gebühren", "Das führt zu steigenden Gebühren."),
        ("So wird der versicherte [Betrag] gezahlt.", "Summe", "So wird die versicherte Summe gezahlt."),
        ("Der versicherte [Betrag] wird gezahlt.", "Summe", "Die versicherte Summe wird gezahlt."),
        ("Auf Kosten des [Lieferanten].", "Auftragnehmer", "Auf Kosten des Auftragnehmers."),
        ("Jeder [Mitarbeiter] zahlt.", "Mitarbeitende", "Jeder Mitarbeitende zahlt."),
        ("Ein [Mitarbeiter] zahlt.", "Beschäftigte", "Ein Beschäftigter zahlt."),
        ("Eine [Kollegin] zahlt.", "Beschäftigte", "Eine Beschäftigte zahlt."),
        ("Der [Ablauf] naht.", "Vertragsende", "Das Vertragsende naht."),
        ("Wir helfen dem [Kunden].", "Kund*in", "Wir helfen der Kund*in."),
        ("Das neue [Design] ist da.", "Entwurf", "Der neue Entwurf ist da."),
        ("Die Farbe des neuen [Designs] gefällt mir.", "Gestaltung", "Die Farbe der neuen Gestaltung gefällt mir."),
        ("Es steht im [Vertrag].", "Vereinbarung", "Es steht in der Vereinbarung."),
        ("Es gehört zur [Vereinbarung].", "Vertrag", "Es gehört zum Vertrag."),
        ("Unsere [Kunden] lieben das.", "Kundschaft", "Unsere Kundschaft liebt das."),
        ("Die [Mitarbeiter] sind da.", "Personal", "Das Personal ist da."),
        ("Eine der [Dateien] fehlt.", "Dokumente", "Eines der Dokumente fehlt."),
        ("Das gilt für jede [Aufgabe] und Regel.", "Ablauf", "Das gilt für jeden Ablauf und jede Regel."),
        ("Die [Firma] bezahlt ihre Leute.", "Betrieb", "Der Betrieb bezahlt seine Leute."),
        ("Es gilt in einer solchen [Sache].", "Fall", "Es gilt in einem solchen Fall."),
        ("Mein altes [Auto] steht hier.", "Wagen", "Mein alter Wagen steht hier."),
        ("Er hat die [Klappe] geprüft, die alt ist.", "Ventil", "Er hat das Ventil geprüft, das alt ist."),
        ("Eine [Angabe] ist nötig.", "Stammdaten", "Stammdaten sind nötig."),
        ("Wir sprechen mit einem [Käufer].", "Lieferant", "Wir sprechen mit einem Lieferanten."),
        ("Wir sprechen mit dem [Käufer].", "Dritter", "Wir sprechen mit dem Dritten."),
        (
            "Er bat um den Erlass eines [Verbots].",
            "einstweilige Verfügung",
            "Er bat um den Erlass einer einstweiligen Verfügung.",
        ),
        ("Das ist das [Update], das uns fehlt.", "Patch", "Das ist der Patch, der uns fehlt."),
        ("Prüfen Sie das von uns gelieferte [Ventil].", "Klappe", "Prüfen Sie die von uns gelieferte Klappe."),
        (
            "Nutzen Sie eine sehr kleine und leichte [Lampe].",
            "Strahler",
            "Nutzen Sie einen sehr kleinen und leichten Strahler.",
        ),
        ("Ein Paket, das [Geld] enthält, fehlt.", "Ware", "Ein Paket, das Ware enthält, fehlt."),
        ("Prüfen Sie die [Klappe].", "CO₂-Sensor", "Prüfen Sie den CO₂-Sensor."),
        ("Um der [Firma] zu helfen, zahlte er.", "Betrieb", "Um dem Betrieb zu helfen, zahlte er."),
        ("Die [Firma] wird Sie anrufen.", "Betrieb", "Der Betrieb wird Sie anrufen."),
        ("Der [Beleg] fehlt.", "Faktura", "Die Faktura fehlt."),
        ("Die [Liste] fehlt.", "neue Benutzer", "Die neuen Benutzer fehlen."),
    ],
)
def test_a_german_noun_brings_its_phrase_into_line(marked, term, right):
    assert fitted(marked, term) == right


@pytest.mark.parametrize(
    ("marked", "term", "plural", "right"),
    [
        ("Die Pflichten der [empfangende Partei] gelten.", "empfangende Partei", None, "der empfangenden Partei"),
        ("Er arbeitet mit den [Auftrag].", "Auftrag", True, "mit den Aufträgen."),
        ("Hast du dein [Apparat] geladen?", "Apparat", None, "deinen Apparat"),
        ("Wir haben 3 [Auftrag] erhalten.", "Auftrag", None, "3 Aufträge"),
        ("Der Name des [Kubelets] fehlt.", "Kubelet", None, "des Kubelets"),
        (
            "Der Schutz der [Vertrauliche Informationen] gilt.",
            "Vertrauliche Informationen",
            None,
            "der Vertraulichen I",
        ),
    ],
)
def test_a_term_that_the_model_copied_is_declined(marked, term, plural, right):
    assert right in fitted(marked, term, plural=plural, is_injected=True)


@pytest.mark.parametrize(
    ("marked", "term", "right"),
    [
        (
            "Sie sind nicht verpflichtet, es [preiszugeben].",
            "offenlegen",
            "Sie sind nicht verpflichtet, es offenzulegen.",
        ),
        ("Sie haben keine Pflicht, es zu [offenlegen].", "offenlegen", "Sie haben keine Pflicht, es offenzulegen."),
        ("Es ist Zeit, die Datei [anzulegen].", "erstellen", "Es ist Zeit, die Datei zu erstellen."),
        ("Er bat, es offen zu [legen].", "offenlegen", "Er bat, es offenzulegen."),
        ("[Erstellen] Sie eine Datei und gehen Sie.", "anlegen", "Legen Sie eine Datei an und gehen Sie."),
        ("Klicken Sie auf Bedarf [erstellen].", "anlegen", "Klicken Sie auf Bedarf anlegen."),
        ("Das sind Schlüssel, die Sie [teilen] können.", "freigeben", "Das sind Schlüssel, die Sie freigeben können."),
        ("Es ist wichtig, ihn [ausschalten].", "abschalten", "Es ist wichtig, ihn abzuschalten."),
        ("Es wird täglich [verwendet].", "nutzen", "Es wird täglich genutzt."),
        ("Wir [helfen] Ihnen gern.", "unterstützen", "Wir unterstützen Sie gern."),
        ("Der Chef muss den Plan [billigen].", "zustimmen", "Der Chef muss dem Plan zustimmen."),
        ("Bitte [wenden] Sie sich an Ihren Arzt.", "kontaktieren", "Bitte kontaktieren Sie Ihren Arzt."),
        ("Sie können den Kurs [besuchen].", "teilnehmen", "Sie können am Kurs teilnehmen."),
        ("Wir [stellen] das Werkzeug zur Verfügung.", "bereitstellen", "Wir stellen das Werkzeug bereit."),
        ("Wir [teilen] den Plan mit dem Team.", "freigeben", "Wir geben den Plan für das Team frei."),
        ("Das Gerät [erfüllt] die Norm.", "entsprechen", "Das Gerät entspricht der Norm."),
        ("Wir [helfen] dem Chef der Firma.", "unterstützen", "Wir unterstützen den Chef der Firma."),
        ("Er [legt] eine Datei an.", "erstellen", "Er erstellt eine Datei."),
        ("Wenn er eine Datei [erstellt], geht es.", "anlegen", "Wenn er eine Datei anlegt, geht es."),
        ("Die Datei wurde [erstellt].", "anlegen", "Die Datei wurde angelegt."),
        ("Sie können eine Datei [erstellen].", "anlegen", "Sie können eine Datei anlegen."),
        ("Die [erstellten] Dateien fehlen.", "anlegen", "Die angelegten Dateien fehlen."),
        ("Beim [Erstellen] trat ein Fehler auf.", "anlegen", "Beim Anlegen trat ein Fehler auf."),
        ("[Loggen] Sie sich mit dem Passwort ein.", "sich anmelden", "Melden Sie sich mit dem Passwort an."),
        ("Dann [startest] du mit dem Passwort.", "sich anmelden", "Dann meldest du dich mit dem Passwort an."),
        ("Wir müssen heute [starten].", "sich anmelden", "Wir müssen uns heute anmelden."),
        ("Schritt 1 [Starten] Sie das Programm.", "aufrufen", "Schritt 1 Rufen Sie das Programm auf."),
        ("Je öfter man es neu [startet], desto besser.", "aufrufen", "Je öfter man es neu aufruft, desto besser."),
        ("Er [liefert] die Daten.", "zur Verfügung stellen", "Er stellt die Daten zur Verfügung."),
    ],
)
def test_a_german_verb_takes_the_form_of_the_one_it_replaces(marked, term, right):
    assert fitted(marked, term, word_class="verb") == right


@pytest.mark.parametrize(
    ("marked", "right"),
    [
        ("Wir haben einen [flexiblen] Plan.", "Wir haben einen variablen Plan."),
        ("Es ist [flexibel].", "Es ist variabel."),
    ],
)
def test_a_german_adjective_is_declined_before_its_noun(marked, right):
    assert fitted(marked, "variabel", word_class="adjective") == right


@pytest.mark.parametrize(
    ("lang", "marked", "term", "right"),
    [
        ("fr", "Entre ta [clé].", "mot de passe", "Entre ton mot de passe."),
        ("fr", "La nouvelle [machine] est prête.", "dispositif", "Le nouveau dispositif est prêt."),
        ("fr", "Le prix du [produit] vert.", "application", "Le prix de l'application verte."),
        ("fr", "Le [contrat] est signé.", "conditions générales", "Les conditions générales sont signées."),
        ("fr", "La nouvelle [machine] est prête.", "outil", "Le nouvel outil est prêt."),
        ("fr", "Ce vieil [outil] est cassé.", "dispositif", "Ce vieux dispositif est cassé."),
        ("fr", "Pour les [articles] déjà réduits.", "pièces", "Pour les pièces déjà réduites."),
        ("fr", "Cette [police] est régie par la loi.", "contrat", "Ce contrat est régi par la loi."),
        ("fr", "La [police] est lue ici et est signée.", "bail", "Le bail est lu ici et est signé."),
        ("fr", "Voici vos trois dernières [sommes].", "bulletins", "Voici vos trois derniers bulletins."),
        ("fr", "Le [pays] reste sous-équipé.", "nation", "La nation reste sous-équipée."),
        ("fr", "Videz le [bac] s'il est plein.", "cuve", "Videz la cuve si elle est pleine."),
        ("fr", "Voici l'un ou l'autre des [bacs].", "cuves", "Voici l'une ou l'autre des cuves."),
        ("fr", "Un bel [outil].", "machine", "Une belle machine."),
        ("fr", "Voyez si le [bac] est plein.", "cuve", "Voyez si la cuve est pleine."),
        ("fr", "Voici la [faute] la plus courante.", "défaut", "Voici le défaut le plus courant."),
        ("es", "El [coche] rojo está roto.", "furgoneta", "La furgoneta roja está rota."),
        ("es", "Hablamos de la [casa].", "edificio", "Hablamos del edificio."),
        ("it", "Il prezzo della [macchina] nuova.", "strumento", "Il prezzo dello strumento nuovo."),
        ("it", "Apri il tuo [conto].", "applicazione", "Apri la tua applicazione."),
    ],
)
def test_a_romance_noun_brings_its_phrase_into_line(lang, marked, term, right):
    assert fitted(marked, term, lang) == right


@pytest.mark.parametrize(
    ("lang", "marked", "term", "right"),
    [
        ("fr", "Il refuse de [changer] le texte.", "adapter", "Il refuse d'adapter le texte."),
        ("fr", "Elles sont [révélées].", "divulguer", "Elles sont divulguées."),
        ("es", "Ellos [terminaron] el contrato.", "rescindir", "Ellos rescindieron el contrato."),
    ],
)
def test_a_romance_verb_takes_the_form_of_the_one_it_replaces(lang, marked, term, right):
    assert fitted(marked, term, lang, "verb") == right


@pytest.mark.parametrize(
    ("term", "lang", "classes"),
    [
        ("reservieren", "de", {"verb"}),
        ("sich anmelden", "de", {"verb"}),
        ("Leuchte", "de", {"noun"}),
        ("Daten", "de", {"noun"}),
        ("Speichern", "de", {"noun", "verb"}),
        ("einstweilige Verfügung", "de", {"noun"}),
        ("offen", "de", {"adjective", "adverb"}),
        ("anzeigen", "de", {"verb"}),
        ("leeren", "de", {"verb"}),
        ("downloaden", "de", {"verb"}),
        ("daten", "de", set()),
        ("verschlissen", "de", {"adjective", "adverb"}),
        ("verschieden", "de", {"adjective", "adverb"}),
        ("erfahren", "de", {"verb", "adjective"}),
        ("résilier", "fr", {"verb"}),
        ("ranger", "fr", {"noun", "verb"}),
        ("fichier", "fr", {"noun"}),
        ("किताब", "hi", set()),
    ],
)
def test_a_terms_form_shows_its_word_class(term, lang, classes):
    assert language(lang).word_classes(term) == classes


def test_genders_numbers_and_forms():
    assert [language("de").genders(noun) for noun in ("Absperrorgan", "Mietparteien", "Xyzzy")] == ["n", "f", ""]
    assert language("de").in_number("Armaturen", False) == "Armatur"
    assert language("de").in_number("anwendbares Recht", True) == "anwendbare Rechte"
    assert {"offenzulegen", "offengelegt", "offenlegt"} < set(language("de").forms_of("offenlegen"))
    assert verb_forms("liebt", "de")[0][1] == "liebst"


def test_a_noun_swapped_there_and_back_leaves_the_sentence_as_it_was():
    chance = random.Random(0)
    nouns = ["Vertrag", "Vereinbarung", "Konto", "Lieferant", "empfangende Partei", "Dritter", "Ölfilter"]
    frames = ["Wir warten mit einem neuen [Tisch].", "Ich sehe diesen [Tisch].", "Das Ende des alten [Tischs] naht."]
    for _ in range(30):
        frame, first, second = chance.choice(frames), chance.choice(nouns), chance.choice(nouns)
        text = fitted(frame, first)
        form = max((form for form in language("de").forms_of(first) if form in text), key=len)
        assert fitted(text.replace(form, f"[{form}]"), second) == fitted(frame, second)


def test_any_text_gives_choices_inside_it():
    chance = random.Random(1)
    words = re.findall(r"\S+", "der die im zu um , . und sich Sie hat Kunde neuen l' de la - \" X1 7 an ist ( Über- é")
    for _ in range(300):
        parts = chance.choices(words, k=chance.randint(1, 7))
        at, text = chance.randrange(len(parts)), " ".join(parts)
        start = len(" ".join([*parts[:at], ""]))
        term = chance.choice(["Apparat", "sich anmelden", "x", "AGB §5", "Daten", "mot de passe", "céder", "µm"])
        placing = Placing(start, start + len(parts[at]), term, chance.choice([None, True, False]), parts[at])
        lang, word_class = chance.choice(["de", "de", "fr", "es", "it"]), chance.choice(["noun", "verb", "adjective"])
        grammar = language(lang)
        edits = [*grammar.agreeing(text, placing, word_class), *grammar.dependents(text, placing, word_class)]
        for each in *edits, *grammar.constructions(text, placing):
            assert each.wordings and 0 <= each.start <= each.end <= len(text)


@pytest.mark.parametrize("noun", ["Benutzer:in", "Kund*in", "Student/-in", "GeschäftsführerIn", "Leser_in"])
def test_an_inclusive_spelling_keeps_its_sign_in_the_plural(noun):
    assert language("de").in_number(noun, True) == noun + "nen"
    assert language("de").in_number(noun + "nen", False) == noun


def test_a_reflexive_verb_replaces_a_french_participle():
    assert fitted("Ils sont [connectés].", "s'identifier", "fr", "verb") == "Ils sont identifiés."


@pytest.mark.parametrize(
    ("marked", "verb", "right"),
    [("Il faut l'[annuler].", "résilier", "Il faut le résilier."), ("On la [garde].", "utiliser", "On l'utilise.")],
)
def test_an_object_pronoun_is_elided_only_before_a_vowel(marked, verb, right):
    assert fitted(marked, verb, "fr", "verb") == right


def test_a_verb_does_not_replace_half_of_a_french_set_phrase():
    assert fitted("Il a [mis] fin au bail.", "résilier", "fr", "verb") == "Il a mis fin au bail."


@pytest.mark.parametrize(
    ("marked", "verb", "right"),
    [
        ("Elle est [approuvée].", "valider", "Elle est validée."),
        ("Elles sont [soumises].", "transmettre", "Elles sont transmises."),
    ],
)
def test_a_french_participle_keeps_its_ending(marked, verb, right):
    assert fitted(marked, verb, "fr", "verb") == right


def test_a_short_noun_heads_a_compound_after_a_verbs_stem():
    assert language("de").in_number("Sprüharm", True) == "Sprüharme"


@pytest.mark.parametrize(("adjective", "form"), [("simpel", "simple"), ("teuer", "teure"), ("parallel", "parallele")])
def test_an_adjective_may_lose_a_vowel(adjective, form):
    assert form in language("de").forms_of(adjective)


@pytest.mark.parametrize(
    ("noun", "gender"),
    [
        ("Mindest-Score", "m"),
        ("Workspace", "m"),
        ("Krankheitstag", "m"),
        ("Anhängerschaft", "f"),
        ("Notifikation", "f"),
        ("Programmieren", "n"),
        ("Pfeilschaft", "m"),
    ],
)
def test_loans_and_misleading_endings_get_their_gender(noun, gender):
    assert language("de").genders(noun)[0] == gender


def test_only_a_noun_that_seldom_has_a_plural_is_a_collective():
    assert language("de").is_collective("Kundschaft")
    assert not any(language("de").is_collective(noun) for noun in ("Eigenschaft", "Partnerschaft", "Kunde"))


@pytest.mark.parametrize(
    ("noun", "gender"), [("Mietende", "n"), ("Druckende", "n"), ("Lehrende", "mf"), ("PlugIn", "")]
)
def test_a_word_that_only_looks_like_one_for_people_is_none(noun, gender):
    assert language("de").genders(noun) == gender


@pytest.mark.parametrize(("word", "cuts"), [("Geschäftseinsichten", [9]), ("Sicherheitsventil", [11])])
def test_a_link_goes_with_the_first_part(word, cuts):
    assert compound_cuts(word)[:1] == cuts


@pytest.mark.parametrize("compound", ["Fachbereichs|leiter", "Zugriffs|leiter", "Besuchs|leiter", "Fahrzeug|leiter"])
def test_a_noun_takes_the_link_that_running_text_gives_it(compound):
    first = compound.partition("|")[0].removesuffix("s")
    assert attached(first_parts(first)[0], "Leiter") == compound.replace("|", "")
