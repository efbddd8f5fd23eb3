"""The informal bags, where the pronoun and its verb are not plainly side by side."""

import pytest

# Source, draft, the wording that comes first.
GERMAN = {
    "a particle before the subject": [
        ("Only you can see this.", "Nur Sie können das sehen.", "Nur du kannst das sehen."),
        ("You too can help.", "Auch Sie können helfen.", "Auch du kannst helfen."),
        ("And even you know it.", "Und selbst Sie wissen es.", "Und selbst du weißt es."),
        ("You alone decide.", "Sie allein entscheiden.", "Du allein entscheidest."),
        ("We invite you too.", "Auch Sie laden wir ein.", "Auch dich laden wir ein."),
        ("Only you can see this.", "Das können nur Sie sehen.", "Das kannst nur du sehen."),
        ("We can see only you.", "Wir können nur Sie sehen.", "Wir können nur dich sehen."),
    ],
    "one of two subjects": [
        ("You and your team can edit it.", "Sie und Ihr Team können es ändern.", "Du und dein Team können es ändern."),
        ("You or Ann must sign.", "Sie oder Ann müssen zeichnen.", "Du oder Ann müssen zeichnen."),
        ("If you or Ann have time.", "Wenn Sie oder Ann Zeit haben.", "Wenn du oder Ann Zeit haben."),
        ("Neither you nor Ann can go.", "Weder Sie noch Ann können gehen.", "Weder du noch Ann können gehen."),
        ("Both you and Ann can go.", "Sowohl Sie als auch Ann dürfen gehen.", "Sowohl du als auch Ann dürfen gehen."),
        ("Then you and Ann can go.", "Dann können Sie und Ann gehen.", "Dann können du und Ann gehen."),
        ("Ann and you can go.", "Ann und Sie können gehen.", "Ann und du können gehen."),
        ("We invite you and Ann.", "Wir laden Sie und Ann ein.", "Wir laden dich und Ann ein."),
        ("Locks protect you and Ann.", "Schlösser schützen Sie und Ann.", "Schlösser schützen dich und Ann."),
        ("People like you make it.", "Menschen wie Sie machen es aus.", "Menschen wie du machen es aus."),
        ("It is as you know.", "Es ist wie Sie wissen.", "Es ist wie du weißt."),
        ("Do as you like.", "Ganz wie Sie wollen.", "Ganz wie du willst."),
    ],
    "the object of an infinitive": [
        (
            "Our aim is to help you well and fast.",
            "Ziel ist, Sie gut und rasch zu beraten.",
            "Ziel ist, dich gut und rasch zu beraten.",
        ),
        ("Sorry to keep you waiting.", "Schade, Sie warten zu lassen.", "Schade, dich warten zu lassen."),
        ("Good to see you smile.", "Schön, Sie lächeln zu sehen.", "Schön, dich lächeln zu sehen."),
        ("I think you try to win.", "Ich denke, Sie versuchen zu siegen.", "Ich denke, du versuchst zu siegen."),
    ],
    "participles": [
        (
            "If you have got and read it.",
            "Wenn Sie es erhalten und gelesen haben.",
            "Wenn du es erhalten und gelesen hast.",
        ),
        (
            "If you have read and signed it.",
            "Wenn Sie es gelesen und unterzeichnet haben.",
            "Wenn du es gelesen und unterzeichnet hast.",
        ),
        (
            "If you lost or sold it.",
            "Falls Sie es verloren oder verkauft haben.",
            "Falls du es verloren oder verkauft hast.",
        ),
        ("If you get it and have time.", "Wenn Sie es erhalten und Zeit haben.", "Wenn du es erhältst und Zeit hast."),
    ],
    "to be": [
        ("It looks as if you were new.", "Es scheint, als seien Sie neu.", "Es scheint, als seist du neu."),
        ("Be careful.", "Seien Sie vorsichtig.", "Sei vorsichtig."),
        ("Was that you?", "War das Sie?", "Warst das du?"),
        ("Confirm that it was you.", "Wir prüfen, ob es Sie war.", "Wir prüfen, ob es du warst."),
    ],
    "reflexives": [
        (
            "You can take it with you.",
            "Sie können sich setzen und es bei sich tragen.",
            "Du kannst dich setzen und es bei dir tragen.",
        ),
        (
            "Make sure to have it on you.",
            "Melden Sie sich mit dem Pass bei sich an.",
            "Melde dich mit dem Pass bei dir an.",
        ),
    ],
    "a second verb after an order": [
        (
            "If you are ill, stay home and drink tea.",
            "Wenn Sie krank sind, bleiben Sie hier und trinken Tee.",
            "Wenn du krank bist, bleib hier und trinke Tee.",
        ),
        (
            "Then you stay home and drink tea.",
            "Dann bleiben Sie hier und trinken Tee.",
            "Dann bleibst du hier und trinkst Tee.",
        ),
    ],
    "a clause that runs past a stop or a bracket": [
        ("If you start on 1 May.", "Wenn Sie am 1. Mai beginnen.", "Wenn du am 1. Mai beginnst."),
        ("Books you lent by 5 May.", "Die, die Sie bis zum 5. Mai liehen.", "Die, die du bis zum 5. Mai liehst."),
        ("If you are ill (hot) today.", "Wenn Sie krank (heiß) sind.", "Wenn du krank (heiß) bist."),
        ("If you use e.g. oil.", "Wenn Sie z. B. Öl nehmen.", "Wenn du z. B. Öl nimmst."),
        ("If you pay 1.5 euros.", "Wenn Sie 1,5 Euro zahlen.", "Wenn du 1,5 Euro zahlst."),
    ],
    "verbs that end like a strong one": [
        ("If you switch it on.", "Wenn Sie es einschalten.", "Wenn du es einschaltest."),
        ("When do you marry?", "Wann heiraten Sie?", "Wann heiratest du?"),
        ("You organise it.", "Sie veranstalten es.", "Du veranstaltest es."),
        ("You lead it.", "Sie führen es.", "Du führst es."),
        ("You came late.", "Sie kamen spät.", "Du kamst spät."),
    ],
}
FRENCH = {
    "a noun that ends in vous": [
        ("Your appointment is today.", "Votre rendez-vous est demain.", "Ton rendez-vous est demain."),
        ("See your appointments.", "Voici vos rendez-vous.", "Voici tes rendez-vous."),
    ],
    "a stressed subject": [
        ("Only you can see it.", "Seuls vous pouvez le voir.", "Seul toi peux le voir."),
        ("Even you can do it.", "Même vous pouvez le faire.", "Même toi peux le faire."),
        ("You alone can see it.", "Vous seul pouvez le voir.", "Toi seul peux le voir."),
    ],
    "one of two subjects": [
        ("Neither you nor Ann can go.", "Ni vous ni Ann ne pouvez partir.", "Ni toi ni Ann ne pouvez partir."),
        ("You or Ann must sign.", "Vous ou Ann devez signer.", "Toi ou Ann devez signer."),
        ("If you or Ann have time.", "Si vous ou Ann avez le temps.", "Si toi ou Ann avez le temps."),
        ("Ann and you must sign.", "Ann et vous devez signer.", "Ann et toi devez signer."),
    ],
    "a participle": [
        ("You have been chosen.", "Vous avez été sélectionnés.", "Tu as été sélectionné."),
    ],
    "a second verb": [
        (
            "You tie it and adjust it.",
            "Vous attachez le sac et ajustez la sangle.",
            "Tu attaches le sac et ajustes la sangle.",
        ),
    ],
    "verbs that end like another": [
        ("You will know.", "Vous saurez tout.", "Tu sauras tout."),
        ("You will leave.", "Vous partirez demain.", "Tu partiras demain."),
        ("You will open it.", "Vous ouvrirez la porte.", "Tu ouvriras la porte."),
        ("Fold the sheet.", "Pliez la feuille.", "Plie la feuille."),
        ("You fold the sheet.", "Vous pliez la feuille.", "Tu plies la feuille."),
        ("You sort the files.", "Vous triez les fichiers.", "Tu tries les fichiers."),
        ("Screw the lid on.", "Vissez le couvercle.", "Visse le couvercle."),
        ("Slide the lid.", "Glissez le couvercle.", "Glisse le couvercle."),
        ("You live here.", "Vous vivez ici.", "Tu vis ici."),
    ],
}


@pytest.mark.parametrize(
    ("lang", "source", "draft", "first"),
    [
        pytest.param(lang, *row, id=f"{lang}: {kind}")
        for lang, kinds in (("de", GERMAN), ("fr", FRENCH))
        for kind, rows in kinds.items()
        for row in rows
    ],
)
def test_only_the_readers_own_verb_follows_the_pronoun(bundled_bag, revisions, lang, source, draft, first):
    assert revisions(bundled_bag(f"informal-{lang}"), draft, source, lang)[0] == first
