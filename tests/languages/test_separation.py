"""Whatever depends on a language lives in its folder."""

import ast
import re
from pathlib import Path

import pytest

import ppnmt_cli
from ppnmt_cli.languages.frequencies import frequency, is_foreign, is_function_word

PACKAGE = Path(ppnmt_cli.__file__).parent
CODES = {folder.name for folder in (PACKAGE / "languages").glob("??")}
NEUTRAL = ("glossary", "protect", "checks", "memory", "formats", "pipeline", "bags")
LOOK_ALIKES = {"lang", "locale", "font", "ins", "dir", "bin", "amt", "it", "mio", "dis", "mis"}
"""Names of elements and attributes, and affixes and abbreviations that many languages share."""
WORDS_OF_A_FORMAT = {
    "formats/bitext.py": {"und"},  # the code for an undetermined language
    "glossary/articles.py": {"selten"},  # FreeDict's labels
    "glossary/term_tables.py": {"nicht"},  # a note in a cell, whatever the glossary's languages
    "languages/codes.py": {"nb", "pt"},  # codes with two readings
    "languages/inflection.py": {"aux"},  # one of the plural endings that are tried in any language
    "languages/locale_data.py": {"Locale"},  # Babel's class
    "languages/tokens.py": {"und"},
    "languages/units.py": {"kilometer", "ton"},  # CLDR's names
}


def modules():
    paths = [path for folder in NEUTRAL for path in (PACKAGE / folder).rglob("*.py")]
    paths += (PACKAGE / "languages").glob("*.py")
    return {path.relative_to(PACKAGE).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def traces_of_a_language(code):
    """Imports from a language's folder, its code, German and French words, and English ones in a pattern."""
    nodes = list(ast.walk(ast.parse(code)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (found := re.match(r"ppnmt_cli\.languages\.(\w+)", node.module)):
            if found[1] in {*CODES, "romance"}:
                yield node.module
        elif isinstance(node, ast.Compare | ast.Dict):
            sides = (
                node.keys
                if isinstance(node, ast.Dict)
                else [part for side in node.comparators for part in ast.walk(side)]
            )
            yield from (side.value for side in sides if isinstance(side, ast.Constant) and side.value in CODES)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            yield from filter(is_german_or_french, re.findall(r"(?<![\w\\&<])[^\W\d_]{3,}\b", node.value))
            choices = re.findall(r"(?<=[|:(])[a-z]{2,}(?=\|)|(?<=\|)[a-z]{2,}(?=[|)])", node.value)
            if len(english := [word for word in choices if is_function_word(word, "en")]) > 1:
                yield from english


def is_german_or_french(word):
    if word.isupper():
        return False
    return any(frequency(word, lang) > 3e-5 and is_foreign(word, lang, "en", 25) for lang in ("de", "fr"))


def test_no_other_module_knows_a_language():
    found = {
        name: traces
        for name, code in modules().items()
        if (traces := set(traces_of_a_language(code)) - LOOK_ALIKES - WORDS_OF_A_FORMAT.get(name, set()))
    }
    assert found == {}


@pytest.mark.parametrize(
    "code",
    [
        'lang == "de"',
        "from ppnmt_cli.languages.fr.references import anything",
        'WORDS = {"ohne": "mit"}',
        'compile(r"(?:mais|que) ")',
        'compile(r"\\b(?:the|your|of) ")',
    ],
)
def test_each_kind_of_trace_is_seen(code):
    assert list(traces_of_a_language(code))
