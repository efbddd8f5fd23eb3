"""Conjugating by analogy, from the tables that scripts/verb_tables.py writes.

A verb goes like the longest listed ending of its infinitive, so a new verb has forms too. `^` stands for the start of
the word, and `~` for the stem. A German verb's longest listed beginning gives its particle, and says whether its
participle drops the "ge".
"""

import re

from ppnmt_cli.languages.data_files import word_table

_SUBJUNCTIVES = ("subjunctive_present", "subjunctive_imperfect")
TENSES = {
    "de": ("present", "preterite", "konjunktiv2", "konjunktiv1"),
    "fr": ("present", "imperfect", "future", "conditional", "subjunctive_present", "past_historic"),
    "es": ("present", "imperfect", "preterite", "future", "conditional", *_SUBJUNCTIVES),
    "it": ("present", "imperfect", "future", "conditional", *_SUBJUNCTIVES, "past_historic"),
}
OTHER_FORMS = ("infinitive", "past_participle", "present_participle", "gerund", "zu_infinitive", "imperative")

Paradigm = dict[str, list[str]]
"""Each tense's forms. One that the verb lacks is empty."""


def paradigm(infinitive: str, lang: str) -> Paradigm:
    """Empty for a language without tables, or a word that is no infinitive."""
    if lang == "de":
        return _german(infinitive)
    if lang == "fr" and (reflexive := re.match("se |s['’]", infinitive)):
        return _french_reflexive(infinitive[reflexive.end() :].lower(), is_elided=reflexive[0] != "se ")
    return _by_ending(infinitive.lower(), lang) if lang in TENSES else {}


def _by_ending(verb: str, lang: str, drops_ge: bool = False) -> Paradigm:
    endings, word = word_table("verbs", lang), f"^{verb}"
    rows = next((endings[word[at:]] for at in range(len(word)) if word[at:] in endings), None)
    if not rows or len(rows[0]) < 2 or " " in verb:
        return {}
    old, *columns = rows[0]
    patterns = dict(zip((*TENSES[lang], *OTHER_FORMS), columns, strict=True))
    if drops_ge:
        patterns["past_participle"] = patterns["past_participle"].removeprefix("ge")
    stem = verb.removesuffix(old)
    return {tense: [form.replace("~", stem) for form in forms.split("/")] for tense, forms in patterns.items()}


def _german(infinitive: str) -> Paradigm:
    """Also "sich anmelden" and "zur Verfügung stellen"."""
    is_reflexive = infinitive.startswith("sich ")
    words, gap, verb = infinitive.removeprefix("sich ").rpartition(" ")
    beginnings, word = word_table("verbs", "de-beginnings"), f"{verb.lower()}$"
    keys = (word[:end] for end in range(len(word), 0, -1))
    particle, ge = next((beginnings[key][0] for key in keys if key in beginnings), ("", "ge"))
    if not (forms := _by_ending(verb.lower().removeprefix(particle), "de", drops_ge=ge != "ge")):
        return {}
    if particle:
        forms["zu_infinitive"] = [f"zu{forms['infinitive'][0]}"]
    lead = words + gap + particle
    for tense, row in forms.items():
        if tense in TENSES["de"] or tense == "imperative":
            selves = ["dich", "euch"] if tense == "imperative" else ["mich", "dich", "sich", "uns", "euch", "sich"]
            after = [f"{each} {lead}" if is_reflexive else lead for each in selves]
            forms[tense] = [form and f"{form} {rest}".strip() for form, rest in zip(row, after, strict=False)]
        else:
            forms[tense] = [form and "sich " * is_reflexive + lead + form for form in row]
    return forms


def _french_reflexive(verb: str, is_elided: bool) -> Paradigm:
    me, te, se = (f"{letter}'" if is_elided else f"{letter}e " for letter in "mts")
    forms = _by_ending(verb, "fr")
    for tense, row in forms.items():
        if tense == "imperative":
            forms[tense] = [form and f"{form}-{who}" for form, who in zip(row, ("toi", "nous", "vous"), strict=False)]
        elif tense != "past_participle":
            selves = (me, te, se, "nous ", "vous ", se) if tense in TENSES["fr"] else (se,)
            forms[tense] = [form and who + form for form, who in zip(row, selves, strict=False)]
    return forms
