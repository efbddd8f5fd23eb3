"""Dutch."""

from ppnmt_cli.languages.facts import Language


class Facts(Language):
    endings = ("s", "e", "n", "en")
    infinitive = r"\w+en$"
    forms_compounds = True
    number_words = (
        "nul een|één|eerst twee drie|derde vier vijf zes zeven acht negen tien elf twaalf dertien veertien vijftien"
        " zestien zeventien achttien negentien twintig dertig veertig vijftig zestig zeventig tachtig negentig"
        " honderd"
    )
