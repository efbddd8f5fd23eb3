"""Grammar alone, with no model: the term in brackets stands in the sentence, and the other words must go with it."""

import random
import re
from types import SimpleNamespace

import pytest

from ppnmt_cli.checks.term_use import term_findings
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.languages.de.determiners import determiner_of
from ppnmt_cli.languages.de.nouns import SLOTS, nouns_of
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.placings import Placing, Role, apply_cheapest
from ppnmt_cli.pipeline.terms.concord import Concord
from ppnmt_cli.segments import Segment


def placed(marked, term=None, **facts):
    before, written, after = re.split(r"[\[\]]", marked)
    return before + written + after, Placing(len(before), len(before + written), term or written, **facts)


@pytest.mark.parametrize(
    ("marked", "right"),
    [
        ("Dieser [gegenseitige Vereinbarung] gilt.", "Diese gegenseitige Vereinbarung gilt."),
        ("Vernichten Sie alle [Vertrauliche Informationen].", "Vernichten Sie alle Vertraulichen Informationen."),
        ("Es gilt für die alten [technische Daten].", "Es gilt für die alten technischen Daten."),
        ("Wählen Sie einen kurzen [Zeitintervall].", "Wählen Sie ein kurzes Zeitintervall."),
        ("Es gelten unsere [Allgemeine Bedingungen].", "Es gelten unsere Allgemeinen Bedingungen."),
        ("Ist das Ihr neue [Wagen]?", "Ist das Ihr neuer Wagen?"),
        ("Wir arbeiten mit [Aufträge].", "Wir arbeiten mit Aufträgen."),
        ("Wir fragen den [Lieferant].", "Wir fragen den Lieferanten."),
        ("Das ist der Name des [Hersteller].", "Das ist der Name des Herstellers."),
        ("Es liegt im [Betriebsanleitung].", "Es liegt in der Betriebsanleitung."),
    ],
)
def test_a_phrase_that_does_not_agree_is_found_and_mended(marked, right):
    text, placing = placed(marked)
    assert language("de").discord(text, placing)
    assert apply_cheapest(text, language("de").mending(text, placing)) == right


def test_a_subject_is_mended_to_the_nominative_though_another_noun_follows():
    text, placing = placed(
        "Dann darf der [empfangende Partei] Vertrauliche Daten behalten.", role=Role(is_subject=True)
    )
    assert apply_cheapest(text, language("de").mending(text, placing)).startswith("Dann darf die empfangende Partei")


@pytest.mark.parametrize(
    "marked",
    [
        "Die dem Amt zur Verfügung gestellten [Mittel] reichen.",
        "Die Lizenzen und sonstigen [Papiere] liegen bei.",
        "Niemand muss der anderen [Vertrauliche Informationen] geben.",
        "Prüfen Sie, ob das [Dateien] sind.",
        "Es geht um Kunden, die schwere [Probleme] haben.",
        "Im [Sinne] dieser Regel gilt das nicht.",
        "Das ist der Name des [Release].",
        "Wegen dem [Vertrag] bleibt er.",
        "Was für ein guter [Vertrag]!",
        "Das war in den 1990er [Jahren].",
        "Öffnen Sie die [Server] Einstellungen.",
        "Er geht von [Kunde] zu Kunde.",
        "DIE [VERTRAG]",
        "Wir gewähren ihr [Ermäßigung].",
    ],
)
def test_good_german_is_not_reported(marked):
    assert language("de").discord(*placed(marked)) is None


def test_the_glossarys_gender_outranks_the_table():
    assert language("de").discord(*placed("Öffnen Sie das [Filter].", gender="m"))
    assert not language("de").discord(*placed("Öffnen Sie das [Auftrag].", gender="n"))


def test_a_declined_phrase_agrees_and_a_mended_one_does_too():
    chance = random.Random(5)
    for _ in range(150):
        noun = nouns_of(chance.choice(["Vertrag", "Leitung", "Ventil", "Lieferant", "Datei", "Verzeichnis"]))[0]
        determiner = determiner_of(chance.choice(["der", "dieser", "kein", "unser"]))
        slot = chance.choice([slot for slot in SLOTS if slot.gender in (noun.gender, "p")])
        other = chance.choice(SLOTS)
        ending = determiner.adjective_ending(slot)
        rest = f"neu{ending} [{noun.forms(slot, ending)[0]}]."
        assert not language("de").discord(*placed(f"Hier: {determiner.form(slot)} {rest}"))
        text, placing = placed(f"Hier: {determiner.form(other)} {rest}")
        mended = apply_cheapest(text, language("de").mending(text, placing))
        assert not language("de").discord(*placed(re.sub(r"(\w+)\.$", r"[\1].", mended)))


def referred(source, marked, lang="de", **facts):
    text, placing = placed(marked, **facts)
    mentions = language("en").mentions_after(source.replace("]", ""), source.index("]"))
    return apply_cheapest(text, language(lang).referring(text, placing, mentions))


@pytest.mark.parametrize(
    ("source", "marked", "right"),
    [
        ("Take the lid] and wash it.", "Nehmen Sie den [Deckel] und waschen Sie es.", "waschen Sie ihn."),
        ("If the pump] is hot, stop it.", "Wenn das [Aggregat] heiß ist, stoppen Sie sie.", "stoppen Sie es."),
        ("We kept the bill] because it was due.", "Wir behielten den [Beleg], weil sie fällig war.", "weil er fällig"),
        ("The deal] and its annexes apply.", "Die [Vereinbarung] und seine Anhänge gelten.", "und ihre Anhänge"),
        ("The firm] pays its staff.", "Der [Betrieb] bezahlt ihre Leute.", "bezahlt seine Leute"),
        ("Sign a form] that is new.", "Sie müssen ein [Deckblatt] unterschreiben, die neu ist.", ", das neu ist"),
        ("One of the keys] is gone.", "Eines der [Tasten] fehlt.", "Eine der Tasten"),
        ("Each of the files] is new.", "Jede der [Dokumente] ist neu.", "Jedes der Dokumente"),
        ("It holds for each task] and run.", "Das gilt für jede [Tätigkeit] und Ablauf.", "Tätigkeit und jeden Ablauf"),
    ],
)
def test_words_that_stand_for_a_noun_take_its_gender(source, marked, right):
    assert right in referred(source, marked)


def test_he_follows_a_subject_that_has_become_feminine():
    source, marked = "The tenant] pays when he can.", "Die [Mietpartei] zahlt, wenn er kann."
    assert referred(source, marked, old="Mieter", role=Role(is_subject=True)).endswith("wenn sie kann.")


@pytest.mark.parametrize(
    ("source", "stand_in"),
    [
        ("This car] is older than that one.", "one"),
        ("The car] has the same one owner.", ""),
        ("A car] or one bus.", ""),
        ("The deal] binds no one.", ""),
        ("This car] is older than the one you saw.", "one"),
    ],
)
def test_a_word_that_stands_in_for_the_term_is_noticed(source, stand_in):
    assert language("en").mentions_after(source.replace("]", ""), source.index("]")).stand_in == stand_in


@pytest.mark.parametrize(("adjective", "form"), [("simpel", "simple"), ("teuer", "teure"), ("parallel", "parallele")])
def test_an_adjective_may_lose_a_vowel(adjective, form):
    assert form in language("de").forms_of(adjective)


@pytest.mark.parametrize(
    ("source", "marked"),
    [
        ("Ask your doctor] before you take it.", "Fragen Sie Ihren [Arzt], bevor Sie es einnehmen."),
        ("If the bill] is late, it is best to call.", "Wenn der [Beleg] spät kommt, ist es am besten anzurufen."),
        ("Put the key] in the lock and oil it.", "Stecken Sie den [Schlüssel] ins Schloss und ölen Sie es."),
        ("The firm] sells the phone with its case.", "Die [Firma] verkauft das Handy mit seiner Hülle."),
        ("Read the deal] and call them.", "Lesen Sie den [Vertrag] und rufen Sie sie an."),
        ("Take the dose of the drug] that you get.", "Nehmen Sie die Dosis des [Mittels], die Sie bekommen."),
        ("Take a valve] or water.", "Nehmen Sie ein [Ventil] oder Wasser."),
    ],
)
def test_a_word_that_may_stand_for_something_else_stays(source, marked):
    assert referred(source, marked) == re.sub(r"[\[\]]", "", marked)


@pytest.mark.parametrize(
    ("marked", "verb", "right"),
    [
        ("Wir [helfen] Ihnen gern.", "unterstützen", "Wir unterstützen Sie gern."),
        ("Das Team [unterstützt] den neuen Leiter.", "helfen", "Das Team hilft dem neuen Leiter."),
        ("Der Chef muss den Plan [billigen].", "zustimmen", "Der Chef muss dem Plan zustimmen."),
        ("Bitte [wenden] Sie sich an Ihren Arzt.", "kontaktieren", "Bitte kontaktieren Sie Ihren Arzt."),
        ("Wir [warten] auf Ihre Antwort.", "erwarten", "Wir erwarten Ihre Antwort."),
        ("Alle müssen am neuen Kurs [teilnehmen].", "besuchen", "Alle müssen den neuen Kurs besuchen."),
        ("Wir [nehmen] an der Sitzung teil.", "beiwohnen", "Wir wohnen der Sitzung bei."),
        ("Das [betrifft] Ihre Rechte.", "sich auswirken", "Das wirkt sich auf Ihre Rechte aus."),
        ("Sie können den Kurs [besuchen].", "teilnehmen", "Sie können am Kurs teilnehmen."),
        ("[Drücken] Sie die Taste auf dem Gerät.", "betätigen", "Betätigen Sie die Taste auf dem Gerät."),
        ("Wir [unterstützen] jeden Tag.", "helfen", "Wir helfen jeden Tag."),
        ("Wir [stellen] das Werkzeug zur Verfügung.", "bereitstellen", "Wir stellen das Werkzeug bereit."),
        ("[Setzen] Sie sich mit uns in Verbindung.", "kontaktieren", "Kontaktieren Sie uns."),
        ("Es piept, wenn der Rechner [hochfahren].", "hochfahren", "Es piept, wenn der Rechner hochfährt."),
        ("Wir [teilen] den Plan mit dem Team.", "freigeben", "Wir geben den Plan für das Team frei."),
        ("Wir [ersetzen] ihn durch ein Ventil.", "austauschen", "Wir tauschen ihn gegen ein Ventil aus."),
        ("Wir [teilen] den Plan mit dem Team.", "besprechen", "Wir besprechen den Plan mit dem Team."),
        ("Wir [melden] es an die Polizei.", "anzeigen", "Wir zeigen es bei der Polizei an."),
        ("Wir [melden] Schäden am Wagen.", "anzeigen", "Wir zeigen Schäden am Wagen an."),
        ("Wir [pflegen] die Pumpe.", "warten", "Wir warten die Pumpe."),
        ("Wir [schicken] Ihnen den Plan.", "senden", "Wir senden Ihnen den Plan."),
        ("Er [prüft] den Plan auf dem Tisch.", "suchen", "Er sucht den Plan auf dem Tisch."),
    ],
)
def test_an_object_takes_the_frame_of_the_new_verb(marked, verb, right):
    text, placing = placed(marked, verb, old=re.split(r"[\[\]]", marked)[1])
    assert apply_cheapest(text, language("de").agreeing(text, placing, "verb")) == right


def test_a_preposition_that_the_source_has_too_stays():
    text, placing = placed("Wir [warten] auf den Bus.", "harren", old="warten", role=Role(has_preposition=True))
    assert apply_cheapest(text, language("de").agreeing(text, placing, "verb")) == "Wir harren auf den Bus."


@pytest.mark.parametrize(
    ("marked", "verb", "right"),
    [
        ("Das Team [hilft] den neuen Leiter.", "helfen", "Das Team hilft dem neuen Leiter."),
        ("Das [erlaubt] dich, mehr zu tun.", "erlauben", "Das erlaubt dir, mehr zu tun."),
        ("Wir [erlauben] den Zugriff.", "erlauben", "Wir erlauben den Zugriff."),
        ("Der Chef [hilft] bei der Arbeit.", "helfen", "Der Chef hilft bei der Arbeit."),
    ],
)
def test_a_copied_verb_of_the_dative_gets_its_object_in_that_case(marked, verb, right):
    text, placing = placed(marked, verb)
    assert apply_cheapest(text, language("de").governed(text, placing)) == right


def test_a_verb_of_the_dative_has_no_subject_in_the_passive():
    assert language("de").lacks_passive(*placed("Das Gesuch wird heute [zugestimmt].", "zustimmen"))
    assert not language("de").lacks_passive(*placed("Dem Gesuch wird heute [zugestimmt].", "zustimmen"))


@pytest.mark.parametrize(
    ("marked", "verb", "right"),
    [
        ("[Übertragen] alle Daten.", "übertragen", "Übertragen Sie alle Daten."),
        ("[Abschalten] das Gerät.", "abschalten", "Schalten Sie das Gerät ab."),
        ("[Eingeben] Sie Name, Ort und Land.", "eingeben", "Geben Sie Name, Ort und Land ein."),
        ("[Sich vergewissern], dass es geht.", "sich vergewissern", "Vergewissern Sie sich, dass es geht."),
        ("[Anhalten] alle Aufträge", "anhalten", "Alle Aufträge anhalten"),
        ("Wählen Sie [stornieren] Versand.", "stornieren", "Wählen Sie Versand stornieren."),
        ("[Übertragen] von Daten", "übertragen", "Übertragen von Daten"),
    ],
)
def test_a_copied_verb_becomes_an_order_or_a_label(marked, verb, right):
    text, placing = placed(marked, verb)
    assert apply_cheapest(text, language("de").as_command(text, placing)) == right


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
    ("source", "marked", "old", "right"),
    [
        ("Take the filter] and wash it.", "Prenez la [crépine] et lavez-le.", "filtre", "lavez-la."),
        ("Open the cover] and keep it.", "Ouvrir le [capot] et la garder.", "couverture", "et le garder."),
        ("Keep the bill] as it is due.", "Gardez le [relevé] car elle est payée.", "facture", "car il est payé."),
        ("He sent a bill] that I paid.", "Il a envoyé un [relevé] que j'ai payée.", "facture", "que j'ai payé."),
        ("Take the pump] that is new.", "Prenez le [groupe] qui est neuve.", "pompe", "qui est neuf."),
        ("Photograph the item].", "Voyez la [pièce] lors de son envoi ou celui-ci.", "article", "celui-ci."),
        ("Photograph the item].", "Voyez la [pièce] et une photo de celui-ci.", "article", "de celle-ci."),
        (
            "We omit items] that were worn by use or mended by others.",
            "Voici les [pièces] qui ont été usés par le temps ou réparés par un tiers.",
            "articles",
            "usées par le temps ou réparées par un tiers.",
        ),
        ("End the policy] when it is due to end.", "Voyez le [bail] quand elle expire.", "politique", "il expire."),
        ("The pay] that you get is fixed.", "La [paie] que vous recevez ici est fixé.", "salaire", "est fixée."),
        ("A bill] that is late is void.", "Une [note] qui vient trop tard ne peut être payé.", "rapport", "payée."),
        ("Does the device] work?", "La [machine] fonctionne-t-il ?", "appareil", "fonctionne-t-elle ?"),
        ("Ask the doctor] before taking it.", "Demandez à l'[équipe] avant de le prendre.", "médecin", "le prendre."),
        ("Put the filter] in the tank and fill it.", "Mettez la [crépine] dans le bac et videz-le.", "filtre", "-le."),
    ],
)
def test_french_words_that_stand_for_a_noun_take_its_gender(source, marked, old, right):
    assert referred(source, marked, "fr", old=old).endswith(right)


def test_a_french_article_of_the_wrong_gender_is_found_and_mended():
    text, placing = placed("Branchez le même [conduite] au robinet.")
    assert apply_cheapest(text, language("fr").mending(text, placing)) == "Branchez la même conduite au robinet."
    assert all(language("fr").discord(*placed(each)) for each in ("Voici mon [commande].", "Voici le [outil]."))
    assert not any(language("fr").discord(*placed(each)) for each in ("Voici mon [installation].", "Voici les [prix]."))


@pytest.mark.parametrize(
    ("source", "marked", "term", "right"),
    [
        (
            "The tenant pays the [fee].",
            "Die Partei zahlt die [Gebühr].",
            "Nebenkosten",
            "Die Partei zahlt die Nebenkosten.",
        ),
        (
            "The [fee] that the tenant pays rises and is due.",
            "Die [Gebühr], die die Partei zahlt, steigt und ist fällig.",
            "Nebenkosten",
            "Die Nebenkosten, die die Partei zahlt, steigen und sind fällig.",
        ),
        ("We pay when the [order] is sent.", "Beim Versand der [Bestellung] zahlen wir.", "Auftrag", "des Auftrags"),
        ("We paid but got no [bill].", "Wir zahlten, bekamen aber keine [Rechnung].", "Beleg", "keinen Beleg."),
        ("A [bill] that nobody wants.", "Eine [Rechnung], die niemand will.", "Beleg", "Ein Beleg, den niemand"),
    ],
)
def test_the_source_shows_a_terms_part_in_its_sentence(source, marked, term, right):
    plain, span = placed(source)
    role = language("en").role_of(plain, span.start, span.end)
    text, placing = placed(marked, term, old=re.split(r"[\[\]]", marked)[1], role=role)
    assert right in apply_cheapest(text, language("de").agreeing(text, placing))


def test_every_adjective_of_a_french_predicate_agrees():
    text, placing = placed("Mon [logement] est petit mais beau.", "maison", old="logement")
    assert apply_cheapest(text, language("fr").agreeing(text, placing)) == "Ma maison est petite mais belle."


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        (" It is bright and quiet.", "It is …"),
        ("Its balcony faces south.", "Its balcony …"),
        ("It is best to wait.", ""),
        ("We like it.", ""),
        ("", ""),
    ],
)
def test_the_next_sentence_may_open_with_a_pronoun_for_the_term(sentence, words):
    assert language("en").opening_pronoun(sentence) == words


def test_the_agent_of_a_passive_keeps_its_preposition():
    source = "It is replaced by a fitter."
    role = language("en").role_of(source, source.index("replaced"), source.index(" by"))
    text, placing = placed("Es wird durch einen Monteur [ersetzt].", "austauschen", old="ersetzt", role=role)
    assert (
        apply_cheapest(text, language("de").agreeing(text, placing, "verb"))
        == "Es wird durch einen Monteur ausgetauscht."
    )


def test_a_bare_predicate_noun_is_not_what_a_pronoun_stands_for():
    source = "This manual] is part of the kit, and it must stay there."
    marked = "Diese [Anleitung] ist Teil der Pakete, und es muss dort bleiben."
    assert referred(source, marked, old="Handbuch").endswith("und sie muss dort bleiben.")


@pytest.mark.parametrize(
    ("source", "marked", "old", "right"),
    [
        (
            "Stop the cartridge] if it is worn or if you doubt.",
            "Stoppen Sie das [Reservoir], wenn sie alt ist.",
            "Patrone",
            "wenn es alt ist.",
        ),
        ("To drop a file], click next to it.", "Wählen Sie die [Anlage] und das Bild neben ihm.", "Anhang", "daneben."),
        (
            "The warden] checks the plan, and he signs his name before leaving.",
            "Die [Aufsichtsperson] prüft das Blatt, und er nennt seinen Namen, bevor er geht.",
            "Aufseher",
            "und sie nennt ihren Namen, bevor sie geht.",
        ),
        (
            "An incident] is logged even if it seems minor.",
            "Ein [Ereignis] wird notiert, auch wenn er klein scheint.",
            "Vorfall",
            "wenn es klein scheint.",
        ),
        (
            "An order] holds unless we reject it when it comes.",
            "Ein [Abruf] gilt, es sei denn, wir weisen sie zurück.",
            "Bestellung",
            "wir weisen sie zurück.",
        ),
        ("Read the deal] and talk to him on it.", "Lesen Sie die [Abrede] und reden Sie mit ihm.", "Vertrag", "ihm."),
        (
            "The fee] is due, but it is waived if you ask.",
            "Das [Entgelt] gilt, aber sie entfällt.",
            "Gebühr",
            "es entfällt.",
        ),
        (
            "The mayor raises the tax] as its income falls.",
            "Der Rat hebt die [Steuer], da sein Ertrag sinkt.",
            "Abgabe",
            "sein Ertrag sinkt.",
        ),
        (
            "At home we open the parcel], and we return it.",
            "Zu Hause öffnen wir die [Sendung], und wir retournieren es.",
            "Paket",
            "retournieren sie.",
        ),
    ],
)
def test_a_pronoun_follows_the_noun_that_it_was_written_for(source, marked, old, right):
    assert referred(source, marked, old=old).endswith(right)


@pytest.mark.parametrize(
    ("source", "text", "doubted"),
    [
        ("Open the parcel and wash it.", "Öffnen Sie die Sendung und waschen Sie es.", ["it"]),
        ("Open the parcel and wash it.", "Öffnen Sie die Sendung und waschen Sie sie.", []),
        ("Open the parcel. It is small.", "Öffnen Sie die Sendung.", ["It is …"]),
        ("Open the parcel. It is best to hurry.", "Öffnen Sie die Sendung.", []),
    ],
)
def test_a_pronoun_that_may_have_the_old_gender_is_reported(source, text, doubted):
    first = source[: source.index(".") + 1]
    writer = SimpleNamespace(sentence=SimpleNamespace(text=first, original=first, segment=Segment(source)))
    (match,) = Glossary().match(first, [("parcel", "Sendung")])
    findings = Concord(writer, [match], {match: "Paket"}, "en", "de").findings(text)
    assert [re.search("“(.*?)”", finding.message)[1] for finding in findings] == doubted


def test_an_object_at_the_end_of_a_relative_clause_is_no_subject():
    source = "Students who change their course should ask."
    assert language("en").role_of(source, source.index("course"), source.index(" should")).is_object


def test_the_model_may_drop_the_sich_of_a_replaced_verb():
    text, placing = placed("Man kann sich davon [zurückziehen].", "zurücktreten", old="zurückziehen")
    wordings = [{option.text for option in each.options} for each in language("de").agreeing(text, placing, "verb")]
    assert {" sich", ""} in wordings


@pytest.mark.parametrize(("term", "text"), [("Faktura", "Hier sind die Fakturen."), ("Faktura", "Es sind Fakturas.")])
def test_a_plural_that_no_table_lists_is_not_taken_for_another_noun(term, text):
    matches = Glossary().match("Here are the invoices.", [("invoice", term)])
    assert term_findings(Glossary(), matches, text) == []


@pytest.mark.parametrize(
    ("noun", "gender"), [("Mietende", "n"), ("Druckende", "n"), ("Lehrende", "mf"), ("PlugIn", "")]
)
def test_a_word_that_only_looks_like_one_for_people_is_none(noun, gender):
    assert language("de").genders(noun) == gender


def test_a_subjects_its_is_not_a_persons():
    source, marked = "The office] tells the applicant its view.", "Die [Stelle] nennt dem Bewerber seine Ansicht."
    assert referred(source, marked, old="Büro", role=Role(is_subject=True)).endswith("ihre Ansicht.")
