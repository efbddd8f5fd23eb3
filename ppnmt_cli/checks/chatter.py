"""Signs that a language model did not translate, but answered, chatted, or repeated its prompt."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

import regex

from ppnmt_cli.checks.wording import weighted_length
from ppnmt_cli.languages.codes import base_language, language_name, script_of
from ppnmt_cli.languages.frequencies import frequency, is_foreign, word_frequencies
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.words import WORD, fold
from ppnmt_cli.segments import Check, Finding, Pair
from ppnmt_cli.thresholds import CHECKS

_FLUENT_IN = ("en", "de", "fr", "es", "it", "pt", "nl", "ru")
"""The languages that models slip into, besides those that their script gives away."""
_CLEARLY = 25
"""How many times commoner a word is in one language than in another, if it tells them apart."""
_SCRIPTS = {"Hans": ["Han"], "Hant": ["Han"], "Jpan": ["Han", "Hira", "Kana"], "Kore": ["Hang", "Han"]}
_QUESTION = regex.compile(r"[?？؟;՞፧]")
_ENDS_AS_QUESTION = regex.compile(r"[?？؟]\W*$")
_ASIDE = regex.compile(r"[:：](?!\d)|[(（]|\p{STerm}\W*\s\W*\p{L}|[。！？]\W*\p{L}")
"""What sets a preamble or a remark apart from a sentence."""
_RUNNING_WORD = regex.compile(r"(?<=^|\s)\p{Ll}{3,}(?=[.,;:?!]*(?:\s|$))")
_QUOTATION = regex.compile(r"[\"“„«»‘`(\[].*?[\"”“«»’`)\]]")


def check_chatter(
    source: str, target: str, source_lang: str, lang: str, shown: Sequence[Pair] = (), wanted: Iterable[str] = ()
) -> list[Finding]:
    """One finding at most. `shown` are the examples and the context in the prompt, and `wanted` the client's words."""
    signs = (
        *_wrong_script(source, target, lang),
        *_wrong_language(source, target, source_lang, lang),
        *_copied(source, target, shown),
        *_answered(source, target, source_lang, lang),
        *_names_the_language(source, target, source_lang, lang),
        *_names_the_task(source, target, source_lang),
        *_padded(source, target),
        *_copied_order(source, target, source_lang, lang),
        *_stray_words(source, target, source_lang, lang, (*wanted, *(pair.target for pair in shown))),
    )
    return [Finding(Check.CHATTER, message) for message in signs[:1]]


def _wrong_script(source: str, target: str, lang: str) -> Iterator[str]:
    """Names, codes and units are written in Latin letters anywhere."""
    own, alien = _scripts(lang)
    new = " ".join(word for word in WORD.findall(target) if word.isalpha() and word not in source)
    if alien.search(new) or (new and not own.search(target)):
        yield f"the model did not write in the script of {language_name(lang)}"


@cache
def _scripts(lang: str) -> tuple[regex.Pattern[str], regex.Pattern[str]]:
    """Patterns for a letter of the language's script, and for a word in any other but Latin."""
    script = script_of(lang)
    own = "".join(rf"\p{{scx={name}}}" for name in _SCRIPTS.get(script, [script])) if script else r"\p{L}"
    return regex.compile(f"[{own}]"), regex.compile(rf"[^\P{{L}}\p{{Latin}}{own}]{{2}}")


def _wrong_language(source: str, target: str, source_lang: str, lang: str) -> Iterator[str]:
    """Each word votes between the target language and one other. The source's names do not."""
    if not word_frequencies(lang):
        return
    given = set(WORD.findall(fold(source)))
    words = [word for word in WORD.findall(target) if word.isalpha() and (word.islower() or fold(word) not in given)]
    for other in dict.fromkeys((base_language(source_lang), *_FLUENT_IN)):
        foreign = [word for word in words if is_foreign(word, other, lang, _CLEARLY)]
        native = [word for word in words if is_foreign(word, lang, other, _CLEARLY)]
        # A model chats in the language of its prompt, or of the source.
        is_chatty = other in (_FLUENT_IN[0], base_language(source_lang))
        new = {fold(word) for word in foreign} - given
        if len(foreign) > max(len(native), 0 if is_chatty else 1) or (is_chatty and len(new) > 1):
            yield f"the model wrote {language_name(other)}: “{' '.join(foreign[:5])}”"
            return


def _stray_words(source: str, target: str, source_lang: str, lang: str, wanted: Iterable[str]) -> Iterator[str]:
    """A lone everyday word of the source in the translation. Titles, codes, quotations and loans may stay."""
    given, written = (_RUNNING_WORD.findall(_QUOTATION.sub(" ", text)) for text in (source, target))
    if not (word_frequencies(lang) and (copied := [word for word in written if word in given])):
        return
    titles = set(pairwise(WORD.findall(source))) & set(pairwise(WORD.findall(target)))
    allowed = set(WORD.findall(fold(" ".join(wanted)))).union(*titles)
    for word in copied:
        is_everyday = word not in allowed and frequency(word, source_lang) > CHECKS.no_jargon
        if is_everyday and is_foreign(word, source_lang, lang, CHECKS.no_loan) and word not in word_forms(lang):
            yield f"the model left “{word}” in {language_name(source_lang)}"


def _copied_order(source: str, target: str, source_lang: str, lang: str) -> Iterator[str]:
    """A first word's capital does not make it a name, if it is the verb of an order."""
    given, written = (WORD.findall(text) for text in (source, target))
    if len(given) < 2 or given[0] not in written[:1] or given == written or not given[0].istitle():
        return
    verb = given[0].lower()
    is_alien = word_frequencies(lang) and is_foreign(verb, source_lang, lang, _CLEARLY) and verb not in word_forms(lang)
    if is_alien and 0 in language(source_lang).address_starts(source, "order"):
        yield f"the model left “{given[0]}” in {language_name(source_lang)}"


def _copied(source: str, target: str, shown: Iterable[Pair]) -> Iterator[str]:
    said, words = (WORD.findall(fold(text)) for text in (source, target))
    for pair in shown:
        if words and WORD.findall(fold(pair.target)) == words and WORD.findall(fold(pair.source)) != said:
            yield f"this repeats the translation of another sentence, “{pair.source}”"


def _answered(source: str, target: str, source_lang: str, lang: str) -> Iterator[str]:
    if _ENDS_AS_QUESTION.search(source) and not _QUESTION.search(target) and not language(lang).omits_question_mark:
        yield "the source is a question, and this may be an answer to it"
    elif _ENDS_AS_QUESTION.search(target) and source.endswith((".", "!")) and not _QUESTION.search(source):
        yield "this is a question, and the source is none"


def _names_the_language(source: str, target: str, source_lang: str, lang: str) -> Iterator[str]:
    """The prompt names it. A source does so too with the name's first letters, as "Spain" may for "español"."""
    own, given = (fold(language_name(lang, written_in)) for written_in in (lang, source_lang))
    is_in_source = regex.search(r"\b\L<starts>", fold(source), starts=(own[:3], given[:3]))
    if own in WORD.findall(fold(target)) and not is_in_source:
        yield f"the model speaks of {language_name(lang)}, and the source does not"


def _names_the_task(source: str, target: str, source_lang: str) -> Iterator[str]:
    own = language(source_lang)
    if not own.has_words("translating") or own.pattern("(?i)(?&translating)|(?&like_translating)").search(source):
        return
    if any(language(each).pattern(r"(?i)\b(?&translating)").search(target) for each in _FLUENT_IN):
        yield "the model speaks of translating, and the source does not"


def _padded(source: str, target: str) -> Iterator[str]:
    has_aside = len(_ASIDE.findall(target)) > len(_ASIDE.findall(source))
    is_long = weighted_length(target) > CHECKS.padded * weighted_length(source) + CHECKS.padded_slack
    if has_aside and (is_long or target.endswith((":", "："))):
        yield "the model may have added words of its own"
