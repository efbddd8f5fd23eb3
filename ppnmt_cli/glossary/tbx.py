"""TBX termbases: version 2 (tig and ntig), version 3 (both styles) and TBX-Min."""

from functools import lru_cache

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.xml import XML_LANG, Element, local_name, parse_xml
from ppnmt_cli.glossary.entries import Entry, TermList, is_filled, is_undecided
from ppnmt_cli.languages.codes import language_code, language_name
from ppnmt_cli.tables.columns import Wanted
from ppnmt_cli.tables.direction import Choice, choose_languages
from ppnmt_cli.tables.parts_of_speech import word_class_named
from ppnmt_cli.tables.status import YES, Flag, flags_in, letters_of

_STATUS_FIELDS = ("status", "authorization", "usage", "usagenote", "termtype", "flags")


def read_tbx(data: bytes, wanted: Wanted) -> TermList:
    root = parse_xml(data, wanted.name).getroot()
    concepts = list(root.iter("{*}termEntry", "{*}conceptEntry", "{*}entry"))
    present = [_tag(section) for concept in concepts for section in _sections(concept)]
    if not any(present):
        cause = f"no TBX entries found in this <{local_name(root)}> file"
        raise UserError(cause, mend="Export the termbase as TBX, xlsx or CSV.", file=wanted.name)
    tags = choose_languages(list(filter(None, present)), wanted.source_lang, wanted.target_lang, wanted.name)
    terms = TermList(wanted.source_lang or tags.sources[0], wanted.target_lang or tags.targets[0])
    for concept in concepts:
        _add_concept(terms, concept, tags)
    return terms


def _add_concept(terms: TermList, concept: Element, tags: Choice) -> None:
    line: int = concept.sourceline or 0  # type: ignore[assignment]
    shared = _flags([field for child in concept if child not in _sections(concept) for field in child.iter()])
    sources = _terms(concept, tags.sources, shared)
    translations = _terms(concept, tags.targets[:1], shared) or _terms(concept, tags.targets[1:], shared)
    decided = (term for term in translations if not is_undecided(term, list(sources)))
    ranked = sorted(decided, key=lambda term: "preferred" not in translations[term])
    forbidden = tuple(term for term in ranked if "forbidden" in translations[term])
    targets = tuple(term for term in ranked if term not in forbidden)
    note = next((_text(field) for field in concept.iter() if _category(field) == "definition"), "")
    stated = (field for field in concept.iter() if _category(field) in ("partofspeech", "pos"))
    classes = {word_class_named(_text(field)) for field in stated}
    word_class = classes.pop() if len(classes) == 1 else None
    if not sources and forbidden:
        terms.entries.append(Entry("", (), forbidden, False, line, note))
    elif not sources:
        terms.skip(line, f"the entry has no {language_name(tags.sources[0])} term")
    # A deprecated source term still turns up in texts, and still needs the right translation.
    for source, flags in sources.items():
        if wanted := (source,) if "keep" in flags else targets:
            terms.entries.append(
                Entry(source, wanted, forbidden, "case" in flags, line, note, word_class, is_protected="keep" in flags)
            )
        elif forbidden:
            terms.entries.append(Entry(source, (), forbidden, "case" in flags, line, note, word_class))
        else:
            terms.skip(line, f"{source!r} has no {language_name(tags.targets[0])} term")


def _sections(concept: Element) -> list[Element]:
    return [child for child in concept if local_name(child) in ("langSet", "langSec", "langGroup")]


def _tag(section: Element) -> str:
    return _standard(section.get(XML_LANG) or section.get("lang") or "")


@lru_cache(maxsize=256)
def _standard(tag: str) -> str:
    return language_code(tag) or tag


def _terms(concept: Element, tags: list[str], shared: set[Flag]) -> dict[str, set[Flag]]:
    found = {}
    for section in _sections(concept):
        for term in section.iter("{*}term") if _tag(section) in tags else ():
            group = next(term.iterancestors("{*}tig", "{*}ntig", "{*}termSec", "{*}termGroup"), term)
            if is_filled(text := _text(term)):
                found[text] = shared | _flags(list(group.iter()))
    return found


def _flags(fields: list[Element]) -> set[Flag]:
    flags: set[Flag] = set()
    for field in fields:
        category, value = _category(field), (field.text or "").strip()
        if category.endswith(_STATUS_FIELDS):
            flags |= flags_in(value)
        elif value.lower() in YES:
            flags |= flags_in(category)
        elif category == "translatable" and value.lower() in ("no", "false"):
            flags.add("keep")
    return flags


def _category(field: Element) -> str:
    """A field is named by its `type` attribute, or in version 3's other style by its tag."""
    name = local_name(field)
    return letters_of(field.get("type") or name).removeprefix("x") if name else ""


def _text(element: Element) -> str:
    return " ".join(str(element.xpath("string()")).split())
