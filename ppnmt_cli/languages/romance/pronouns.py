"""A pronoun in the gender of its noun, with the participles and adjectives that agree with it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ppnmt_cli.edits import Edit
from ppnmt_cli.languages.data_files import read_data, word_list, word_table
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.mentions import Thing
from ppnmt_cli.languages.persons import readings
from ppnmt_cli.languages.placings import cased_like
from ppnmt_cli.languages.romance.agreement import RomanceTerm
from ppnmt_cli.languages.romance.determiners import SLOTS, Slot, determiners_of
from ppnmt_cli.languages.romance.words import adjective_forms, is_adjective, plain, precedes_its_noun
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import Word


def referring(text: str, word: Word, noun: str, pronoun: Thing, lang: str) -> list[Edit] | None:
    term, words, is_subject = RomanceTerm.of(noun, lang), tag(text, lang), pronoun.is_subject
    if len(gender := term.genders()) != 1:
        return None
    data, at = read_data(lang, "pronoun_forms"), words.index(word)
    if (owned := _possessive(words[max(at - 1, 0) : at + 1], (gender, term.is_plural), lang)) is not None:
        return owned
    # A pronoun may be joined to its verb: "sont-ils", "prends-le".
    written = next((each for each in _endings(plain(word)) if _rows(data, each)), "")
    after = words[at + 1 :]
    is_article = written == plain(word) and determiners_of(written, lang) and after and _opens_noun(after[0], lang)
    if not written or is_article:
        return None
    row = _rows(data, written)[0]
    plural = row.index(written) > 1
    if len(row) > 2 and (plural != term.is_plural or pronoun.is_plural not in (None, plural)):
        return None
    slot = gender, plural
    form = row[SLOTS.index(slot)]
    own = Edit.fixed(word.end - len(written), word.end, cased_like(word.text[-len(written) :], form))
    if at and plain(before := words[at - 1]) in ("si", "s'") and form.startswith(("il", "elle")):
        joined = f"s'{form}" if form.startswith("il") else f"si {form}"
        own = Edit.fixed(before.start, word.end, cased_like(before.text, joined))
    verbs = _auxiliaries(words[max(at - 1, 0) :] if is_subject else after, slot, is_subject, lang)
    if is_subject and written != plain(word):
        verbs = _agreeing(after, slot, lang) if _is_copula(plain(word).split("-")[0], lang) else verbs
    floating = _floating(after[:4], slot, lang) if is_subject and plural else []
    return sorted([*([own] if form != written else []), *verbs, *floating], key=lambda edit: edit.start)


def in_gender(word: str, gender: str, lang: str) -> str | None:
    forms = adjective_forms(word, lang) if is_adjective(word, lang) else {}
    return next((forms.get((gender, plural)) for (_, plural), form in forms.items() if form == word), None)


def _floating(words: Sequence[Word], slot: Slot, lang: str) -> list[Edit]:
    """The "tous" of "ils sont tous là", but not that of "ils viennent tous les jours"."""
    forms = read_data(lang, "pronoun_forms").get("floating", [])
    found = (word for word, after in pairwise(words) if word.text in forms and not determiners_of(plain(after), lang))
    return [Edit.fixed(each.start, each.end, form) for each in found if (form := forms[slot[0] == "f"]) != each.text]


def _possessive(words: Sequence[Word], slot: Slot, lang: str) -> list[Edit] | None:
    """For an article and the word after it, if they are a pronoun such as "la mienne"."""
    written = " ".join(map(plain, words))
    for row in read_data(lang, "pronoun_forms").get("possessives", ()):
        if written in (forms := row.split(", ")):
            form = forms[SLOTS.index(slot)]
            return [Edit.fixed(words[0].start, words[-1].end, cased_like(words[0].text, form))] * (form != written)
    return None


def _endings(word: str) -> list[str]:
    return [word, word.rpartition("-")[2]]


def _rows(data: dict[str, list[str]], written: str) -> list[list[str]]:
    rows = (row.split() for kind in ("pronouns", "partitives", "elided") for row in data.get(kind, ()))
    return [row for row in rows if written in row]


def _opens_noun(word: Word, lang: str) -> bool:
    """The "le" of "le garde" is taken for a pronoun, since only its source's pronoun leads here."""
    is_verb = readings(plain(word).split("-")[0], lang) or plain(word).endswith(("er", "ir", "re", "ant"))
    return word.text.isalpha() and not is_verb and not is_function_word(word.text, lang)


def _is_noun(word: Word, lang: str) -> bool:
    return word.text in word_table(lang, "nouns") and not is_function_word(word.text, lang)


def _is_copula(word: str, lang: str) -> bool:
    return word in word_list(lang, "be") or lemma(word, lang) in word_list(lang, "copulas")


def _auxiliaries(words: Sequence[Word], slot: Slot, is_subject: bool, lang: str) -> Iterator[Edit]:
    """A subject's words follow a copula, and an object's participle follows "avoir"."""
    have = word_list(lang, "have")
    for at, word in enumerate(words):
        if _is_copula(plain(word), lang) if is_subject else plain(word).split("-")[0] in have:
            yield from _agreeing(words[at + 1 :], slot, lang)
            return
        is_break = word.text in (",", "que", "qui", "qu'", "et", "mais") and at > 0
        if is_break or not is_subject:
            return


def _agreeing(words: Sequence[Word], slot: Slot, lang: str) -> Iterator[Edit]:
    """The adjectives and participles up to the first word that is neither, nor an adverb."""
    between = {*word_list(lang, "adverbs"), *read_data(lang, "pronoun_forms").get("floating", [])}
    for at, word in enumerate(words):
        if word.text in between or word.text.endswith("ment"):
            continue
        is_before_verb = any(each.text.endswith(("er", "ir")) for each in words[at + 1 : at + 2] if word.text == "fait")
        # The "bon" of "bon marché" belongs to its own noun.
        has_noun = precedes_its_noun(word.text) and any(_is_noun(each, lang) for each in words[at + 1 : at + 2])
        forms = adjective_forms(word.text, lang) if is_adjective(word.text, lang) else {}
        if not forms or is_before_verb or has_noun:
            return
        if forms[slot] != word.text:
            yield Edit.fixed(word.start, word.end, forms[slot])
