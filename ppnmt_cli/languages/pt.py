"""Portuguese."""

from ppnmt_cli.languages.facts import Language


class Facts(Language):
    paradigms = (("o", "a", "os", "as"), ("ao", "oes"), ("al", "ais"))
    infinitive = r"^\w+[aeioô]r\b"
    has_prepositions_in_terms = True
