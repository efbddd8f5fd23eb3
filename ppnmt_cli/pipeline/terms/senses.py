"""What the model's own draft shows about a match: that the word has another use, or that a term only seems there."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from ppnmt_cli.glossary.matches import TermMatch, used_as
from ppnmt_cli.glossary.verify import LONGEST_ENDING, Found, find_terms
from ppnmt_cli.languages.conjugation import cells_of, infinitive_of
from ppnmt_cli.languages.frequencies import frequency, is_foreign
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import lemma, word_forms
from ppnmt_cli.languages.words import WORD, fold
from ppnmt_cli.pipeline.edits import changes
from ppnmt_cli.pipeline.terms.places import Place, locate
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import overlap
from ppnmt_cli.thresholds import FORMS, TERMS

_NAME = regex.compile(r"\p{Lu}\w*(?: \p{Lu}\w*)+")


def reconsidered(writer: Writer, draft: Draft, matches: Sequence[TermMatch]) -> Task[dict[TermMatch, TermMatch]]:
    """Those that the draft shows in another light, each with what it becomes."""
    lang = writer.brief.target_lang
    found = dict(zip(matches, find_terms(matches, draft.text, lang), strict=True))
    # "Dieses Abkommen bindet die Vertragsparteien" does not call the agreement a "Vertrag".
    suspects = {match: each for match, each in found.items() if each and each.end - each.core[1] > LONGEST_ENDING}
    if not suspects and not any(match.may_be and not found[match] for match in matches):
        return {}
    strict = {match: replace(match, is_head=match in suspects) for match in matches}
    located = yield from locate(writer, draft, list(strict.values()))
    changed = {}
    for match in matches:
        place = located.get(strict[match])
        if not isinstance(place, Place):
            continue
        if match in suspects and _is_elsewhere(place, suspects[match], match):
            changed[match] = strict[match]
        elif match.may_be and _shows_other_class(draft.text[place.start : place.end], place, match, lang):
            changed[match] = replace(match, withheld=used_as(match.may_be))
    return changed


def _is_elsewhere(place: Place, compound: Found, match: TermMatch) -> bool:
    is_apart = place.end <= compound.start or compound.end <= place.start
    return is_apart and place.word_class == match.word_class == "noun" and not place.after


def _shows_other_class(word: str, place: Place, match: TermMatch, lang: str) -> bool:
    """The tagger's guess at the source word is clear evidence once the model's own word bears it out."""
    if word == match.source or place.before or place.after:
        return False
    classes = {place.word_class} if place.word_class else language(lang).word_classes(word)
    is_verb_too = match.word_class == "verb" and "verb" in language(lang).word_classes(word)
    return match.may_be in classes and match.word_class not in classes and not is_verb_too


def is_in_name(writer: Writer, draft: Draft, match: TermMatch) -> bool:
    """Whether a common word is part of a short name that the model has copied whole: "Microsoft Office"."""
    if match.headword[:1].isupper():
        return False
    names = (name[0] for name in _NAME.finditer(writer.sentence.text) if name.start() < match.start < name.end())
    words = next((name.split() for name in names if name in draft.text), [])
    lang = writer.brief.source_lang
    # A dictionary has a proper name with its capital, or not at all.
    is_proper = (word_forms(lang).get(word.lower(), word)[0].isupper() for word in words if word not in match.source)
    return len(words) <= TERMS.longest_name and any(is_proper)


def is_among_copies(writer: Writer, text: str, match: TermMatch, place: Place, matches: Sequence[TermMatch]) -> bool:
    """Whether the model left the word untranslated, with a neighbour that is no term: "Trigger-Based", or a name."""
    source, langs = writer.sentence.text, (writer.brief.source_lang, writer.brief.target_lang)
    own, given = (
        {*WORD.findall(whole[:start])[-1:], *WORD.findall(whole[end:])[:1], *WORD.findall(whole[start:end])}
        for whole, start, end in ((text, place.start, place.end), (source, match.start, match.end))
    )
    copies = own & given
    others = copies - {word for each in matches for word in WORD.findall(each.source)}
    unknown = (word for word in others if word.islower() and not frequency(word, langs[1], "best"))
    is_left = any(unknown) or any(is_foreign(word, *langs) and not word.isupper() for word in others)
    is_name = match.source.istitle() and match.source in text and any(word.istitle() for word in others)
    return not copies.isdisjoint(WORD.findall(match.source)) and (
        is_left or is_name or (bool(others) and text == source)
    )


def is_stray_verb(writer: Writer, old: str, new: str, match: TermMatch) -> bool:
    """Whether a glossary's verb stands where the draft had none. A model that can only copy it breaks the sentence."""
    lang = writer.brief.target_lang
    if match.word_class != "verb" or not match.lexicon or writer.model.is_prompted or not language(lang).has_grammar:
        return False
    (found,) = find_terms([match], new, lang)
    replaced = (old[slice(*change.old)] for change in changes(old, new) if found and overlap(change.new, found.core))
    return not any(cells_of(word, infinitive_of(word, lang), lang) for word in WORD.findall(" ".join(replaced)))


def may_mean_otherwise(writer: Writer, old: Draft, new: Draft, match: TermMatch, place: Place) -> Task[bool]:
    """Whether it is the sentence that turns the model against the term. A term that is only rare is dear anywhere."""
    own, lang = old.text[place.start : place.end], writer.brief.target_lang
    if place.before or place.after or not place.is_clear:
        return _breaks_up_a_word(own, old, new, lang)
    is_verb = match.word_class == "verb"
    is_sure = (yield from writer.score(old.source, old.text)).within(place.start, place.end) > -FORMS.sure
    if fold(own) == fold(match.source):
        return match.may_be == "adjective"  # A copy cannot clear the tagger's doubt.
    if not (writer.model.can_score and (is_sure or is_verb)):
        return False
    made = changes(old.text, new.text)
    read = new.text if is_verb else new.text[: made[-1].new[1]]  # What follows a noun is not weighed, so not read.
    before, after = yield from together(writer.score(old.source, text) for text in (old.text, read))
    price = sum(before.within(*change.old) - after.within(*change.new) for change in made)
    price = before.total - after.total if is_verb else price
    limit = TERMS.other_verb if is_verb else TERMS.other_sense
    if price < limit / 2:
        return False
    words = lemma(own, lang), match.targets[0]
    usual, term = yield from together(writer.score(match.headword, word) for word in words)
    return price - (sum(usual.log_probs) - sum(term.log_probs)) > limit


def _breaks_up_a_word(compound: str, old: Draft, new: Draft, lang: str) -> bool:
    """Whether an everyday compound has become an unheard-of one: "Busgerätetreiber". Scores do not show that."""
    made = set(WORD.findall(new.text)) - set(WORD.findall(old.text))
    is_everyday = frequency(compound, lang, "best") > TERMS.everyday_compound
    return is_everyday and not all(frequency(word, lang, "best") for word in made)
