"""The last touches to a restored sentence, in order: its edges, its typography, its escapes and its access keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import regex

from ppnmt_cli.languages.conventions import conventions
from ppnmt_cli.protect.access_keys import place_access_key
from ppnmt_cli.protect.endings import follow_edges, keep_dashes, keep_no_breaks
from ppnmt_cli.protect.escapes import Escapes
from ppnmt_cli.protect.masked_text import hide
from ppnmt_cli.protect.placeholders import AS_WORD
from ppnmt_cli.protect.typography import Typography

_COULD_BE_RESTYLED = regex.compile(r"[\d\"“”„«»:;!?]|\.$")


@dataclass(frozen=True)
class Finishing:
    source: str
    """The sentence without its escapes and access keys."""
    items: Mapping[str, str]
    """Its placeholders and tags, each with its mask character."""
    verbatim: tuple[str, ...]
    """Its codes, keywords and quoted values."""
    access_keys: tuple[str, ...]
    escapes: Escapes
    source_lang: str
    target_lang: str
    typography: Typography | None
    is_console: bool

    def apply(self, text: str, terms: Iterable[str], lost: Iterable[str]) -> str:
        """`terms` are written exactly as their glossary has them. What the model `lost` is added at the end."""
        exact = (*self.verbatim, *filter(_COULD_BE_RESTYLED.search, terms))
        mask_characters = {**dict.fromkeys(exact, AS_WORD), **self.items}
        source, target = hide(self.source, mask_characters).text, hide(text, mask_characters)
        written = keep_dashes(source, follow_edges(source, target.text, self.source_lang, self.target_lang))
        if self.typography:
            written = self.typography.write(source, written, self.is_console)
        written = keep_no_breaks(source, written, conventions(self.source_lang).spaced_marks)

        target = hide(" ".join(filter(None, [target.show(written), *lost])), self.items)
        text = target.show(self.escapes.apply(target.text, hide(self.source, self.items).text))
        if not self.access_keys:
            return text
        target = hide(text, {**dict.fromkeys(self.verbatim, AS_WORD), **self.items})
        written = target.text
        # An ampersand that the model wrote would be read as a second key.
        if self.access_keys[0][0] == "&" and "&" not in source:
            written = regex.sub("&+", "&&", written)
        for key in self.access_keys:
            written = place_access_key(written, key)
        return target.show(written)
