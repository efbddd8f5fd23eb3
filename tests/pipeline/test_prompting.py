"""What a language model is told, and what becomes of an answer that is no translation."""

import json
from dataclasses import replace

import pytest

from ppnmt_cli.memory.likeness import words_of
from ppnmt_cli.models.prompts import prompt_family
from ppnmt_cli.pipeline.context.history import History
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.report.json_lines import json_line
from ppnmt_cli.segments import Check, Pair, Segment
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.workbench import Options, Workbench
from tests.scripted_model import ScriptedModel

GERMAN = Profile("en", "de")
SCRIPTED = Options("scripted")
STORY = {
    "Anna is a doctor.": "Anna ist Ärztin.",
    "She works at night.": "Sie arbeitet nachts.",
    "The work is hard.": "Die Arbeit ist hart.",
    "The pay is good.": "Der Lohn ist gut.",
    "The town is small.": "Die Stadt ist klein.",
    "The town is large.": "Die Stadt ist groß.",
}
A, B, C, D, E, OTHER = STORY


class PromptedModel(ScriptedModel):
    is_prompted = True

    def messages(self, request):
        return prompt_family("").prompt(request).messages


def bench_with(script, cache=False):
    bench, model = Workbench(cache=cache), PromptedModel(script)
    bench.add_model(model)
    return bench, model


def translate(text, script, profile=GERMAN):
    (translation,) = bench_with(script)[0].translate(text, profile, SCRIPTED)
    return translation


def in_turn(*answers):
    """A script whose answer depends on how many faults it is told of."""
    return lambda request: answers[min(len(request.brief.faults), len(answers) - 1)]


def contexts_of(model):
    """Of each sentence's first request."""
    return {request.source: [pair.source for pair in request.brief.context] for request in reversed(model.requests)}


def checks_of(translation):
    return {finding.check for finding in translation.findings}


def test_context_runs_across_paragraphs_but_not_files(write, tmp_path):
    bench, model = bench_with(STORY)
    files = write("a.txt", f"{A} {B}\n\n{C} {D}\n"), write("b.txt", f"{E}\n")
    bench.translate_files(files, GERMAN, tmp_path / "out", SCRIPTED)
    assert contexts_of(model) == {A: [], B: [A], C: [A, B], D: [B, C], E: []}


@pytest.mark.parametrize(("size", "expected"), [(0, []), (1, [C]), (5, [A, B, C])])
def test_the_profile_sets_the_size_of_the_context(size, expected):
    bench, model = bench_with(STORY)
    list(bench.translate([f"{A} {B}", C, D], replace(GERMAN, context=size), SCRIPTED))
    assert contexts_of(model)[D] == expected


def test_a_text_in_parts_is_the_whole_text():
    (whole, at_once), (piped, in_parts) = bench_with(STORY), bench_with(STORY)
    list(whole.translate([A, B, C], GERMAN, SCRIPTED))
    history = History()
    for line in A, B, C:
        list(piped.pipeline(GERMAN, "scripted").translate([line], history=history))
    assert set(in_parts.requests) == set(at_once.requests)


def test_segments_without_a_history_are_not_each_others_context():
    bench, model = bench_with(STORY)
    list(bench.pipeline(GERMAN, "scripted").translate([A, Segment(B, background=(Pair(C, ""),)), D]))
    assert contexts_of(model) == {A: [], B: [C], D: []}


def test_an_edit_is_translated_with_what_depends_on_it():
    profile = replace(GERMAN, context=1)
    list(bench_with(STORY, cache=True)[0].translate([A, E, f"{B} {C}", D], profile, SCRIPTED))
    bench, model = bench_with(STORY, cache=True)
    list(bench.translate([A, OTHER, f"{B} {C}", D], profile, SCRIPTED))
    assert {source: before for source, before in contexts_of(model).items() if before} == {OTHER: [A], B: [OTHER]}


def test_the_unadapted_draft_gets_none_of_the_profile(write):
    memory, terms = write("past.tsv", f"{A}\tAnna ist Medizinerin.\n"), write("terms.tsv", "work\tArbeit\n")
    profile = replace(load_profile("formal-de"), brief="Be plain.", memories=(memory,), glossaries=(LexiconRef(terms),))
    bench, model = bench_with(STORY)
    list(bench.translate([A, C], profile, replace(SCRIPTED, unadapted=True)))
    briefs = (request.brief for request in model.requests if request.source == C)
    adapted, *_, unadapted = (brief for brief in briefs if brief.context)
    assert (adapted.register, adapted.instructions) == ("formal", "Be plain.")
    assert (adapted.terms, adapted.context) == ((("work", "Arbeit"),), ((A, "Anna ist Medizinerin."),))
    assert (unadapted.register, unadapted.instructions, unadapted.terms, unadapted.context) == ("", "", (), ((A, ""),))


XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a" source-language="en" target-language="de" datatype="plaintext"><body>{}</body></file></xliff>"""


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("a.po", '#. A verb\n#, max-length:9\nmsgctxt "menu.open"\nmsgid "Open"\nmsgstr ""\n', 9),
        ("a.json", '{"menu.open": {"message": "Open", "description": "A verb"}}', 0),
        ("a.json", '{"menu.open": "Open", "@menu.open": {"description": "A verb"}}', 0),
        (
            "a.xlf",
            XLIFF.format(
                '<trans-unit id="1" resname="menu.open" maxwidth="9"><source>Open</source><note>A verb</note>'
                '<note from="ppnmt">an old finding</note></trans-unit>'
            ),
            9,
        ),
    ],
)
def test_a_strings_key_note_and_limit_are_told(write, tmp_path, name, content, limit):
    bench, model = bench_with(in_turn("Jetzt öffnen", "Öffnen"))
    (result,) = bench.translate_files([write(name, content)], GERMAN, tmp_path / f"de-{name}", SCRIPTED)
    brief = model.requests[0].brief
    assert (brief.key, brief.note, brief.max_length) == ("menu.open", "A verb", limit)
    assert result.translations[0].target == ("Öffnen" if limit else "Jetzt öffnen")


def test_a_message_over_its_limit_is_flagged(write, tmp_path):
    file = write("a.po", '#, max-length:5\nmsgid "Open"\nmsgstr ""\n')
    (result,) = bench_with(in_turn("Öffnen"))[0].translate_files([file], GERMAN, tmp_path / "b.po", SCRIPTED)
    assert checks_of(result.translations[0]) == {Check.TOO_LONG}


def test_a_jobs_finished_units_are_context(write, tmp_path):
    units = f"""<trans-unit id="1"><source>{A}</source><target state="final">{STORY[A]}</target></trans-unit>
    <trans-unit id="2"><source>{B}</source></trans-unit>"""
    bench, model = bench_with(STORY)
    bench.translate_files([write("a.xlf", XLIFF.format(units))], GERMAN, tmp_path / "b.xlf", SCRIPTED)
    assert (model.requests[0].brief.context, model.requests[0].brief.key) == (((A, STORY[A]),), "")


def test_a_missing_term_is_named_and_the_prompt_is_shown(write):
    profile = replace(GERMAN, glossaries=(LexiconRef(write("terms.tsv", "dog\tKöter\n")),))
    result = translate("I see the dog.", in_turn("Ich sehe den Hund.", "Den Köter sehe ich."), profile)
    assert (result.target, result.findings) == ("Den Köter sehe ich.", ())
    (sentence,) = json.loads(json_line("a", result))["sentences"]
    assert 'Translate "dog" as "Köter".' in sentence["prompt"][-1]["content"]
    assert [cause.name for cause in result.sentences[0].causes] == ["dog → Köter"]


def test_the_wrong_register_is_named():
    def script(request):
        return "Hast du ihn dabei?" if 'Do not write "Sie".' in request.brief.faults else "Haben Sie ihn?"

    assert translate("Do you have it?", script, load_profile("informal-de")).target == "Hast du ihn dabei?"


def test_a_verb_that_a_new_register_may_have_left_behind_is_flagged():
    draft = "Es mejor que actualice su navegador."
    translation = translate("It is best to update your browser.", lambda _: draft, load_profile("informal-es"))
    assert "tu navegador" in translation.target
    assert any("actualice" in finding.message for finding in translation.findings)


def test_nothing_agrees_with_a_swapped_pronoun_as_with_a_noun():
    draft = "Le dije que era vegetariano."
    translation = translate("I told you that I was vegetarian.", lambda _: draft, load_profile("informal-es"))
    assert (translation.target, checks_of(translation)) == ("Te dije que era vegetariano.", set())


def test_a_lost_placeholder_is_named():
    result = translate("Hello {name}, welcome.", in_turn("Hallo und willkommen.", "Hallo X1, willkommen."))
    assert (result.target, result.findings) == ("Hallo {name}, willkommen.", ())


@pytest.mark.parametrize(
    ("source", "fault", "right"),
    [
        ("What is the capital of France?", "Die Hauptstadt ist Paris.", "Was ist die Hauptstadt von Frankreich?"),
        ("Open the valve now.", "I'm sorry, but I can't help with that.", "Öffne jetzt das Ventil."),
        ("The house is very old.", "La maison est très vieille.", "Das Haus ist sehr alt."),
        ("The house is very young.", "Das Haus ist sehr young.", "Das Haus ist sehr jung."),
        ("The house is very old.", "这所房子很旧。", "Das Haus ist sehr alt."),
        ("The house is very old.", "Übersetzt heißt das so:", "Das Haus ist sehr alt."),
        ("The house is very old.", "Das sagt man so auf Deutsch.", "Das Haus ist sehr alt."),
        ("The house is very old.", "Das übersetze ich gerne.", "Das Haus ist sehr alt."),
        ("Choose the old house.", "Choose das alte Haus.", "Wähle das alte Haus."),
        ("It is old.", "Gerne, hier ist mein Vorschlag: Es ist alt.", "Es ist alt."),
    ],
)
def test_what_is_no_translation_is_asked_for_again_or_flagged(source, fault, right):
    mended = translate(source, in_turn(fault, right))
    assert (mended.target, mended.findings) == (right, ())
    assert Check.CHATTER in checks_of(translate(source, in_turn(fault)))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ('Set the size to "small" there.', "Stelle die Größe dort auf „small“."),
        ("We saw Gone with the Wind there.", "Wir sahen dort Gone with the Wind."),
        ("The shop is online now.", "Der Laden ist jetzt online."),
    ],
)
def test_a_quotation_a_title_and_a_loan_may_stay_in_english(source, target):
    assert Check.CHATTER not in checks_of(translate(source, in_turn(target)))


def test_a_source_that_chats_is_translated_without_a_finding():
    result = translate(
        "Sure, here is the translation: it is old.", in_turn("Klar, hier ist die Übersetzung: Es ist alt.")
    )
    assert (result.target, result.findings) == ("Klar, hier ist die Übersetzung: Es ist alt.", ())


def test_a_copied_example_is_written_again_without_it(write):
    memory = write("past.tsv", "I see the old dog in the garden.\tIch sehe den alten Hund im Garten.\n")

    def script(request):
        return request.examples[0].target if request.examples else "Ich sehe den jungen Hund im Garten."

    result = translate("I see the young dog in the garden.", script, replace(GERMAN, memories=(memory,)))
    assert (result.target, result.findings) == ("Ich sehe den jungen Hund im Garten.", ())


def test_a_units_negation_is_taken_back_without_doubling_a_word(write):
    memory = write("past.tsv", "The file exists but is empty.\tDie Datei existiert, ist aber leer.\n")
    plain = "Das Verzeichnis existiert aber ist nicht leer."

    def script(request):
        return "Das Verzeichnis existiert, ist aber leer." if request.examples else plain

    result = translate("The directory exists but is not empty.", script, replace(GERMAN, memories=(memory,)))
    assert sorted(words_of(result.target)) == sorted(words_of(plain))


@pytest.mark.parametrize(
    "leak",
    [
        lambda before, own: before[-1],
        lambda before, own: before[0],
        lambda before, own: f"{before[-1]} {own}",
        lambda before, own: f"{before[-1][:-1]}, {own}",
    ],
    ids=["the last", "the first", "both", "both as one"],
)
def test_a_translation_of_the_context_is_not_taken(leak):
    """Also of a sentence that is as long, and differs in one word."""

    def script(request):
        before = [STORY[pair.source] for pair in request.brief.context]
        return leak(before, STORY[request.source]) if before else STORY[request.source]

    results = list(bench_with(script)[0].translate(list(STORY), GERMAN, SCRIPTED))
    assert [(result.target, result.findings) for result in results] == [(each, ()) for each in STORY.values()]


def test_a_translation_of_a_note_is_not_taken():
    (result,) = bench_with(lambda request: STORY[request.brief.note or request.source])[0].translate(
        [Segment(C, note=D)], GERMAN, SCRIPTED
    )
    assert result.target == STORY[C]


def test_a_leak_that_comes_with_a_second_answer_is_not_taken(write):
    def script(request):
        if request.brief.faults:
            return "Der Köter bellt laut." if request.brief.context else "Ich sehe den Köter."
        return {"It barks loudly.": "Er bellt laut.", "I see the dog.": "Ich sehe den Hund."}[request.source]

    profile = replace(GERMAN, glossaries=(LexiconRef(write("terms.tsv", "dog\tKöter\n")),))
    *_, result = bench_with(script)[0].translate(["It barks loudly.", "I see the dog."], profile, SCRIPTED)
    assert result.target == "Ich sehe den Köter."


@pytest.mark.parametrize(
    ("source", "alone", "in_context"),
    [("It is very old.", "Es ist sehr alt.", "Sie ist sehr alt."), ("Spring.", "Frühling.", "Feder.")],
)
def test_what_the_context_rightly_changes_stays(source, alone, in_context):
    def script(request):
        return in_context if request.brief.context else (STORY | {source: alone})[request.source]

    *_, result = bench_with(script)[0].translate([E, source], GERMAN, SCRIPTED)
    assert result.target == in_context


def test_answers_that_are_unlike_those_before_are_asked_for_once():
    bench, model = bench_with(STORY)
    list(bench.translate([A, B, E, D], GERMAN, SCRIPTED))
    assert [request.source for request in model.requests] == [A, B, E, D]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Ich habe die <g1>rote Tür</g1> gestern geöffnet.", "Gestern habe ich die <b>rote Tür</b> geöffnet."),
        ("Gestern ging es an der <g1>roten Tür</g1> los.", "Gestern habe ich die <b>rote Tür</b> geöffnet."),
        ("Gestern habe ich die rote Tür geöffnet.", None),
    ],
)
def test_tags_go_where_the_model_marks_their_words(write, tmp_path, marked, expected):
    def script(request):
        return marked if "<g1>red door</g1>" in request.source else "Gestern habe ich die rote Tür geöffnet."

    file = write("a.html", "<p>I opened the <b>red door</b> yesterday.</p>")
    (result,) = bench_with(script)[0].translate_files([file], GERMAN, tmp_path / "b.html", SCRIPTED)
    assert checks_of(result.translations[0]) == (set() if expected else {Check.PLACEHOLDER})
    assert (expected or "</b>") in (tmp_path / "b.html").read_text("utf-8")
