"""Portuguese."""

from ppnmt_cli.languages.facts import Language


class Facts(Language):
    paradigms = (("o", "a", "os", "as"), ("ao", "oes"), ("al", "ais"))
    infinitive = r"^\w+[aeioô]r\b"
    has_prepositions_in_terms = True
    number_words = (
        "zero um|primeir dois|duas|segund três|terceir quatro|quart cinco|quint seis|sext sete|sétim oit nove|non"
        " dez onze doze treze catorze|quatorze quinze dez[ae]ss?eis dez[ae]ss?ete dezoito dez[ae]nove vinte trinta"
        " quarenta cinquenta sessenta setenta oitenta noventa cem"
    )
