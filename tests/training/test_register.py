import pytest

from ppnmt_cli.training.register import register_profile

INFORMAL = ("Is that your coat?", "Ist das dein Mantel?")
FORMAL = ("Is that your coat?", "Ist das Ihr Mantel?")
THIRD_PERSON = ("She has the coat.", "Sie hat den Mantel.")


@pytest.mark.parametrize(
    ("pairs", "name"),
    [
        ([INFORMAL] * 3 + [THIRD_PERSON] * 9, "informal-de"),
        ([FORMAL] * 19 + [INFORMAL], "formal-de"),
        ([FORMAL] * 7 + [INFORMAL] * 3, None),
        ([INFORMAL] * 2, None),
        ([THIRD_PERSON] * 9, None),
    ],
)
def test_a_register_needs_several_signs_and_few_against(pairs, name):
    assert register_profile(pairs, "en", "de-AT") == name


@pytest.mark.parametrize("languages", [("fr", "de"), ("en", "nl")])
def test_only_a_profile_for_the_language_pair_is_named(languages):
    assert register_profile([INFORMAL] * 3, *languages) is None
