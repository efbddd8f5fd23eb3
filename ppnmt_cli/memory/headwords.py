"""A phrase and its rendering, as a glossary would list them."""

import re
from collections.abc import Sequence

from ppnmt_cli.languages.inflection import base_forms
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma, word_forms
from ppnmt_cli.languages.negators import negators
from ppnmt_cli.languages.tagging import lemma_as, tag
from ppnmt_cli.languages.words import WORD, Word, WordClass, fold
from ppnmt_cli.segments import Pair, Range

_CLAUSE_END = re.compile(r"\w+(?=\s*(?:[^\w\s]|$))")


def headwords(pair: Pair, source: Range, target: Range, source_lang: str, target_lang: str) -> Pair | None:
    """None unless both are noun phrases, or single words of one class. With no tagger, any phrase may be one."""
    ours, theirs = _tagged(pair.source, source, source_lang), _tagged(pair.target, target, target_lang)
    classes = {_class_of(ours, source_lang), _class_of(theirs, target_lang)} - {""}
    # "repealing Regulation" is no term, and "Aufhebung der Verordnung" shows it.
    is_clause = ours[0].word_class == "verb" and len(theirs) > 1 and theirs[0].word_class == "noun"
    if None in classes or len(classes) > 1 or is_clause:
        return None
    phrase, rendering = _in_own_case(pair.source, source, ours, source_lang), pair.target[slice(*target)]
    # "unterstützt" is not the word for "unsupported", since the unit has its "nicht" elsewhere.
    says_no = any(each.is_plain for each in negators(pair.target, target_lang) or ())
    if says_no and negators(phrase, source_lang) and not negators(rendering, target_lang):
        return None
    if "verb" in classes:
        # "geben" is not the verb of "geben Sie den Namen an".
        is_split = not language(target_lang).particles.isdisjoint(_CLAUSE_END.findall(pair.target, target[1]))
        is_plain = fold(lemma(rendering, target_lang)) == fold(rendering) and not is_split
        return Pair(lemma(phrase.lower(), source_lang), rendering.lower()) if is_plain else None
    if "adjective" in classes:
        plain = lemma_as(rendering, theirs[0].tag, target_lang) if theirs[0].tag else lemma(rendering, target_lang)
        return Pair(phrase, plain.lower())
    rendering = _in_own_case(pair.target, target, theirs, target_lang)
    if ours[-1].is_name or theirs[-1].is_name or rendering.isupper():  # "Polen" is no plural here.
        return Pair(phrase, rendering)
    numbers = language(target_lang).numbers_of(rendering)
    is_plural = True in numbers and (False not in numbers or bool(base_forms(ours[-1].text, source_lang)))
    return Pair(phrase, language(target_lang).in_number(rendering, is_plural) or rendering)


def may_be_term(text: str, span: Range, lang: str) -> bool:
    return _class_of(_tagged(text, span, lang), lang) is not None


def particle_of(text: str, span: Range, lang: str) -> str:
    """The "off" of "switch the alarm off", which a translation may have taken into its verb. Only verbs have one."""
    grammar, following = language(lang), WORD.match(text, span[1] + 1)
    if grammar.particles.isdisjoint(WORD.findall(text.lower(), span[1])):
        return ""
    if span[0] not in grammar.address_starts(text, "order") and _class_of(_tagged(text, span, lang), lang) != "verb":
        return ""
    if following and following[0].lower() in grammar.particles:
        return following[0].lower()
    return next(iter(grammar.particles_after_object(text, span[1])), "")


def _tagged(text: str, span: Range, lang: str) -> list[Word]:
    return [word for word in tag(text, lang) if word.start < span[1] and span[0] < word.end]


def _class_of(words: Sequence[Word], lang: str) -> WordClass | str | None:
    """Empty where it cannot be told, and None for words that make no term."""
    grammar = language(lang)
    if not words or not grammar.has_tagger:
        return "" if words else None
    first, last = words[0], words[-1]
    if first.word_class in (None, "adverb"):
        return None
    if len(words) == 1:
        return first.word_class
    # A participle may stand before a noun, as in "receiving party".
    has_verb = any(word.word_class == "verb" and grammar.fits_a_noun(fold(word.text)) for word in words)
    return "noun" if last.word_class == "noun" and not has_verb else None


def _in_own_case(text: str, span: Range, words: Sequence[Word], lang: str) -> str:
    """Without a capital that it owes to opening its sentence."""
    phrase, first = text[slice(*span)], words[0]
    if span[0] or not first.text[1:].islower():
        return phrase
    if language(lang).capitalises_nouns:
        is_lower = bool(first.tag) and first.word_class != "noun"
    else:
        is_lower = phrase[1:].islower() and first.text.lower() in word_forms(lang)
    return phrase[0].lower() + phrase[1:] if is_lower else phrase
