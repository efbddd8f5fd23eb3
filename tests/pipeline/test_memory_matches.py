import pytest

from ppnmt_cli.segments import Check

TMX = (
    '<tmx><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>Where is your dog?</seg></tuv>'
    '<tuv xml:lang="de"><seg>Wo steckt Ihr Hund?</seg></tuv></tu></body></tmx>'
)


@pytest.mark.parametrize("rest", ["", " The car is old."], ids=["segment", "sentence"])
def test_a_match_that_goes_against_the_profile_is_kept_and_flagged(toy, write, rest):
    translator = toy(("Ihr\n", -1.0), glossary="dog\tKöter\n", memories=(write("past.tmx", TMX),))
    (translation,) = translator.translate("Where is your dog?" + rest)
    assert translation.target.startswith("Wo steckt Ihr Hund?")
    assert [finding.check for finding in translation.findings] == [Check.TERM, Check.REGISTER]


def test_a_match_that_fits_the_profile_has_its_terms_counted(toy, write):
    translator = toy(glossary="dog\tHund\n", memories=(write("past.tmx", TMX),))
    (translation,) = translator.translate("Where is your dog?")
    assert translation.findings == ()
    assert [use.found for use in translation.sentences[0].terms] == ["Hund"]
