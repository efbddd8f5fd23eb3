"""The header of a gettext catalogue, and the plural forms that it declares."""

import codecs
import gettext
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from babel import UnknownLocaleError
from babel.messages.plurals import get_plural

from ppnmt_cli.languages.conventions import conventions

_TEMPLATE_VALUE = re.compile(r"^$|PACKAGE VERSION|YEAR-MO-DA|FULL NAME|LL@li\.org|^ENCODING$")
_NUMBERS_TRIED = range(1000)


class Plurals(NamedTuple):
    count: int  # type: ignore[assignment]
    singular: int | None
    """The slot for 1, unless the language has only one slot."""
    plural: int
    """The slot for most numbers, which is not the second where zero or two has a form of its own."""
    singular_is_shared: bool
    """Whether other numbers use the slot for 1 too, as 0 does in French and 21 in Russian."""
    examples: tuple[int | None, ...] = ()
    """For each slot, the first number that it serves. One for fractions has none."""


def declared_charset(data: bytes) -> str | None:
    """The header's encoding. Templates leave it open, and editors resave as UTF-8 with a byte-order mark."""
    found = re.search(rb'Content-Type:[^"\n]*charset=(utf-8|(?:iso|cp|windows|koi|euc|gb|big|shift)[\w-]+)', data, re.I)
    return found[1].decode() if found and not data.startswith(codecs.BOM_UTF8) else None


def parse_header(text: str) -> dict[str, str]:
    fields = (line.partition(":") for line in text.split("\n") if line.strip())
    return {key.strip(): value.strip() for key, _, value in fields}


def parse_plurals(forms: str) -> Plurals | None:
    found = re.search(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)", forms)
    if found:
        with suppress(ValueError, ZeroDivisionError):
            slots = list(map(gettext.c2py(found[2].strip()), _NUMBERS_TRIED))
            count = int(found[1])
            examples = tuple(slots.index(slot) if slot in slots else None for slot in range(count))
            return Plurals(count, slots[1] if count > 1 else None, mode(slots), slots.count(slots[1]) > 1, examples)
    return None


def complete_header(header: dict[str, str], name: str, target_lang: str, is_template: bool) -> dict[str, str]:
    """Fill in what a template leaves open, as `msginit --no-translator` does."""
    defaults = {
        "Project-Id-Version": Path(name).stem,
        "PO-Revision-Date": header.get("POT-Creation-Date") or datetime.now(UTC).strftime("%Y-%m-%d %H:%M%z"),
        "Last-Translator": "Automatically generated",
        "Language-Team": "none",
        "Language": target_lang.replace("-", "_"),
        "MIME-Version": "1.0",
        "Content-Transfer-Encoding": "8bit",
    }
    stale = ("Language", "Language-Team") if is_template else ()
    filled = {
        key: value for key, value in defaults.items() if key in stale or _TEMPLATE_VALUE.search(header.get(key, ""))
    }
    if is_template or not parse_plurals(header.get("Plural-Forms", "")):
        filled["Plural-Forms"] = _plural_forms(filled.get("Language") or header["Language"])
    return header | filled | {"Content-Type": "text/plain; charset=UTF-8"}


def _plural_forms(language: str) -> str:
    if rule := conventions(language.partition("@")[0]).two_plural_forms:
        return f"nplurals=2; plural=({rule});"
    for locale in (language, re.split("[-_@]", language)[0]):
        with suppress(UnknownLocaleError, ValueError):
            return get_plural(locale).plural_forms
    return get_plural("en").plural_forms
