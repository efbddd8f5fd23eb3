"""Matching a user's language to the tags that a multilingual model knows: `pol`, `cmn_Hant`, `deu_Latn`."""

from collections.abc import Iterable
from functools import cache

from ppnmt_cli.languages.codes import base_language

_MEANINGS = {
    # Codes that no standard has, or that the standard reads otherwise than the models do.
    "pob": "pt-BR",
    "mol": "ro-MD",
    "ns": "nso",
    "kor_Hang": "ko",
}
_SAME_LANGUAGE = {"nb": "no"}


def closest_tag(language: str, tags: Iterable[str], any_script: bool = False) -> str | None:
    """The tag for this language and script, in its region if there is a choice. A related language never does."""
    import langcodes

    if not (wanted := _meaning(language)):
        return None
    own = {tag: meaning for tag in tags if (meaning := _meaning(tag)) and _primary(meaning) == _primary(wanted)}
    asked = langcodes.Language.get(wanted)

    def distance(tag: str) -> tuple[bool, int, int, str]:
        offered = langcodes.Language.get(own[tag])
        is_other_script = offered.maximize().script != asked.maximize().script
        # Plain "pt" is the model's plain Portuguese, although most of its speakers are Brazilian.
        if offered.territory and not asked.territory:
            gap = 100
        elif offered.territory and offered.territory == asked.territory:
            gap = -1
        else:
            gap = _regional_gap(wanted, own[tag])
        return is_other_script, gap, -len(tag), tag  # "cmn_Hans" says more than "cmn".

    best = min(own, key=distance, default=None)
    if best is None:
        return None
    is_other_script, *_ = distance(best)
    return None if is_other_script and not any_script else best


def _regional_gap(wanted: str, offered: str) -> int:
    """The tag with no region comes before that of another region."""
    import langcodes

    return langcodes.tag_distance(wanted, offered) + (50 if langcodes.Language.get(offered).territory else 0)


@cache
def _meaning(tag: str) -> str | None:
    import langcodes

    tag = _MEANINGS.get(tag, tag)
    return langcodes.standardize_tag(tag, macro=True) if langcodes.tag_is_valid(tag) else None


def _primary(meaning: str) -> str:
    return _SAME_LANGUAGE.get(base_language(meaning), base_language(meaning))
