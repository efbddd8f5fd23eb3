"""Spanish."""

from ppnmt_cli.languages.facts import Language


class Facts(Language):
    paradigms = (("o", "a", "os", "as"), ("z", "ces"))
    infinitive = r"^\w+[aeií]r(?:se)?\b"
    has_prepositions_in_terms = True
    number_words = (
        "cero un|primer dos|segund tres|tercer cuatro|cuart cinco|quint seis|sext siete|séptim ocho|octav"
        " nueve|noven diez|décim once doce trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte"
        " treinta cuarenta cincuenta sesenta setenta ochenta noventa cien"
    )
