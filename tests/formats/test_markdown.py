import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

from tests.formats.documents import awkward_words, sources, translated

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("---\ntitle: keep\n---\n# one #\n", "---\ntitle: keep\n---\n# ONE #\n"),
        ('+++\ntitle = "keep"\n+++\none\n===\n', '+++\ntitle = "keep"\n+++\nONE\n===\n'),
        ("---\r\rtitle: keep\r---\rone", "---\r\rtitle: keep\r---\rONE"),
        ("---\n\none\n\n---\ntwo", "---\n\nONE\n\n---\nTWO"),
        ("one\n\n```sh\nkeep\n```\n\n    keep\n", "ONE\n\n```sh\nkeep\n```\n\n    keep\n"),
        ("> 1. one\r\n>    two\r\n> 2. six\r\n", "> 1. ONE TWO\r\n> 2. SIX\r\n"),
        ("> *one  \n> Two* six\\\n> Ten", "> *ONE  \n> TWO* SIX\\\n> TEN"),
        ("Name: Ann\nCity: Rome", "NAME: ANN\nCITY: ROME"),
        ("- [ ] one\n- [x] two", "- [ ] ONE\n- [x] TWO"),
        ("> [!Note]\n> one", "> [!Note]\n> ONE"),
        (":::tip one\ntwo\n:::", ":::tip ONE\nTWO\n:::"),
        ('!!! note "one"\n    two\n\n!!! Note\n    six', '!!! note "ONE"\n    TWO\n\n!!! Note\n    SIX'),
        ("## one {#keep}", "## ONE {#keep}"),
        ("| one | one |\n|-|-:|\n| `a\\|b` | two \\| six |", "| ONE | ONE |\n|-|-:|\n| `a\\|b` | TWO \\| SIX |"),
        ("one `keep` <kbd>keep</kbd> $a+b$ <http://k.org>", "ONE `keep` <kbd>keep</kbd> $a+b$ <http://k.org>"),
        ("one https://k.org/a_b_c, two", "ONE https://k.org/a_b_c, TWO"),
        ('[one](keep "two") six ![ten](k.png)', '[ONE](keep "TWO") SIX ![TEN](k.png)'),
        ("[![one](k.svg)](keep)", "[![ONE](k.svg)](keep)"),
        ("[one] and [two][]\n\n[one]: k 'six'\n[two]: k", "[ONE][one] AND [TWO][two]\n\n[one]: k 'SIX'\n[two]: k"),
        ("[one]({{ site.url }}/keep) two {% keep %}", "[ONE]({{ site.url }}/keep) TWO {% keep %}"),
        ("one[^keep]\n\n[^keep]: two", "ONE[^keep]\n\n[^keep]: TWO"),
        ('<p title="one">two</p>\n<!-- keep -->', '<p title="ONE">TWO</p>\n<!-- keep -->'),
        ('one <span translate="no">*keep*</span>', 'ONE <span translate="no">*keep*</span>'),
        ("\\*one\\* &lt;two&gt;&nbsp;a_b [1]", "\\*ONE\\* &lt;TWO>&nbsp;A_B [1]"),
        ("***one*** ~~two~~ __six__", "***ONE*** ~~TWO~~ __SIX__"),
    ],
)
def test_only_the_text_changes(source, expected):
    assert translated(source, "a.md", str.upper) == expected
    assert translated(source, "a.md", str) == source


def test_a_wrapped_sentence_is_whole_and_its_markup_can_move():
    source = "Please **never** open\n[the door](d.md).\n"
    assert sources(source, "a.md") == ["Please **never** open [the door](d.md)."]
    assert (
        translated(source, "a.md", ["[Die Tür](d.md) bitte **nie** öffnen."])
        == "[Die Tür](d.md) bitte **nie** öffnen.\n"
    )


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("May 1", "1. Mai", "1\\. Mai"),
        ("## 1. Start", "1. Anfang", "## 1. Anfang"),
        ("minus", "- eins", "\\- eins"),
        ("the _front_ door", "die _Haus_tür", "die *Haus*tür"),
        ("a **b** c", "x** y **z", "x **y** z"),
        ("a **b** c", "x**„y“**z", "x<strong>„y“</strong>z"),
        ("a **b** c", "x ****z", "x z"),
        ("go [here](u)", "Los![hier](u)", "Los\\![hier](u)"),
    ],
)
def test_a_translation_neither_makes_nor_breaks_markup(source, target, expected):
    assert translated(source, "a.md", [target]) == expected


@given(st.lists(awkward_words, min_size=3, max_size=3), st.sampled_from(["{}", "> - {}", "# {}", "|{}|\n|-|"]))
def test_any_translation_renders_as_its_own_text(words, frame):
    def translate(text):
        return text.replace("ONE", words[0]).replace("TWO", words[1]).replace("SIX", words[2])

    page = html.fromstring(RENDERER.render(translated(frame.format("ONE *TWO* [SIX](u)"), "a.md", translate)))
    assert page.text_content().split() == " ".join(words).split()
    assert [each.text.split() for each in page.iter("em", "a")] == [word.split() for word in words[1:]]
