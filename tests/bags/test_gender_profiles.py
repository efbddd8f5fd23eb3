"""The bundled gender profiles, with a real model."""

import pytest

from ppnmt_cli.profiles import load_profile
from ppnmt_cli.translator import Translator


def translate(model: str, text: str, *profiles: str):
    (translation,) = Translator(load_profile(*profiles), model=model, threads=1).translate(text, unadapted=True)
    return translation


@pytest.mark.parametrize("lang", ["de", "fr", "ar"])
@pytest.mark.parametrize("gender", ["feminine", "masculine"])
def test_a_profile_prefers_opus_mt_and_holds_no_tuning(gender, lang):
    profile, plain = load_profile(f"{gender}-{lang}"), load_profile(source="en", target=lang)
    assert profile.models[0] == f"Helsinki-NLP/opus-mt-en-{lang}"
    assert [bag.path.stem for bag in profile.bags] == [f"{gender}-{lang}"]
    assert (profile.strength, profile.decoding) == (plain.strength, plain.decoding)


def test_the_speaker_changes_and_the_brother_does_not(t5_small):
    translation = translate(t5_small, "I am a teacher and my brother is a baker.", "feminine-de")
    assert "Lehrerin" in translation.target
    assert translation.target.endswith("Bäcker.")
    assert not translation.findings


def test_the_model_picks_the_case_of_a_masculine_form(t5_small):
    assert "den Krankenpfleger" in translate(t5_small, "We called the nurse.", "masculine-de").target


def test_a_sentence_without_people_is_unadapted(t5_small):
    translation = translate(t5_small, "The engine is new.", "feminine-fr")
    assert translation.target == translation.unadapted


def test_gender_combines_with_register(t5_small):
    target = translate(t5_small, "You are a good teacher.", "informal-de", "feminine-de").target
    assert target == "Du bist eine gute Lehrerin."
