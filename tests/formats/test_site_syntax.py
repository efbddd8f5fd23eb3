"""What site generators and web pages add to prose."""

import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.workbench.heading_links import linked_headings
from ppnmt_cli.workbench.plan import plan
from tests.formats.documents import opened, sources, translated


@pytest.mark.parametrize(
    "expected",
    [
        "import a from 'keep';\n\nexport const b = {\n\n  c: 'keep'\n};\n\nIMPORT DUTIES APPLY.",
        ":::{admonition} ONE\n:class: keep\nTWO\n:::\nSIX",
        "````{figure} keep.png\n:alt: ONE\n\nTWO\n\n```\nkeep\n```\n````",
        "```{note} ONE\n---\nclass: keep\n---\nTWO\n```",
        ":::{code-block} keep\nkeep it\n:::\n\n```{toctree}\nkeep\n```",
        "(keep)=\nONE {ref}`TWO <keep>` {func}`keep it`",
        '=== "ONE"\n\n    TWO\n\n\n    - SIX\n\n    ```\n    keep\n    ```',
        '??? tip "ONE"\n    TWO',
        ":::tip[ONE]\nTWO\n:::",
        "/// note | ONE\nTWO\n///",
        '--8<-- "keep it.md"\n\n::: keep.it\n    options: keep\n\n*[keep]: ONE',
        "{% highlight sh %}\nkeep it\n\nkeep it\n{% endhighlight %}\nONE {/* keep */}",
        "ONE &lt;b&gt; TWO &lt;/b&gt; SIX m<sup>2</sup>",
    ],
)
def test_syntax_stays_and_its_prose_is_translated(expected):
    assert translated(expected.lower(), "a.md", str.upper) == expected


def test_components_keep_their_properties_and_hold_markdown():
    source = '<Tabs values={[\n{a: "keep>"}]}>\n  <Tab value="keep" label="one">\n    two *six*\n  </Tab>\n</Tabs>'
    assert translated(source, "a.mdx", str.upper) == source.replace("one", "ONE").replace("two *six*", "TWO *SIX*")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[a](#one--two)\n\n## one & *two*", '## ONE & *TWO*<a id="one--two"></a>'),
        ("[a]: #one-1\n\n# one\n# one #\n", '# ONE\n# ONE<a id="one-1"></a> #\n'),
        ("[a](#caf%C3%A9)\n\ncafé\n---", 'CAFÉ<a id="café"></a>\n---'),
        ("[a](#one)\n\n# one {#one}", "# ONE {#one}"),
        ("[a](#12)\n\n# 12\n# one", "# 12\n# ONE"),
    ],
)
def test_a_heading_that_is_linked_to_keeps_its_address(source, expected):
    assert translated(source, "a.md", str.upper).endswith(f"\n\n{expected}")


@pytest.mark.parametrize("link", ["guide/care.md", "./guide/care.html", "guide/care/", "/guide/care"])
def test_so_does_one_that_another_file_of_the_run_links_to(tmp_path, link):
    (tmp_path / "guide").mkdir()
    (tmp_path / "index.md").write_text(f"[a]({link}#one) [b](https://example.org/guide/care#two)")
    (care := tmp_path / "guide" / "care.md").write_text("# one\n# two")
    linked = linked_headings(plan([tmp_path], None, None, print), None)
    result = translated(care.read_text(), "care.md", str.upper, linked_headings=linked[care])
    assert result == '# ONE<a id="one"></a>\n# TWO'


@pytest.mark.parametrize(("prefix", "marker"), [("  ", "- "), (">", "> ")])
def test_deep_nesting_is_translated_whole_or_refused(prefix, marker):
    def nested(depth):
        return "".join(f"{prefix * level}{marker}word\n\n" for level in range(depth))

    assert len(sources(nested(100), "a.md")) == 100
    with pytest.raises(UserError, match=r"a\.md:\d+: .* nested over 100 deep"):
        sources(nested(250), "a.md")


@pytest.mark.parametrize(
    "expected",
    [
        '<span class="a material-icons">delete</span> ONE <mat-icon>home</mat-icon> TWO',
        'ONE <i class="icon">menu</i> <span class="has-icon">TWO SIX</span> <a class="icon">TEN</a>',
        """ONE <span style="color: red; font-family: 'courier new', serif">make clean</span>""",
        'ONE <font face="symbol">m</font> <span class="code">keep it</span>',
        "ONE<sup><a href=a>[b]</a></sup> 5 km<sup>2</sup> s<sup>-1</sup> c<sub>max</sub> <sup>RAISED WORDS</sup>",
        "ONE &lt;em&gt; TWO &lt;/em&gt; &lt;br&gt; &lt;YOUR NAME&gt;",
        'ONE <q lang="fr">je ne regrette rien</q><p lang="fr">THE GARDEN IS CLOSED<p lang=ja>日本語',
    ],
)
def test_html_keeps_what_is_no_prose(expected):
    assert translated(expected.lower(), "a.html", str.upper, source_lang="en") == expected


def test_a_mentioned_tag_is_a_word_and_no_pair():
    (segment,) = opened("Put it between &lt;b&gt; and &lt;/b&gt; now.", "a.html").segments
    assert [(code.kind, code.is_word) for code in segment.codes] == [("standalone", True)] * 2


def test_mentioned_tags_that_cling_to_their_words_are_a_pair():
    (segment,) = opened("Write &lt;b&gt;your text&lt;/b&gt; there.", "a.html").segments
    assert [code.kind for code in segment.codes] == ["open", "close"]


@pytest.mark.parametrize(("before", "text"), [("Then: ", "She opens the door."), ("", "the kitchen")])
def test_a_sentence_or_a_whole_line_in_a_typewriter_font_is_prose(before, text):
    assert text.upper() in translated(f'{before}<span style="font-family: Courier">{text}</span>', "a.html", str.upper)
