"""The bundled register bags, on drafts such as a model writes."""

import pytest

from ppnmt_cli.bags.matching import match_bag
from ppnmt_cli.profiles import load_profile

# Source, formal, informal. Each bag must turn the other register into its own, and leave its own alone.
BOTH_WAYS = {
    "de": [
        ("Can you see it?", "Können Sie es sehen?", "Kannst du es sehen?"),
        ("You work too much.", "Sie arbeiten zu viel.", "Du arbeitest zu viel."),
        ("Do you read crime novels?", "Lesen Sie Krimis?", "Liest du Krimis?"),
        ("Why are you dancing?", "Warum tanzen Sie?", "Warum tanzt du?"),
        ("Open your profile.", "Öffnen Sie Ihr Profil.", "Öffne dein Profil."),
        ("Please take a seat.", "Bitte nehmen Sie Platz.", "Bitte nimm Platz."),
        ("(a) Open the lid.", "(a) Öffnen Sie den Deckel.", "(a) Öffne den Deckel."),
        ("Sit down.", "Setzen Sie sich.", "Setze dich."),
        ("If you leave, call me.", "Wenn Sie abfahren, rufen Sie mich an.", "Wenn du abfährst, ruf mich an."),
        ("If you pay, you get it.", "Wenn Sie zahlen, erhalten Sie es.", "Wenn du zahlst, erhältst du es."),
        ("I know that you want to stay.", "Ich weiß, dass Sie bleiben wollen.", "Ich weiß, dass du bleiben willst."),
        ("You sing and laugh.", "Sie singen und lachen.", "Du singst und lachst."),
        ("You may sing and laugh.", "Sie dürfen singen und lachen.", "Du darfst singen und lachen."),
        ("We will call you.", "Wir werden Sie anrufen.", "Wir werden dich anrufen."),
        ("They will call you.", "Sie werden Sie anrufen.", "Sie werden dich anrufen."),
        ("Glad to see you again.", "Schön, Sie wiederzusehen.", "Schön, dich wiederzusehen."),
        ("Friends who help you.", "Freunde, die Sie stützen.", "Freunde, die dich stützen."),
        ("Details are below.", "Details finden Sie unten.", "Details findest du unten."),
        ("That makes you tired.", "Das macht Sie müde.", "Das macht dich müde."),
        ("This is for you.", "Das ist für Sie.", "Das ist für dich."),
        ("I thank you.", "Ich danke Ihnen.", "Ich danke dir."),
        ("You must hurry.", "Sie müssen sich beeilen.", "Du musst dich beeilen."),
        ("Can you afford it?", "Können Sie sich das leisten?", "Kannst du dir das leisten?"),
        ("Are you guys ready?", "Sind Sie bereit?", "Seid ihr bereit?"),
        ("She has your key.", "Sie hat Ihren Schlüssel.", "Sie hat deinen Schlüssel."),
        ("They know your name.", "Sie kennen Ihren Namen.", "Sie kennen deinen Namen."),
        ('She said: "You are late."', "Sie sagte: „Sie sind spät.“", "Sie sagte: „Du bist spät.“"),
    ],
    "fr": [
        ("Can you see it?", "Pouvez-vous le voir ?", "Peux-tu le voir ?"),
        ("You finish late.", "Vous finissez tard.", "Tu finis tard."),
        ("You buy nothing.", "Vous n'achetez rien.", "Tu n'achètes rien."),
        ("You will come in.", "Vous entrerez.", "Tu entreras."),
        ("You were eating.", "Vous mangiez.", "Tu mangeais."),
        ("You must come.", "Il faut que vous veniez.", "Il faut que tu viennes."),
        ("You are bored.", "Vous vous ennuyez.", "Tu t'ennuies."),
        ("You are not going.", "Vous n'allez pas.", "Tu ne vas pas."),
        ("Do you remember?", "Vous souvenez-vous ?", "Te souviens-tu ?"),
        ("Open your files.", "Ouvrez vos fichiers.", "Ouvre tes fichiers."),
        ("Sit down.", "Asseyez-vous.", "Assieds-toi."),
        ("Don't worry.", "Ne vous inquiétez pas.", "Ne t'inquiète pas."),
        ("Go ahead.", "Allez-y.", "Vas-y."),
        ("I am here to help you.", "Je suis là pour vous aider.", "Je suis là pour t'aider."),
        ("It is for you.", "C'est pour vous.", "C'est pour toi."),
        ("Your school is shut.", "Votre école est fermée.", "Ton école est fermée."),
        ("Yes, please.", "Oui, s'il vous plaît.", "Oui, s'il te plaît."),
        ("You have an appointment.", "Vous avez un rendez-vous.", "Tu as un rendez-vous."),
    ],
    "es": [
        ("Do you have your keys?", "¿Tiene sus llaves?", "¿Tienes tus llaves?"),
        ("You speak well.", "Usted habla bien.", "Tú hablas bien."),
        ("Do you like tea?", "¿Le gusta el té?", "¿Te gusta el té?"),
        ("I am going with you.", "Voy con usted.", "Voy contigo."),
        ("Open the door.", "Abra la puerta.", "Abre la puerta."),
        ("Don't run.", "No corra.", "No corras."),
        ("Sit down.", "Siéntese.", "Siéntate."),
        ("You are very kind.", "Es muy amable.", "Eres muy amable."),
        ("Where are you going?", "¿Adónde va?", "¿Adónde vas?"),
        ("You know that the train is late.", "Sabe que el tren llega tarde.", "Sabes que el tren llega tarde."),
        ("The bus leaves and you stay.", "El autobús sale y se queda.", "El autobús sale y te quedas."),
        ("I want you to come.", "Quiero que venga.", "Quiero que vengas."),
        ("What did your boss say?", "¿Qué dijo su jefe?", "¿Qué dijo tu jefe?"),
        ("Send it to me.", "Envíemelo.", "Envíamelo."),
        ("Stay calm.", "Manténgase tranquilo.", "Mantente tranquilo."),
        ("I will give you the key.", "Le daré la llave.", "Te daré la llave."),
        ("I was going to ask you that.", "Iba a preguntarle eso.", "Iba a preguntarte eso."),
    ],
    "it": [
        ("Do you have your keys?", "Ha le sue chiavi?", "Hai le tue chiavi?"),
        ("You speak well.", "Lei parla bene.", "Tu parli bene."),
        ("Do you like tea?", "Le piace il tè?", "Ti piace il tè?"),
        ("I am coming with you.", "Vengo con Lei.", "Vengo con te."),
        ("Open the door.", "Apra la porta.", "Apri la porta."),
        ("Don't talk.", "Non parli.", "Non parlare."),
        ("Call me.", "Mi chiami.", "Chiamami."),
        ("Do you want tea?", "Vuole un tè?", "Vuoi un tè?"),
        ("What did your boss say?", "Cosa ha detto il suo capo?", "Cosa ha detto il tuo capo?"),
        ("Do you think that it will rain?", "Pensa che pioverà?", "Pensi che pioverà?"),
        ("Take it off.", "Se lo tolga.", "Toglitelo."),
        ("Do it now.", "Lo faccia ora.", "Fallo ora."),
        ("Tell me everything.", "Mi dica tutto.", "Dimmi tutto."),
        ("I will give you the key.", "Le darò la chiave.", "Ti darò la chiave."),
    ],
    "hi": [
        ("Where do you live?", "आप कहाँ रहते हैं?", "तुम कहाँ रहते हो?"),
        ("When will you come?", "आप कब आएँगे?", "तुम कब आओगे?"),
        ("Your friends are here.", "आपके दोस्त यहाँ हैं।", "तुम्हारे दोस्त यहाँ हैं।"),
        ("You need water.", "आपको पानी चाहिए।", "तुम्हें पानी चाहिए।"),
        ("Sit here.", "यहाँ बैठिए।", "यहाँ बैठो।"),
    ],
}
CASES = [(lang, *case) for lang, cases in BOTH_WAYS.items() for case in cases]

NOBODY_ADDRESSED = [
    ("de", "She has the key.", "Sie hat den Schlüssel."),
    ("de", "They are at home.", "Sie sind zu Hause."),
    ("de", "Her car is red.", "Ihr Auto ist rot."),
    ("de", "Their children help her.", "Ihre Kinder helfen ihr."),
    ("de", "I go first.", "Ich gehe zuerst."),
    ("de", "Open questions remain.", "Offene Fragen bleiben."),
    ("de", "Search", "Suche"),
    ("de", "Help", "Hilfe"),
    ("de", "Help for new users.", "Hilfe für neue Benutzer."),
    ("fr", "Lopez met Sanchez.", "Lopez a vu Sanchez."),
    ("fr", "The tone is harsh.", "Le ton est dur."),
    ("fr", "He has a date at Paul's.", "Il a rendez-vous chez Paul."),
    ("fr", "The import (see below) works.", "L'import (voir plus bas) fonctionne."),
    ("fr", "Most heal, while the rest wait.", "La plupart guérit, le reste attend."),
    ("fr", "The board meets, and alter the plan.", "Le comité siège, et modifie le plan."),
    ("fr", "Discontinue the drug.", "Discontinue le médicament."),
    ("fr", "That is enough.", "C'est assez."),
    ("de", "See the leaflet for more facts.", "Weitere Angaben stehen im Beipackzettel."),
    ("de", "Take special care with it.", "Besondere Vorsicht ist geboten."),
    ("es", "She has her keys.", "Ella tiene sus llaves."),
    ("es", "When the train arrives, the doors open.", "Cuando llega el tren, se abren las puertas."),
    ("es", "See page 2.", "Véase la página 2."),
    ("es", "Keep out of the sun.", "Manténgase lejos del sol."),
    ("it", "The eastern coast is animated.", "La costa orientale è animata."),
    ("it", "She has her keys.", "Lei ha le sue chiavi."),
    ("hi", "The door opens by itself.", "दरवाज़ा अपने आप खुलता है।"),
]


def words_of(bag, source, text, lang):
    return [text[hit.start : hit.end] for hit in match_bag(bag, source, text, lang, use_pairs=False).hits]


@pytest.mark.parametrize(("lang", "source", "formal", "informal"), CASES)
def test_each_bag_reaches_its_register(bundled_bag, revisions, lang, source, formal, informal):
    for name, draft, wanted in (("informal", formal, informal), ("formal", informal, formal)):
        bag = bundled_bag(f"{name}-{lang}")
        assert revisions(bag, draft, source, lang) == [wanted]
        assert revisions(bag, wanted, source, lang) == [wanted]


@pytest.mark.parametrize(("lang", "source", "formal", "informal"), CASES)
def test_a_right_result_is_not_flagged(bundled_bag, lang, source, formal, informal):
    assert words_of(bundled_bag(f"formal-{lang}"), source, informal, lang) == []
    assert words_of(bundled_bag(f"informal-{lang}"), source, formal, lang) == []


@pytest.mark.parametrize("register", ["formal", "informal"])
@pytest.mark.parametrize(("lang", "source", "draft"), NOBODY_ADDRESSED)
def test_look_alikes_are_spared(bundled_bag, revisions, register, lang, source, draft):
    bag = bundled_bag(f"{register}-{lang}")
    assert revisions(bag, draft, source, lang) == [draft]
    assert words_of(bag, source, draft, lang) == []


@pytest.mark.parametrize(
    ("draft", "offered"),
    [
        ("Entrez votre mot de passe.", ["Entre ton mot de passe."]),
        ("Votre clé.", ["Ta clé."]),
        ("Votre propre voiture.", ["Ta propre voiture."]),
        ("Votre lave-linge.", ["Ton lave-linge.", "Ta lave-linge."]),
        ("Votre poste.", ["Ton poste.", "Ta poste."]),
    ],
)
def test_a_french_possessive_has_its_nouns_gender_or_the_model_chooses(bundled_bag, revisions, draft, offered):
    assert revisions(bundled_bag("informal-fr"), draft, "Enter your word.", "fr") == offered


def test_a_german_order_with_a_made_up_verb_loses_its_pronoun(bundled_bag, revisions):
    bag = bundled_bag("informal-de")
    assert revisions(bag, "Rinsen Sie ihn gut.", "Rinse it well.", "de") == ["Rinse ihn gut."]


def test_french_adjectives_follow_tu_into_the_singular(bundled_bag, revisions):
    assert revisions(bundled_bag("informal-fr"), "Êtes-vous prêts ?", "Are you ready?", "fr") == ["Es-tu prêt ?"]


def test_french_keeps_vous_for_several_people(bundled_bag, revisions):
    source, draft = "Are you guys ready?", "Êtes-vous prêts ?"
    assert revisions(bundled_bag("informal-fr"), draft, source, "fr") == [draft]
    assert words_of(bundled_bag("formal-fr"), source, draft, "fr") == []


@pytest.mark.parametrize("lang", BOTH_WAYS)
@pytest.mark.parametrize(("own", "other"), [("formal", "informal"), ("informal", "formal")])
def test_a_profile_sets_its_bag_against_the_other(lang, own, other):
    profile = load_profile(f"{own}-{lang}")
    assert [(bag.path.stem, bag.weight) for bag in profile.bags] == [(f"{own}-{lang}", 1), (f"{other}-{lang}", -1)]
    assert profile.models[0] == f"Helsinki-NLP/opus-mt-en-{lang}"


@pytest.mark.parametrize(
    ("bag", "source", "draft", "first"),
    [
        (
            "informal-de",
            "For help contact the desk.",
            "Bei Fragen wenden Sie sich an uns.",
            "Bei Fragen wende dich an uns.",
        ),
        (
            "informal-de",
            "Questions go to us.",
            "Bei Fragen wenden Sie sich bitte an uns.",
            "Bei Fragen wende dich bitte an uns.",
        ),
        ("informal-de", "Then restart it.", "Danach starten Sie ihn neu.", "Danach starte ihn neu."),
        ("informal-de", "See the manual.", "Im Handbuch finden Sie mehr.", "Im Handbuch findest du mehr."),
        ("informal-de", "In the menu you pick one.", "Im Menü wählen Sie eins.", "Im Menü wählst du eins."),
        ("informal-de", "How about yourself?", "Wie ist es mit sich selbst?", "Wie ist es mit dir selbst?"),
        ("informal-de", "Log in.", "Loggen Sie sich ein.", "Logge dich ein."),
        ("informal-de", "Log in to go on.", "Loggen Sie sich ein um fortzufahren.", "Logge dich ein um fortzufahren."),
        ("informal-de", "Sign up this week.", "Melden Sie sich diese Woche an.", "Melde dich diese Woche an."),
        ("informal-de", "Dial in with it.", "Wählen Sie sich ein mit dem Code.", "Wähle dich ein mit dem Code."),
        ("informal-de", "We look and call you.", "Wir suchen und rufen Sie an.", "Wir suchen und rufen dich an."),
        ("informal-de", "We call you and help.", "Wir rufen Sie an und helfen.", "Wir rufen dich an und helfen."),
        ("informal-de", "Do you look and help?", "Suchen Sie und helfen?", "Suchst du und hilfst?"),
        ("informal-de", "We ask or call you.", "Wir wollen dies oder Sie rufen.", "Wir wollen dies oder dich rufen."),
        ("informal-de", "Plug it and wait for it to greet you.", "Kommen Sie und warten Sie.", "Komm und warte."),
        (
            "informal-de",
            "It is late and maybe you sleep.",
            "Es ist spät und Sie schlafen.",
            "Es ist spät und du schläfst.",
        ),
        ("informal-de", "Relax, and thank you.", "Und entspannen Sie sich.", "Und entspanne dich."),
        ("informal-de", "We hope to see you.", "Wir hoffen, Sie sehen zu dürfen.", "Wir hoffen, dich sehen zu dürfen."),
        ("informal-de", "Treat yourself.", "Gönnen Sie sich heute mehr.", "Gönne dir heute mehr."),
        ("informal-de", "Introduce yourself.", "Stellen Sie sich kurz vor.", "Stell dich kurz vor."),
        ("informal-de", "Press and hold it.", "Drücken und halten Sie ihn.", "Drücke und halte ihn."),
        ("informal-fr", "Wait until you hear.", "Jusqu'à ce que vous entendiez.", "Jusqu'à ce que tu entendes."),
        ("informal-fr", "Brace yourself before you go.", "Familiarisez-vous avec.", "Familiarise-toi avec."),
        ("informal-fr", "Pick what you want and click.", "Ce que vous voulez et cliquez.", "Ce que tu veux et clique."),
        ("informal-de", "your account", "Ihr Konto", "dein Konto"),
        ("informal-de", "Enjoy it.", "Geniessen Sie es.", "Geniesse es."),
        ("informal-fr", "You and your team won.", "Vous et votre équipe avez gagné.", "Toi et ton équipe avez gagné."),
        ("informal-fr", "Your parents.", "Votre parents.", "Tes parents."),
        ("formal-fr", "Configure the server.", "Configure le serveur.", "Configurez le serveur."),
        ("informal-es", "How do you get in?", "¿Cómo se entra?", "¿Cómo se entra?"),
        (
            "informal-it",
            "Acme paid when you called.",
            "Acme ha pagato quando ha chiamato.",
            "Acme ha pagato quando hai chiamato.",
        ),
        ("formal-it", "You were kind.", "Sei stato gentile.", "Lei è stato gentile."),
        ("formal-it", "They will call you.", "Ti chiameranno.", "La chiameranno."),
        ("formal-es", "They want to see you.", "Quieren verte.", "Quieren verlo."),
        (
            "formal-es",
            "Can I send your bill?",
            "¿Puedo proporcionarte tu factura?",
            "¿Puedo proporcionarle su factura?",
        ),
        ("formal-es", "We will check your place.", "Vamos a apuntarte.", "Vamos a apuntarlo."),
        ("formal-es", "I ask that you sit.", "Te invito a sentarte.", "Lo invito a sentarse."),
        ("formal-it", "Can I book your table?", "Posso prenotarti un tavolo?", "Posso prenotarLe un tavolo?"),
        ("formal-es", "You too, hope so.", "También, esperas que sí.", "También, espera que sí."),
        ("formal-es", "you know it get off me", "Lo sé, dejame.", "Lo sé, déjeme."),
        ("formal-es", "Do you all have your pass?", "¿Tenéis vuestro pase?", "¿Tienen su pase?"),
        ("formal-es", "Go to your files.", "Ve a tus archivos.", "Vaya a sus archivos."),
        ("informal-es", "You yourself said so.", "Usted mismo lo dijo.", "Tú mismo lo dijiste."),
        ("informal-es", "Your pass must be shown.", "Debe mostrar su pase.", "Debes mostrar tu pase."),
        ("informal-es", "It must show your pass.", "Debe mostrar su pase.", "Debe mostrar tu pase."),
        ("informal-it", "What is your name?", "Come si chiama?", "Come ti chiami?"),
        ("formal-es", "You need salt, tomato.", "Falta sal, tomate.", "Falta sal, tomate."),
        ("formal-fr", "Update your data", "Mise à jour de tes données", "Mise à jour de vos données"),
        ("informal-it", "Do you need time?", "Ci vuole tempo?", "Ci vuole tempo?"),
        ("informal-es", "While it loads, nothing happens.", "Al cargar, no pasa nada.", "Al cargar, no pasa nada."),
        ("informal-es", "Those who know you will come.", "Quien lo conoce vendrá.", "Quien lo conoce vendrá."),
        ("informal-es", "I mean, be careful.", "O sea, tenga cuidado.", "O sea, ten cuidado."),
        ("informal-it", "Are you in pain?", "Fa male?", "Fa male?"),
        ("informal-de", "You need time, for yourself.", "Zeit, nur für sich selbst.", "Zeit, nur für dich selbst."),
        (
            "informal-de",
            "If you are tired and cannot sleep, read.",
            "Wenn Sie müde sind und nicht schlafen können, lesen Sie.",
            "Wenn du müde bist und nicht schlafen kannst, lies.",
        ),
    ],
)
def test_the_source_tells_what_the_draft_leaves_open(bundled_bag, revisions, bag, source, draft, first):
    assert revisions(bundled_bag(bag), draft, source, bag[-2:])[0] == first


def test_a_sie_after_a_word_like_an_order_is_still_found(bundled_bag):
    assert words_of(bundled_bag("formal-de"), "See the manual.", "Weitere Details finden Sie hier.", "de") == ["Sie"]
