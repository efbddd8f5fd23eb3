"""The words by which a language says no. Each entry is a pattern for whole words, in any case."""

from functools import cache
from typing import NamedTuple

import regex

from ppnmt_cli.languages.codes import base_language


class Wordings(NamedTuple):
    plain: str
    """What negates its clause, and so needs a counterpart in a translation."""
    implied: str
    """What may be such a counterpart, but needs none: "unable", "hardly", "at most", "not only"."""
    idle: str = "(?!)"
    """What only looks like either: "No. 5", "isn't it?", the answer "no"."""
    concord: bool = False
    """Whether the negators of a clause are one negation, as in "no vi nada"."""


_WORDINGS = {
    "en": Wordings(
        r"not|cannot|\w+n['’]t|(?:do|does|did|is|was|are|ca|could|would|should|have|has)nt|dunno|no|never|none"
        r"|nothing|nobody|nowhere|neither|without",
        r"not (?:only|just)(?=.*\bbut\b)|not least|or not|no (?:matter|doubt|wonder)|can['’]t wait|nothing but"
        r"|without (?:\w+ )?(?:doubt|delay|prejudice|limitation)|nor|unless|non[ -]?\w{2,}"
        r"|un(?!der|i[cftovq]|til)\w{3,}|\w{3,}less(?:ly|ness)?|\w+-free"
        r"|free (?:of|from)|in(?:ab|acc|act|ade|adm|app|cap|com(?:pa|pl|pe|pr)|consi|conv|corr|cred|def|dep|eff"
        r"|el|ex|freq|sig|suf|tol|val|vis|volun)\w+|im(?:poss|prob|prop|prac|mat|perm)\w+|il(?:leg|lic)\w+|irre\w+"
        r"|dis(?:ab|ag|al|li|reg|sat|cont|appr)\w+|mis(?:match|underst)\w*|under(?:prep|est)\w+|fail\w*|lack\w*"
        r"|refus\w+|den(?:y|ie[ds]|ying)|declin\w+|hardly|barely|scarcely|rare(?:ly)?|seldom|poorly|absen\w+|avoid\w*"
        r"|prohibit\w*|forbid\w*|prevent\w*|refrain\w*|exclud\w+|except|instead|rather than|other than|yet to|until"
        r"|contraindicated|missing|ignor\w+|ceas\w+|doubt\w*|zero|wrong|false|out of|hate[ds]?|far from|beyond"
        r"|at (?:most|least|the latest)|up to|maximum|regardless",
        r"(?-i:No|NO)(?= ?\d)|no(?=[,.!?]|$| (?:I|it|that|this|the|my|your?|we|they|he|she|but|not|no)\b)"
        r"|(?<=[\w,] )\w+n['’]t (?:it|you|they|he|she|we|there|I)(?=\s?\?)|nevertheless|nonetheless",
    ),
    "de": Wordings(
        r"nicht|nichts|nix|kein(?:e[mnrs]?|s|erlei|esfalls|eswegs)?|nie|niemals|niemand(?:e[mns])?|nirgend\w+|weder"
        r"|ohne",
        r"nicht nur(?=.*\bsondern\b)|nicht zuletzt|nichts (?:weiter|anderes)\b(?=.*\bals\b)|oder nicht"
        r"|ohne (?:weiteres|zweifel|frage)|un(?!ter|se?r|i[cvfot]|gefähr|bedingt|mittelbar)\w{3,}"
        r"|\w{3,}(?:los|frei)(?:e[mnrs]?)?|nicht\w{2,}|kaum|selten|fehl(?:t|en|te|ten|end\w*|geschlagen)|mangel\w*"
        r"|(?:ver)?weiger\w+|verbot\w*|verbiet\w+|untersag\w+|vermeid\w+|vermieden|verhinder\w+|außer(?:halb)?|ausser"
        r"|ausgeschlossen|ausgenommen|(?:an)?statt|erst|es sei denn|egal|illeg\w+|in(?:akt|komp|kons|korr|off)\w+"
        r"|deaktiv\w+|kontraindiziert|(?-i:null)|falsch\w*|abgelehnt|bestr(?:eit|itt)\w*|\w*scheiter\w+"
        r"|höchstens|mindestens|spätestens|bis zu|maximal|nur(?=[^,.]*, (?:wenn|sofern|falls))",
        r"(?<=, )nicht(?: wahr)?(?=\s?\?)",
    ),
    "fr": Wordings(
        r"pas|sans|jamais|rien|aucune?|aucunement|nullement|nulle part|(?:personne|nul)(?= n(?:e\b|['’]))"
        r"|(?<=\bn(?:e |['’])(?:[^\s,.;:?!]+ ){1,4})(?:plus|personne|ni)",
        r"sans (?:doute|cesse|arrêt|délai|préjudice|parler|compter)|plus(?= maintenant)|"
        r"pas seulement(?=.*\bmais\b)|pas mal|ou pas|rien (?:de plus|que)"
        r"|non|ni|guère|à peine|à moins|sauf|plutôt que|au lieu"
        r"|n(?:e|['’])(?= ?(?:peu[xt]|pourr|sa[iu]|cess|ose)\w*+(?![^,.]{0,20}\b(?:pas|plus|jamais|rien)\b))"
        r"|i(?:mposs|mprob|ncroy|ncap|nconn|ncomp|ncorr|ncert|ndisp|ndép|nutil|nval|nsuff|nacc|nact|nadm|nappr|nex"
        r"|nhab|njust|natt|neff|llég|llim|rr[ée])\w+|interdi\w+|refus\w+|manqu\w+|évit\w+|empêch\w+|ignor\w+|absen\w+"
        r"|échou\w+|échec|détest\w+|peu importe|du mal|n['’]importe|zéro|dés(?:act|agr|acc)\w+|rarement"
        r"|au (?:plus|moins|maximum)|(?<=\b(?:si|que|à) )jamais"
        r"|(?<!\bn(?:e |['’])[^,.;:?!]{0,40})(?<=\b(?:ai|as|a|avez|avons|ont|aie|ayez|aies)(?:-\w+)? )jamais",
        r"n['’]est-ce pas|pas vrai(?=\s?\?)|non(?=\s?[,.!?])"
        r"|(?<=\b(?:un|le|les|des|[mts]es|premiers?|grands?|faux) )pas",
        concord=True,
    ),
    "es": Wordings(
        r"no|nunca|jamás|nada|nadie|ning[uú]n[oa]?|tampoco",
        r"no (?:s[oó]lo|solamente|obstante)|o no|sin|ni|apenas|salvo|a menos|des(?:con|act)\w+|prohib\w+|evit\w+"
        r"|i(?:mpos|ncap|ncre[ií]b|nv[aá]l|ncorr|nnec|nsuf|leg)\w+|falt\w+|neg[aó]\w*|como máximo",
        r"no(?=[,.!?])",
        concord=True,
    ),
    "it": Wordings(
        r"non|niente|nulla|nessun[oa]?|neanche|nemmeno|neppure",
        r"non (?:solo|soltanto|appena|vedo l['’]ora)|(?<=(?:finché|a meno che) )non|o no|mai|senza|né|appena|tranne"
        r"|i(?:mposs|ncap|ncredib|nval|nutil|nsuff|lleg)\w+|sconosciut\w|viet\w+|evit\w+|manc\w+|rifiut\w+|al massimo",
        r"non (?:è vero|crede|credi|trova|trovi)(?=\s?\?)",
        concord=True,
    ),
    "pt": Wordings(
        r"não|nunca|jamais|nada|ninguém|nenhuma?",
        r"não (?:só|apenas)|ou não|sem|nem|exceto|a menos|i(?:mposs|ncap|nv[aá]l|ncorr|nsuf|leg)\w+"
        r"|des(?:con|at|nec)\w+|proib\w+|evit\w+|fal[th]\w+|recus\w+|no máximo",
        r"não(?=[,.!?])|não é(?=\s?\?)",
        concord=True,
    ),
    "nl": Wordings(
        r"niet|niets|niks|geen|nooit|niemand|nergens",
        r"niet alleen|of niet|zonder|noch|tenzij|nauwelijks|on(?!der|ze|t)\w{4,}|\w{3,}(?:loos|loze|vrij)|verboden"
        r"|weiger\w+|ontbre\w+|mislukt\w*|vermijd\w*|pas|uiterlijk|hoogstens",
        r"niet waar(?=\s?\?)",
    ),
    "ro": Wordings(
        r"nu|n(?=-\w)|niciodată|nimic|nimeni|niciun|nicio",
        r"nu (?:numai|doar)|sau nu|fără|nici|ne(?!ces|go)\w{4,}|i(?:mpos|ncap|nval|ncor|nsuf|leg)\w+|interzi\w+"
        r"|evit\w+|lips\w+|refuz\w+|cel (?:mult|târziu)",
        r"nu-i așa|nu(?=[,.!?])",
        concord=True,
    ),
    "sv": Wordings(r"inte|ej|aldrig|ing(?:en|et|a|enting)", r"inte bara|utan|varken|knappast|o\w{5,}|förbjud\w+"),
    "da": Wordings(r"ikke|aldrig|ingen|intet|ingenting", r"ikke kun|uden|hverken|næppe|u(?!d|nd)\w{5,}|forbudt"),
    "pl": Wordings(
        r"nie|nigdy|nic|nikt", r"nie tylko|bez\w*|ani|brak\w*|nie\w{3,}|żad\w+|zabr\w+", r"nie(?=[,.!?])", True
    ),
    "ru": Wordings(
        r"не|нельзя|никогда|ничего|никто",
        r"не только|(?<=пока )не|нет|ни|бе[зс]\w*|не\w{3,}|запре\w+|отсутств\w+",
        r"нет(?=[,!])",
        concord=True,
    ),
}
_CLAUSE_END = regex.compile(r"[,.;:?!]|\b(?:et|mais|que|qui|ne|y|pero|e|ma|mas|și|dar|и|но|i|ale)\b|\bn['’]")
_OWN_CLAUSE = {"sans"}
"""Never the echo of a negator before it."""


class Negator(NamedTuple):
    word: str
    start: int
    is_plain: bool


def negators(text: str, lang: str) -> list[Negator] | None:
    """None for a language whose negators are not known."""
    if not (wordings := _WORDINGS.get(base_language(lang))):
        return None
    found, last_end = [], None
    for word in _pattern(wordings).finditer(text):
        if word["idle"]:
            continue
        is_echo = wordings.concord and last_end is not None and not _CLAUSE_END.search(text, last_end, word.start())
        is_echo &= word[0].lower() not in _OWN_CLAUSE
        found.append(Negator(word[0], word.start(), bool(word["plain"]) and not is_echo))
        last_end = word.end() if word["plain"] else last_end
    return found


@cache
def _pattern(wordings: Wordings) -> regex.Pattern[str]:
    choices = f"(?P<idle>{wordings.idle})|{wordings.implied}|(?P<plain>{wordings.plain})"
    return regex.compile(rf"(?i)\b(?:{choices})(?:\b|(?<=['’]))")
