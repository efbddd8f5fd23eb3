import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.protect.prepare import MAX_MESSAGE_DEPTH, Preparer
from ppnmt_cli.segments import Check, Code, Segment


def sentences(preparer, text, **options):
    return preparer.prepare(Segment.build([text]), **options).sentences


def only(preparer, *parts):
    (sentence,) = preparer.prepare(Segment.build(parts)).sentences
    return sentence


def span(text, words):
    return text.index(words), text.index(words) + len(words)


ITEMS = [
    *["%s", "%1$d", "%-5.2f", "%(total)d", "%lu", "%@", "%1", "%L2", "<%s>", "%APPDATA%"],
    *["{0}", "{}", "{folder}", "{{user}}", "{{ user.name }}", "{1:N2}", "{when, date, short}", "%{count}"],
    *["$HOME", "${PATH}", "$(pwd)", ":tada:", ":+1:", "[[name]]", "<<name>>", "@name@", "&copy;", "`ls -l`"],
    *["https://example.org/a_(b)?x=1&y=2", "www.example.org/help", "kim.lee+news@example.org"],
    *["C:\\Program Files\\App\\log.txt", "/usr/local/bin", "~/.profile", "settings.yaml", "max_size", "--force"],
    *["--[no-]track", "\\section"],
    *["</s>", "<pad>", "<unk>", "<extra_id_0>", ">>fra<<", "<", "<=", '<img src="a.png"/>'],
    *["Łódź", "東京", "Москва", "m²", "½", "₹1,200", "→", "\ufffd"],
]


@pytest.mark.parametrize("item", ITEMS)
def test_an_item_is_masked_whole_and_comes_back(preparer, item):
    sentence = only(preparer, f"We need {item}, today.")
    assert (sentence.text, sentence.required) == ("We need X1, today.", ("X1",))
    assert sentence.restore("Heute brauchen wir X1.") == (f"Heute brauchen wir {item}.", ())


@pytest.mark.parametrize("code", ["QX-0077741", "AB12cd34", "v2.10.1", "2.10.1", "192.168.0.1", "@support"])
def test_a_code_stays_in_view_and_is_required(preparer, code):
    sentence = only(preparer, f"Quote {code} when you call.")
    assert (sentence.text, sentence.required) == (sentence.source, (code,))
    text, findings = sentence.restore("Rufen Sie an.")
    assert code in text
    assert [finding.check for finding in findings] == [Check.PLACEHOLDER]


@pytest.mark.parametrize(
    "text", ["Save 50% on shoes, 20%off hats.", "R&D and/or Q&A run 24/7.", "It costs $5 at 10:30.", "Note:this is it."]
)
def test_ordinary_text_is_left_alone(preparer, text):
    sentence = only(preparer, text)
    assert (sentence.text, sentence.required) == (text, ())


@pytest.mark.parametrize("text", ["", "   ", "***", "§", "17", "-", "%s: %d", "<br/>", "📦", "https://example.org"])
def test_the_model_is_not_asked_about_letterless_text(preparer, text):
    prepared = preparer.prepare(Segment.build([text]))
    assert (prepared.sentences, prepared.assemble([])) == ([], text)


@pytest.mark.parametrize("marker", ["1. ", "2.3. ", "a) ", "(iv) ", "- [x] ", "• ", "  * ", "## ", "> "])
def test_a_list_marker_is_kept_out(preparer, marker):
    prepared = preparer.prepare(Segment.build([marker + "Clean the filter"]))
    assert [sentence.text for sentence in prepared.sentences] == ["Clean the filter"]
    assert prepared.assemble(["Filter reinigen"]) == marker + "Filter reinigen"


def test_labels_are_translated_one_by_one(preparer):
    prepared = preparer.prepare(Segment.build(["News | Prices | Contact >>"]))
    assert prepared.assemble(["Neues", "Preise", "Kontakt"]) == "Neues | Preise | Kontakt >>"


def test_masks_avoid_what_the_sentence_holds(preparer):
    sentence = only(preparer, "Connect X1 to {port}.")
    assert sentence.restore(sentence.text.replace("Connect", "Verbinde")).text == "Verbinde X1 to {port}."


@pytest.mark.parametrize(
    ("output", "expected"), [("Hallo.", "Hallo. {name}"), ("Hallo X1 X1.", "Hallo {name}.")], ids=["lost", "doubled"]
)
def test_a_lost_or_doubled_mask_comes_back_once_and_is_flagged(preparer, output, expected):
    text, findings = only(preparer, "Hello {name}.").restore(output)
    assert (text, [finding.check for finding in findings]) == (expected, [Check.PLACEHOLDER])


def test_unnumbered_placeholders_keep_their_turn(preparer):
    text, findings = only(preparer, "Copy %d files to %s now").restore("Nach X1 jetzt 37 Dateien kopieren")
    assert text.index("%d") < text.index("%s")
    assert [finding.check for finding in findings] == [Check.PLACEHOLDER]


def test_numbered_placeholders_may_move(preparer):
    restored = only(preparer, "Copy %1$d files to %2$s").restore("Nach X1 37 Dateien kopieren")
    assert restored == ("Nach %2$s %1$d Dateien kopieren", ())


def test_a_mask_is_only_glued_to_its_own_neighbour(preparer):
    sentence = only(preparer, "Wait {n}s now")
    assert sentence.restore("Jetzt X1 s warten").text == "Jetzt {n}s warten"
    assert sentence.restore("Jetzt X1 Minuten warten").text == "Jetzt {n} Minuten warten"


def test_tags_follow_their_words(preparer):
    sentence = only(preparer, "Press the <b>red</b> button.")
    output = "Den roten Knopf drücken."
    assert sentence.text == "Press the red button."
    assert sentence.restore(output, [span(output, "roten")]) == ("Den <b>roten</b> Knopf drücken.", ())


def test_a_formats_codes_follow_their_words(preparer):
    sentence = only(preparer, "Press the ", Code("[", "open"), "red", Code("]", "close"), " but", "ton.")
    output = "Den roten Knopf drücken."
    assert sentence.segment.display(sentence.restore(output, [span(output, "roten")]).text).startswith("Den [roten] K")


@pytest.mark.parametrize("spans", [[], [None], [(23, 24)]], ids=["absent", "unknown", "punctuation"])
def test_tags_without_an_alignment_are_flagged(preparer, spans):
    text, findings = only(preparer, "Press the <b>red</b> button.").restore("Den roten Knopf drücken.", spans)
    assert text.partition("<b>")[2].partition("</b>")[0] in ("roten", "Knopf")
    assert [finding.check for finding in findings] == [Check.PLACEHOLDER]


def test_emoji_stay_between_their_words(preparer):
    sentence = only(preparer, "The cake 🎂 is here 👍🏽 for you.")
    output = "Der Kuchen ist hier für dich."
    places = [(span(output, word)[1],) * 2 for word in ("Kuchen", "hier")]
    assert sentence.restore(output, places) == ("Der Kuchen 🎂 ist hier 👍🏽 für dich.", ())


def test_icu_nesting_is_limited(preparer):
    depth = MAX_MESSAGE_DEPTH + 1
    with pytest.raises(UserError, match="deep"):
        sentences(preparer, "{a, select, other {" * depth + "Hello" + "}}" * depth)


def test_a_profiles_own_pattern(vocabulary):
    sentence = only(Preparer("en", "de", vocabulary, [r"Green Leaf \w+"]), "Try Green Leaf Plus today.")
    assert sentence.restore("Testen Sie X1.").text == "Testen Sie Green Leaf Plus."


def test_a_broken_pattern_is_refused(vocabulary):
    with pytest.raises(UserError, match="not valid"):
        Preparer("en", "de", vocabulary, ["("])


def test_capitals_are_translated_in_normal_case(preparer):
    sentence = only(preparer, "NEVER FEED THE USB PORT MORE THAN 5 mW")
    assert sentence.text == "Never feed the USB port more than 5 mW"
    assert sentence.restore("Nie mehr als 5 mW am USB-Anschluss").text == "NIE MEHR ALS 5 mW AM USB-ANSCHLUSS"


def test_an_acronym_in_ordinary_text_is_not_recased(preparer):
    assert only(preparer, "Ask the WHO about it.").text == "Ask the WHO about it."


@pytest.mark.parametrize(
    ("lang", "output", "expected"),
    [
        ("de", "\ufffdffnen Sie die Tür.", "Öffnen Sie die Tür."),
        ("de", "Die \ufffdrzte kommen.", "Die Ärzte kommen."),
        ("de", "Die \ufffdnderungsverfolgung ist aus.", "Die Änderungsverfolgung ist aus."),
        ("de", "Das \ufffdl ist teuer.", "Das Öl ist teuer."),
        ("fr", "Mon c\ufffdur bat.", "Mon cœur bat."),
        ("fr", "\ufffd demain.", "À demain."),
        ("fr", "\ufffda va à No\ufffdl.", "Ça va à Noël."),
    ],
)
def test_a_letter_that_the_model_cannot_write_is_restored(t5_vocabulary, lang, output, expected):
    assert only(Preparer("en", lang, t5_vocabulary), "Some words.").restore(output) == (expected, ())


def test_a_letter_that_no_word_explains_is_flagged(preparer):
    text, findings = only(preparer, "Some words.").restore("Ein qx\ufffdzzk hier.")
    assert (text, [finding.check for finding in findings]) == ("Ein qx\ufffdzzk hier.", [Check.LETTER])


def test_a_term_lends_its_spelling(preparer):
    sentence = only(preparer, "Some words.")
    assert preparer.restore_letters("Das \ufffdxlomat-Rad", sentence, ["Öxlomat"]) == "Das Öxlomat-Rad"


def test_a_long_sentence_is_cut_at_clauses(preparer, vocabulary):
    text = ", ".join(f"test switch {number}" for number in range(300))
    pieces = [sentence.text for sentence in sentences(preparer, text)]
    assert " ".join(pieces) == text
    assert all(piece.endswith(",") for piece in pieces[:-1])
    assert max(len(vocabulary.encode_source(piece)) for piece in pieces) <= vocabulary.max_source_tokens


def test_a_cut_clause_is_not_closed(preparer):
    first = sentences(preparer, ", ".join(["test the switch"] * 100))[0]
    assert first.restore("Schalter testen.").text == "Schalter testen,"


def test_comparisons_are_not_a_tag(preparer):
    assert only(preparer, "Take values <5 and >2.").text == "Take values X1 5 and >2."


def test_columns_keep_their_gap(preparer):
    assert preparer.prepare(Segment.build(["Name     Size"])).assemble(["Name", "Größe"]) == "Name     Größe"


def test_a_cautious_reading_masks_numbers_and_signs(preparer):
    (sentence,) = sentences(preparer, "Send > 1,204.50 now.", cautious=True)
    assert sentence.restore("Jetzt X1 X2 senden.").text == "Jetzt > 1,204.50 senden."


@pytest.mark.parametrize("amount", ["€8,000.50", "$1,200", "£7", "£5.2bn"])
def test_a_cautious_reading_masks_an_amount_with_its_currency_sign(preparer, amount):
    (sentence,) = sentences(preparer, f"Send {amount} now.", cautious=True)
    assert sentence.text == "Send X1 now."
    assert sentence.restore("Jetzt X1 senden.").text == f"Jetzt {amount} senden."


@pytest.mark.parametrize(
    ("item", "output", "expected"),
    [
        ("https://example.org/faq", "Die X1-Seite", "Die https://example.org/faq Seite"),
        ("kim@example.org", "Die X1-Seite", "Die kim@example.org Seite"),
        ("{name}", "Die X1-Seite", "Die {name}-Seite"),
        ("$USER", "X1s Seite", "$USER s Seite"),
        ("Łódź", "X1s Seite", "Łódźs Seite"),
    ],
)
def test_the_model_cannot_lengthen_an_address_or_a_variable(preparer, item, output, expected):
    assert only(preparer, f"The {item} page").restore(output).text == expected


@pytest.mark.parametrize("mark", ["*", "**", "_"])
def test_emphasis_is_translated(preparer, mark):
    sentence = only(preparer, f"It is {mark}very cold{mark} here.")
    output = "Hier ist es sehr kalt."
    assert sentence.restore(output, [span(output, "sehr kalt")]).text == f"Hier ist es {mark}sehr kalt{mark}."


def test_spaces_between_sentences_follow_the_target_script(vocabulary):
    english = Preparer("en", "zh", vocabulary).prepare(Segment.build(["It rains. Go home."]))
    assert english.assemble(["下雨了。", "回家。"]) == "下雨了。回家。"
    mixed = Preparer("en", "de", vocabulary).prepare(Segment.build(["It rains。 "]))
    assert mixed.assemble(["It rains。"]) == "It rains。 "


@pytest.mark.parametrize(
    ("source", "output", "restored"),
    [
        ("Your password%s", "Ihr Kennwort X1", "Ihr Kennwort%s"),
        ("{icon}Your password", "X1 Ihr Kennwort", "{icon}Ihr Kennwort"),
        ("We need your key{mark}.", "Wir haben Ihren Schlüssel X1 nötig.", "Wir haben Ihren Schlüssel {mark} nötig."),
    ],
)
def test_a_placeholder_at_the_edge_stays_glued_to_its_word(preparer, source, output, restored):
    assert only(preparer, source).restore(output).text == restored
