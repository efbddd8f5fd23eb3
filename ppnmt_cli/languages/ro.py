"""Romanian."""

from ppnmt_cli.languages.facts import Language


class Facts(Language):
    endings = ("a", "e", "i", "ul", "ului", "le", "lor", "ii", "ilor", "uri", "urile")
    infinitive = r"^a "
    has_prepositions_in_terms = True
