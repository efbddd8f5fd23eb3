"""Spanish."""

from ppnmt_cli.languages.persons import in_other_form, readings
from ppnmt_cli.languages.romance import Romance
from ppnmt_cli.languages.romance.clitics import joined_in_spanish, splits
from ppnmt_cli.languages.romance.subjects import may_be_reflexive


class Spanish(Romance):
    def joined_order(self, word: str, old: str, new: str) -> str | None:
        for verb, pronouns in splits(word, "es"):
            if (other := in_other_form(verb, old, new, "es")) and (joined := _other_pronouns(verb, pronouns, old)):
                return joined_in_spanish(other, joined)
        return None


def _other_pronouns(verb: str, pronouns: list[str], old: str) -> list[str] | None:
    """Those of the other register, or None if they do not go with an order in the form `old`."""
    own, other = ("te", "se") if old == "order" else ("se", "te")
    if pronouns[0] == "se" and len(pronouns) > 1:  # It stands for "le", as in "dígaselo".
        return pronouns
    if pronouns[0] != own:
        return None if pronouns[0] == other else pronouns
    is_impersonal = own == "se" and not any(may_be_reflexive(each, "es") for each, _ in readings(verb, "es"))
    return None if is_impersonal else [other, *pronouns[1:]]
