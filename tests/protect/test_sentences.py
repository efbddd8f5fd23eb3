import pytest

from ppnmt_cli.protect.sentences import split_sentences


@pytest.mark.parametrize(
    ("lang", "sentences"),
    [
        ("en", ["Dr. Okafor shut gate no. 7. ", "The alarm stopped. ", "All went home."]),
        ("en", ["See Fig. 3 and e.g. the U.S. rules. ", "Mr. J. R. Hill came at 5 p.m. on Monday."]),
        ("en", ["Approx. 5 kg incl. VAT. ", "Max. load is 9 kg. ", "Wait 5 min. ", "Then stop."]),
        ("en", ['"Is it late?" she asked. ', "It was."]),
        ("en", ['He said: "Stop. ', 'Go home." ', "Then he left."]),
        ("en", ["No, I don't. ", "It is Anna’s. ", "Press 'a'. ", "Ask O'Neil."]),
        ("en", ["It weighs 5 g. ", "Wait 10 s. ", "Cut 2 m. ", "Leave at 5 p. m. on Monday."]),
        ("en", ["Use 12 V. ", "Drill 8 mm. ", "Go 5 km/h. ", "Lift 9 lb. ", "In 1990 W. Roth left."]),
        ("de", ["So geht's. ", "Nimm 5 g. ", "Es war 300 v. Chr. in Rom."]),
        ("de", ["Am 3. Mai kam z. B. Dr. Roth. ", "Er blieb."]),
        ("zh", ["今天下雨。", "你带伞了吗？", "快走！"]),
        ("ja", ["雨です。", "傘はありますか？"]),
        ("ar", ["هل أنت هنا؟ ", "نعم أنا هنا. ", "شكرا."]),
        ("hi", ["आज बारिश है। ", "क्या तुम आओगे? ", "हाँ।"]),
        ("xx", ["One thing. ", "Another thing."]),
    ],
)
def test_sentences(lang, sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text, lang)] == sentences


def test_a_line_longer_than_the_splitters_window():
    assert len(list(split_sentences("Dr. Okafor shut the gate. " * 1000, "en"))) == 1000
