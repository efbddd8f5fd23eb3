"""French."""

from ppnmt_cli.languages.language import Language


class French(Language):
    collectives = ("clientèle", "patientèle", "personnel", "public")
    endings = ("s", "x", "e", "es")
    paradigms = (("al", "ale", "aux", "ales"), ("if", "ive", "ifs", "ives"), ("e", "", "es", "s"))
    infinitive = r"^(?:se |s['’])?\w+(?:er|ir|re)\b"
    has_prepositions_in_terms = True
