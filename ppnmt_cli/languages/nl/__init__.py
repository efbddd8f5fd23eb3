"""Dutch."""

from ppnmt_cli.languages.language import Language


class Dutch(Language):
    endings = ("s", "e", "n", "en")
    infinitive = r"\w+en$"
    forms_compounds = True
