"""Dutch."""

from ppnmt_cli.languages.facts import Language


class Facts(Language):
    endings = ("s", "e", "n", "en")
    infinitive = r"\w+en$"
    forms_compounds = True
