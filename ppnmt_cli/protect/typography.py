"""A finished sentence as the target locale writes it."""

from collections.abc import Iterable

import regex

from ppnmt_cli.languages.conventions import NO_BREAK, NO_BREAKS, as_the_client_writes, conventions
from ppnmt_cli.languages.words import LETTERS
from ppnmt_cli.protect.figures import is_figure, place_currencies, space_percent, write_figures
from ppnmt_cli.protect.masked_text import TAGS
from ppnmt_cli.protect.placeholders import AS_WORD
from ppnmt_cli.protect.quotes import write_quotes
from ppnmt_cli.protect.spelled_numbers import spell_again

_MARKS = ":;!?"
# "10:30", "(?)", "::" and ";)" are no punctuation of the sentence.
_BEFORE_MARK = regex.compile(
    rf"(?<=[^\s{_MARKS}(\[«“])(?P<gap>[ {NO_BREAKS}]*+)"
    rf"(?=(?P<mark>[:;])[{TAGS}]*+(?:\s|$)|(?P<mark>[!?])[!?]*+[{TAGS}]*+(?:[\s)\]\"”».,]|$))"
)
_WIDE = r"[\p{Han}\p{Hiragana}\p{Katakana}ー「」『』（）]"
_BRACKETED = regex.compile(r" ?\(([^()]+)\) ?")
# A stop after Latin letters may be an abbreviation's, and a mark inside "1,000" or "10:30" is none of the sentence's.
_NARROW_MARK = regex.compile(
    rf"(?:(?<={_WIDE}[”’{TAGS}]*)(?:[,:;]|[!?]++|\.(?![.\p{{Latin}}\d]))"
    rf"|(?<![.,:;])[,:;!?](?= ?[“‘{TAGS}]*{_WIDE})|(?<!\.)[.!?](?=[”’{TAGS}]*$)) ?"
)


class Typography:
    def __init__(self, source_lang: str, target_lang: str, past_translations: Iterable[str] = ()) -> None:
        """What a client's `past_translations` do throughout outranks the locale's default."""
        self._langs = source_lang, target_lang
        self._source = conventions(source_lang)
        self.conventions = as_the_client_writes(conventions(target_lang), past_translations)

    def write(self, source: str, target: str, is_console: bool = False) -> str:
        """Both texts have mask characters for what is protected. A console's message shows values as they are typed."""
        if any(map(str.isdigit, source)):
            spelled = spell_again(source, target, *self._langs)
            target = self._numbers(source, spelled, is_console)
        if not is_console or self.conventions.has_house_quotes or not source.replace(AS_WORD, "").isascii():
            target = write_quotes(source, target, self.conventions)
        target = _BEFORE_MARK.sub(lambda found: self._gap(found, source), target)
        if self.conventions.wide_marks and not is_console:
            target = _widened(target, self.conventions.wide_marks)
        if self.conventions.replaced_letters:
            old, new = self.conventions.replaced_letters
            # A name or a street that was copied keeps its spelling.
            target = LETTERS.sub(lambda word: word[0] if word[0] in source else word[0].replace(old, new), target)
        return target

    def write_wordless(self, text: str) -> str:
        """What the model is not asked about, such as an amount in a table's cell."""
        return self._numbers(text, text) if any(map(str.isdigit, text)) and is_figure(text, self._langs[0]) else text

    def _numbers(self, source: str, target: str, is_console: bool = False) -> str:
        old, new = self._source.notation, self.conventions.notation
        if not old or not new:
            return target
        target = write_figures(source, target, old, new, is_console, self._langs[0])
        target = place_currencies(target, old, new, self._langs[1])
        return space_percent(target, always=new.spaces_percent and not is_console)

    def _gap(self, found: regex.Match[str], source: str) -> str:
        gap, mark = found["gap"], found["mark"]
        if mark in self.conventions.spaced_marks:
            return gap if len(gap) == 1 and gap != " " else NO_BREAK
        is_the_authors = f" {mark}" in source and not self._source.spaced_marks
        return gap if is_the_authors else ""


def _widened(text: str, wide_marks: str) -> str:
    """Opus-MT was trained on Chinese and Japanese whose punctuation had been folded to ASCII."""
    if not regex.search(_WIDE, text):
        return text
    wide = str.maketrans(",.:;!?()", wide_marks)

    def bracketed(found: regex.Match[str]) -> str:
        is_in_wide_text = regex.search(_WIDE, text[max(0, found.start() - 1) : found.end()])
        return f"（{found[1]}）" if is_in_wide_text else found[0]

    return _NARROW_MARK.sub(lambda mark: mark[0].strip().translate(wide), _BRACKETED.sub(bracketed, text))
