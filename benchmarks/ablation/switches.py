"""A switch on every condition of the grammar's code, and on every pattern of the bundled bags."""

import ast
import builtins
import gc
import sys
from functools import _lru_cache_wrapper, cache
from importlib.machinery import PathFinder, SourceFileLoader
from typing import NamedTuple

GRAMMAR = tuple(
    f"ppnmt_cli.{name}"
    for name in (
        *(f"languages.{lang}" for lang in ("de", "en", "es", "fr", "it", "romance")),
        *(f"pipeline.{part}" for part in ("agreement", "bags", "context", "terms")),
    )
)
DICTIONARY_LOOKUPS = {"lemma", "lemma_as", "possible_tags", "verb_table", "_rows_with", "skeleton", "_is_plain"}
TABLE_BUILDERS = {"conjugated", "_frames", "_irregular_plurals", "_determiners", "_french_masculines", "_bag"}
"""Their results are kept from one switch to the next, so a switch in them would seem idle."""


class Switch(NamedTuple):
    place: str
    text: str
    value: bool
    """What the condition is taken to be when it is switched off."""


switches: set[Switch] = set()
fired: set[Switch] = set()
"""Those that would have made a difference to the way through the code."""
_off: set[Switch] = set()
_conditions: list[tuple[Switch, Switch]] = []


def install() -> None:
    """Before anything of the package is imported."""
    builtins._condition = _condition
    sys.meta_path.insert(0, _Finder)
    from ppnmt_cli.bags import matching, patterns
    from ppnmt_cli.languages import tagging

    take, may_match, tagger = matching._take, patterns.Matcher.may_match, tagging._tagger

    @cache
    def switch_of(rule) -> Switch:
        switch = Switch(rule.line.place, rule.line.text, False)
        if "bags" in rule.line.file.parts:
            switches.add(switch)
        return switch

    def noting(offer, matches) -> None:
        if offer.places and "bags" in offer.rule.line.file.parts:
            fired.add(switch_of(offer.rule))
        take(offer, matches)

    @cache
    def remembering(model: str):
        tag_sent = tagger(model).tag_sent
        known = cache(lambda words, taglevel: tag_sent(list(words), taglevel=taglevel))
        tagger(model).tag_sent = lambda words, taglevel: known(tuple(words), taglevel)
        return tagger(model)

    matching._take, tagging._tagger = noting, remembering
    patterns.Matcher.may_match = lambda self, rule: switch_of(rule) not in _off and may_match(self, rule)


def switch_off(*chosen: Switch) -> None:
    """And all others on. What the code has remembered is forgotten."""
    _off.clear()
    _off.update(chosen)
    fired.clear()
    for each in _caches(len(sys.modules)):
        each.cache_clear()


@cache
def _caches(modules: int) -> list[_lru_cache_wrapper]:
    """Those without a limit hold tables."""
    found = (each for each in gc.get_objects() if type(each) is _lru_cache_wrapper and each.cache_info().maxsize)
    return [each for each in found if "ppnmt_cli" in str(each.__module__) and each.__name__ not in DICTIONARY_LOOKUPS]


def _condition(index: int, value: object) -> object:
    switch = _conditions[index][not value]
    fired.add(switch)
    return switch.value if switch in _off else value


class _Finder(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if any(f"{name}.".startswith(f"{package}.") for package in GRAMMAR):
            spec = super().find_spec(name, path, target)
            spec.loader = _Loader(name, spec.origin)
            return spec
        return None


class _Loader(SourceFileLoader):
    def get_code(self, name):
        tree = _Switching(self.path.rpartition("ppnmt_cli/")[2]).visit(ast.parse(self.get_source(name)))
        return compile(ast.fix_missing_locations(tree), self.path, "exec")


class _Switching(ast.NodeTransformer):
    """An operand of `and` or `or` can be left out, and a branch can be taken always or never."""

    def __init__(self, file: str) -> None:
        self._file = file

    def _switched(self, node: ast.expr, *values: bool) -> ast.expr:
        place, text = f"{self._file}:{node.lineno}:{node.col_offset}", ast.unparse(node)
        _conditions.append((Switch(place, text, False), Switch(place, text, True)))
        switches.update(Switch(place, text, value) for value in values)
        index = ast.Constant(len(_conditions) - 1)
        return ast.Call(ast.Name("_condition", ast.Load()), [index, self.visit(node)], [])

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node if node.name in TABLE_BUILDERS else self.generic_visit(node)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        node.values = [self._switched(each, isinstance(node.op, ast.And)) for each in node.values]
        return node

    def visit_If(self, node: ast.If | ast.IfExp) -> ast.AST:
        test, node.test = node.test, ast.Constant(None)
        self.generic_visit(node)
        node.test = self._switched(test, False, True)
        return node

    visit_IfExp = visit_If

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        node.iter, node.ifs = self.visit(node.iter), [self._switched(each, True) for each in node.ifs]
        return node
