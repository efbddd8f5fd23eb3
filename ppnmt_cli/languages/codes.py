"""Language codes and names, as people write them."""

import re
from functools import lru_cache

DEFAULT_SOURCE = "en"
"""The source language where none is named."""

_CODE = re.compile(r"([A-Za-z]{2,3})((?:[-_](?:[A-Za-z]{2}|[A-Za-z]{4}|\d{3}|[Xx]-\w{1,8}))*)")
_OF_TWO_SCRIPTS = {"az", "bs", "sr", "uz"}
"""Office knows these only with their script."""
_RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}


@lru_cache(maxsize=1024)
def language_code(code_or_name: str) -> str | None:
    """The standard tag for "DE_ch", "deu", "German" or "Deutsch (Schweiz)", or None if it is no language."""
    import langcodes

    text = code_or_name.strip()
    if _CODE.fullmatch(text) and langcodes.tag_is_valid(text):
        return langcodes.standardize_tag(text)
    return _code_of_name(re.sub(r"\s*\(.*\)$", "", text))


def _code_of_name(name: str) -> str | None:
    from language_data.names import name_to_code

    code = name_to_code("language", name) if len(name) > 1 else None
    # The look-up also accepts a name followed by anything, which would make "German comment" a language.
    if code is None or (" " in name and name_to_code("language", name.rsplit(" ", 1)[0]) == code):
        return None
    return str(code)


@lru_cache(maxsize=1024)
def same_language(a: str, b: str) -> bool:
    """Whether two codes or names mean one language, whatever the region."""
    first = _primary(a)
    return bool(first) and first == _primary(b)


def _primary(code_or_name: str) -> str:
    primary = re.split("[-_]", code_or_name.strip())[0].lower()
    if len(primary) != 2 or primary in ("iw", "in", "ji", "mo", "tl", "sh"):  # two-letter codes that have a newer form
        primary = (language_code(code_or_name) or language_code(primary) or primary).split("-")[0]
    return {"nb": "no", "cmn": "zh", "arb": "ar"}.get(primary, primary)


@lru_cache(maxsize=1024)
def language_name(code: str, written_in: str = "en") -> str:
    """The name without the region: "German" for "de-CH". An unknown code is returned as it is."""
    import langcodes

    tag = language_code(code)
    return langcodes.Language.get(tag).language_name(written_in) if tag else code


@lru_cache(maxsize=1024)
def full_language_name(code: str) -> str:
    """The English name with the script and region: "Portuguese (Brazil)" for "pt-BR"."""
    import langcodes

    tag = language_code(code)
    return langcodes.Language.get(tag).display_name() if tag else code


@lru_cache(maxsize=1024)
def script_of(code: str) -> str | None:
    """The script that the code names, or else the usual one: "Cyrl" for "ru"."""
    import langcodes

    tag = language_code(code)
    return langcodes.Language.get(tag).maximize().script if tag else None


def is_right_to_left(code: str) -> bool:
    return script_of(code) in _RIGHT_TO_LEFT_SCRIPTS


@lru_cache(maxsize=1024)
def with_region(code: str) -> str:
    """The locale that a code stands for: "de-DE" for "de", "zh-TW" for "zh-Hant", "sr-Latn-RS" for "sr-Latn"."""
    import langcodes

    # Plain "pt" is the models' plain Portuguese, although most of its speakers are Brazilian.
    full = langcodes.Language.get("pt-PT" if code.lower() == "pt" else code).maximize()
    implied = langcodes.Language.make(full.language, territory=full.territory).maximize().script
    names_script = full.script != implied or full.language in _OF_TWO_SCRIPTS
    return "-".join(filter(None, (full.language, full.script if names_script else None, full.territory)))


def base_language(code: str) -> str:
    return code.replace("_", "-").split("-")[0].lower()
