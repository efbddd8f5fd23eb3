"""Italian."""

from ppnmt_cli.languages.persons import in_other_form
from ppnmt_cli.languages.romance import Romance
from ppnmt_cli.languages.romance.clitics import splits

_POLITE_REFLEXIVES = {"ti": "si", "te": "se"}


class Italian(Romance):
    def joined_order(self, word: str, old: str, new: str) -> str | None:
        """A polite order has its pronouns before it: "toglitelo" becomes "se lo tolga"."""
        for verb, pronouns in splits(word, "it") if old == "order" else ():
            if other := in_other_form(verb, old, new, "it"):
                moved = [_POLITE_REFLEXIVES.get(pronoun, pronoun) for pronoun in pronouns]
                return " ".join([*moved, other]).replace("glie ", "glie")
        return None
