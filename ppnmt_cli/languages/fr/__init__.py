"""French."""

import re
from collections.abc import Sequence

from ppnmt_cli.languages.conjugation import cells_of
from ppnmt_cli.languages.data_files import word_list, word_table
from ppnmt_cli.languages.lemmas import is_known
from ppnmt_cli.languages.persons import in_other_form, readings
from ppnmt_cli.languages.romance import Romance
from ppnmt_cli.languages.romance.determiners import determiners_of, opens_with_vowel
from ppnmt_cli.languages.romance.words import precedes_its_noun
from ppnmt_cli.languages.words import Token, capitalised

_ORDER = re.compile(
    r"(?i)(?P<lead>^|\b(?:et|ou) )(?P<ne>ne |n['’])?(?P<own>vous )?(?P<verb>\w+(?:ez|ites))"
    r"(?P<joined>-\w+)?(?(ne) (?P<pas>pas|plus|jamais))\b"
)


class French(Romance):
    def may_be_noun(self, term: str) -> bool:
        return term.split(" ")[0] in word_table("fr", "nouns")

    def guessed_infinitive(self, form: str, tag: str) -> str:
        """The dictionary takes "garde" for a noun, and "approuvé" for an adjective."""
        of_finite = form.removesuffix("nt").removesuffix("s") + "r"
        if is_known(of_finite, "fr") and cells_of(form, of_finite, "fr"):
            return of_finite
        of_participle = re.sub("ée?s?$", "er", form)
        if of_participle != form and is_known(of_participle, "fr"):
            return of_participle
        return super().guessed_infinitive(form, tag)

    def as_label(self, order: str) -> str | None:
        label = _ORDER.sub(_infinitive, re.sub(r"^Veuillez (vous )?(?=(\w+))", _without_please, order))
        first = re.sub(r"(?i)^(ne (pas|plus|jamais) )?(se |s['’])?", "", label).split(" ")[0].lower()
        return capitalised(label) if "verb" in self.word_classes(first.rstrip(".…:")) else None

    def in_front_of(self, word: str, following: str) -> str:
        """As in "t'aider" and "ton époque", and "ne vas" for "n'allez"."""
        if opens_with_vowel(following, "fr") or following == "y":
            return re.sub(r"(?i)^([mts])a$", r"\1on", re.sub(r"(?i)^([djlmnts]|qu)e$", r"\1'", word))
        return re.sub(r"(?i)^([djmnt]|qu)'$", r"\1e", word)

    def follows_subject(self, before: Sequence[str]) -> bool:
        """As in "il produit" and "l'usine produit", but not "le produit" or "un bon produit"."""
        if not before or determiners_of(before[-1], "fr"):
            return False
        is_noun = len(before) == 2 and determiners_of(before[0], "fr") and "noun" in self.word_classes(before[1])
        return before[-1] in word_list("fr", "before") or bool(is_noun and not precedes_its_noun(before[-1]))

    def pronouns_without_verb(self, words: Sequence[Token]) -> list[Token]:
        """Every form for "tu" ends in s or x, but so do "êtes" and "sommes"."""
        found, clitics = [], word_list("fr", "clitics")
        for at, word in enumerate(words):
            if word.text.lower() != "tu":
                continue
            if at > 1 and words[at - 1].text == "-":
                verb = words[at - 2].text.lower()
            else:
                verb = next((each.text for each in words[at + 1 :] if each.text not in clitics), "")
            if verb.islower() and not _may_be_for_tu(verb):
                found.append(word)
        return found


def _may_be_for_tu(verb: str) -> bool:
    persons = {person for _, person in readings(verb, "fr")}
    return verb.endswith(("s", "x")) and ("2sg" in persons or not persons & {"1pl", "2pl"})


def _reflexive(verb: str) -> str:
    return "s'" if opens_with_vowel(verb, "fr") else "se "


def _without_please(found: re.Match[str]) -> str:
    return _reflexive(found[2]) if found[1] else ""


def _infinitive(order: re.Match[str]) -> str:
    written = order["verb"].lower()
    # The table lacks newer verbs such as "télécharger", and those are all regular.
    regular = written[:-1] + "r"
    verb = in_other_form(written, "polite-order", "infinitive", "fr") or (regular if is_known(regular, "fr") else "")
    if not verb or order["joined"] not in (None, "-vous"):
        return order[0]
    negation = f"ne {order['pas']} " if order["ne"] else ""
    return order["lead"] + negation + (_reflexive(verb) if order["own"] or order["joined"] else "") + verb
