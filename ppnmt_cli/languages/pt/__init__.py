"""Portuguese."""

from ppnmt_cli.languages.language import Language


class Portuguese(Language):
    paradigms = (("o", "a", "os", "as"), ("ao", "oes"), ("al", "ais"))
    infinitive = r"^\w+[aeioô]r\b"
    has_prepositions_in_terms = True
