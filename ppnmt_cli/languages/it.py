"""Italian."""

from ppnmt_cli.languages.facts import Language


class Facts(Language):
    paradigms = (("o", "a", "i", "e"),)
    infinitive = r"^\w+(?:[aeir]re|rsi)\b"
    has_prepositions_in_terms = True
    number_words = (
        "zero un|prim due|second tre|terz quattro|quart cinque|quint sei|sest sett ott nove|non dieci|decim undic"
        " dodic tredic quattordic quindic sedic diciassett diciott diciannov vent trent quarant cinquant sessant"
        " settant ottant novant cent"
    )
