import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from tests.formats.documents import awkward_words, sources, translated


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "<!doctype html>\r\n<title>one</title>\r\n<P>\r\n  two\r\n  six\r\n",
            "<!doctype html>\r\n<title>ONE</title>\r\n<P>\r\n  TWO SIX\r\n",
        ),
        (
            "<script>a<b</script><style>p{}</style><pre>keep</pre>one",
            "<script>a<b</script><style>p{}</style><pre>keep</pre>ONE",
        ),
        ("one <code>keep <i>it</i></code><!-- keep --> two", "ONE <code>keep <i>it</i></code><!-- keep --> TWO"),
        ("one <a href=keep title='two'>six</a>", "ONE <a href=keep title='TWO'>SIX</a>"),
        ('one <img src="keep" alt="two &quot;six&quot;"/> ten', 'ONE <img src="keep" alt="TWO &quot;SIX&quot;"/> TEN'),
        ("<input type=submit value=one><input value=keep>", "<input type=submit value=ONE><input value=keep>"),
        (
            '<meta name="description" content="one"><meta name="a" content="keep">',
            '<meta name="description" content="ONE"><meta name="a" content="keep">',
        ),
        (
            "<ul><li translate=no>keep<li>one<li class=notranslate>keep</ul>two",
            "<ul><li translate=no>keep<li>ONE<li class=notranslate>keep</ul>TWO",
        ),
        ("one&nbsp;&amp; &lt;two&gt; &own; {{ a > b }}", "ONE&nbsp;&amp; &lt;TWO&gt; &own; {{ a > b }}"),
        ("<b>one<p>two</b> <i>six", "<b>ONE<p>TWO</b> <i>SIX"),
        ("<![if keep]>one<![keep]><a href='keep", "<![if keep]>ONE<![keep]><a href='keep"),
        ('<html lang="en" translate="no">one', '<html lang="de" translate="no">ONE'),
    ],
)
def test_only_the_text_changes(source, expected):
    assert translated(source, "a.html", str.upper) == expected
    assert translated(source, "a.html", str) == source


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p><b>Take <i>care</i> now.</b></p>", ["Take <i>care</i> now."]),
        ("<a href=a>Home</a> | <a href=b>Shop</a>", ["Home", "Shop"]),
        ("Ann Lee<br>ann@k.org<br>We close<br>\nat noon.", ["Ann Lee", "ann@k.org", "We close ⤶ at noon."]),
        ("<td>12</td><td><img src=a> Open</td>", ["Open"]),
    ],
)
def test_segments(source, expected):
    assert sources(source, "a.html") == expected


def test_markup_moves_with_its_words_and_its_attributes():
    source = '<p>Open <a title="tip">the <b>door</b></a> now.</p>'
    targets = ['Jetzt <a title="tip">die <b>Tür</b></a> öffnen.', "Tipp"]
    assert translated(source, "a.html", targets) == '<p>Jetzt <a title="Tipp">die <b>Tür</b></a> öffnen.</p>'


def test_the_page_declares_the_encoding_that_it_is_written_in():
    legacy = '<meta charset="iso-8859-1"><p>café</p>'.encode("latin-1")
    assert translated(legacy, "a.html", str.upper) == '<meta charset="utf-8"><p>CAFÉ</p>'
    assert translated("<html>door", "a.html", ["Tür"]) == "\ufeff<html>Tür"


def test_a_right_to_left_page_says_so():
    assert translated('<html lang="en">peace', "a.html", ["שלום"], "he").endswith('<html lang="he" dir="rtl">שלום')


@given(awkward_words, st.sampled_from(["'", '"', ""]))
def test_any_translation_stays_text(words, quote):
    page = html.fromstring(translated(f"<p title={quote}one{quote} id=a>two</p>", "a.html", lambda text: words))
    assert (page.text, dict(page.attrib), len(page)) == (words, {"title": words, "id": "a"}, 0)


@pytest.mark.parametrize(
    "tag", ['{% translate "Your name" %}', '{{config path="store/name"}}', '<?php echo "a"; ?>', '<%= t("a") %>']
)
def test_a_template_tag_in_an_attribute_stays_whole(tag):
    page = f'<p><input placeholder="{tag}"><img alt="Logo of {tag}" src="a.png"></p>'
    assert translated(page, "a.html", lambda text: text.replace("Logo of", "Logo de")) == page.replace(" of", " de")


def test_an_option_submits_what_it_did_before():
    page = '<select><option>\n Salt &amp; "pepper"<option value>None</option><option value=1>One<option>42</select>'
    expected = '<option value="Salt &amp; &quot;pepper&quot;">\n Salz<option value>Nichts</option><option value=1>Eins'
    assert translated(page, "a.html", ["Salz", "Nichts", "Eins"]) == f"<select>{expected}<option>42</select>"
