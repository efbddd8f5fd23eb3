"""Italian."""

from ppnmt_cli.languages.language import Language


class Italian(Language):
    paradigms = (("o", "a", "i", "e"),)
    infinitive = r"^\w+(?:[aeir]re|rsi)\b"
    has_prepositions_in_terms = True
