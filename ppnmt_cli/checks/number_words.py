"""Numbers that are written as words."""

from functools import cache

import regex

from ppnmt_cli.text.lemmas import base_language

# From 0 to 20, then the tens to 100. Each entry is a pattern for the beginning of a word.
_CARDINALS = {
    "en": r"zero|no\b one|an?\b|first|once|single two|second|twice|both|double three|third|triple four|quarter"
    " five|fifth six seven eight nine|ninth ten eleven twel thirteen fourteen fifteen sixteen seventeen eighteen"
    " nineteen twent thirt fort fift sixt sevent eight ninet hundred",
    "de": "null|kein ein|erst zwei|beide|doppel drei|dritt vier fünf sechs sieb acht neun zehn elf zwölf dreizehn"
    " vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig"
    " neunzig (?:ein)?hundert",
    "fr": "zéro un|premi deux|second|doubl trois quatr cinq six sept huit neu[fv] dix onz douz treiz quatorz quinz seiz"
    " dix-sept dix-huit dix-neu vingt trent quarant cinquant soixant soixante-dix quatre-vingt quatre-vingt-dix cent",
    "es": "cero un|primer dos|segund tres|tercer cuatro|cuart cinco|quint seis|sext siete|séptim ocho|octav nueve|noven"
    " diez|décim once doce trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte treinta cuarenta"
    " cincuenta sesenta setenta ochenta noventa cien",
    "it": "zero un|prim due|second tre|terz quattro|quart cinque|quint sei|sest sett ott nove|non dieci|decim undic"
    " dodic tredic quattordic quindic sedic diciassett diciott diciannov vent trent quarant cinquant sessant settant"
    " ottant novant cent",
    "pt": "zero um|primeir dois|duas|segund três|terceir quatro|quart cinco|quint seis|sext sete|sétim oit nove|non dez"
    " onze doze treze catorze|quatorze quinze dez[ae]ss?eis dez[ae]ss?ete dezoito dez[ae]nove vinte trinta quarenta"
    " cinquenta sessenta setenta oitenta noventa cem",
    "nl": "nul een|één|eerst twee drie|derde vier vijf zes zeven acht negen tien elf twaalf dertien veertien vijftien"
    " zestien zeventien achttien negentien twintig dertig veertig vijftig zestig zeventig tachtig negentig honderd",
    "ro": r"zero un|o\b|prim doi|două trei patru cinci [șş]ase [șş]apte opt nouă zece unsprezece do(?:i|uă)sprezece"
    " treisprezece paisprezece cincisprezece [șş]aisprezece [șş]aptesprezece optsprezece nouăsprezece douăzeci treizeci"
    " patruzeci cincizeci [șş]aizeci [șş]aptezeci optzeci nouăzeci sută",
}
_VALUES = [*range(21), *range(30, 101, 10)]
_ALWAYS_SPELLED = 12


def is_spelled_out(value: int, text: str, lang: str) -> bool:
    """Without a word list for the language, any number that style guides spell out may be."""
    if base_language(lang) not in _CARDINALS:
        return value <= _ALWAYS_SPELLED
    pattern = _patterns(base_language(lang)).get(value)
    return bool(pattern and regex.search(rf"(?i)\b(?:{pattern})", text))


@cache
def _patterns(lang: str) -> dict[int, str]:
    return dict(zip(_VALUES, _CARDINALS[lang].split(), strict=True))
