"""Romanian."""

from ppnmt_cli.languages.facts import Language


class Facts(Language):
    endings = ("a", "e", "i", "ul", "ului", "le", "lor", "ii", "ilor", "uri", "urile")
    infinitive = r"^a "
    has_prepositions_in_terms = True
    number_words = (
        r"zero un|o\b|prim doi|două trei patru cinci [șş]ase [șş]apte opt nouă zece unsprezece do(?:i|uă)sprezece"
        " treisprezece paisprezece cincisprezece [șş]aisprezece [șş]aptesprezece optsprezece nouăsprezece douăzeci"
        " treizeci patruzeci cincizeci [șş]aizeci [șş]aptezeci optzeci nouăzeci sută"
    )
