"""The text that a workbook's formulas depend on. Translating such a cell would change a result or break a reference."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from ppnmt_cli.files.xml import Element
from ppnmt_cli.formats.document import left_alone
from ppnmt_cli.formats.inline import has_words
from ppnmt_cli.formats.office.atoms import from_cell
from ppnmt_cli.formats.office.package import Package

_FORMULAS = ("f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula")
_COMPARISONS = {"=", "<>", "<", ">", "<=", ">="}
# The text in these functions is what they show. Any other may search for it.
_SHOWING = {"", "IF", "IFS", "IFERROR", "IFNA", "CHOOSE", "CONCAT", "CONCATENATE", "TEXTJOIN", "TEXT", "HYPERLINK"}
_COLUMN = re.compile(r"\[@?((?:[^\[\]']|'.)+)\]")
_MAX_PATTERNS, _MAX_NAMED = 200, 5


class FormulaText:
    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = {text.strip().casefold() for text in texts}
        wildcards = (text for text in sorted(self._texts) if "*" in text and any(map(str.isalpha, text)))
        self._patterns = [text.replace("[", "[[]") for text in wildcards][:_MAX_PATTERNS]
        self._kept: dict[str, str] = {}

    @classmethod
    def of_workbook(cls, package: Package) -> "FormulaText":
        roots = [package.root(part) for part in package.parts("main", "worksheet", "table")]
        formulas = {each for root in roots for each in _formulas(root)}
        texts = [text for formula, is_rule in sorted(formulas) for text in needed_by(formula, is_rule)]
        texts += (each.get("val", "") for root in roots for each in root.iter("{*}filter", "{*}customFilter"))
        for part in package.parts("pivotCacheDefinition"):
            texts += (field.get("name", "") for field in package.root(part).iter("{*}cacheField"))
        if any("INDIRECT(" in formula.upper() for formula, _ in formulas):
            texts += (each.get("name", "") for each in roots[0].iter("{*}sheet", "{*}definedName"))
        return cls(map(from_cell, texts))

    def needs(self, text: str) -> bool:
        text = text.strip().casefold()
        return text in self._texts or any(fnmatchcase(text, pattern) for pattern in self._patterns)

    def keeps(self, text: str, location: str) -> bool:
        """Whether a cell must stay as it is. Such cells are remembered for `hints`."""
        if is_kept := has_words([text]) and self.needs(text):
            self._kept.setdefault(text, location)
        return is_kept

    def hints(self, computed: int) -> Iterator[str]:
        """`computed` is the number of formulas that show text."""
        named = [f"“{text}” in {location}" for text, location in list(self._kept.items())[:_MAX_NAMED]]
        named += ["…"] * (len(self._kept) > _MAX_NAMED)
        yield from left_alone(len(self._kept), "text", f"formulas, filters or lists depend on {', '.join(named)}")
        yield from left_alone(computed, "formula", "they show text. Recalculate (Ctrl+Alt+F9), and check them")


def _formulas(root: Element) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a rule for validation or formatting, which compares the cell with all of its text."""
    for element in root.iter(*(f"{{*}}{name}" for name in _FORMULAS)):
        if element.text and ('"' in element.text or "[" in element.text or "INDIRECT" in element.text.upper()):
            yield element.text, next(element.iterancestors("{*}cfRule", "{*}dataValidation"), None) is not None


def needed_by(formula: str, is_rule: bool) -> Iterable[str]:
    from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

    try:
        tokens = [token for token in Tokenizer(f"={formula}").items if token.type != Token.WSPACE]
    except (TokenizerError, IndexError):
        return [*re.findall(r'"([^"]*)"', formula), *_COLUMN.findall(formula)]
    needed: list[str] = []
    functions = [""]
    for index, token in enumerate(tokens):
        if token.type in (Token.FUNC, Token.ARRAY) and token.subtype == Token.OPEN:
            functions.append(token.value.removesuffix("(").rpartition(".")[2].upper())
        elif token.type in (Token.FUNC, Token.ARRAY) and len(functions) > 1:
            functions.pop()
        elif token.subtype == Token.RANGE:
            needed += (re.sub("'(.)", r"\1", name) for name in _COLUMN.findall(token.value))
        elif token.subtype == Token.TEXT:
            text = token.value[1:-1].replace('""', '"')
            is_compared = any(each.value in _COMPARISONS for each in tokens[max(index - 1, 0) : index + 2])
            if is_rule or is_compared or not _SHOWING.issuperset(functions):
                needed += text, text.lstrip("<>="), *(text.split(",") if is_rule else ())
    return needed
