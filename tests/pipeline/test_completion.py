"""Going on from a typed opening, under a profile."""

import pytest

from ppnmt_cli.pipeline.completion import rest_after
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.segments import Code, Segment
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench import Workbench
from tests.scripted_model import ScriptedModel

OPEN, CLOSE = "\U00100000", "\U00100001"


@pytest.mark.parametrize(
    ("typed", "wording", "rest"),
    [
        ("Das Ve", "Das Ventil ist zu.", "ntil ist zu."),
        ("Unser Ventil ", "Das Ventil ist zu.", "ist zu."),
        ("Das „Ve", 'Das "Ventil" ist zu.', 'ntil" ist zu.'),
        ("Die Klappe ", "Das Ventil ist zu.", ""),
        (f"Das {OPEN}Ve", f"{OPEN}Das Ventil{CLOSE} ist zu.", f"ntil{CLOSE} ist zu."),
        ("Das Ve", f"Das {OPEN}Ventil ist{CLOSE} zu.", f"ntil{OPEN} ist{CLOSE} zu."),
    ],
)
def test_the_rest_of_a_wording(typed, wording, rest):
    assert rest_after(typed, wording) == rest


def test_the_model_gets_the_opening_with_masks_and_without_tags_or_the_list_marker():
    def go_on(request):
        return request.opening + request.stem + "ffnen."

    workbench, model = Workbench(cache=False), ScriptedModel(go_on)
    workbench.add_model(model)
    segment = Segment.build(["1. Open ", Code("<b>", "open", 1), "{file}", Code("</b>", "close", 1), " now."])
    rest = workbench.pipeline(Profile("en", "de"), "scripted").complete(segment, f"1. {OPEN}{{file}}{CLOSE} jetzt ö")
    mask = model.requests[0].source.split()[1]
    assert (model.requests[0].opening, model.requests[0].stem, rest) == (f"{mask} jetzt", " ö", "ffnen.")


@pytest.mark.parametrize("family", ["toy_marian", "toy_llm"])
def test_each_kind_of_model_goes_on_from_any_letter_of_its_own_draft(family, request):
    pipeline = Workbench(cache=False).pipeline(Profile("en", "de"), str(request.getfixturevalue(family)))
    (draft,) = pipeline.translate("Where is your printer?")
    for cut in range(1, len(draft.text), 2):
        assert pipeline.complete(draft.segment, draft.text[:cut]) == draft.text[cut:]
    early = {cut: pipeline.next_words(draft.segment, draft.text[:cut]) for cut in range(1, len(draft.text))}
    assert not [(draft.text[:cut], words) for cut, words in early.items() if not draft.text.startswith(words, cut)]
    assert any(words for cut, words in early.items() if " " in draft.text[:cut])


def test_the_rest_keeps_to_the_register_and_the_terms_but_not_against_what_was_typed(t5_small):
    pipeline = Workbench(cache=False).pipeline(load_profile("informal-de"), t5_small)
    segment = Segment.build(["Tomorrow you can open your valve."], terms=(("valve", "Absperrhahn"),))
    rest = pipeline.complete(segment, "Morgen kannst d")
    assert rest.lower().startswith("u dein") and "Absperrhahn" in rest
    assert "Absperrhahn" not in pipeline.complete(segment, "Morgen kannst du dein Ventil ")


def test_another_word_is_offered_and_a_dead_end_is_no_error(toy_marian):
    pipeline = Workbench(cache=False).pipeline(Profile("en", "de"), str(toy_marian))
    (draft,) = pipeline.translate("Where is your printer?")
    first, *_, last = draft.text.rstrip("?").split()
    before = draft.text[: draft.text.rindex(last)]
    other = pipeline.complete(draft.segment, before, (last,))
    assert other and last not in other
    assert pipeline.complete(draft.segment, before, (first,)) == draft.text[len(before) :]
