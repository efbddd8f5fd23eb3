"""French."""

from ppnmt_cli.languages.data_files import word_table
from ppnmt_cli.languages.fr import references
from ppnmt_cli.languages.romance import Romance


class French(Romance):
    referring = staticmethod(references.reference_choices)

    def may_be_noun(self, term: str) -> bool:
        return term.split(" ")[0] in word_table("fr", "nouns")
