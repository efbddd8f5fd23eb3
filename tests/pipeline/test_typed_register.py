"""A bag that only names forms of address borrows their grammar from the bundled bags."""

import pytest

from ppnmt_cli.paths import bundled_dir


@pytest.mark.parametrize(
    ("lang", "source", "draft", "unwanted", "wanted", "result"),
    [
        ("de", "Do you have time?", "Haben Sie Zeit?", "Sie", "du", "Hast du Zeit?"),
        ("de", "Do you have time?", "Hast du Zeit?", "du", "Sie", "Haben Sie Zeit?"),
        ("de", "Do you have time?", "Haben Sie Zeit?", "Sie", "ihr", "Habt ihr Zeit?"),
        ("de", "If you read it.", "Wenn Sie es lesen.", "Sie", "du", "Wenn du es liest."),
        ("de", "Take the bus.", "Nehmen Sie den Bus.", "Sie", "du", "Nimm den Bus."),
        ("de", "You pay and can go.", "Sie zahlen und können gehen.", "Sie", "du", "Du zahlst und kannst gehen."),
        ("de", "You may sit or go.", "Sie dürfen sitzen oder gehen.", "Sie", "du", "Du darfst sitzen oder gehen."),
        ("de", "If you pay and go.", "Wenn Sie bar zahlen und gehen.", "Sie", "du", "Wenn du bar zahlst und gehst."),
        ("de", "You pay and we go.", "Sie zahlen und wir gehen.", "Sie", "du", "Du zahlst und wir gehen."),
        ("fr", "You eat and go.", "Vous mangez et partez.", "Vous", "tu", "Tu manges et pars."),
        ("de", "I help you.", "Ich helfe Ihnen.", "Ihnen", "du", "Ich helfe dir."),
        ("de", "I am testing it.", "Ich teste es.", "Ich", "wir", "Wir testen es."),
        ("de", "For help ask us.", "Bei Fragen wenden Sie sich an uns.", "Sie", "du", "Bei Fragen wende dich an uns."),
        ("de", "See the list.", "In der Liste finden Sie es.", "Sie", "du", "In der Liste findest du es."),
        ("de", "Imagine it rains.", "Stellen Sie sich vor, es regnet.", "Sie", "du", "Stell dir vor, es regnet."),
        ("de", "Let's go.", "Lassen Sie uns gehen.", "Sie", "du", "Lass uns gehen."),
        (
            "de",
            "If you buy tea and milk.",
            "Wenn Sie Tee und Milch kaufen.",
            "Sie",
            "du",
            "Wenn du Tee und Milch kaufst.",
        ),
        ("de", "You buy a hat.", "Sie kaufen sich einen Hut.", "Sie", "du", "Du kaufst dir einen Hut."),
        (
            "de",
            "You have a photo.",
            "Sie haben ein altes Foto von sich.",
            "Sie",
            "du",
            "Du hast ein altes Foto von dir.",
        ),
        ("de", "Friends who help you.", "Freunde, die Sie stützen.", "Sie", "du", "Freunde, die dich stützen."),
        ("de", "Friends whom you help.", "Freunde, die Sie stützen.", "Sie", "du", "Freunde, die du stützt."),
        ("de", "But you may go.", "Aber Sie dürfen gehen.", "Sie", "du", "Aber du darfst gehen."),
        ("de", "It will warn you.", "Dann wird es Sie warnen.", "Sie", "du", "Dann wird es dich warnen."),
        ("de", "I am as old as you.", "Ich bin so alt wie Sie.", "Sie", "du", "Ich bin so alt wie du."),
        ("de", "Do you brush it?", "Bürsten Sie es?", "Sie", "du", "Bürstest du es?"),
        ("fr", "Hurry up.", "Dépêchez-vous.", "vous", "tu", "Dépêche-toi."),
        ("fr", "Open your door.", "Ouvrez votre porte.", "votre", "tu", "Ouvre ta porte."),
        ("fr", "I am with you.", "Je suis avec vous.", "vous", "tu", "Je suis avec toi."),
        ("fr", "You are late.", "Vous êtes en retard.", "Vous", "tu", "Tu es en retard."),
        ("fr", "Your car.", "Votre voiture.", "Votre", "tu", "Ta voiture."),
    ],
)
def test_the_verb_follows_the_pronoun(scripted, lang, source, draft, unwanted, wanted, result):
    word = unwanted.lower() if lang == "fr" or unwanted == "Ich" else unwanted
    assert scripted(f"{word} -> {wanted}", draft, lang, source).target == result


def test_a_typed_list_borrows_the_grammar_too(scripted):
    bag = "du\nSie\t-1\nIhren\t-1\n"
    assert scripted(bag, "Haben Sie Ihren Pass?", "de", "Do you have your pass?").target == "Hast du deinen Pass?"


@pytest.mark.parametrize(
    ("lang", "source", "draft", "result"),
    [
        ("de", "You are all invited.", "Sie sind alle eingeladen.", "Ihr seid alle eingeladen."),
        ("de", "I help you.", "Ich helfe Ihnen.", "Ich helfe dir."),
        ("fr", "You are all invited.", "Vous êtes tous invités.", "Vous êtes tous invités."),
        ("fr", "You can both come.", "Vous pouvez tous deux venir.", "Vous pouvez tous deux venir."),
        ("fr", "You are all right.", "Vous allez bien.", "Tu vas bien."),
        ("fr", "Please sign your form.", "Veuillez signer vos fiches.", "Merci de signer tes fiches."),
        ("fr", "It is your appointment.", "C'est votre rendez-vous.", "C'est ton rendez-vous."),
    ],
)
def test_a_copy_of_a_bundled_bag_works_like_it(scripted, lang, source, draft, result):
    copy = (bundled_dir("bags") / f"informal-{lang}.txt").read_text(encoding="utf-8")
    assert scripted(copy, draft, lang, source).target == result
