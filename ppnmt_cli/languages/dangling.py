"""Words with which no sentence ends: conjunctions, and articles and prepositions that are nothing else."""

from ppnmt_cli.languages.codes import base_language

_DANGLING = {
    "en": "and or but the whose whether",
    "de": "und oder sowie sondern dass daß des im am vom zum zur beim ins von für in gemäß"
    " dessen deren wenn weil sofern",
    "fr": "et ou mais les des du de la le au aux à une en par dans sur dont que qui",
    "es": "y o pero el la los las del de al en con por para que",
    "it": "e ed o ma il gli del della dei di nel nella con per che",
    "pt": "e ou mas da do das dos de em com por",
    "nl": "en of maar de",
    "ro": "și sau dar de din la în cu pentru că",
}


def is_dangling(word: str, lang: str) -> bool:
    """Case counts: "Plan A" and "Vitamin E" end well."""
    return word in _DANGLING.get(base_language(lang), "").split()
