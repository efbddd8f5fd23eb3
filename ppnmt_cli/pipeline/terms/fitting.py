"""Giving one term its place and its form in a draft: for the model's own words, or for a copy of the term."""

from collections.abc import Sequence
from dataclasses import replace

from ppnmt_cli.edits import Edit, Wording
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.glossary.placings import placing_of, target_in
from ppnmt_cli.glossary.verify import LONGEST_ENDING, Found
from ppnmt_cli.languages.compounds import common_forms
from ppnmt_cli.languages.inflection import is_form_of
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import is_known
from ppnmt_cli.languages.negators import negators
from ppnmt_cli.languages.placings import Placing, opens_sentence
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import Word, WordClass, fold
from ppnmt_cli.pipeline.agreement import has_plural, swap
from ppnmt_cli.pipeline.edits import choose, judge, swallowed
from ppnmt_cli.pipeline.terms.places import Place
from ppnmt_cli.pipeline.writer import Draft, Writer
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Check, Finding

_GIVE_WAY: dict[WordClass | None, tuple[WordClass | None, ...]] = {
    "noun": ("noun", None),
    "verb": ("verb", "adjective", "noun", None),
    "adjective": ("adjective", "adverb", "verb", None),
    "adverb": ("adjective", "adverb", None),
    None: ("noun", "adjective", "adverb", None),
}
"""For a term's class, those of the words that it can replace. Participles and verbal nouns cross the lines."""


def can_replace(match: TermMatch, place: Place, text: str, lang: str) -> bool:
    """By their word classes. A compound's part and a copy of the source show none, and give way to all but a verb."""
    old = text[place.start : place.end]
    if match.word_class == "verb" and (place.before or place.after or old == match.source):
        return False
    classes = language(lang).word_classes(old)
    if (
        match.word_class == "noun"
        and not place.word_class
        and classes
        and "noun" not in classes
        and old != match.source
    ):
        return False  # Where there is no tagger, the word's form must tell.
    # The tagger errs too, but a first word's capital shows nothing.
    is_listed = classes == {match.word_class} and not opens_sentence(text, place.start)
    is_of_its_class = old == match.source or is_listed
    return bool(place.before or place.after) or place.word_class in _GIVE_WAY[match.word_class] or is_of_its_class


def replace_word(writer: Writer, draft: Draft, match: TermMatch, place: Place, source: str) -> Task[Draft | None]:
    """`source` is what the result is read under. None if the term cannot stand there."""
    is_part = place.before or place.after
    place = place if is_part else _with_opening(place, draft.text, match.targets[0], writer.brief.target_lang)
    old = draft.text[place.start : place.end]
    if match.source.endswith(".") and draft.text.startswith(". ", place.end):
        # The stop of an abbreviation goes with it.
        draft = replace(draft, text=draft.text[: place.end] + draft.text[place.end + 1 :])
    placing = placing_of(match, place.start, place.end, match.targets[0], old)
    placing = replace(placing, before=place.before, after=place.after)
    if not match.word_class and not is_part:
        new = replace(draft, text=draft.text[: place.start] + placing.term + draft.text[place.end :], source=source)
        # Grammar knows no forms of it, so nothing shows that it fits as the old word did.
        is_unsure = place.word_class in ("noun", "verb") and fold(placing.term) != fold(match.source)
        doubts = [Finding(Check.AGREEMENT, f"check the words around “{placing.term}”")] * is_unsure
        new = replace(new, findings=(*new.findings, *doubts))
        return new if (yield from judge(writer, draft, new)).is_accepted else None
    if match.word_class in ("noun", None):
        placing = _like_old_word(placing, writer.brief.target_lang)
        draft, placing = _joined_to_neighbours(writer, draft, match, placing)
    negator = _own_negator(writer, draft.text, match, placing)
    if negator and negator.end != place.start:
        return None
    also = [negator] if negator else []
    return (yield from swap(writer, draft, placing, match.word_class or "noun", source, also))


def replace_part(writer: Writer, draft: Draft, match: TermMatch, place: Place, source: str) -> Task[Draft | None]:
    """For a word that translates its `rivals` too. The model says which part of the compound must stay for them."""
    word = draft.text[place.start : place.end]
    for cut in language(writer.brief.target_lang).compound_cuts(word) if " " not in word else ():
        for part in place._replace(before="", after=word[cut:]), place._replace(before=word[:cut], after=""):
            new = yield from replace_word(writer, draft, match, part, source)
            is_in_term = fold(part.before or part.after).strip("-") in fold(match.targets[0])
            if new and (is_in_term or not (yield from swallowed(writer, draft, new, place.rivals))):
                return new
    return None


def decline_copy(writer: Writer, draft: Draft, match: TermMatch, found: Found) -> Task[Draft]:
    """A model copies an injected term as it stands, and guesses its gender."""
    grammar, term = language(writer.brief.target_lang), target_in(found, match)
    placing = placing_of(match, found.start, found.end, term)
    if not grammar.has_grammar:
        forms = (term, *common_forms(term, grammar.code)) if found.text == term else (found.text,)
        edits = [Edit.of(found.start, found.end, map(Wording, forms))]
    elif match.word_class == "noun" and found.end - found.core[1] <= LONGEST_ENDING:
        placing = replace(placing, before=draft.text[found.start : found.core[0]])
        draft, placing = _joined_to_neighbours(writer, draft, match, placing)
        return (yield from swap(writer, draft, placing, "noun")) or draft
    elif match.word_class and fold(found.text) == fold(term):
        edits = grammar.agreeing(draft.text, placing, match.word_class)
    else:
        return draft
    return replace(draft, text=(yield from choose(writer, draft.source, draft.text, edits)))


def _with_opening(place: Place, text: str, term: str, lang: str) -> Place:
    """The draft may have the term's first word already, which must not be doubled."""
    first, _, rest = term.partition(" ")
    before = _word_before(tag(text, lang), place.start)
    return place._replace(start=before.start) if rest and before and is_form_of(before.text, first, lang) else place


def _like_old_word(placing: Placing, lang: str) -> Placing:
    """A woman stays one, and "employee complaints" are as many as the model made them."""
    grammar = language(lang)
    if feminine := not placing.gender and grammar.for_a_woman(placing.term, placing.old):
        return replace(placing, term=feminine)
    was_plural = is_known(placing.old, lang) and grammar.is_only_plural(placing.old)
    if was_plural and not grammar.is_collective(placing.term) and has_plural(placing.term, lang):
        return replace(placing, plural=True)
    return placing


def _joined_to_neighbours(writer: Writer, draft: Draft, match: TermMatch, placing: Placing) -> tuple[Draft, Placing]:
    """Nouns that the model left side by side, as the source has them, are one word in a language of compounds."""
    lang, text, end = writer.brief.target_lang, draft.text, placing.end
    if not language(lang).capitalises_nouns or " " in placing.term or placing.before or placing.after:
        return draft, placing
    given = [word for word in tag(writer.sentence.text, writer.brief.source_lang) if word.word_class == "noun"]
    written = [word for word in tag(text, lang) if word.word_class == "noun" or word.tag == "FM"]
    following = next((word.text for word in given if word.start == match.end + 1), "")
    # "the page Settings" and "the page SAP Bridge" name a page, where "the page ID" is a compound.
    third = writer.sentence.text[match.end + len(following) + 2 :]
    is_name = following.istitle() or third[:1].isupper()
    is_head = match.is_plural or not following or (is_name and match.source.islower())
    if not is_head and text[end : end + 1] == " " and any(word.start == end + 1 for word in written):
        text = f"{text[:end]}-{text[end + 1 :]}"
    edge = match.start
    while (
        (own := _word_before(given, edge)) and (left := _word_before(written, placing.start)) and text[left.end] == " "
    ):
        if writer.sentence.text[: own.start].rstrip()[-1:].isdigit():
            break  # The noun of "12 months treatment" belongs to its number.
        text, edge = f"{text[: left.end]}-{text[left.end + 1 :]}", own.start
        placing = replace(placing, start=left.start, before=f"{left.text}-{placing.before}")
    return replace(draft, text=text), placing


def _word_before(words: Sequence[Word], start: int) -> Word | None:
    return next((word for word in words if word.end == start - 1), None)


def _own_negator(writer: Writer, text: str, match: TermMatch, placing: Placing) -> Edit | None:
    """The removal of the "nicht" of "nicht erlaubt", for a term that says no by itself. It would reverse the sense."""
    source_lang, lang = writer.brief.source_lang, writer.brief.target_lang
    if match.word_class == "noun" or not negators(match.source, source_lang) or negators(placing.old, lang):
        return None
    given, written = (
        [each for each in negators(*side) or () if each.is_plain]
        for side in ((writer.sentence.text, source_lang), (text, lang))
    )
    if len(written) <= len(given):
        return None
    nearest = min(written, key=lambda negator: abs(negator.start - placing.start))
    is_bare = language(lang).pattern("(?&bare_negator)").fullmatch(nearest.word)
    return Edit.fixed(nearest.start, nearest.start + len(nearest.word) + bool(is_bare), "")
