from dataclasses import replace

import pytest

from ppnmt_cli.pipeline.edits import changes
from ppnmt_cli.segments import Check
from ppnmt_cli.settings import PRESETS, Decoding, Perturbation

INFORMAL = "du\ndich\ndir\ndein\n", 1.0
FORMAL = "Sie\nIhnen\nIhr\n", -1.0
PAIRS = "Haben Sie -> Hast du\nSie -> du | dich\n", 1.0
SOURCES = ["Where is your dog?", "I see you.", "I give you the key.", "The car is old."]


def targets(translator, sources):
    return [translation.target for translation in translator.translate(sources)]


def test_the_toy_model_is_formal_when_left_alone(toy):
    assert targets(toy(), SOURCES) == [
        "Wo ist Ihr Hund?",
        "Ich sehe Sie.",
        "Ich gebe Ihnen den Schlüssel.",
        "Der Wagen ist alt.",
    ]


@pytest.mark.parametrize("beam", [1, 4])
def test_two_plain_lists_flip_the_register_and_leave_the_rest(toy, beam):
    assert targets(toy(INFORMAL, FORMAL, decoding=Decoding(beam=beam)), SOURCES) == [
        "Wo ist dein Hund?",
        "Ich sehe dich.",
        "Ich gebe dir den Schlüssel.",
        "Der Wagen ist alt.",
    ]


def test_going_back_lets_the_verb_agree(toy):
    assert targets(toy(INFORMAL, FORMAL), ["Do you have the dog?"]) == ["Hast du den Hund?"]


def test_the_model_chooses_among_a_pairs_options(toy):
    assert targets(toy(PAIRS), ["I see you.", "Do you have the dog?"]) == ["Ich sehe dich.", "Hast du den Hund?"]


def test_zero_strength_is_unadapted(toy):
    assert targets(toy(INFORMAL, FORMAL, PAIRS, strength=0), SOURCES) == targets(toy(), SOURCES)


def test_a_batch_gives_what_single_sentences_give(toy):
    singly = [target for source in SOURCES for target in targets(toy(INFORMAL, FORMAL), source)]
    assert targets(toy(INFORMAL, FORMAL), SOURCES) == singly


def test_perturbation_alone_changes_the_choice(toy):
    thesis = PRESETS["thesis"]
    strong = replace(thesis, perturbation=replace(thesis.perturbation, warmup=0, step_size=0.5))
    still = replace(thesis, perturbation=Perturbation(iterations=0, closed_loop=False))
    assert targets(toy(INFORMAL, FORMAL, decoding=still), "I see you.") == ["Ich sehe Sie."]
    assert "Sie" not in targets(toy(INFORMAL, FORMAL, decoding=strong), "I see you.")[0]


def test_a_kept_homograph_is_neither_changed_nor_flagged(toy):
    (translation,) = toy(INFORMAL, ("@keep sehe Sie\nSie\n", -1.0)).translate("I see you.")
    assert (translation.target, translation.findings) == ("Ich sehe Sie.", ())


def test_a_contrast_with_no_way_across_is_flagged_and_not_dodged(toy):
    (translation,) = toy(("Xylophon\n", 1.0), ("Hund\nXylophon -> Hund\n", -1.0)).translate("I see the dog.")
    assert translation.target == "Ich sehe den Hund."
    assert [finding.check for finding in translation.findings] == [Check.REGISTER]


def test_a_plain_lists_unwanted_word_may_give_way_to_any_other(toy):
    (translation,) = toy(("Xylophon\nIhr\t-1\n", 1.0)).translate("Where is your dog?")
    assert (translation.target, translation.findings) == ("Wo ist dein Hund?", ())


def test_a_wanted_word_alone_tips_a_close_choice(toy):
    assert targets(toy(("dein\n", 2.0)), ["Where is your dog?", "The car is old."]) == [
        "Wo ist dein Hund?",
        "Der Wagen ist alt.",
    ]


def test_a_change_names_its_bag_and_the_unadapted_text_comes_on_request(toy):
    (translation,) = toy(PAIRS).translate("I see you.", unadapted=True)
    (sentence,) = translation.sentences
    assert translation.unadapted == sentence.unadapted == "Ich sehe Sie."
    assert [(cause.name, set(cause.words)) for cause in sentence.causes] == [("bag0", {"Sie", "dich"})]


def test_alternatives_satisfy_the_profile_too(toy):
    (translation,) = toy(INFORMAL, FORMAL).translate("Where is your dog?", alternatives=3)
    others = translation.sentences[0].alternatives
    assert others
    assert translation.target not in others
    assert not any("Ihr" in other.split() for other in others)


def test_a_replaced_noun_takes_its_article_along(toy):
    assert targets(toy(("Schlüssel -> Passwort\n", 1.0)), "I see the key.") == ["Ich sehe das Passwort."]


def test_a_bare_pair_of_pronouns_takes_its_verb_along(toy):
    assert targets(toy(("Sie -> du\n", 1.0)), ["Do you have the dog?", "I see you."]) == [
        "Hast du den Hund?",
        "Ich sehe dich.",
    ]


def test_a_pair_that_breaks_the_sentence_is_dropped_and_flagged(toy):
    (translation,) = toy(("Wir -> Guten_Morgen.\n", 1.0)).translate("We need the dog.")
    assert translation.target == "Wir brauchen den Hund."
    assert [finding.check for finding in translation.findings] == [Check.REGISTER]


def test_words_joined_by_a_hyphen_are_weighed_as_one_change():
    (change,) = changes("Assurez-vous que oui.", "Assure-toi que oui.")
    assert (change.old, change.new) == ((0, 12), (0, 10))
