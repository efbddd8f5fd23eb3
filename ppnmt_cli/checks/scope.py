"""What the checks cover for a language pair and a model, and what they leave to a person."""

from typing import NamedTuple

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.opposites import has_opposites


class Scope(NamedTuple):
    source_lang: str
    target_lang: str
    reads: bool
    """Whether a model looked for omissions and additions."""

    def line(self) -> str:
        langs = self.source_lang, self.target_lang
        known = {
            "numbers": True,
            "placeholders": True,
            "negation": all(language(lang).has_words("negator") for lang in langs),
            "names": all(language(lang).keeps_names for lang in langs),
            "opposites": all(map(has_opposites, langs)),
            "must and may": all(language(lang).has_words("must") for lang in langs),
            "spelling": language(self.target_lang).is_spell_checked,
            "omissions": self.reads,
            "dates such as 03/04": False,
            "grammar": False,
            "the sense of a fluent sentence": False,
        }
        checked, unchecked = (", ".join(name for name in known if known[name] is wanted) for wanted in (True, False))
        return f"Checked for {' → '.join(langs)}: {checked}. Not checked: {unchecked}."
