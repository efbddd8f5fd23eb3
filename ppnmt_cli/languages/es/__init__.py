"""Spanish."""

from ppnmt_cli.languages.language import Language


class Spanish(Language):
    paradigms = (("o", "a", "os", "as"), ("z", "ces"))
    infinitive = r"^(?:\w+[aeií]|i)r(?:se)?\b"
    has_prepositions_in_terms = True
