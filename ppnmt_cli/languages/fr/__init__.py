"""French."""

from collections.abc import Sequence

from ppnmt_cli.languages.data_files import word_list, word_table
from ppnmt_cli.languages.romance import Romance
from ppnmt_cli.languages.romance.determiners import determiners_of
from ppnmt_cli.languages.romance.words import precedes_its_noun
from ppnmt_cli.languages.words import ClauseWord


class French(Romance):
    def may_be_noun(self, term: str) -> bool:
        return term.split(" ")[0] in word_table("fr", "nouns")

    def follows_subject(self, before: Sequence[str]) -> bool:
        """As in "il produit" and "l'usine produit", but not "le produit" or "un bon produit"."""
        if not before or determiners_of(before[-1], "fr"):
            return False
        is_noun = len(before) == 2 and determiners_of(before[0], "fr") and "noun" in self.word_classes(before[1])
        return before[-1] in word_list("fr", "verbs", "before") or bool(is_noun and not precedes_its_noun(before[-1]))

    def pronouns_without_verb(self, words: Sequence[ClauseWord]) -> list[ClauseWord]:
        """Every form for "tu" ends in s or x."""
        found, clitics = [], word_list("fr", "verbs", "clitics")
        for at, word in enumerate(words):
            if word.text.lower() == "tu" and not (at and words[at - 1].text == "-"):
                verb = next((each.text for each in words[at + 1 :] if each.text not in clitics), "")
                if verb.islower() and not verb.endswith(("s", "x")):
                    found.append(word)
        return found
