"""French."""

from ppnmt_cli.languages.facts import Language


class Facts(Language):
    endings = ("s", "x", "e", "es")
    paradigms = (("al", "ale", "aux", "ales"), ("if", "ive", "ifs", "ives"), ("e", "", "es", "s"))
    infinitive = r"^(?:se |s['’])?\w+(?:er|ir|re)\b"
    has_prepositions_in_terms = True
    number_words = (
        "zéro un|premi deux|second|doubl trois quatr cinq six sept huit neu[fv] dix onz douz treiz quatorz quinz"
        " seiz dix-sept dix-huit dix-neu vingt trent quarant cinquant soixant soixante-dix quatre-vingt"
        " quatre-vingt-dix cent"
    )
