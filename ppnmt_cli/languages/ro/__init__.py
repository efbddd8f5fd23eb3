"""Romanian."""

from ppnmt_cli.languages.language import Language


class Romanian(Language):
    endings = ("a", "e", "i", "ul", "ului", "le", "lor", "ii", "ilor", "uri", "urile")
    infinitive = r"^a "
    has_prepositions_in_terms = True
