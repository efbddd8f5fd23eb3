import base64
import gzip
import struct

import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.glossary.glossary_files import read_terms

TIG = """<martif type="TBX"><text><body>
<termEntry>
  <langSet xml:lang="de-DE">
    <tig><term>Mieter</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
    <tig><term>Mietende</term></tig><tig><term>-</term></tig>
    <tig><term>Miet<hi>partei</hi></term><termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig>
  </langSet>
  <langSet xml:lang="EN"><tig><term>tenant</term></tig></langSet>
</termEntry>
<termEntry><langSet xml:lang="EN"><tig><term>lease</term></tig></langSet></termEntry>
</body></text></martif>"""
NTIG = TIG.replace("<tig>", "<ntig><termGrp>").replace("</tig>", "</termGrp></ntig>")
VERSION_3 = (
    TIG.replace('<martif type="TBX"', '<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="urn:min"')
    .replace("martif", "tbx")
    .replace("termEntry", "conceptEntry")
    .replace("langSet", "langSec")
    .replace("tig>", "termSec>")
)
STATUS_AS_TAG = VERSION_3.replace('termNote type="administrativeStatus"', "termNote").replace(
    "termNote", "min:administrativeStatus"
)
MINIMAL = TIG.replace("termEntry", "entry").replace("langSet", "langGroup").replace("tig>", "termGroup>")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "text", [TIG, NTIG, VERSION_3, STATUS_AS_TAG, MINIMAL], ids=["tig", "ntig", "dca", "dct", "min"]
)
def test_tbx(save, text, encoding):
    terms = read_terms(save(text, "terms.tbx", encoding), "en", "de")
    assert [entry[:3] for entry in terms.entries] == [("tenant", ("Mietpartei", "Mietende"), ("Mieter",))]
    assert terms.skipped == [(10, "skipped", "'lease' has no German term")]


@pytest.mark.parametrize(("text", "message"), [(TIG[:200], "not well-formed"), ("<html/>", "no TBX entries")])
def test_bad_tbx(save, text, message):
    with pytest.raises(UserError, match=message):
        read_terms(save(text, "terms.tbx"))


def dictd(save, articles, stem="freedict-eng-deu"):
    body, index = b"", ""
    for article in map(str.encode, articles):
        offset, size = (
            base64.b64encode(number.to_bytes(3)).decode().lstrip("A") or "A" for number in (len(body), len(article))
        )
        index += f"{article.split()[0].decode().lower()}\t{offset}\t{size}\n"
        body += article
    save(gzip.compress(body), f"{stem}.dict.dz")
    return save(index, f"{stem}.index")


def test_dictd_keeps_only_translations(save):
    path = dictd(
        save,
        [
            "00databaseinfo\nabout this file\n",
            'gasket /ˈɡaskɪt/\nDichtung <fem> [techn.]\n   "a new gasket"  - eine neue Dichtung\n see: {gaskets}\n',
            "perfusion /pəˈfjuːʒən/\nDurchblutung <fem>, Perfusion <fem>\n",
            "Andorra /anˈdɔːɹə/\nAndorra <neut> [geogr.] AD,  /ˈad/\n",
            "solder sth. /ˈsəʊldə/ <v>\n1. etw. löten <v, trans>\n",
        ],
    )
    terms = read_terms(path)
    assert (terms.source_lang, terms.target_lang) == ("en", "de")
    assert [entry[:2] for entry in terms.entries] == [
        ("gasket", ("Dichtung",)),
        ("perfusion", ("Perfusion", "Durchblutung")),
        ("Andorra", ("Andorra",)),
        ("solder", ("löten",)),
    ]


def test_unusable_dictd(save):
    path = dictd(save, ["gasket\nDichtung\n"])
    with pytest.raises(UserError, match="from English into German"):
        read_terms(path, "de", "en")
    articles = save(gzip.compress(b"cut"), "freedict-eng-deu.dict.dz")
    with pytest.raises(UserError, match="damaged"):
        read_terms(path)
    articles.unlink()
    with pytest.raises(UserError, match=r"dict\.dz is missing"):
        read_terms(path)


@pytest.mark.parametrize(
    ("kinds", "article"),
    [
        ("m", "Dichtung"),
        ("", "tˈɡaskɪt\0mDichtung\0"),
        ("h", "<div><font color='green'>noun</font><ol><li>Dichtung</li></ol></div>"),
        ("x", "<k>gasket</k><tr>ˈɡaskɪt</tr>\n<dtrn>Dichtung</dtrn>"),
    ],
)
def test_stardict(save, kinds, article):
    save(article, "parts.dict")
    save(b"gasket\0" + struct.pack(">II", 0, len(article.encode())), "parts.idx")
    info = save(f"StarDict's dict ifo file\nversion=2.4.2\nsametypesequence={kinds}\n", "parts.ifo")
    assert [entry[:2] for entry in read_terms(info, "en", "de").entries] == [("gasket", ("Dichtung",))]
