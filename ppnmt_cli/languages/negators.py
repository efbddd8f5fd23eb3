"""The words by which a language says no. Each entry is a pattern for whole words, in any case."""

from functools import cache
from typing import NamedTuple

import regex

from ppnmt_cli.languages.codes import base_language


class Wordings(NamedTuple):
    plain: str
    """What negates its clause, and so needs a counterpart in a translation."""
    implied: str = ""
    """What may be such a counterpart, but needs none: "unable", "hardly", "fail"."""
    idle: str = ""
    """Phrases in which a negator negates nothing: "not only", "isn't it?". They count as implied."""
    concord: bool = False
    """Whether the negators of a clause are one negation, as in "no vi nada"."""


_WORDINGS = {
    "en": Wordings(
        r"not|cannot|\w+n['’]t|(?:do|does|did|is|was|are|ca|could|would|should|have|has)nt|dunno|no|never|none|nothing"
        r"|nobody|nowhere|neither",
        r"without|nor|unless|non-?\w+|un(?!der|i[ftovq]|til)\w{3,}|\w{3,}less(?:ly|ness)?|\w+-free|free (?:of|from)"
        r"|in(?:ab|ac|ad|ap|cap|com(?:pa|pl|pe|pr)|cons|conv|cor|def|dep|ef|el|ex|fr|sig|suf|tol|val|vis|vol)\w+"
        r"|im(?:poss|prob|prop|prac|mat|perm)\w+|il(?:leg|lic)\w+|irre\w+|dis(?:ab|ag|al|li|reg|sat|cont|app)\w+"
        r"|fail\w*|lack\w*|refus\w+|den(?:y|ie[ds]|ying)|declin\w+|hardly|barely|scarcely|absen\w+|avoid\w*"
        r"|prohibit\w*|forbid\w*|prevent\w*|refrain\w*|exclud\w+|except|instead|rather than|other than|yet to|until"
        r"|contraindicated|missing|ignor\w+|stop(?:s|ped)?|ceas\w+|doubt\w*|nope|nah|zero|wrong|out of|hate[ds]?"
        r"|rare(?:ly)?|seldom|poorly|far from|beyond|mis(?:match|underst)\w*|under(?:prep|est)\w+",
        r"not (?:only|just)|(?:whether )?or not|no(?=\.? ?\d|\.\s?\p{L}?\d|[,.!?]| matter| doubt"
        r"| later| wonder|$)|not least"
        r"|no(?= (?:I|it|that|you|we|they|he|she|but|not)\b)"
        r"|(?<=, )\w+n['’]t (?:it|you|they|he|she|we|there|I)(?=\s?\?)|(?<=\bno\b.{0,3})no|can['’]t wait"
        r"|not (?:later|more|less) than|no (?:more|less|fewer) than|nothing but|not exceed\w*|why (?:not|don['’]t)",
    ),
    "de": Wordings(
        r"nicht|nichts|nix|kein(?:e[mnrs]?|s|erlei|esfalls|eswegs)?|nie|niemals|niemand(?:e[mns])?|nirgend\w+|weder",
        r"ohne|nein|nee?|un(?!ter|se?r|i[vfo]|gefähr|bedingt|mittelbar)\w{3,}|\w{3,}(?:los|frei)(?:e[mnrs]?)?"
        r"|nicht\w+|kaum|fehl(?:t|en|te|ten|end\w*|geschlagen)|mangel\w*|(?:ver)?weiger\w+|verbot\w*|verbiet\w+"
        r"|untersag\w+|vermeid\w+|vermieden|verhinder\w+|außer|ausser|ausgeschlossen|ausgenommen|(?:an)?statt"
        r"|erst|es sei denn|egal|il(?:leg)\w+|in(?:akt|komp|kons|korr|off)\w+|kontraindiziert|null|falsch\w*"
        r"|abgelehnt|bestr(?:eit|itt)\w*|\w*scheiter\w+|aufgehört|aufhören",
        r"nicht (?:nur|wahr(?=\s?\?))|oder nicht|(?<=, )nicht(?=\s?\?)",
    ),
    "fr": Wordings(
        r"pas|jamais|rien|aucune?|aucunement|nullement|nulle part|(?<=\bn(?:e "
        r"|['’])(?:[^\s,.;:?!]+ ){1,4})(?:plus|personne|ni)"
        r"|personne(?= n(?:e\b|['’]))|nul(?= n(?:e\b|['’]))",
        r"sans|non|ni|n(?:e|['’])(?= ?(?:peu[xt]|pourr|sa[iu]|cess|ose))|guère|à peine|à moins|sauf|plutôt que"
        r"|au lieu|i(?:mposs|mprob|ncroy|ncap|nconn|ncomp|ncorr|ncert|ndisp|ndép|nutil|nval|nsuff"
        r"|nacc|nact|nadm|nappr|nex"
        r"|nhab|njust|natt|neff|llég|llim|rr[ée])\w+|interdi\w+|refus\w+|manqu\w+|évit\w+|empêch\w+|ignor\w+|absen\w+"
        r"|échou\w+|échec|détest\w+|peu importe|du mal|n['’]importe|zéro|dés(?:act|agr|acc)\w+",
        r"n['’]est-ce pas|pas (?:seulement|mal|vrai(?=\s?\?))|ou pas|(?<=\b(?:un|le|les|des|[mts]es"
        r"|premiers?|grands?|faux) )pas"
        r"|(?<=\b(?:si|que|à) )jamais|(?<=\bde )rien(?=[.!,])"
        r"|(?<!\bn(?:e |['’])[^,.;:?!]{0,40})(?<=\b(?:ai|as|a|avez|avons|ont|aie|ayez|aies)(?:-\w+)? )jamais",
        concord=True,
    ),
    "es": Wordings(
        r"no|nunca|jamás|nada|nadie|ning[uú]n[oa]?|tampoco",
        r"sin|ni|apenas|salvo|a menos|i(?:mpos|ncap|nv[aá]l|ncorr|nnec|nsuf|leg)\w+|des(?:con|act)\w+|prohib\w+"
        r"|evit\w+|falt\w+|neg[aó]\w*",
        r"no (?:s[oó]lo|solamente|obstante)|o no|no(?=[,.!?])",
        concord=True,
    ),
    "it": Wordings(
        r"non|niente|nulla|nessun[oa]?|neanche|nemmeno|neppure",
        r"no|mai|senza|né|appena|tranne|i(?:mposs|ncap|nval|nutil|nsuff|lleg)\w+|sconosciut\w|viet\w+|evit\w+"
        r"|manc\w+|rifiut\w+",
        r"non (?:solo|soltanto|appena|è vero(?=\s?\?))|(?<=(?:finché|a meno che) )non",
        concord=True,
    ),
    "pt": Wordings(
        r"não|nunca|jamais|nada|ninguém|nenhuma?",
        r"sem|nem|exceto|a menos|i(?:mposs|ncap|nv[aá]l|ncorr|nsuf|leg)\w+|des(?:con|at|nec)\w+|proib\w+|evit\w+"
        r"|fal[th]\w+|recus\w+",
        r"não (?:só|apenas|é(?=\s?\?))|ou não|não(?=[,.!?])",
        concord=True,
    ),
    "nl": Wordings(
        r"niet|niets|niks|geen|nooit|niemand|nergens",
        r"zonder|nee|noch|tenzij|nauwelijks|on(?!der|ze|t)\w{4,}|\w{3,}(?:loos|loze|vrij)|verboden|weiger\w+"
        r"|ontbre\w+|mislukt\w*|vermijd\w*|pas",
        r"niet (?:alleen|waar(?=\s?\?))|of niet",
    ),
    "ro": Wordings(
        r"nu|n(?=-\w)|niciodată|nimic|nimeni|niciun|nicio",
        r"fără|nici|ne(?!ces|go)\w{4,}|i(?:mpos|ncap|nval|ncor|nsuf|leg)\w+|interzi\w+|evit\w+|lips\w+|refuz\w+",
        r"nu (?:numai|doar)|sau nu|nu-i așa|nu(?=[,.!?])",
        concord=True,
    ),
    "sv": Wordings(
        r"inte|ej|aldrig|ing(?:en|et|a|enting)", r"utan|nej|varken|knappast|o\w{5,}|förbjud\w+", "inte bara"
    ),
    "da": Wordings(r"ikke|aldrig|ingen|intet|ingenting", r"uden|nej|hverken|næppe|u(?!d|nd)\w{5,}|forbudt", "ikke kun"),
    "pl": Wordings(
        r"nie|nigdy|nic|nikt", r"bez\w*|ani|brak\w*|nie\w{3,}|żad\w+|zabr\w+", r"nie tylko|nie(?=[,.!?])", True
    ),
    "ru": Wordings(
        r"не|нельзя|никогда|ничего|никто",
        r"нет|ни|бе[зс]\w*|не\w{3,}|запре\w+|отсутств\w+",
        r"не только|(?<=пока )не",
        True,
    ),
}
_CLAUSE_END = regex.compile(r"[,.;:?!]|\b(?:et|mais|que|qui|y|pero|e|ma|mas|și|dar|и|но|i|ale)\b")


class Negators(NamedTuple):
    plain: list[str]
    implied: list[str]


def negators(text: str, lang: str) -> Negators | None:
    """None for a language whose negators are not known."""
    if not (wordings := _WORDINGS.get(base_language(lang))):
        return None
    found, last_end = Negators([], []), None
    for word in _pattern(wordings).finditer(text):
        is_same_clause = last_end is not None and not _CLAUSE_END.search(text, last_end, word.start())
        if word["plain"] and not (wordings.concord and is_same_clause):
            found.plain.append(word[0])
            last_end = word.end()
        else:
            found.implied.append(word[0])
    return found


@cache
def _pattern(wordings: Wordings) -> regex.Pattern[str]:
    choices = f"{wordings.idle or '(?!)'}|(?P<plain>{wordings.plain})|{wordings.implied}"
    return regex.compile(rf"(?i)\b(?:{choices})(?:\b|(?<=['’]))")
